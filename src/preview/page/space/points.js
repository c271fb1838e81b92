// The points that can be dragged in the picture: those of paths, targets, and translations.

import { edit, isSettled, send, setHolding } from "../edits.js";
import { arrange, find, followDrag, hint, makeButton, nearestSibling } from "../elements.js";
import { letGo, snap, stepFor } from "../handles.js";
import { known, oneAtATime } from "../server.js";
import { announceChange, pictureBox, positionOf, scene, shownView } from "./scene.js";
import { add, decompose, length, scale, subtract, unit } from "./vectors.js";
import { magnificationAt, meetPlane, project, rayThrough, toWorld } from "./viewpoint.js";

/** @import { EditRequest, Guides, Point, Viewpoint } from "../protocol.js" */
/** @import { Vector } from "./vectors.js" */

/** A press moves a point only once it has gone this many pixels. */
const SLACK = 3;
/** How many pixels an arrow key moves a point. */
const NUDGE_PIXELS = 4;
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
    this.button = makeButton(point.key === null ? "point aim" : "point");
    this.button.addEventListener("pointerdown", (down) => pointOf(nearestSibling(this.button, down))?.drag(down));
    this.button.addEventListener("mousedown", (event) => event.preventDefault());
    this.button.addEventListener("keydown", (event) => this.nudge(event));
    this.button.addEventListener("focus", () => hint(this.button.title));
  }

  /** @param {Viewpoint} view */
  show(view) {
    const { name, key, value, lock } = this.point;
    const position = project(view, this.inWorld());
    const isInPicture = position !== null && position.every((share) => share >= 0 && share <= 1);
    this.button.hidden = !isInPicture && this.button !== document.activeElement;
    if (position) {
      this.button.style.left = `${100 * position[0]}%`;
      this.button.style.top = `${100 * position[1]}%`;
    }
    const numbers = value.map((number) => Number(number.toPrecision(9))).join(", ");
    const description = `${key === null ? name : `A point of ${name}`}: <${numbers}>`;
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
   * The value that a shift in the world gives. It has no more digits than the pointer can choose, and
   * a part that moves by less than that stays as it is written.
   * @param {Vector} start
   * @param {Vector} shift
   * @param {number} pixelSize
   * @returns {Vector}
   */
  shiftedValue(start, shift, pixelSize) {
    const { axes } = this.point.placement;
    const change = decompose(axes, shift);
    /** @type {Vector} */
    const value = [...start];
    for (const part of [0, 1, 2]) {
      const step = stepFor(pixelSize / length(axes[part]) / 2);
      if (Math.abs(change[part]) >= step / 2) value[part] = snap(start[part] + change[part], step);
    }
    return value;
  }

  /**
   * @param {Vector} value
   * @param {number} frame
   * @returns {EditRequest}
   */
  request(value, frame) {
    const { name, key } = this.point;
    const { shot } = this.guides;
    return key === null ? { action: "point", shot, name, frame, value } : { action: "move", shot, track: name, key, value };
  }

  /** @param {Vector} from */
  async write(from) {
    const { point } = this;
    const { value } = point;
    const frame = scene.guidesFrame;
    if (value.every((number, part) => number === from[part])) return;
    if (await edit(() => this.request(value, frame), (id) => (point.key = id))) return;
    // The point and the sketch are put back by fetching them again.
    scene.askedAbout = "";
    announceChange();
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
    letGo();
    setHolding(true);

    const start = this.point.value;
    const startInWorld = this.inWorld();
    const pixelSize = this.pixelSize(view);
    /** @param {PointerEvent} now */
    const onMove = (now) => {
      scene.isDraggingPoint ||= Math.hypot(now.clientX - down.clientX, now.clientY - down.clientY) > SLACK;
      const normal = now.shiftKey ? this.guides.up_axis : view.direction;
      const grabbed = meetPlane(rayThrough(view, positionOf(down)), startInWorld, normal);
      const reached = meetPlane(rayThrough(view, positionOf(now)), startInWorld, normal);
      if (!scene.isDraggingPoint || !grabbed || !reached) return;
      this.point.value = this.shiftedValue(start, subtract(reached, grabbed), pixelSize);
      trial = { guides: this.guides, request: this.request(this.point.value, scene.guidesFrame) };
      drawTrial();
      this.show(view);
      hint(this.button.title);
    };
    /** @param {boolean} isCancelled */
    const onEnd = (isCancelled) => {
      if (isCancelled) this.point.value = start;
      // A trial may have changed the sketch, even if the point is back where it was.
      if (scene.isDraggingPoint) scene.askedAbout = "";
      scene.isDraggingPoint = false;
      this.write(start);
      setHolding(false);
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
    const start = this.point.value;
    const pixelSize = this.pixelSize(view);
    const direction = add(scale(unit(view.right), arrow[0]), scale(unit(view.up), arrow[1]));
    const distance = NUDGE_PIXELS * pixelSize * (event.shiftKey ? 10 : 1);
    this.point.value = this.shiftedValue(start, scale(direction, distance), pixelSize);
    this.write(start);
    announceChange();
  }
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
  const old = new Map(points.map((shown) => [idOf(shown.point, shown.guides), shown]));
  points = [];
  for (const point of guides.points) {
    const shown = old.get(idOf(point, guides)) ?? new PagePoint(point, guides);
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
