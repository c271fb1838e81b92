// Turns the picture to a view that the script does not have, shows a draft of it, and keys it.

import { clamp } from "../canvas.js";
import { edit } from "../edits.js";
import { followDrag, hint } from "../elements.js";
import { letGo } from "../holding.js";
import { player, scrubTo } from "../player.js";
import { ask, pause, reasonOf } from "../server.js";
import { pick } from "./picking.js";
import { announceChange, fetchGuides, guidesOfFrame, hasPicture, pictureId, pictureName, pointerPosition, scene, shownView } from "./scene.js";
import { dolly, orbit, pan } from "./viewpoint.js";

/** @import { Guides, Viewpoint, ViewRequest } from "../protocol.js" */

/** A press that moves less than this many pixels is a click. */
const CLICK_SLACK = 4;
/** The draft is asked for once the view has been still for this long. */
const REST_MILLISECONDS = 200;
const RETRY_MILLISECONDS = 30;
/** How far a drag across the whole picture orbits. */
const RADIANS_PER_PICTURE = Math.PI;
const RADIANS_PER_KEY = Math.PI / 18;

/** @type {number | undefined} */
let draftTimer;
/** @type {?{view: Viewpoint, pictureId: string}} What the latest draft was asked for. */
let askedDraft = null;
/** How many turns of the view are waiting for the guides. */
let waitingTurns = 0;

/** @returns {Promise<?Guides>} The guides of the frame, or else null once the user has been told why not. */
async function awaitGuides() {
  if (player.playing) scrubTo(player.frame);
  waitingTurns++;
  // Guides are not fetched until kf has loaded the page's last edit.
  while (hasPicture() && scene.askedAbout !== pictureId()) {
    await fetchGuides();
    if (scene.askedAbout !== pictureId()) await pause(RETRY_MILLISECONDS);
  }
  waitingTurns--;
  const guides = guidesOfFrame();
  if (!guides) hint(`The picture cannot be used: ${scene.lack || "it has not been rendered yet"}`, "bad");
  return guides;
}

/** @param {?Viewpoint} view */
function setFreeView(view) {
  scene.freeView = view;
  announceChange();
}

export function leaveFreeView() {
  scene.picked = null;
  setFreeView(null);
}

/** @param {(view: Viewpoint, guides: Guides) => Viewpoint} change */
async function changeView(change) {
  const guides = await awaitGuides();
  if (guides) setFreeView(change(scene.freeView ?? guides.viewpoint, guides));
}

/**
 * @param {number} leftward
 * @param {number} upward
 */
export function orbitByKey(leftward, upward) {
  changeView((view, guides) => orbit(view, guides.up_axis, leftward * RADIANS_PER_KEY, upward * RADIANS_PER_KEY));
}

/** @param {number} steps How many steps to go back. */
export function dollyByKey(steps) {
  changeView((view) => dolly(view, 1.1 ** steps));
}

/** @param {WheelEvent} event */
export function dollyByWheel(event) {
  event.preventDefault();
  // A wheel's notch is about 100 pixels, and a touchpad sends many small amounts.
  dollyByKey(clamp(event.deltaY / 100, -1, 1));
}

/**
 * @param {Viewpoint} start
 * @param {Guides} guides
 * @param {PointerEvent} down Its button and its modifier keys choose the kind of movement.
 * @param {PointerEvent} now
 * @returns {Viewpoint}
 */
function draggedView(start, guides, down, now) {
  const [startX, startY] = pointerPosition(down);
  const [x, y] = pointerPosition(now);
  if (down.ctrlKey || down.metaKey) return dolly(start, 4 ** (y - startY));
  if (down.shiftKey || down.button !== 0) return pan(start, [x - startX, y - startY]);
  return orbit(start, guides.up_axis, (x - startX) * RADIANS_PER_PICTURE, (y - startY) * RADIANS_PER_PICTURE);
}

/** @param {PointerEvent} down */
export function dragPicture(down) {
  const viewBefore = scene.freeView;
  // The first drag may begin before povray has told kf about the scene.
  const awaitedGuides = awaitGuides();
  let hasMoved = false;

  /** @param {PointerEvent} now */
  async function onMove(now) {
    hasMoved ||= Math.hypot(now.clientX - down.clientX, now.clientY - down.clientY) > CLICK_SLACK;
    if (!hasMoved) return;
    const guides = await awaitedGuides;
    if (guides) setFreeView(draggedView(viewBefore ?? guides.viewpoint, guides, down, now));
  }
  /** @param {boolean} isCancelled */
  async function onEnd(isCancelled) {
    await awaitedGuides;
    const view = shownView();
    if (isCancelled) setFreeView(viewBefore);
    else if (!hasMoved && view && down.button === 0) pick(view, pointerPosition(down));
  }
  followDrag(down, onMove, onEnd);
}

/** Asks for a draft of the free view once it has come to rest, unless that has been done. */
export function planDraft() {
  const view = scene.freeView;
  if (view === askedDraft?.view && pictureId() === askedDraft?.pictureId) return;
  clearTimeout(draftTimer);
  askedDraft = view && { view, pictureId: pictureId() };
  if (askedDraft) draftTimer = setTimeout(fetchDraft, REST_MILLISECONDS, askedDraft);
}

/** @param {NonNullable<typeof askedDraft>} wanted */
async function fetchDraft(wanted) {
  /** @type {ViewRequest} */
  const request = { picture: pictureName(), viewpoint: wanted.view };
  try {
    const response = await ask("/view", request);
    const bitmap = await createImageBitmap(await response.blob());
    if (askedDraft !== wanted) return bitmap.close();
    scene.draft?.bitmap.close();
    scene.draft = { ...wanted, bitmap };
    announceChange();
  } catch (error) {
    if (askedDraft === wanted) hint(`There is no draft of this view: ${reasonOf(error)}`, "bad");
  }
}

/** Writes the view into the script, as keys at the playhead. */
export async function keyView() {
  if (waitingTurns > 0) return hint("The view has not turned yet, since POV-Ray is still parsing the scene", "bad");
  if (!hasPicture()) return hint("There is no picture yet, and so no view to key", "bad");
  letGo();
  // With no free view, kf keys the script's own.
  const viewpoint = scene.freeView;
  const picture = pictureName();
  if (!(await edit(() => ({ action: "view", picture, viewpoint })))) return;
  hint(`The view is keyed on frame ${picture.frame}`);
  if (!viewpoint || scene.freeView !== viewpoint) return;
  // The guides have the old camera until kf gives new ones.
  if (scene.guides && scene.guidesFrame === picture.frame) scene.guides.viewpoint = viewpoint;
  setFreeView(null);
}
