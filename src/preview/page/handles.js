// Keys and marks: buttons that the pointer or the arrow keys can move.

import { clamp } from "./canvas.js";
import { edit, hint, known } from "./server.js";
import { frameAt } from "./window.js";

/** A drag changes the time or the value only once it has gone this many pixels that way. */
const SLACK = 4;
/** Arrow keys that come within this many milliseconds of each other make one change. */
const PAUSE = 450;
/** A drag snaps to a beat that is within this many pixels. */
const BEAT_REACH = 6;

/** @typedef {{frame: number, value?: number}} Place */
/**
 * @typedef {object} Handle
 * @property {string} label
 * @property {number} frame
 * @property {number} least The frames between which it may move.
 * @property {number} most
 * @property {?string} timeLock Why it may not.
 * @property {number} [value]
 * @property {?string} [valueLock]
 * @property {number} [perPixel] How much its value grows for each pixel upward.
 * @property {(to: Place) => object} change What to ask of kf.
 * @property {(to: Place) => void} place Puts the button there.
 * @property {(to: Place) => void} follow Draws what would come of that.
 * @property {Record<string, () => void>} [actions] What other keys do.
 */

/** @type {WeakMap<HTMLElement, Handle>} */
const handles = new WeakMap();
/** @type {?{handle: Handle, to: Place, revision: number, timer?: number}} A move that is not written yet. */
let held = null;

export const isHeld = () => held !== null;

/** @type {(perPixel: number) => number} The round number that a value snaps to. */
export const stepFor = (perPixel) => 10 ** Math.round(Math.log10(perPixel));
/** @type {(value: number, step: number) => number} */
export const snap = (value, step) => Number((Math.round(value / step) * step).toPrecision(12));

/** @type {(handle: Handle, at: Place) => string} */
function describe({ label, timeLock, valueLock }, { frame, value }) {
  const where = `${label}: frame ${Number(frame.toFixed(2))}${value === undefined ? "" : `, value ${value}`}`;
  if (timeLock && (valueLock || value === undefined)) return `${where}. Not draggable: ${timeLock}`;
  return timeLock || valueLock ? `${where}. Its ${timeLock ? "time" : "value"} stays: ${timeLock ?? valueLock}` : where;
}

/** @type {(button: HTMLElement, handle: Handle) => void} */
export function setHandle(button, handle) {
  handles.set(button, handle);
  button.title = button.ariaLabel = describe(handle, handle);
  button.classList.toggle("locked", Boolean(handle.timeLock && (handle.valueLock || handle.value === undefined)));
  handle.place(handle);
}

/** @type {(handle: Handle, wanted: Partial<Place>) => void} */
function moveTo(handle, wanted) {
  if (!known.state.writable) return hint("This preview is read-only", true);
  const to = { frame: held?.to.frame ?? handle.frame, value: held?.to.value ?? handle.value };
  if (wanted.frame !== undefined && !handle.timeLock) to.frame = clamp(Math.round(wanted.frame), handle.least, handle.most);
  if (wanted.value !== undefined && handle.value !== undefined && !handle.valueLock) to.value = wanted.value;
  held = { revision: known.drawn, ...held, handle, to };
  hint(describe(handle, to));
  handle.place(to);
  handle.follow(to);
}

/** @type {(isKept: boolean) => Promise<void>} */
async function letGo(isKept) {
  if (!held) return;
  const { handle, to, revision, timer } = held;
  clearTimeout(timer);
  held = null;
  const hasMoved = to.frame !== handle.frame || to.value !== handle.value;
  if (!(isKept && hasMoved && (await edit(handle.change(to), revision)))) dispatchEvent(new Event("windowmoved"));
}

/**
 * The frame of the nearest beat within `reach` frames, or else the frame as it is.
 * @type {(frame: number, reach: number) => number}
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

/** @param {PointerEvent} down */
function drag(down) {
  const button = down.currentTarget;
  const [handle, track, dragging] = [handles.get(button), button.closest(".track"), new AbortController()];
  if (down.button !== 0) return;
  button.setPointerCapture(down.pointerId);
  let [across, upward] = [false, false];
  const move = ({ clientX, clientY, shiftKey, altKey }) => {
    across ||= Math.abs(clientX - down.clientX) > SLACK;
    upward ||= Math.abs(clientY - down.clientY) > SLACK;
    const reach = altKey ? 0 : frameAt(track, clientX + BEAT_REACH) - frameAt(track, clientX);
    const frame = snapToBeat(handle.frame + frameAt(track, clientX) - frameAt(track, down.clientX), reach);
    const value = snap(handle.value + (down.clientY - clientY) * handle.perPixel, stepFor(handle.perPixel));
    if (across || upward) moveTo(handle, { frame: across ? frame : undefined, value: upward && !shiftKey ? value : handle.value });
  };
  const end = (event) => {
    if (event.type === "keydown" && event.key !== "Escape") return;
    dragging.abort();
    letGo(event.type === "pointerup");
  };
  button.addEventListener("pointermove", move, dragging);
  for (const type of ["pointerup", "pointercancel", "keydown"]) addEventListener(type, end, { signal: dragging.signal, capture: true });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const handle = handles.get(event.currentTarget);
  const [{ frame, value }, times] = [held?.to ?? handle, event.shiftKey ? 10 : 1];
  const nudge = (wanted) => {
    clearTimeout(held?.timer);
    moveTo(handle, wanted);
    if (held) held.timer = setTimeout(letGo, PAUSE, true);
  };
  const raised = (steps) => ({ value: Number((value + steps * stepFor(2 * handle.perPixel)).toPrecision(12)) });
  const action = {
    ArrowLeft: () => nudge({ frame: frame - times }),
    ArrowRight: () => nudge({ frame: frame + times }),
    ArrowUp: () => nudge(raised(times)),
    ArrowDown: () => nudge(raised(-times)),
    Enter: () => letGo(true),
    Escape: () => letGo(false),
  }[event.key];
  const other = handle.actions?.[event.key];
  if (!(action || other) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (action) action();
  else letGo(true).then(other);
}

/** @type {(kind: string) => HTMLElement} */
export function makeHandle(kind) {
  const button = Object.assign(document.createElement("button"), { className: kind });
  button.addEventListener("pointerdown", drag);
  button.addEventListener("keydown", onKey);
  button.addEventListener("focus", () => hint(button.title));
  button.addEventListener("blur", () => letGo(true));
  button.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    handles.get(button).actions?.e();
  });
  return button;
}
