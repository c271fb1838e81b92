// The buttons, the shortcuts, and scrubbing and zooming with the pointer.

import { clamp } from "./canvas.js";
import { listTracks, rowAround } from "./curves.js";
import { edit } from "./edits.js";
import { find, followDrag, hint, pressedKey } from "./elements.js";
import { isHeld, letGo } from "./holding.js";
import { isMenuOpen } from "./menu.js";
import { player, scrubTo, toggleLoop, togglePlaying } from "./player.js";
import { known, post } from "./server.js";
import { dollyByKey, keyView, leaveFreeView, orbitByKey } from "./space/free_view.js";
import { toggleGuides } from "./space/screen.js";
import { frameAt, pan, shownFrames, zoom } from "./window.js";

/** A finger that has gone this many pixels sideways is scrubbing, and not scrolling. */
const TOUCH_SLACK = 10;

/** @param {PointerEvent} down Only a press that starts on a track moves the playhead. */
function scrub(down) {
  if (!(down.target instanceof Element) || down.target.matches("button") || down.button !== 0) return;
  const track = down.target.closest(".track");
  if (!(track instanceof HTMLElement)) return;

  let isScrubbing = down.pointerType !== "touch";
  let isTap = true;
  /** @param {PointerEvent} now */
  const onMove = (now) => {
    const across = Math.abs(now.clientX - down.clientX);
    const upward = Math.abs(now.clientY - down.clientY);
    isScrubbing ||= across > Math.max(TOUCH_SLACK, upward);
    isTap &&= upward < TOUCH_SLACK;
    // Past an edge, the view would follow the playhead, and so put the pointer further on again.
    const [first, last] = shownFrames();
    if (isScrubbing) scrubTo(clamp(frameAt(track, now.clientX), first, last));
  };
  /** @param {boolean} isCancelled A browser cancels a touch that turns into a scroll. */
  const onEnd = (isCancelled) => {
    if (isTap && !isScrubbing && !isCancelled) scrubTo(frameAt(track, down.clientX));
  };
  followDrag(down, onMove, onEnd);
  onMove(down);
}

/** @param {WheelEvent} event */
function onWheel(event) {
  const track = event.target instanceof Element ? event.target.closest(".track") : null;
  if (!(track instanceof HTMLElement)) return;
  if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / track.clientWidth);
  else if (event.ctrlKey || track.id === "ruler") zoom(event.deltaY < 0 ? 1.25 : 0.8, frameAt(track, event.clientX));
  else return;
  event.preventDefault();
}

/** @param {string} selector */
function typeIn(selector) {
  const box = find(selector, HTMLInputElement);
  box.focus();
  box.select();
}

function renderInFull() {
  if (!known.state.can_render) return hint("No frame can be rendered now; the messages above say why", "bad");
  leaveFreeView();
  scrubTo(player.frame);
  post(`/full/${player.frame}`).catch(() => hint("kf does not answer", "bad"));
}

function undo() {
  // A move that ends where it began has nothing to undo, and an earlier edit must not go in its place.
  if (isHeld() && !letGo()) return;
  edit(() => ({ action: "undo" }));
}

function redo() {
  letGo();
  edit(() => ({ action: "redo" }));
}

function addKey() {
  const row = document.activeElement && rowAround(document.activeElement);
  if (row) row.addKey(player.frame);
  else hint("Tab to a track first");
}

function zoomIn() {
  zoom(2, player.frame);
}

function zoomOut() {
  zoom(0.5, player.frame);
}

/** @type {Record<string, () => void>} */
const BUTTONS = {
  "#play": togglePlaying,
  "#loop": toggleLoop,
  "#full": renderInFull,
  "#zoom-in": zoomIn,
  "#zoom-out": zoomOut,
  "#undo": undo,
  "#redo": redo,
  "#guides": toggleGuides,
  "#key-view": keyView,
  "#reset-view": leaveFreeView,
};

/** @type {Record<string, ((event: KeyboardEvent) => void) | undefined>} */
const SHORTCUTS = {
  " ": togglePlaying,
  ArrowLeft: (event) => scrubTo(player.frame - (event.shiftKey ? 10 : 1)),
  ArrowRight: (event) => scrubTo(player.frame + (event.shiftKey ? 10 : 1)),
  Home: () => scrubTo(1),
  End: () => scrubTo(known.animation.frames),
  Escape: leaveFreeView,
  a: addKey,
  f: renderInFull,
  g: () => typeIn("#frame"),
  h: toggleGuides,
  l: toggleLoop,
  v: keyView,
  "/": () => typeIn("#filter"),
  "+": zoomIn,
  "=": zoomIn,
  "-": zoomOut,
  4: () => orbitByKey(1, 0),
  6: () => orbitByKey(-1, 0),
  8: () => orbitByKey(0, 1),
  2: () => orbitByKey(0, -1),
  9: () => dollyByKey(-1),
  3: () => dollyByKey(1),
};

/** @type {Record<string, ((event: KeyboardEvent) => void) | undefined>} */
const SHORTCUTS_WITH_CONTROL = { z: (event) => (event.shiftKey ? redo() : undo()), y: redo };

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target } = event;
  const key = pressedKey(event);
  if (target instanceof HTMLElement && target.matches("#frame, #filter")) {
    if (key === "Enter" || key === "Escape") target.blur();
    return;
  }
  const isFolding = key === " " && target instanceof HTMLElement && target.matches("summary");
  const action = event.ctrlKey || event.metaKey ? SHORTCUTS_WITH_CONTROL[key] : SHORTCUTS[key];
  if (!action || event.altKey || event.defaultPrevented || isFolding || isMenuOpen()) return;
  event.preventDefault();
  action(event);
}

export function connectControls() {
  for (const [selector, action] of Object.entries(BUTTONS)) {
    find(selector, HTMLButtonElement).addEventListener("click", action);
  }
  const scrubber = find("#scrubber", HTMLInputElement);
  const frameBox = find("#frame", HTMLInputElement);
  scrubber.addEventListener("input", () => scrubTo(scrubber.valueAsNumber));
  frameBox.addEventListener("change", () => frameBox.value && scrubTo(frameBox.valueAsNumber));
  find("#filter", HTMLInputElement).addEventListener("input", listTracks);
  addEventListener("pointerdown", scrub);
  addEventListener("wheel", onWheel, { passive: false });
  addEventListener("keydown", onKey);
}
