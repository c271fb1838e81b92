// The buttons on the ruler: the marks, and the two ends of each shot.

import { clamp } from "./canvas.js";
import { arrange, find } from "./elements.js";
import { labelHandle, makeHandle } from "./handles.js";
import { known } from "./server.js";
import { share } from "./window.js";

/** @import { Movable, Place } from "./handles.js" */
/** @import { Bar, EditRequest, Mark, ShotEdge, TrimLimits } from "./protocol.js" */

/** The height of one row of the ruler, in pixels. */
export const ROW_HEIGHT = 18;
/** Marks whose names would overlap take turns on this many rows. Any more show only a flag. */
const MOST_MARK_ROWS = 3;

/**
 * @param {number} frame
 * @returns {boolean}
 */
function isInView(frame) {
  return share(frame) >= 0 && share(frame - 1) <= 1;
}

/** @implements {Movable} */
class PageMark {
  /** @param {Mark} mark */
  constructor(mark) {
    this.name = mark.name;
    this.label = `The mark ${mark.name}`;
    /** @type {Place} */
    this.place = { frame: mark.frame, value: [] };
    this.firstFrame = 1;
    this.lastFrame = 1;
    this.timeLock = mark.lock;
    /** @type {?string} */
    this.valueLock = null;
    this.button = makeHandle("mark", this);
    this.button.textContent = mark.name;
  }

  /** @param {Mark} mark */
  update(mark) {
    this.place = { frame: mark.frame, value: [] };
    this.lastFrame = known.animation.frames + 1;
    this.timeLock = mark.lock;
  }

  /**
   * @param {Place} from
   * @param {Place} to
   * @returns {EditRequest}
   */
  request(from, to) {
    return { action: "mark", name: this.name, from: from.frame, frame: to.frame };
  }

  show() {
    // The further right it is, the more of the name lies to its left, so that none is cut off.
    const percent = 100 * clamp(share(this.place.frame), 0, 1);
    this.button.style.left = `${percent}%`;
    this.button.style.translate = `-${percent}%`;
    labelHandle(this.button);
  }

  showTrial() {
    dispatchEvent(new Event("markmoved"));
  }
}

/** The id of a shot, which both of its ends share, since trimming either changes it. */
class ShotId {
  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }
}

/** @implements {Movable} */
class ShotEnd {
  /**
   * @param {ShotId} shot
   * @param {ShotEdge} edge
   * @param {string} name
   */
  constructor(shot, edge, name) {
    this.shot = shot;
    this.edge = edge;
    this.label = `The ${edge} of ${name}`;
    /** @type {Place} */
    this.place = { frame: 1, value: [] };
    this.firstFrame = 1;
    this.lastFrame = 1;
    /** @type {?string} */
    this.timeLock = null;
    /** @type {?string} */
    this.valueLock = null;
    this.button = makeHandle(`trim ${edge}`, this);
  }

  /**
   * @param {Bar} bar
   * @param {TrimLimits} trim
   */
  update(bar, trim) {
    const [wholeStart, wholeEnd] = trim.whole;
    const isStart = this.edge === "start";
    this.place = { frame: isStart ? bar.start : bar.end, value: [] };
    this.firstFrame = isStart ? wholeStart : bar.start + 1;
    this.lastFrame = isStart ? bar.end - 1 : Math.max(bar.end, wholeEnd);
    this.timeLock = isStart ? trim.start_lock : trim.end_lock;
  }

  /** @param {string} id */
  rename = (id) => {
    this.shot.id = id;
  };

  /**
   * @param {Place} from
   * @param {Place} to
   * @returns {EditRequest}
   */
  request(from, to) {
    return { action: "trim", shot: this.shot.id, edge: this.edge, by: to.frame - from.frame };
  }

  show() {
    this.button.style.left = `${100 * clamp(share(this.place.frame), 0, 1)}%`;
    labelHandle(this.button);
  }
}

/** @type {PageMark[]} */
let marks = [];
/** @type {Map<Bar, ShotEnd[]>} */
let shotEnds = new Map();

/** Takes the marks and the shots from what kf last said. Those that the page had keep their buttons. */
export function updateRulerHandles() {
  const oldMarks = new Map(marks.map((mark) => [mark.name, mark]));
  marks = [];
  for (const mark of known.animation.marks) {
    const kept = oldMarks.get(mark.name) ?? new PageMark(mark);
    kept.update(mark);
    marks.push(kept);
  }

  const oldEnds = new Map([...shotEnds.values()].map((ends) => [ends[0].shot.id, ends]));
  shotEnds = new Map();
  for (const bar of known.animation.bars) {
    if (!bar.trim) continue;
    const shot = new ShotId(bar.trim.shot);
    const ends = oldEnds.get(shot.id) ?? [new ShotEnd(shot, "start", bar.name), new ShotEnd(shot, "end", bar.name)];
    for (const end of ends) end.update(bar, bar.trim);
    shotEnds.set(bar, ends);
  }
}

/** @returns {number[]} The frame of each mark, as the user may be moving it. */
export function markFrames() {
  return marks.map((mark) => mark.place.frame);
}

/**
 * @param {{button: HTMLButtonElement, place: Place}} handle
 * @returns {boolean}
 */
function isWanted(handle) {
  return isInView(handle.place.frame) || handle.button === document.activeElement;
}

/**
 * Puts the marks that are in view on as few rows as keep their names apart.
 * @returns {number} How many rows they take.
 */
export function showMarks() {
  const shown = marks.filter(isWanted).sort((one, other) => one.place.frame - other.place.frame);
  arrange(find("#marks", HTMLElement), shown.map((mark) => mark.button));
  for (const mark of shown) {
    mark.button.classList.remove("crowded");
    mark.show();
  }
  const boxes = shown.map((mark) => mark.button.getBoundingClientRect());

  /** @type {number[]} The right edge of the last name on each row. */
  const rowEnds = [];
  let rowCount = 0;
  for (const [index, { button }] of shown.entries()) {
    let row = rowEnds.findIndex((end) => end < boxes[index].left);
    if (row === -1) row = rowEnds.length;
    if (row < MOST_MARK_ROWS) rowEnds[row] = boxes[index].right;
    else button.classList.add("crowded");
    button.style.top = `${row * ROW_HEIGHT}px`;
    rowCount = Math.max(rowCount, row + 1);
  }
  return Math.max(rowCount, Math.min(marks.length, 1));
}

/** @param {Map<Bar, number>} barTops The pixel at which each bar is drawn. */
export function showShotEnds(barTops) {
  const buttons = [];
  for (const [bar, ends] of shotEnds) {
    for (const end of ends.filter(isWanted)) {
      if (barTops.has(bar)) end.button.style.top = `${barTops.get(bar)}px`;
      end.show();
      buttons.push(end.button);
    }
  }
  arrange(find("#trims", HTMLElement), buttons);
}
