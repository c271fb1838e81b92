// The tracks: their curves, their values and their keys. Names from the script are only ever set as text.

import { byId, clamp, colour, dot, prepare, resize, stroke } from "./canvas.js";
import { offerEases } from "./eases.js";
import { isHeld, makeHandle, setHandle, snap, stepFor } from "./handles.js";
import { edit, known, oneAtATime, post, send } from "./server.js";
import { frameAt, share, shownFrames } from "./window.js";

/** @typedef {{index: number, frame: number, value: number[], ease: ?string, between: ?number[], time_lock: ?string, value_lock: ?string}} Key */
/** @typedef {{name: string, range: number[], lines: number[][][], keys: [number, number[]][], handles: Key[], lock: ?string}} Curve */

const MARGIN = 10;
const list = byId("curves");
/** @type {WeakMap<HTMLElement, Curve>} */
const curveOf = new WeakMap();
/** @type {Set<string>} */
const enlarged = new Set();

/** @type {(part: number, parts: number) => string} */
const colourName = (part, parts) => `part-${parts === 1 ? 2 : part}`;
/** @type {(number: number) => string} */
const short = (number) => String(Number(number.toPrecision(4)));

export const selection = () => ({ filter: byId("filter").value, window: shownFrames() });

/** @type {(row: HTMLElement) => {perPixel: number, yOf: (value: number) => number}} */
function scaleOf(row) {
  const [[low, high], height] = [curveOf.get(row).range, row.querySelector(".track").clientHeight];
  const perPixel = (high - low) / (height - 2 * MARGIN);
  return { perPixel, yOf: (value) => height - MARGIN - (value - low) / perPixel };
}

/** @type {(row: HTMLElement, lines?: number[][][]) => void} */
function drawCurve(row, lines = curveOf.get(row).lines) {
  const [{ range, keys, handles }, { yOf }] = [curveOf.get(row), scaleOf(row)];
  const { pen, width, height } = prepare(row.querySelector("canvas"));
  const place = ([frame, value]) => [share(frame) * width, yOf(value)];
  const levels = height > 100 ? [0, 0.25, 0.5, 0.75, 1] : [0, 1];
  pen.fillStyle = colour("dim");
  for (const value of levels.map((level) => range[0] + level * (range[1] - range[0]))) {
    stroke(pen, [[0, yOf(value)], [width, yOf(value)]], colour("line"), 0.6);
    // The two ends go in the margins, where no curve strikes them through.
    pen.fillText(short(value), 12, yOf(value) + (value === range[0] ? MARGIN : -2));
  }
  for (const [, frame] of known.animation.marks) stroke(pen, [[share(frame) * width, 0], [share(frame) * width, height]], colour("mark"), 0.6);
  lines.forEach((line, part) => {
    const paint = colour(colourName(part, lines.length));
    stroke(pen, line.map(place), paint, 1.6);
    for (const [frame, value] of handles.length > 0 ? [] : keys) dot(pen, place([frame, value[part]]), paint, 2.5);
  });
}

/** @type {?{row: HTMLElement, change: object}} */
let trial = null;
/** kf works out the curve that a drag would give, so it is the true one. */
const showTrial = oneAtATime(async () => {
  const { row, change } = trial;
  const { lines } = await send({ ...change, trial: selection() }, known.drawn);
  if (isHeld()) drawCurve(row, lines ?? undefined);
});

/** @type {(row: HTMLElement, button: HTMLElement, key: Key, part: number) => void} */
function setKey(row, button, key, part) {
  const [{ name: track }, { perPixel, yOf }] = [curveOf.get(row), scaleOf(row)];
  const [which, value, [before, after]] = [{ track, key: key.index }, key.value[part], key.between];
  const change = (to) => ({ action: "move", ...which, frame: to.frame === key.frame ? null : to.frame, part: to.value === value ? null : [part, to.value] });
  const remove = () => edit({ action: "delete", ...which }).then((isGone) => isGone && !button.isConnected && row.querySelector(".name").focus());
  const chooseEase = () => known.state.writable && offerEases(key.ease, (ease) => edit({ action: "ease", ...which, ease }), remove);
  button.style.color = `var(--${colourName(part, key.value.length)})`;
  setHandle(button, {
    label: key.value.length === 1 ? track : `${track}, part ${part + 1}`,
    frame: key.frame, value, perPixel, change, timeLock: key.time_lock, valueLock: key.value_lock,
    least: Math.min(key.frame, Math.floor(before ?? 0) + 1),
    most: Math.max(key.frame, after === null ? known.animation.frames : Math.ceil(after) - 1),
    place: (to) => Object.assign(button.style, { left: `${100 * clamp(share(to.frame), 0, 1)}%`, top: `${clamp(yOf(to.value), 0, button.closest(".track").clientHeight)}px` }),
    follow(to) {
      trial = { row, change: change(to) };
      showTrial();
    },
    actions: { Delete: remove, Backspace: remove, e: chooseEase },
  });
}

/** @param {HTMLElement} row */
function drawRow(row) {
  const buttons = row.querySelector(".handles");
  const parts = curveOf.get(row).handles.flatMap((key) => key.value.map((_, part) => [key, part]));
  drawCurve(row);
  resize(buttons, parts.length, () => makeHandle("key"));
  parts.forEach(([key, part], index) => setKey(row, buttons.children[index], key, part));
}

/** @type {Set<HTMLElement>} Only the rows in sight are drawn, since there may be hundreds. */
const inSight = new Set();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    inSight[isIntersecting ? "add" : "delete"](target);
    if (isIntersecting && !isHeld()) drawRow(target);
  }
});

/** @type {(row: HTMLElement, frame: number, part?: number[]) => void} */
export const addKey = (row, frame, part = null) => void edit({ action: "add", track: curveOf.get(row).name, frame, part });

/** @type {(row: HTMLElement, event: MouseEvent) => void} The part whose curve is nearest takes the pointer's value. */
function addKeyAt(row, { clientX, clientY, currentTarget: track }) {
  const [frame, { perPixel, yOf }] = [Math.round(frameAt(track, clientX)), scaleOf(row)];
  const value = (yOf(0) - (clientY - track.getBoundingClientRect().top)) * perPixel;
  const misses = curveOf.get(row).lines.map((line) => Math.abs((line.find(([at]) => at >= frame) ?? line.at(-1))[1] - value));
  const least = Math.min(...misses);
  addKey(row, frame, least < MARGIN * perPixel * 0.5 ? null : [misses.indexOf(least), snap(value, stepFor(perPixel))]);
}

function makeRow() {
  const row = byId("curve").content.firstElementChild.cloneNode(true);
  row.querySelector(".track").addEventListener("dblclick", (event) => event.target.matches("canvas") && addKeyAt(row, event));
  row.querySelector(".name").addEventListener("click", ({ target }) => {
    const { name } = curveOf.get(row);
    if (!enlarged.delete(name)) enlarged.add(name);
    target.ariaPressed = enlarged.has(name);
    drawRow(row);
  });
  watcher.observe(row);
  return row;
}

export const drawCurves = oneAtATime(async () => {
  const { revision } = known.state;
  const { curves, left_out: leftOut } = await (await post("/curves", selection())).json();
  // What is being dragged must stay as it was seen. Letting go draws all this again.
  if (isHeld()) return;
  resize(list, curves.length, makeRow);
  curves.forEach((curve, index) => {
    const row = list.children[index];
    curveOf.set(row, curve);
    Object.assign(row.querySelector(".name"), { textContent: curve.name, ariaPressed: enlarged.has(curve.name) });
    row.querySelector(".lock").textContent = curve.lock?.replace("it comes ", "") ?? "";
  });
  for (const row of list.children) if (inSight.has(row)) drawRow(row);
  byId("left-out").textContent = leftOut > 0 ? `${leftOut} more tracks are not shown. Filter to find them.` : "";
  known.drawn = revision;
  dispatchEvent(new Event("curvesdrawn"));
});

/** @param {string[][]} values The parts of each curve's value. Text that has not changed stays selected. */
export function showValues(values) {
  [...list.children].forEach((row, index) => {
    const [parts, spans] = [values[index] ?? [], row.querySelector(".value")];
    resize(spans, parts.length, () => document.createElement("span"));
    parts.forEach((text, part) => {
      const span = spans.children[part];
      if (span.textContent !== text) span.textContent = text;
      span.style.color = `var(--${colourName(part, parts.length)})`;
    });
  });
}
