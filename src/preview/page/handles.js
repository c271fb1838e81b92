// The buttons by which the pointer or the arrow keys move a key, a mark or the end of a shot.

import { clamp } from "./canvas.js";
import { edit } from "./edits.js";
import { followDrag, hint, makeButton, nearestSibling, pressedKey } from "./elements.js";
import { cancelMove, endDrag, endNudges, hold, isHeld, letGo, letGoSoon } from "./holding.js";
import { known } from "./server.js";
import { bringIntoView, frameAt, shownFrames } from "./window.js";

/** @import { EditRequest } from "./protocol.js" */

/**
 * @typedef {object} Place
 * @property {number} frame
 * @property {number[]} value It has no parts for what moves only in time.
 */

/**
 * Something on the timeline that can be moved. It has a button for each part of its value.
 * @typedef {object} Movable
 * @property {string} label
 * @property {Place} place Where the page shows it, which may be ahead of the script.
 * @property {number} firstFrame The frames between which it may move.
 * @property {number} lastFrame
 * @property {?string} timeLock Why it may not.
 * @property {?string} valueLock
 * @property {(from: Place, to: Place) => EditRequest} request What to ask of kf.
 * @property {() => void} show Puts its buttons at its place.
 * @property {(id: string) => void} [rename] Takes the id that it has after a move.
 * @property {(from: Place) => void} [showTrial] Draws what would come of the move so far.
 * @property {() => number} [valuePerPixel] How much its value grows for each pixel upward.
 * @property {() => void} [remove]
 * @property {() => void} [openMenu]
 */

/**
 * @typedef {object} Handle
 * @property {Movable} movable
 * @property {number} part
 */

/** A drag changes the time or the value only once it has gone this many pixels that way. */
const SLACK = 4;
/** A drag snaps to a beat that is within this many pixels. */
const BEAT_REACH = 6;

/** @type {WeakMap<Element, Handle>} */
const handles = new WeakMap();
/** @type {Place} Where the movable that is held was when its move began. */
let heldFrom = { frame: 1, value: [] };

/**
 * @param {string} className
 * @param {Movable} movable
 * @param {number} [part]
 * @returns {HTMLButtonElement}
 */
export function makeHandle(className, movable, part = 0) {
  const button = makeButton(className);
  const handle = { movable, part };
  handles.set(button, handle);
  button.addEventListener("pointerdown", (down) => drag(meantButton(button, down), down));
  button.addEventListener("contextmenu", (event) => openMenuOf(meantButton(button, event), event));
  button.addEventListener("keydown", (event) => onKey(handle, event));
  button.addEventListener("focus", () => hint(button.title));
  button.addEventListener("blur", endNudges);
  // The browser would focus the button on top, which may not be the one that was meant.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  return button;
}

/**
 * Gives a button the title and the look that its movable has now.
 * @param {HTMLButtonElement} button
 */
export function labelHandle(button) {
  const handle = handles.get(button);
  if (!handle) return;
  button.title = describe(handle);
  button.ariaLabel = button.title;
  button.classList.toggle("locked", isLocked(handle.movable));
}

/**
 * @param {number} valuePerPixel
 * @returns {number} The round number that a value snaps to.
 */
export function stepFor(valuePerPixel) {
  return 10 ** Math.round(Math.log10(valuePerPixel));
}

/**
 * @param {number} value
 * @param {number} step
 * @returns {number}
 */
export function snap(value, step) {
  return withoutStrayDigits(Math.round(value / step) * step);
}

/**
 * @param {number} number
 * @returns {number}
 */
function withoutStrayDigits(number) {
  return Number(number.toPrecision(12));
}

/**
 * @param {Place} one
 * @param {Place} other
 * @returns {boolean}
 */
function isSamePlace(one, other) {
  return one.frame === other.frame && one.value.every((number, part) => number === other.value[part]);
}

/**
 * @param {Movable} movable
 * @returns {boolean}
 */
function isLocked(movable) {
  return movable.timeLock !== null && (movable.valueLock !== null || movable.place.value.length === 0);
}

/**
 * @param {Handle} handle
 * @returns {string}
 */
function describe({ movable, part }) {
  const { frame, value } = movable.place;
  let text = value.length > 1 ? `${movable.label}, part ${part + 1}` : movable.label;
  text += `: frame ${Number(frame.toFixed(2))}`;
  if (value.length > 0) text += `, value ${value[part]}`;

  if (isLocked(movable)) return `${text}. Not draggable: ${movable.timeLock}`;
  if (movable.timeLock) return `${text}. Its time stays: ${movable.timeLock}`;
  if (movable.valueLock) return `${text}. Its value stays: ${movable.valueLock}`;
  return text;
}

/**
 * The dots of keys overlap, so the one that is meant is the nearest, and not the one on top.
 * @param {HTMLButtonElement} pressed
 * @param {MouseEvent} event
 * @returns {HTMLButtonElement}
 */
function meantButton(pressed, event) {
  const isFromKeyboard = event.type === "contextmenu" && event.button !== 2;
  return pressed.matches(".key") && !isFromKeyboard ? nearestSibling(pressed, event) : pressed;
}

/** @param {Movable} movable */
function holdMovable(movable) {
  const from = isHeld(movable) ? heldFrom : movable.place;
  function commit() {
    const to = movable.place;
    if (isSamePlace(from, to)) return false;
    edit(() => movable.request(from, to), movable.rename);
    return true;
  }
  function restore() {
    movable.place = from;
    movable.show();
  }
  hold({ subject: movable, commit, restore });
  heldFrom = from;
}

/**
 * Moves what is held, as far as its locks and its neighbours allow.
 * @param {Handle} handle
 * @param {number} frame
 * @param {number} number The new number of the handle's part.
 */
function moveTo(handle, frame, number) {
  const { movable, part } = handle;
  if (!isHeld(movable)) return;
  if (!known.state.writable) return hint("This preview is read-only", "bad");

  const place = { frame: movable.place.frame, value: [...movable.place.value] };
  if (!movable.timeLock) place.frame = clamp(frame, movable.firstFrame, movable.lastFrame);
  if (!movable.valueLock && part < place.value.length) place.value[part] = number;
  movable.place = place;
  hint(describe(handle));
  movable.show();
  movable.showTrial?.(heldFrom);
}

/**
 * The frame of the nearest beat within `reach` frames, or else the frame as it is.
 * @param {number} frame
 * @param {number} reach
 * @returns {number}
 */
function snapToBeat(frame, reach) {
  let snapped = frame;
  let least = reach;
  for (const beat of known.animation.beats) {
    const distance = Math.abs(beat - frame);
    if (distance < least) {
      snapped = beat;
      least = distance;
    }
  }
  return snapped;
}

/**
 * @param {Place} start
 * @param {HTMLElement} track
 * @param {PointerEvent} down
 * @param {PointerEvent} now
 * @returns {number}
 */
function draggedFrame(start, track, down, now) {
  const [, lastShown] = shownFrames();
  // What lies one past the end is drawn at the end.
  const drawnFrame = Math.min(start.frame, lastShown);
  const frame = drawnFrame + frameAt(track, now.clientX) - frameAt(track, down.clientX);
  const reach = now.altKey ? 0 : frameAt(track, BEAT_REACH) - frameAt(track, 0);
  const snapped = Math.round(snapToBeat(frame, reach));
  const isPastTheEnd = lastShown === known.animation.frames && now.clientX > track.getBoundingClientRect().right + SLACK;
  return isPastTheEnd ? Math.max(snapped, lastShown + 1) : snapped;
}

/**
 * @param {HTMLButtonElement} button
 * @param {PointerEvent} down
 */
function drag(button, down) {
  const handle = handles.get(button);
  const track = button.closest(".track");
  if (!handle || !(track instanceof HTMLElement) || down.button !== 0) return;
  const { movable, part } = handle;
  button.focus({ preventScroll: true });
  holdMovable(movable);

  const start = movable.place;
  const valuePerPixel = movable.valuePerPixel?.() ?? 1;
  let movesInTime = false;
  let movesInValue = false;
  /** @param {PointerEvent} now */
  const onMove = (now) => {
    const rise = down.clientY - now.clientY;
    movesInTime ||= Math.abs(now.clientX - down.clientX) > SLACK;
    movesInValue ||= Math.abs(rise) > SLACK;
    if (!movesInTime && !movesInValue) return;
    const frame = movesInTime ? draggedFrame(start, track, down, now) : start.frame;
    const raised = snap(start.value[part] + rise * valuePerPixel, stepFor(valuePerPixel));
    moveTo(handle, frame, movesInValue && !now.shiftKey ? raised : start.value[part]);
  };
  followDrag(down, onMove, endDrag);
}

/**
 * @param {Handle} handle
 * @param {number} frames
 * @param {number} steps How many steps to raise the value by.
 */
function nudge(handle, frames, steps) {
  const { movable, part } = handle;
  const { frame, value } = movable.place;
  const step = stepFor(2 * (movable.valuePerPixel?.() ?? 1));
  holdMovable(movable);
  const raised = steps === 0 ? value[part] : withoutStrayDigits(value[part] + steps * step);
  moveTo(handle, frames === 0 ? frame : Math.round(frame + frames), raised);
  letGoSoon();
  bringIntoView(Math.min(movable.place.frame, known.animation.frames));
}

/**
 * @param {HTMLButtonElement} button
 * @param {MouseEvent} event
 */
function openMenuOf(button, event) {
  event.preventDefault();
  button.focus({ preventScroll: true });
  letGo();
  handles.get(button)?.movable.openMenu?.();
}

/**
 * @param {Handle} handle
 * @param {KeyboardEvent} event
 */
function onKey(handle, event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const times = event.shiftKey ? 10 : 1;
  const key = pressedKey(event);
  if (key === "ArrowLeft") nudge(handle, -times, 0);
  else if (key === "ArrowRight") nudge(handle, times, 0);
  else if (key === "ArrowUp") nudge(handle, 0, times);
  else if (key === "ArrowDown") nudge(handle, 0, -times);
  else if (key === "Enter") letGo();
  else if (key === "Escape" && isHeld()) cancelMove();
  else if (key === "Delete" || key === "Backspace") afterLettingGo(handle.movable.remove);
  else if (key === "e") afterLettingGo(handle.movable.openMenu);
  else return;
  event.preventDefault();
}

/** @param {() => void} [action] */
function afterLettingGo(action) {
  letGo();
  action?.();
}
