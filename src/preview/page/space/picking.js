// Tells what is under a click on the picture.

import { hint } from "../elements.js";
import { ask, reasonOf } from "../server.js";
import { announceChange, pictureName, scene } from "./scene.js";
import { pivotDistance, rayThrough } from "./viewpoint.js";

/** @import { Picked, PickRequest, Viewpoint } from "../protocol.js" */
/** @import { Position } from "./viewpoint.js" */

let pickCount = 0;

/**
 * @param {Viewpoint} view
 * @param {Position} position
 */
export async function pick(view, position) {
  const number = ++pickCount;
  /** @type {PickRequest} */
  const request = { picture: pictureName(), ...rayThrough(view, position) };
  try {
    const response = await ask("/pick", request);
    /** @type {?Picked} */
    const picked = await response.json();
    if (number !== pickCount) return;
    scene.picked = picked;
    hint(picked ? "" : "There is no object there");
    announceChange();
  } catch (error) {
    hint(`kf cannot tell what is there: ${reasonOf(error)}`, "bad");
  }
}

/**
 * @param {Picked} picked
 * @param {Viewpoint} view
 * @returns {string} Its name, its line, and the point with as many decimals as a click can choose.
 */
export function describePicked(picked, view) {
  const decimals = Math.max(0, Math.ceil(3 - Math.log10(pivotDistance(view))));
  const point = picked.point.map((number) => Number(number.toFixed(Math.min(decimals, 15))));
  return [picked.name, picked.place, `<${point.join(", ")}>`].filter(Boolean).join(" · ");
}
