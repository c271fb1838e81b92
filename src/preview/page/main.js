// The playhead, the controls, and keeping up with kf.

import { share } from "./canvas.js";
import { drawCurves, drawTimeline, showValues } from "./curves.js";
import { showPicture } from "./picture.js";
import { drawSkeleton } from "./skeleton.js";
import { loadSound, playSound, stopSound } from "./sound.js";

/** @type {(id: string) => HTMLElement} */
const byId = (id) => document.getElementById(id);
/** @type {(milliseconds: number) => Promise<void>} */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

let state = { version: 0, revision: 0, messages: [], images: "", rendering: false };
let animation = { name: "", frames: 1, fps: 24, curves: [], marks: [], stage: null };
let frame = 1;
let looping = true;
/** @type {?{frame: number, time: number}} Where and when playing began. */
let playing = null;
let isFetchingMoment = false;

/** @type {(route: string) => Promise<any>} */
const fetchJson = async (route) => (await fetch(route)).json();

/** Keeps one request in flight, so that fast scrubbing builds up no queue. */
async function showMoment() {
  if (isFetchingMoment || state.revision === 0) return;
  isFetchingMoment = true;
  const [asked, askedOf] = [frame, animation];
  try {
    const [moment] = await Promise.all([fetchJson(`/moment/${asked}`), fetch(`/playhead/${asked}`, { method: "POST" })]);
    showValues(moment.values);
    if (animation.stage) drawSkeleton(moment.bones, animation.stage);
  } catch {
    // `follow` reports a lost connection, and redraws once it is back.
  }
  isFetchingMoment = false;
  if (asked !== frame || askedOf !== animation) showMoment();
}

/** @param {number} wanted */
function goTo(wanted) {
  frame = Math.min(Math.max(Math.round(wanted), 1), animation.frames);
  byId("scrubber").value = frame;
  byId("clock").textContent = `${frame} / ${animation.frames} · ${((frame - 1) / animation.fps).toFixed(2)} s`;
  document.documentElement.style.setProperty("--at", share(frame, animation.frames));
  showPicture(frame, state);
  showMoment();
}

/** @param {boolean} play */
function setPlaying(play) {
  const start = play && { frame: frame === animation.frames ? 1 : frame, time: performance.now() };
  playing = start || null;
  byId("play").textContent = play ? "Pause" : "Play";
  if (play) playSound((start.frame - 1) / animation.fps, looping);
  else stopSound();
  const advance = () => {
    if (playing !== start) return;
    const index = start.frame - 1 + Math.floor(((performance.now() - start.time) / 1000) * animation.fps);
    const hasEnded = !looping && index >= animation.frames - 1;
    const next = hasEnded ? animation.frames : (index % animation.frames) + 1;
    if (next !== frame) goTo(next);
    if (hasEnded) setPlaying(false);
    requestAnimationFrame(advance);
  };
  advance();
}

/** @param {number} wanted */
function scrubTo(wanted) {
  setPlaying(false);
  goTo(wanted);
}

function toggleLoop() {
  looping = !looping;
  byId("loop").setAttribute("aria-pressed", looping);
  setPlaying(playing !== null);
}

/** @type {(text: string, kind: string) => void} */
const setStatus = (text, kind) => Object.assign(byId("status"), { textContent: text, className: kind });

function showState() {
  const isError = (text) => text.startsWith("error");
  const blocks = state.messages.map((text) =>
    Object.assign(document.createElement("pre"), { textContent: text, className: isError(text) ? "error" : "" }),
  );
  byId("messages").replaceChildren(...blocks);
  const fresh = state.images.replace(/[^f]/g, "").length;
  if (state.messages.some(isError)) setStatus("fix the error and save", "bad");
  else if (fresh === animation.frames) setStatus(`all ${fresh} frames fresh`, "good");
  else setStatus(`${fresh} of ${animation.frames} frames fresh`, "");
  drawTimeline(state.images, animation.marks);
  goTo(frame);
}

function showAnimation() {
  document.title = `${animation.name} · kf preview`;
  byId("name").textContent = `${animation.name} · ${animation.fps} fps`;
  byId("scrubber").max = animation.frames;
  byId("skeleton").hidden = !animation.stage;
  drawCurves(animation.curves, animation.marks, animation.frames);
}

async function follow() {
  for (;;) {
    try {
      const next = await fetchJson(`/state/${state.version}`);
      if (next.revision !== state.revision && next.revision > 0) {
        animation = await fetchJson("/animation");
        showAnimation();
        loadSound(animation.sound).then((isNew) => isNew && playing && setPlaying(true));
      }
      state = next;
      showState();
      await pause(30);
    } catch {
      setStatus("kf preview has stopped", "bad");
      await pause(1000);
      // A new kf counts its versions afresh, so nothing on this page can be trusted.
      await fetch("/").then(() => location.reload(), () => {});
    }
  }
}

/** @param {PointerEvent} event */
function onPointer(event) {
  const track = event.target.closest(".track");
  if (!track || event.buttons !== 1) return;
  if (event.type === "pointerdown") track.setPointerCapture(event.pointerId);
  const box = track.getBoundingClientRect();
  scrubTo(1 + ((event.clientX - box.left) / box.width) * (animation.frames - 1));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const step = event.shiftKey ? 10 : 1;
  const action = {
    " ": () => setPlaying(!playing),
    ArrowLeft: () => scrubTo(frame - step),
    ArrowRight: () => scrubTo(frame + step),
    Home: () => scrubTo(1),
    End: () => scrubTo(animation.frames),
    l: toggleLoop,
  }[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

byId("play").addEventListener("click", () => setPlaying(!playing));
byId("loop").addEventListener("click", toggleLoop);
byId("scrubber").addEventListener("input", (event) => scrubTo(event.target.valueAsNumber));
addEventListener("pointerdown", onPointer);
addEventListener("pointermove", onPointer);
addEventListener("keydown", onKey);
addEventListener("resize", () => {
  showAnimation();
  showState();
});
follow();
