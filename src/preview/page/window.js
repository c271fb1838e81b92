// Which frames the timeline and the curves show.
// @ts-nocheck

import { clamp } from "./canvas.js";
import { known } from "./server.js";

const FEWEST_FRAMES = 4;

/** @type {?number[]} The first frame and the last, or null for all. */
let zoomed = JSON.parse(sessionStorage.getItem("window"));

/** @returns {[number, number]} */
export function shownFrames() {
  const { frames } = known.animation;
  return zoomed && zoomed[1] <= frames ? zoomed : [1, frames];
}

/** @type {(frame: number) => number} How far across a frame is, from 0 to 1. */
export function share(frame) {
  const [first, last] = shownFrames();
  return (frame - first) / Math.max(1, last - first);
}

/** @type {(track: HTMLElement, clientX: number) => number} */
export function frameAt(track, clientX) {
  const [[first, last], box] = [shownFrames(), track.getBoundingClientRect()];
  return first + ((clientX - box.left) / box.width) * (last - first);
}

/** @type {(first: number, span: number) => void} */
function show(first, span) {
  const { frames } = known.animation;
  const start = clamp(Math.round(first), 1, Math.max(1, frames - span));
  zoomed = span >= frames - 1 ? null : [start, start + span];
  sessionStorage.setItem("window", JSON.stringify(zoomed));
  dispatchEvent(new Event("windowmoved"));
}

/** @type {(factor: number, frame: number) => void} That frame stays where it is. */
export function zoom(factor, frame) {
  const [first, last] = shownFrames();
  const span = Math.max(FEWEST_FRAMES, (factor > 1 ? Math.floor : Math.ceil)((last - first) / factor));
  show(frame - clamp(share(frame), 0, 1) * span, span);
}

/** @type {(widths: number) => void} */
export function pan(widths) {
  const [first, last] = shownFrames();
  show(first + Math.sign(widths) * Math.ceil(Math.abs(widths) * (last - first)), last - first);
}

/** @type {(frame: number) => void} */
export function bringIntoView(frame) {
  const [first, last] = shownFrames();
  if (frame < first || frame > last) show(frame < first ? frame - 0.8 * (last - first) : frame - 0.2 * (last - first), last - first);
}
