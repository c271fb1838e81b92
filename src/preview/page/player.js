// The playhead. It outlasts a reload, and each tab has its own.

import { clamp } from "./canvas.js";
import { rowsInSight } from "./curves.js";
import { find, setText } from "./elements.js";
import { showMoment } from "./moments.js";
import { showPicture } from "./picture.js";
import { known, oneAtATime, post } from "./server.js";
import { playSound, secondsHeard, stopSound } from "./sound.js";
import { bringIntoView, share } from "./window.js";

/** @import { Playhead } from "./protocol.js" */

const pageName = String(Math.random());

/** @type {{frame: number, looping: boolean, playing: boolean}} */
export const player = JSON.parse(sessionStorage.getItem("player") ?? "null") ?? { frame: 1, looping: true, playing: false };

/** @type {?{frame: number, seconds: number, time: number}} Where playing began, and for how long it had run at `time`. */
let run = null;

const tellPlayhead = oneAtATime(async () => {
  /** @type {Playhead} */
  const playhead = { page: pageName, frame: player.frame, playing: player.playing };
  await post("/playhead", playhead);
});

export function showPlayhead() {
  if (known.state.revision === 0) return;
  const { frames, fps } = known.animation;
  player.frame = clamp(player.frame, 1, frames);
  sessionStorage.setItem("player", JSON.stringify(player));
  showMoment(player.frame);

  const frameBox = find("#frame", HTMLInputElement);
  if (document.activeElement !== frameBox) frameBox.valueAsNumber = player.frame;
  find("#scrubber", HTMLInputElement).valueAsNumber = player.frame;
  setText(find("#clock", HTMLElement), `${player.frame} / ${frames} · ${((player.frame - 1) / fps).toFixed(2)} s`);
  setText(find("#play", HTMLElement), player.playing ? "Pause" : "Play");
  find("#loop", HTMLElement).ariaPressed = String(player.looping);

  const left = `${100 * share(player.frame)}%`;
  find("#ruler .playhead", HTMLElement).style.left = left;
  for (const row of rowsInSight()) row.playhead.style.left = left;

  tellPlayhead();
  dispatchEvent(new Event("picturechanged"));
  showPicture(player, known.state).then(() => dispatchEvent(new Event("picturechanged")));
}

/** @param {number} frame */
function goTo(frame) {
  player.frame = clamp(Math.round(frame), 1, known.animation.frames);
  bringIntoView(player.frame);
  showPlayhead();
}

/** Plays on from where the playhead is, at whatever the rate now is. */
export function carryOn() {
  if (player.playing) {
    const frame = Math.min(player.frame, known.animation.frames);
    run = { frame, seconds: 0, time: performance.now() };
    playSound((frame - 1) / known.animation.fps, player.looping);
    advance(run);
  } else {
    run = null;
    stopSound();
  }
  showPlayhead();
}

/** @param {NonNullable<typeof run>} own The run that this chain of calls belongs to. */
function advance(own) {
  if (run !== own) return;
  const now = performance.now();
  // A sound card's clock drifts from the computer's, and it is the sound that cannot be made to wait.
  own.seconds = secondsHeard() ?? own.seconds + (now - own.time) / 1000;
  own.time = now;

  const { frames, fps } = known.animation;
  const index = own.frame - 1 + Math.floor(own.seconds * fps);
  if (!player.looping && index >= frames - 1) return scrubTo(frames);
  const frame = (index % frames) + 1;
  if (frame !== player.frame) goTo(frame);
  requestAnimationFrame(() => advance(own));
}

export function togglePlaying() {
  player.playing = !player.playing;
  if (player.playing && player.frame === known.animation.frames) player.frame = 1;
  carryOn();
}

export function toggleLoop() {
  player.looping = !player.looping;
  carryOn();
}

/** @param {number} frame */
export function scrubTo(frame) {
  player.playing = false;
  run = null;
  stopSound();
  goTo(frame);
}
