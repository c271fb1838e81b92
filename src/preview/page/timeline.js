// The ruler: marks, frame numbers, shots, titles, clips, the sound, and which frames have pictures.

import { byId, clamp, colour, prepare, resize, stroke } from "./canvas.js";
import { isHeld, makeHandle, setHandle } from "./handles.js";
import { known } from "./server.js";
import { loudness } from "./sound.js";
import { share, shownFrames } from "./window.js";

const ROW = 18;
const WAVE = 34;
const SPELL_COLOURS = { shot: "part-2", title: "part-4", clip: "part-1" };
const MOST_ROWS = 3;

/** @typedef {{kind: string, name: string, from: number, until: number}} Spell */

/** @returns {Spell[][]} Each kind has rows of its own, and spells that overlap take turns on them. */
function spellRows() {
  return Object.keys(SPELL_COLOURS).flatMap((wanted) => {
    const rows = [];
    for (const [kind, name, from, until] of known.animation.spells.filter(([kind]) => kind === wanted)) {
      const free = rows.find((row) => row.at(-1).until <= from) ?? (rows.length < MOST_ROWS ? rows[rows.push([]) - 1] : rows.at(-1));
      free.push({ kind, name, from, until });
    }
    return rows;
  });
}

/** @type {(pen: CanvasRenderingContext2D, width: number, top: number) => void} */
function drawNumbers(pen, width, top) {
  const [first, last] = shownFrames();
  const step = width / Math.max(1, last - first);
  const power = 10 ** Math.max(0, Math.floor(Math.log10(50 / step)));
  const gap = [1, 2, 5, 10].map((times) => times * power).find((frames) => frames * step >= 50);
  [pen.fillStyle, pen.textAlign] = [colour("dim"), "center"];
  for (let frame = Math.ceil(first / gap) * gap; frame <= last; frame += gap) {
    const [x, half] = [share(frame) * width, pen.measureText(String(frame)).width / 2];
    stroke(pen, [[x, top + 13], [x, top + ROW - 1]], pen.fillStyle, 1);
    pen.fillText(String(frame), clamp(x, half, width - half), top + 10);
  }
}

/** @type {(pen: CanvasRenderingContext2D, width: number, top: number, spell: Spell) => void} */
function drawSpell(pen, width, top, { kind, name, from, until }) {
  const [left, right] = [from, until].map((frame) => clamp(share(frame), 0, 1) * width);
  pen.save();
  pen.beginPath();
  pen.roundRect(left, top + 1, Math.max(0, right - left - 1), ROW - 2, 3);
  pen.clip();
  [pen.fillStyle, pen.globalAlpha] = [colour(SPELL_COLOURS[kind]), 0.25];
  pen.fill();
  [pen.fillStyle, pen.globalAlpha, pen.textAlign] = [colour("text"), 1, "left"];
  pen.fillText(name, left + 4, top + 13);
  pen.restore();
}

/** @type {(pen: CanvasRenderingContext2D, width: number, top: number) => void} */
function drawWave(pen, width, top) {
  const [[first, last], { fps }] = [shownFrames(), known.animation];
  const secondsAt = (x) => (first - 1 + (x / width) * (last - first)) / fps;
  const peaks = Array.from({ length: width }, (_, x) => loudness(secondsAt(x), secondsAt(x + 1)));
  const scale = (WAVE - 4) / Math.max(0.05, ...peaks);
  pen.fillStyle = colour("dim");
  peaks.forEach((peak, x) => pen.fillRect(x, top + (WAVE - peak * scale) / 2, 1, Math.max(0.5, peak * scale)));
}

/** Where frames share a pixel, the worst of them shows. */
export function drawImages() {
  const canvas = byId("timeline");
  const [pen, width, top] = [canvas.getContext("2d"), canvas.clientWidth, canvas.clientHeight - 12];
  const [[first, last], { images, failed }] = [shownFrames(), known.state];
  const step = width / Math.max(1, last - first);
  const stride = Math.ceil(1 / step);
  const paints = { "-": colour("line"), s: colour("stale"), f: colour("fresh") };
  pen.clearRect(0, top - 2, width, 14);
  for (let frame = first; frame <= last; frame += stride) {
    const letters = images.slice(frame - 1, frame - 1 + stride);
    pen.fillStyle = paints[["-", "s", "f"].find((letter) => letters.includes(letter)) ?? "-"];
    pen.fillRect(share(frame - 0.5) * width, top, stride * step - (step > 5 ? 1 : -0.5), 10);
  }
  pen.fillStyle = colour("error");
  const wide = Math.max(3, step - 1);
  for (const frame of failed) pen.fillRect(share(frame) * width - wide / 2, top - 2, wide, 14);
}

function placeMarks() {
  const { marks, mark_locks: locks, frames } = known.animation;
  const shown = marks.map(([name, frame], index) => ({ name, frame, lock: locks[index] })).filter(({ frame }) => share(frame) >= 0 && share(frame - 1) <= 1);
  resize(byId("marks"), shown.length, () => makeHandle("mark"));
  shown.forEach(({ name, frame, lock }, index) => {
    const button = Object.assign(byId("marks").children[index], { textContent: name });
    setHandle(button, {
      label: `The mark ${name}`, frame, least: 1, most: frames + 1, timeLock: lock,
      change: (to) => ({ action: "mark", name, frame: to.frame }),
      place(to) {
        const percent = 100 * clamp(share(to.frame), 0, 1);
        Object.assign(button.style, { left: `${percent}%`, translate: `-${percent}%` });
      },
      follow: (to) => drawRuler({ name, frame: to.frame }),
    });
  });
}

/** @type {(pen: CanvasRenderingContext2D, width: number, top: number, bottom: number) => void} */
function drawBeats(pen, width, top, bottom) {
  for (const frame of known.animation.beats) {
    const x = share(frame) * width;
    if (x >= 0 && x <= width) stroke(pen, [[x, top], [x, bottom]], colour("mark"), 0.5);
  }
}

/** @param {{name: string, frame: number}} [moved] A mark that is being dragged. */
function drawRuler(moved) {
  const [{ marks, sound }, rows] = [known.animation, spellRows()];
  const top = marks.length > 0 ? ROW : 0;
  byId("ruler").style.height = `${top + ROW * (1 + rows.length) + (sound ? WAVE : 0) + 14}px`;
  const { pen, width, height } = prepare(byId("timeline"));
  drawNumbers(pen, width, top);
  rows.forEach((row, index) => row.forEach((spell) => drawSpell(pen, width, top + ROW * (1 + index), spell)));
  if (sound) drawWave(pen, width, top + ROW * (1 + rows.length));
  drawBeats(pen, width, top + ROW * (1 + rows.length), height);
  for (const [name, frame] of marks) {
    const x = share(name === moved?.name ? moved.frame : frame) * width;
    stroke(pen, [[x, top], [x, height]], colour("mark"), 1.5);
  }
  drawImages();
}

export function drawTimeline() {
  if (!isHeld()) placeMarks();
  drawRuler();
}
