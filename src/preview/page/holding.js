// The one move that the user is making, and that is not in the queue of edits yet.

import { setHolding } from "./edits.js";

/**
 * @typedef {object} Move
 * @property {object} subject What is being moved.
 * @property {() => boolean} commit Puts the move into the queue, and tells whether it changes anything.
 * @property {() => void} restore Puts the subject back where it was.
 */

/** Arrow keys that come within this many milliseconds of each other make one edit. */
const NUDGE_MILLISECONDS = 450;

/** @type {?Move} */
let held = null;
/** @type {number | undefined} It runs while the move is one of arrow keys. */
let timer;

/**
 * Starts a move, unless its subject is being moved already. Any other is put into the queue first.
 * @param {Move} move
 */
export function hold(move) {
  clearTimeout(timer);
  timer = undefined;
  if (isHeld(move.subject)) return;
  letGo();
  held = move;
  setHolding(true);
}

/**
 * @param {object} [subject]
 * @returns {boolean} Whether that is being moved, or with no subject whether anything is.
 */
export function isHeld(subject) {
  return held !== null && (subject === undefined || held.subject === subject);
}

/** @returns {boolean} Whether there was a move that changes anything. */
export function letGo() {
  if (!held) return false;
  const { commit } = held;
  clearTimeout(timer);
  timer = undefined;
  held = null;
  const hasMoved = commit();
  setHolding(false);
  return hasMoved;
}

/** Lets go, unless another arrow key comes soon. */
export function letGoSoon() {
  timer = setTimeout(letGo, NUDGE_MILLISECONDS);
}

/** Ends a move of arrow keys at once, and leaves a drag alone. */
export function endNudges() {
  if (timer !== undefined) letGo();
}

export function cancelMove() {
  held?.restore();
  letGo();
}

/** @param {boolean} isCancelled */
export function endDrag(isCancelled) {
  if (isCancelled) cancelMove();
  else letGo();
}
