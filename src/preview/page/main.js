// Starts the page, and draws it again whenever kf or the user changes what it shows.

import { follow } from "./connection.js";
import { connectControls } from "./controls.js";
import { drawCurves, listTracks, refreshCurves } from "./curves.js";
import { find } from "./elements.js";
import { showMessages } from "./messages.js";
import { carryOn, showPlayhead } from "./player.js";
import { known } from "./server.js";
import { loadSound } from "./sound.js";
import { connectScreen } from "./space/screen.js";
import { drawImages, drawRuler, drawTimeline } from "./timeline.js";

/** @import { Overview } from "./protocol.js" */

/** How many edits kf had loaded when the page was last drawn. */
let drawnWrites = 0;

function redraw() {
  if (known.state.revision === 0) return;
  drawTimeline();
  drawCurves();
  showPlayhead();
}

/** @param {Overview} before */
function showAnimation(before) {
  const { name, frames, fps, stage, sound } = known.animation;
  document.title = `${name} · kf preview`;
  find("#name", HTMLElement).textContent = `${name} · ${fps} fps`;
  find("#scrubber", HTMLInputElement).max = String(frames);
  find("#frame", HTMLInputElement).max = String(frames);
  // The bone that carries a trajectory or a plain mesh is only a dot.
  find("#skeleton", HTMLElement).hidden = !stage || stage.size < 1e-5;
  listTracks();
  redraw();
  loadSound(sound);
  if (before.name === "" || before.frames !== frames || before.fps !== fps) carryOn();
}

/** @param {Overview} before */
function showState(before) {
  document.body.classList.toggle("read-only", !known.state.writable);
  if (known.animation !== before) showAnimation(before);
  // After an edit that kf could not load, the keys go back to those of the last good animation.
  else if (known.state.writes !== drawnWrites) onEditsSettled();
  drawnWrites = known.state.writes;
  showMessages();
  drawImages();
  showPlayhead();
}

function onEditsSettled() {
  refreshCurves();
  drawTimeline();
}

function onSoundChanged() {
  drawRuler();
  carryOn();
}

connectControls();
connectScreen();
document.addEventListener("selectionchange", () => known.state.version > 0 && showMessages());
addEventListener("editssettled", onEditsSettled);
addEventListener("soundchanged", onSoundChanged);
addEventListener("sightchanged", showPlayhead);
addEventListener("markmoved", drawRuler);
addEventListener("windowmoved", redraw);
addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
follow(showState);
