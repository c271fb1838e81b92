// What a camera sees, and how it orbits, pans and dollies. It works in either handedness.
//
// A position in the picture runs from [0, 0] at its top left corner to [1, 1] at its bottom right.

import { clamp } from "../canvas.js";
import { add, combine, cross, decompose, dot, length, rotate, scale, subtract, unit } from "./vectors.js";

/** @import { Placement, Viewpoint } from "../protocol.js" */
/** @import { Vector } from "./vectors.js" */

/** @typedef {[number, number]} Position */
/** @typedef {{origin: Vector, direction: Vector}} Ray */

/** An orbit stops just short of straight above, where "up" would have no meaning. */
const STEEPEST = (89.5 * Math.PI) / 180;
/** Lines are cut off at this share of the pivot's distance in front of the camera. */
const NEAREST = 1e-3;

/**
 * @param {Placement} placement
 * @param {Vector} value
 * @returns {Vector}
 */
export function toWorld(placement, value) {
  return add(placement.origin, combine(placement.axes, value));
}

/**
 * @param {Viewpoint} view
 * @returns {number}
 */
export function pivotDistance(view) {
  return length(subtract(view.pivot, view.location));
}

/**
 * @param {Viewpoint} view
 * @param {Vector} point
 * @returns {Vector} How many of `right`, `up` and `direction` lead from the camera to the point.
 */
function inCameraSpace(view, point) {
  return decompose([view.right, view.up, view.direction], subtract(point, view.location));
}

/**
 * @param {Viewpoint} view
 * @param {Vector} inCamera
 * @returns {Position}
 */
function positionOf(view, [x, y, depth]) {
  const shrink = view.is_orthographic ? 1 : depth;
  return [0.5 + x / shrink, 0.5 - y / shrink];
}

/**
 * @param {Viewpoint} view
 * @param {Vector} point
 * @returns {?Position} There is none for a point behind the camera.
 */
export function project(view, point) {
  const inCamera = inCameraSpace(view, point);
  return inCamera[2] > 0 ? positionOf(view, inCamera) : null;
}

/**
 * @param {Viewpoint} view
 * @param {Vector} from
 * @param {Vector} to
 * @returns {Position[]} The two ends of the part of a line that is in front of the camera, if any is.
 */
export function projectLine(view, from, to) {
  const nearest = (NEAREST * pivotDistance(view)) / length(view.direction);
  const [near, far] = [inCameraSpace(view, from), inCameraSpace(view, to)].sort((one, other) => one[2] - other[2]);
  if (far[2] <= nearest) return [];
  const hiddenShare = near[2] < nearest ? (nearest - near[2]) / (far[2] - near[2]) : 0;
  const start = add(near, scale(subtract(far, near), hiddenShare));
  return [positionOf(view, start), positionOf(view, far)];
}

/**
 * @param {Viewpoint} view
 * @param {Position} position
 * @returns {Ray}
 */
export function rayThrough(view, [x, y]) {
  const aside = add(scale(view.right, x - 0.5), scale(view.up, 0.5 - y));
  if (view.is_orthographic) return { origin: add(view.location, aside), direction: view.direction };
  return { origin: view.location, direction: add(view.direction, aside) };
}

/**
 * @param {Ray} ray
 * @param {Vector} point A point of the plane.
 * @param {Vector} normal
 * @returns {?Vector}
 */
export function meetPlane(ray, point, normal) {
  const distance = dot(subtract(point, ray.origin), normal) / dot(ray.direction, normal);
  return distance > 0 && Number.isFinite(distance) ? add(ray.origin, scale(ray.direction, distance)) : null;
}

/**
 * @param {Viewpoint} view
 * @param {Vector} point
 * @returns {number} How many times larger than `right` and `up` the picture is, as far away as the point.
 */
export function magnificationAt(view, point) {
  return view.is_orthographic ? 1 : inCameraSpace(view, point)[2];
}

/**
 * Turns the camera about its pivot, in the sense that first moves it along `toward`.
 * @param {Viewpoint} view
 * @param {Vector} axis
 * @param {Vector} toward
 * @param {number} radians
 * @returns {Viewpoint}
 */
function turn(view, axis, toward, radians) {
  const arm = subtract(view.location, view.pivot);
  const angle = dot(cross(axis, arm), toward) < 0 ? -radians : radians;
  return {
    ...view,
    location: add(view.pivot, rotate(arm, axis, angle)),
    direction: rotate(view.direction, axis, angle),
    up: rotate(view.up, axis, angle),
    right: rotate(view.right, axis, angle),
  };
}

/**
 * @param {Viewpoint} view
 * @param {Vector} upAxis
 * @param {number} leftward How far the camera goes round to its left, in radians.
 * @param {number} upward
 * @returns {Viewpoint}
 */
export function orbit(view, upAxis, leftward, upward) {
  const forward = unit(view.direction);
  const elevation = Math.asin(clamp(-dot(forward, upAxis), -1, 1));
  const level = cross(upAxis, forward);
  const tiltAxis = unit(length(level) > 1e-6 ? level : view.right);
  const tilted = turn(view, tiltAxis, view.up, clamp(elevation + upward, -STEEPEST, STEEPEST) - elevation);
  return turn(tilted, upAxis, tilted.right, -leftward);
}

/**
 * Moves the camera so that what is as far away as its pivot shifts by this much of the picture.
 * @param {Viewpoint} view
 * @param {Position} shift
 * @returns {Viewpoint}
 */
export function pan(view, [x, y]) {
  const step = scale(add(scale(view.right, -x), scale(view.up, y)), magnificationAt(view, view.pivot));
  return { ...view, location: add(view.location, step), pivot: add(view.pivot, step) };
}

/**
 * @param {Viewpoint} view
 * @param {number} factor It multiplies the distance to the pivot, and the size of an orthographic view.
 * @returns {Viewpoint}
 */
export function dolly(view, factor) {
  const location = add(view.pivot, scale(subtract(view.location, view.pivot), factor));
  if (!view.is_orthographic) return { ...view, location };
  return { ...view, location, up: scale(view.up, factor), right: scale(view.right, factor) };
}
