// The keys of one track. Each keeps its buttons, and so the selection, while others come and go.

import { clamp } from "./canvas.js";
import { offerEases } from "./eases.js";
import { edit, isSettled, send } from "./edits.js";
import { arrange } from "./elements.js";
import { labelHandle, makeHandle } from "./handles.js";
import { isMenuOpen } from "./menu.js";
import { partColour } from "./plot.js";
import { known, oneAtATime } from "./server.js";
import { share, shownFrames } from "./window.js";

/** @import { Movable, Place } from "./handles.js" */
/** @import { Curve, EditRequest, Key } from "./protocol.js" */
/** @import { Row } from "./row.js" */

/** @type {?PageKey} The key that has the focus, or whose menu is open. */
let selected = null;

/** @returns {?PageKey} */
export function selectedKey() {
  return selected;
}

/** @type {?{key: PageKey, request: EditRequest}} */
let trial = null;

/** kf works out the curve that a drag would give, so it is the true one. */
const drawTrial = oneAtATime(async () => {
  if (!trial) return;
  const { key, request } = trial;
  const { lines } = await send({ ...request, trial: { window: shownFrames() } });
  if (lines && !isSettled()) key.row.drawCurve(lines);
});

/** @implements {Movable} */
export class PageKey {
  /**
   * @param {Row} row
   * @param {Curve} curve
   * @param {Key} key
   */
  constructor(row, curve, key) {
    this.row = row;
    this.label = row.label;
    this.id = key.id;
    /** @type {Set<string>} An undo gives the key one of these again. */
    this.formerIds = new Set();
    /** @type {Place} */
    this.place = { frame: key.frame, value: [] };
    this.firstFrame = key.frame;
    this.lastFrame = key.frame;
    this.timeLock = key.time_lock;
    this.valueLock = key.value_lock;
    this.ease = key.ease;
    /** @type {HTMLButtonElement[]} */
    this.buttons = [];
    /** Whether it has been deleted, though its buttons are still there. */
    this.isRemoved = false;
    this.update(curve, key);
  }

  /**
   * @param {Curve} curve
   * @param {Key} key
   */
  update(curve, key) {
    const isText = curve.lines.length === 0;
    const [before, after] = key.between;
    const [start, end] = curve.span;
    this.rename(key.id);
    this.isRemoved = false;
    this.place = { frame: key.frame, value: isText ? [] : key.value };
    // A key may reach its neighbour's frame, where the two make a jump.
    this.firstFrame = Math.min(key.frame, Math.max(start, before ?? start));
    this.lastFrame = Math.max(key.frame, Math.min(end, after ?? end));
    this.timeLock = key.time_lock;
    this.valueLock = isText ? null : key.value_lock;
    this.ease = key.ease;
    if (this.buttons.length !== key.value.length) {
      this.buttons = key.value.map((_, part) => this.makeButton(part, key.value.length));
    }
  }

  /**
   * @param {number} part
   * @param {number} partCount
   * @returns {HTMLButtonElement}
   */
  makeButton(part, partCount) {
    const button = makeHandle("key", this, part);
    button.style.color = `var(--${partColour(part, partCount)})`;
    button.addEventListener("focus", () => (selected = this));
    button.addEventListener("blur", () => {
      if (selected === this && !isMenuOpen() && document.activeElement !== button) selected = null;
    });
    return button;
  }

  /** @param {string} id */
  rename = (id) => {
    this.formerIds.add(this.id);
    this.id = id;
  };

  /** The fields by which a request names this key, as it is known at this moment. */
  names() {
    return { shot: this.row.track.shot, track: this.row.track.name, key: this.id };
  }

  /**
   * @param {Place} from
   * @param {Place} to
   * @returns {EditRequest}
   */
  request(from, to) {
    const frame = to.frame === from.frame ? null : to.frame;
    const hasNewValue = to.value.some((number, part) => number !== from.value[part]);
    return { action: "move", ...this.names(), frame, value: hasNewValue ? to.value : null };
  }

  show() {
    const { frame, value } = this.place;
    const [first, last] = shownFrames();
    for (const [part, button] of this.buttons.entries()) {
      button.style.left = `${100 * clamp(share(frame), 0, 1)}%`;
      button.style.top = `${this.row.heightOf(value[part])}px`;
      // A selected key that has left the view waits at its edge.
      button.classList.toggle("outside", frame < first || frame > last + 1);
      labelHandle(button);
    }
  }

  /** @param {Place} from */
  showTrial(from) {
    trial = { key: this, request: this.request(from, this.place) };
    drawTrial();
  }

  valuePerPixel() {
    return this.row.valuePerPixel();
  }

  remove = async () => {
    if (this.isRemoved) return;
    this.isRemoved = true;
    this.isRemoved = await edit(() => ({ action: "delete", ...this.names() }));
  };

  openMenu = () => {
    if (!known.state.writable) return;
    offerEases({
      heading: `The ease after frame ${Number(this.place.frame.toFixed(2))} of ${this.label}`,
      ease: this.ease,
      ownEases: this.row.curve?.own_eases ?? [],
      choose: (ease) => edit(() => ({ action: "ease", ...this.names(), ease })),
      remove: this.remove,
    });
  };
}

/**
 * The keys of a new `curve`, made from those of the row's `old` keys that it still has.
 * @param {Row} row
 * @param {Curve} curve
 * @param {PageKey[]} old
 * @returns {PageKey[]}
 */
export function matchKeys(row, curve, old) {
  const ids = new Set(curve.handles.map((key) => key.id));
  const byId = new Map(old.map((key) => [key.id, key]));
  const missing = new Set(old.filter((key) => !ids.has(key.id)));

  const keys = [];
  for (const key of curve.handles) {
    const kept = byId.get(key.id) ?? [...missing].find((candidate) => candidate.formerIds.has(key.id));
    if (kept) {
      missing.delete(kept);
      kept.update(curve, key);
    }
    keys.push(kept ?? new PageKey(row, curve, key));
  }
  return keys;
}

/**
 * Gives a row the buttons of just these keys. If the selected key has gone, nothing is selected.
 * @param {Row} row
 * @param {PageKey[]} keys
 */
export function showKeys(row, keys) {
  const hasLostSelection = selected?.row === row && !keys.includes(selected);
  arrange(row.handles, keys.flatMap((key) => key.buttons));
  if (hasLostSelection) {
    selected = null;
    if (!isMenuOpen()) row.nameButton.focus({ preventScroll: true });
  }
  for (const key of keys) key.show();
}
