// The points that can be dragged in the picture: those of paths, targets, and translations.

import { edit, isSettled, send } from "../edits.js";
import { arrange, find, followDrag, hint, makeButton, nearestSibling } from "../elements.js";
import { snap, stepFor } from "../handles.js";
import { endDrag, endNudges, hold, isHeld, letGoSoon } from "../holding.js";
import { known, oneAtATime } from "../server.js";
import { announceChange, markGuidesOutdated, pictureBox, pointerPosition, scene, shownView } from "./scene.js";
import { add, decompose, dot, length, scale, subtract, unit } from "./vectors.js";
import { magnificationAt, meetPlane, project, rayThrough, toWorld } from "./viewpoint.js";

/** @import { EditRequest, Guides, Point, Viewpoint } from "../protocol.js" */
/** @import { Vector } from "./vectors.js" */

/** A press moves a point only once it has gone this many pixels. */
const SLACK = 3;
/** How many pixels an arrow key moves a point. */
const NUDGE_PIXELS = 4;
/** A level drag moves only sideways if the sine of its angle of view is less than this. */
const GRAZING_SINE = 0.15;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @type {PagePoint[]} */
let points = [];
/** @type {?{guides: Guides, request: EditRequest}} */
let trial = null;

/** kf works out the paths and the bones that a drag would give. */
const drawTrial = oneAtATime(async () => {
  if (!trial) return;
  const { guides, request } = trial;
  const { sketch } = await send({ ...request, trial_frame: scene.guidesFrame });
  if (!sketch || isSettled()) return;
  guides.sketch = sketch;
  announceChange();
});

class PagePoint {
  /**
   * @param {Point} point
   * @param {Guides} guides
   */
  constructor(point, guides) {
    this.point = point;
    this.guides = guides;
    /** Its value when the move that is held began. */
    this.heldFrom = point.value;
    /** @type {Set<string>} An undo gives the point one of these again. */
    this.formerIds = new Set();
    this.button = makeButton(point.key === null ? "point aim" : "point");
    this.button.addEventListener("pointerdown", (down) => pointOf(nearestSibling(this.button, down))?.drag(down));
    this.button.addEventListener("mousedown", (event) => event.preventDefault());
    this.button.addEventListener("keydown", (event) => this.nudge(event));
    this.button.addEventListener("blur", endNudges);
    this.button.addEventListener("focus", () => hint(this.button.title));
  }

  /** @param {Viewpoint} view */
  show(view) {
    const { name, key, keyed_track: keyedTrack, value, lock } = this.point;
    const position = project(view, this.inWorld());
    const isInPicture = position !== null && position.every((share) => share >= 0 && share <= 1);
    this.button.hidden = !isInPicture && this.button !== document.activeElement;
    if (position) {
      this.button.style.left = `${100 * position[0]}%`;
      this.button.style.top = `${100 * position[1]}%`;
    }
    const numbers = value.map((number) => Number(number.toPrecision(9))).join(", ");
    let description = `${key === null ? name : `A point of ${name}`}: <${numbers}>`;
    if (keyedTrack) description += `, from the track ${keyedTrack}`;
    this.button.title = lock ? `${description}. Not draggable: ${lock}` : description;
    this.button.ariaLabel = this.button.title;
    this.button.classList.toggle("locked", lock !== null);
  }

  /** @returns {Vector} */
  inWorld() {
    return toWorld(this.point.placement, this.point.value);
  }

  /**
   * @param {Viewpoint} view
   * @returns {number} How much of the world one pixel covers, as far away as the point.
   */
  pixelSize(view) {
    return (length(view.right) * magnificationAt(view, this.inWorld())) / pictureBox().width;
  }

  /**
   * Puts the point at a shift in the world from the value `start`. The shift of the value has no more
   * digits than the pointer can choose.
   * @param {Vector} start
   * @param {Vector} shift
   * @param {number} pixelSize
   */
  moveFrom(start, shift, pixelSize) {
    const { axes } = this.point.placement;
    const change = decompose(axes, shift);
    for (const part of [0, 1, 2]) change[part] = snap(change[part], stepFor(pixelSize / length(axes[part]) / 2));
    this.point.value = add(start, change);
  }

  /**
   * @param {Vector} from
   * @param {Vector} to
   * @param {number} frame
   * @returns {EditRequest}
   */
  request(from, to, frame) {
    const { name, key } = this.point;
    const { shot } = this.guides;
    if (key !== null) return { action: "move", shot, track: name, key, value: to };
    const shift = subtract(to, from);
    for (const part of [0, 1, 2]) shift[part] = Number(shift[part].toPrecision(7));
    return { action: "point", shot, name, frame, from, shift };
  }

  /** @param {string} key */
  rename(key) {
    this.formerIds.add(this.id());
    this.point.key = key;
  }

  /** @returns {string} */
  id() {
    return idOf(this.point, this.guides);
  }

  hold() {
    const { point } = this;
    const from = isHeld(this) ? this.heldFrom : point.value;
    const frame = scene.guidesFrame;
    const commit = () => {
      const to = point.value;
      const hasMoved = to.some((number, part) => number !== from[part]);
      if (hasMoved) edit(() => this.request(from, to, frame), (key) => this.rename(key));
      // A trial may have changed the sketch, and a refusal must put the point back.
      if (hasMoved || scene.isDraggingPoint) markGuidesOutdated();
      return hasMoved;
    };
    hold({ subject: this, commit, restore: () => (point.value = from) });
    this.heldFrom = from;
  }

  /** @returns {boolean} Whether the point may move. If not, the user is told why. */
  mayMove() {
    if (!known.state.writable) hint("This preview is read-only", "bad");
    else hint(this.button.title);
    return known.state.writable && this.point.lock === null;
  }

  /** @param {PointerEvent} down */
  drag(down) {
    const view = shownView();
    if (!view || down.button !== 0) return;
    this.button.focus({ preventScroll: true });
    if (!this.mayMove()) return;
    this.hold();

    const start = this.point.value;
    const startInWorld = this.inWorld();
    const pixelSize = this.pixelSize(view);
    /** @param {PointerEvent} now */
    const onMove = (now) => {
      scene.isDraggingPoint ||= Math.hypot(now.clientX - down.clientX, now.clientY - down.clientY) > SLACK;
      const shift = draggedShift(view, startInWorld, [down, now], now.shiftKey ? this.guides.up_axis : null);
      if (!isHeld(this) || !scene.isDraggingPoint || !shift) return;
      this.moveFrom(start, shift, pixelSize);
      const request = this.request(this.heldFrom, this.point.value, scene.guidesFrame);
      trial = { guides: this.guides, request };
      drawTrial();
      this.show(view);
      hint(this.button.title);
    };
    /** @param {boolean} isCancelled */
    const onEnd = (isCancelled) => {
      endDrag(isCancelled);
      scene.isDraggingPoint = false;
      announceChange();
    };
    followDrag(down, onMove, onEnd);
  }

  /** @param {KeyboardEvent} event */
  nudge(event) {
    const arrow = ARROWS[event.key];
    const view = shownView();
    if (!arrow || !view || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!this.mayMove()) return;
    const pixelSize = this.pixelSize(view);
    const direction = add(scale(unit(view.right), arrow[0]), scale(unit(view.up), arrow[1]));
    const distance = NUDGE_PIXELS * pixelSize * (event.shiftKey ? 10 : 1);
    this.hold();
    this.moveFrom(this.point.value, scale(direction, distance), pixelSize);
    letGoSoon();
    announceChange();
  }
}

/**
 * How far a drag takes a point through the world: parallel to the picture, or else level.
 * @param {Viewpoint} view
 * @param {Vector} point
 * @param {PointerEvent[]} pointers Where the drag began, and where it is.
 * @param {?Vector} upAxis It is given if the point is to keep its height.
 * @returns {?Vector}
 */
function draggedShift(view, point, pointers, upAxis) {
  const rays = pointers.map((pointer) => rayThrough(view, pointerPosition(pointer)));
  // Seen from its own height, a level plane is a line, and a pixel would throw the point far away.
  const isSeenFromAbove = upAxis !== null && Math.abs(dot(unit(rays[0].direction), upAxis)) > GRAZING_SINE;
  const [grabbed, reached] = rays.map((ray) => meetPlane(ray, point, isSeenFromAbove ? upAxis : view.direction));
  if (!grabbed || !reached) return null;
  const shift = subtract(reached, grabbed);
  return upAxis ? subtract(shift, scale(upAxis, dot(shift, upAxis))) : shift;
}

/**
 * @param {HTMLButtonElement} button
 * @returns {PagePoint | undefined}
 */
function pointOf(button) {
  return points.find((point) => point.button === button);
}

/**
 * @param {Point} point
 * @param {Guides} guides
 * @returns {string}
 */
function idOf(point, guides) {
  return JSON.stringify([guides.shot, point.name, point.key]);
}

/**
 * Shows a button for each point of the guides. A point that had one keeps it, and so the focus.
 * @param {Viewpoint} view
 * @param {Guides} guides
 */
export function showPoints(view, guides) {
  const ids = new Set(guides.points.map((point) => idOf(point, guides)));
  const byId = new Map(points.map((shown) => [shown.id(), shown]));
  const missing = new Set(points.filter((shown) => !ids.has(shown.id())));
  points = [];
  for (const point of guides.points) {
    const id = idOf(point, guides);
    const shown = byId.get(id) ?? [...missing].find((other) => other.formerIds.has(id)) ?? new PagePoint(point, guides);
    missing.delete(shown);
    shown.point = point;
    shown.guides = guides;
    shown.show(view);
    points.push(shown);
  }
  arrange(find("#points", HTMLElement), points.map((shown) => shown.button));
}

export function hidePoints() {
  find("#points", HTMLElement).replaceChildren();
}
