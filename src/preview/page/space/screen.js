// Keeps what is drawn over the picture in step with the playhead, the script and the user.

import { find, setText } from "../elements.js";
import { player } from "../player.js";
import { known } from "../server.js";
import { dollyByWheel, dragPicture, planDraft } from "./free_view.js";
import { clearOverlay, drawOverlay } from "./overlay.js";
import { describePicked } from "./picking.js";
import { hidePoints, showPoints } from "./points.js";
import { fetchGuides, guidesOfFrame, hasPicture, pictureBox, pictureId, scene, shownView } from "./scene.js";

/** The guides are asked for once the playhead has been still for this long. */
const REST_MILLISECONDS = 120;

const screen = find("#screen", HTMLElement);
const layers = find("#layers", HTMLElement);

let showsGuides = sessionStorage.getItem("guides") !== "hidden";
let isPointerOver = false;
/** The picture that the screen was last updated for. */
let shownPictureId = "";
/** @type {number | undefined} */
let guidesTimer;

export function toggleGuides() {
  showsGuides = !showsGuides;
  sessionStorage.setItem("guides", showsGuides ? "shown" : "hidden");
  update();
}

/** @returns {boolean} Guides cost a parse of the scene, which must not slow a draft that nobody would draw on. */
function needsGuides() {
  if (player.playing) return false;
  if (isPointerOver || scene.freeView) return true;
  const isRendered = known.state.images[player.frame - 1] === "f";
  return showsGuides && known.animation.has_guides && isRendered;
}

function update() {
  if (player.playing) scene.freeView = null;
  if (shownPictureId !== pictureId()) {
    shownPictureId = pictureId();
    scene.picked = null;
    clearTimeout(guidesTimer);
    guidesTimer = undefined;
  }
  if (needsGuides() && scene.askedAbout !== pictureId()) guidesTimer ??= setTimeout(onRest, REST_MILLISECONDS);
  planDraft();
  draw();
}

function onRest() {
  guidesTimer = undefined;
  fetchGuides();
}

function draw() {
  const view = shownView();
  // In a free view, the guides of the last frame are better than none.
  const guides = scene.freeView ? scene.guides : guidesOfFrame();
  if (view && guides) {
    fitLayers();
    drawOverlay(view, guides, showsGuides);
  } else {
    clearOverlay();
  }
  if (view && guides && guidesOfFrame() && showsGuides) showPoints(view, guides);
  else hidePoints();

  screen.classList.toggle("free", scene.freeView !== null);
  find("#guides", HTMLElement).ariaPressed = String(showsGuides);
  setText(find("#picked", HTMLElement), view && scene.picked ? describePicked(scene.picked, view) : "");
}

/** Lays the overlay and the points exactly over the picture. */
function fitLayers() {
  const outer = screen.getBoundingClientRect();
  const box = pictureBox();
  layers.style.left = `${box.x - outer.x}px`;
  layers.style.top = `${box.y - outer.y}px`;
  layers.style.width = `${box.width}px`;
  layers.style.height = `${box.height}px`;
}

/**
 * @param {MouseEvent} event
 * @returns {boolean} Whether it is on the picture, and not on a button or a text over it.
 */
function isOnPicture(event) {
  if (!hasPicture() || !(event.target instanceof HTMLCanvasElement)) return false;
  const box = pictureBox();
  return event.clientX >= box.left && event.clientX <= box.right && event.clientY >= box.top && event.clientY <= box.bottom;
}

/** @param {boolean} isOver */
function setPointerOver(isOver) {
  isPointerOver = isOver;
  update();
}

export function connectScreen() {
  screen.addEventListener("pointerdown", (event) => isOnPicture(event) && dragPicture(event));
  screen.addEventListener("wheel", (event) => isOnPicture(event) && dollyByWheel(event), { passive: false });
  screen.addEventListener("contextmenu", (event) => isOnPicture(event) && event.preventDefault());
  screen.addEventListener("pointerenter", () => setPointerOver(true));
  screen.addEventListener("pointerleave", () => setPointerOver(false));
  for (const type of ["picturechanged", "scenechanged", "editssettled"]) addEventListener(type, update);
  new ResizeObserver(draw).observe(screen);
}
