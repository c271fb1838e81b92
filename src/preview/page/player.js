// The playhead. It outlasts a reload, and each tab has its own.

import { byId, clamp } from "./canvas.js";
import { selection, showValues } from "./curves.js";
import { showPicture } from "./picture.js";
import { known, oneAtATime, post } from "./server.js";
import { drawSkeleton } from "./skeleton.js";
import { playSound, stopSound } from "./sound.js";
import { bringIntoView, share } from "./window.js";

const page = String(Math.random());

/** @type {{frame: number, looping: boolean, playing: boolean}} */
export const player = JSON.parse(sessionStorage.getItem("player")) ?? { frame: 1, looping: true, playing: false };
/** @type {?{frame: number, time: number}} Where and when playing began. */
let start = null;

export const showMoment = oneAtATime(async () => {
  const { frame, playing } = player;
  const [answer] = await Promise.all([post(`/moment/${frame}`, selection()), post("/playhead", { page, frame, playing })]);
  const moment = await answer.json();
  showValues(moment.values);
  if (known.animation.stage) drawSkeleton(moment, known.animation.stage);
});

export function showPlayhead() {
  const { frames, fps } = known.animation;
  if (known.state.revision === 0) return;
  player.frame = clamp(player.frame, 1, frames);
  sessionStorage.setItem("player", JSON.stringify(player));
  byId("scrubber").value = player.frame;
  if (document.activeElement !== byId("frame")) byId("frame").value = player.frame;
  byId("clock").textContent = `${player.frame} / ${frames} · ${((player.frame - 1) / fps).toFixed(2)} s`;
  byId("play").textContent = player.playing ? "Pause" : "Play";
  byId("loop").setAttribute("aria-pressed", player.looping);
  document.documentElement.style.setProperty("--at", share(player.frame));
  showPicture(player, known.state);
  showMoment();
}

/** @param {number} frame */
function goTo(frame) {
  player.frame = clamp(Math.round(frame), 1, known.animation.frames);
  bringIntoView(player.frame);
  showPlayhead();
}

/** Plays on from where the playhead is, at whatever the rate now is. */
export function carryOn() {
  const { frames, fps } = known.animation;
  const own = player.playing ? { frame: Math.min(player.frame, frames), time: performance.now() } : null;
  start = own;
  if (own) playSound((own.frame - 1) / fps, player.looping);
  else stopSound();
  const advance = () => {
    if (!own || start !== own) return;
    const index = own.frame - 1 + Math.floor(((performance.now() - own.time) / 1000) * fps);
    if (!player.looping && index >= frames - 1) return scrubTo(frames);
    if ((index % frames) + 1 !== player.frame) goTo((index % frames) + 1);
    requestAnimationFrame(advance);
  };
  advance();
  showPlayhead();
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
  [player.playing, start] = [false, null];
  stopSound();
  goTo(frame);
}
