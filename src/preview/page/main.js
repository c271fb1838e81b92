// The controls, and keeping up with kf.

import { byId } from "./canvas.js";
import { addKey, drawCurves } from "./curves.js";
import { setStatus, showMessages } from "./messages.js";
import { carryOn, player, scrubTo, showMoment, showPlayhead, toggleLoop, togglePlaying } from "./player.js";
import { edit, get, hint, known, pause, post } from "./server.js";
import { loadSound } from "./sound.js";
import { drawImages, drawTimeline } from "./timeline.js";
import { frameAt, pan, zoom } from "./window.js";

/** A finger that has gone this many pixels sideways is scrubbing, and not scrolling. */
const TOUCH_SLACK = 10;

function redraw() {
  if (known.state.revision === 0) return;
  drawTimeline();
  drawCurves();
  showPlayhead();
}

/** @param {typeof known.animation} before */
function showAnimation(before) {
  const { name, frames, fps, stage, sound } = known.animation;
  document.title = `${name} · kf preview`;
  byId("name").textContent = `${name} · ${fps} fps`;
  byId("scrubber").max = byId("frame").max = frames;
  byId("skeleton").hidden = !stage;
  redraw();
  if (!before.name || before.frames !== frames || before.fps !== fps) carryOn();
  loadSound(sound).then((isNew) => {
    if (!isNew) return;
    drawTimeline();
    carryOn();
  });
}

async function follow() {
  for (;;) {
    try {
      const [state, before] = [await get(`/state/${known.state.version}`), known.animation];
      if (state.revision !== known.state.revision && state.revision > 0) known.animation = await get("/animation");
      known.state = state;
      document.body.classList.toggle("read-only", !state.writable);
      if (known.animation !== before) showAnimation(before);
      showMessages();
      drawImages();
      showPlayhead();
      await pause(30);
    } catch {
      setStatus("kf preview has stopped", "bad");
      await pause(1000);
      // A new kf counts its versions afresh, so nothing on this page can be trusted.
      await fetch("/").then(() => location.reload(), () => {});
    }
  }
}

/** @param {PointerEvent} down Only a press that starts on a track moves the playhead. */
function scrub(down) {
  const [track, scrubbing] = [down.target.closest(".track"), new AbortController()];
  if (!track || down.button !== 0 || down.target.matches("button")) return;
  let isScrubbing = down.pointerType !== "touch";
  const move = ({ clientX, clientY, type }) => {
    const [across, upward] = [Math.abs(clientX - down.clientX), Math.abs(clientY - down.clientY)];
    isScrubbing ||= across > Math.max(TOUCH_SLACK, upward) || (type === "pointerup" && upward < TOUCH_SLACK);
    if (isScrubbing) scrubTo(frameAt(track, clientX));
  };
  for (const type of ["pointermove", "pointerup"]) addEventListener(type, move, scrubbing);
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => scrubbing.abort(), scrubbing);
  move(down);
}

/** @param {WheelEvent} event */
function onWheel(event) {
  const track = event.target.closest(".track");
  const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
  if (!track || !(isSideways || event.ctrlKey || track.id === "ruler")) return;
  event.preventDefault();
  if (isSideways) pan(event.deltaX / track.clientWidth);
  else zoom(event.deltaY < 0 ? 1.25 : 0.8, frameAt(track, event.clientX));
}

/** @param {string} id */
function typeIn(id) {
  byId(id).focus();
  byId(id).select();
}

function renderInFull() {
  post(`/full/${player.frame}`);
  hint(`Frame ${player.frame} will be shown at full quality`);
}

const BUTTONS = {
  play: togglePlaying,
  loop: toggleLoop,
  full: renderInFull,
  "zoom-in": () => zoom(2, player.frame),
  "zoom-out": () => zoom(0.5, player.frame),
  undo: () => edit({ action: "undo" }),
  redo: () => edit({ action: "redo" }),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const [step, row] = [event.shiftKey ? 10 : 1, event.target.closest(".curve")];
  const withControl = { z: event.shiftKey ? BUTTONS.redo : BUTTONS.undo, Z: BUTTONS.redo, y: BUTTONS.redo };
  const alone = {
    " ": togglePlaying,
    ArrowLeft: () => scrubTo(player.frame - step),
    ArrowRight: () => scrubTo(player.frame + step),
    Home: () => scrubTo(1),
    End: () => scrubTo(known.animation.frames),
    l: toggleLoop,
    f: renderInFull,
    g: () => typeIn("frame"),
    "/": () => typeIn("filter"),
    "+": BUTTONS["zoom-in"],
    "=": BUTTONS["zoom-in"],
    "-": BUTTONS["zoom-out"],
    a: () => (row ? addKey(row, player.frame) : hint("Tab to a track first")),
  };
  const action = (event.ctrlKey || event.metaKey ? withControl : alone)[event.key];
  const isTyping = event.target.matches("#frame, #filter");
  if (isTyping && ["Enter", "Escape"].includes(event.key)) event.target.blur();
  if (!action || event.altKey || event.defaultPrevented || isTyping || byId("eases").open) return;
  event.preventDefault();
  action();
}

for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
byId("scrubber").addEventListener("input", ({ target }) => scrubTo(target.valueAsNumber));
byId("frame").addEventListener("change", ({ target }) => target.value && scrubTo(target.valueAsNumber));
byId("filter").addEventListener("input", drawCurves);
document.addEventListener("selectionchange", () => known.state.version > 0 && showMessages());
addEventListener("pointerdown", scrub);
addEventListener("wheel", onWheel, { passive: false });
addEventListener("keydown", onKey);
addEventListener("curvesdrawn", showMoment);
for (const type of ["resize", "windowmoved"]) addEventListener(type, redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
follow();
