// What the page knows of the scene in the picture, and what the user has done there.

import { isSettled, watchForChanges } from "../edits.js";
import { find } from "../elements.js";
import { player } from "../player.js";
import { ask, oneAtATime, reasonOf, revisionName } from "../server.js";

/** @import { Guides, Picked, PictureName, Viewpoint } from "../protocol.js" */
/** @import { Position } from "./viewpoint.js" */

const picture = find("#picture", HTMLCanvasElement);

export const scene = {
  /** @type {?Guides} The latest that kf gave, which may be of another frame or revision. */
  guides: null,
  guidesFrame: 0,
  /** The picture that kf was last asked about, as `pictureId` names it. */
  askedAbout: "",
  /** Why kf gave no guides. */
  lack: "",
  /** @type {?Viewpoint} The view that the user has turned to, which the script does not have. */
  freeView: null,
  /** @type {?{view: Viewpoint, pictureId: string, bitmap: ImageBitmap}} */
  draft: null,
  /** @type {?Picked} */
  picked: null,
  isDraggingPoint: false,
};

/** Has the screen drawn again. */
export function announceChange() {
  dispatchEvent(new Event("scenechanged"));
}

/** Has the guides fetched again, once a drag has changed them on the page. */
export function markGuidesOutdated() {
  scene.askedAbout = "";
  announceChange();
}

/** @returns {boolean} */
export function hasPicture() {
  return picture.width > 0;
}

/** @returns {PictureName} */
export function pictureName() {
  return { frame: player.frame, size: [picture.width, picture.height] };
}

/** @returns {string} A text that changes whenever the scene in the picture may have. */
export function pictureId() {
  return `${revisionName()} ${JSON.stringify(pictureName())}`;
}

/** @returns {?Guides} */
export function guidesOfFrame() {
  return scene.guidesFrame === player.frame && !player.playing ? scene.guides : null;
}

/** @returns {?Viewpoint} */
export function shownView() {
  return scene.freeView ?? guidesOfFrame()?.viewpoint ?? null;
}

/** @returns {DOMRect} Where the picture is in the window. It keeps its shape within its element. */
export function pictureBox() {
  const box = picture.getBoundingClientRect();
  const zoom = Math.min(box.width / picture.width, box.height / picture.height);
  const width = picture.width * zoom;
  const height = picture.height * zoom;
  return new DOMRect(box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height);
}

/**
 * @param {MouseEvent} pointer
 * @returns {Position}
 */
export function pointerPosition(pointer) {
  const box = pictureBox();
  return [(pointer.clientX - box.x) / box.width, (pointer.clientY - box.y) / box.height];
}

/** Fetches the guides of the picture, unless the page has them. Each time costs povray a parse. */
export const fetchGuides = oneAtATime(async () => {
  const id = pictureId();
  const name = pictureName();
  if (id === scene.askedAbout || !hasPicture() || !isSettled()) return;
  const isCurrent = watchForChanges();
  let guides = null;
  let lack = "";
  try {
    const response = await ask("/guides", name);
    guides = await response.json();
  } catch (error) {
    lack = reasonOf(error);
  }
  if (!isCurrent()) return;
  scene.guides = guides;
  scene.guidesFrame = name.frame;
  scene.askedAbout = id;
  scene.lack = lack;
  announceChange();
});
