// The timeline and the curves under it. Names from the script are only ever set as text.

import { DIM, LINE, dot, prepare, share, stroke } from "./canvas.js";

/** @typedef {{name: string, range: number[], lines: number[][][], keys: [number, number[]][]}} Curve */
/** @typedef {[string, number][]} Marks Each name, with its frame. */

const MARK_COLOUR = "#d2a8ff";
const PART_COLOURS = ["#ff8a65", "#7bd88f", "#6cb6ff", "#d2a8ff", "#f2cc60"];
const IMAGE_COLOURS = { f: "#4cc38a", s: "#8a6a35", "-": LINE };
const list = document.getElementById("curves");

/** @type {(part: number, parts: number) => string} */
const colourOf = (part, parts) => PART_COLOURS[parts === 1 ? 2 : part];

/**
 * @param {Curve[]} curves
 * @param {Marks} marks
 * @param {number} frames
 */
export function drawCurves(curves, marks, frames) {
  const template = document.getElementById("curve").content;
  while (list.children.length > curves.length) list.lastElementChild.remove();
  while (list.children.length < curves.length) list.append(template.cloneNode(true));

  curves.forEach(({ name, range: [low, high], lines, keys }, index) => {
    const row = list.children[index];
    row.querySelector(".name").textContent = name;
    const { pen, width, height } = prepare(row.querySelector("canvas"));
    const place = ([frame, value]) => [
      share(frame, frames) * width,
      height - 8 - ((value - low) / (high - low)) * (height - 16),
    ];
    if (low <= 0 && high >= 0) stroke(pen, [place([1, 0]), place([frames, 0])], LINE, 1);
    for (const [, frame] of marks) stroke(pen, [place([frame, low]), place([frame, high])], MARK_COLOUR, 0.6);
    lines.forEach((line, part) => {
      const colour = colourOf(part, lines.length);
      stroke(pen, line.map(place), colour, 1.6);
      for (const [frame, value] of keys) dot(pen, place([frame, value[part]]), colour, 3.5);
    });
  });
}

/** @param {string[][]} values The parts of each curve's value. */
export function showValues(values) {
  values.forEach((parts, index) => {
    const spans = parts.map((text, part) => {
      const span = document.createElement("span");
      span.textContent = text;
      span.style.color = colourOf(part, parts.length);
      return span;
    });
    list.children[index]?.querySelector(".value").replaceChildren(...spans);
  });
}

/**
 * @param {string} images A letter for each frame: f for fresh, s for stale, - for none.
 * @param {Marks} marks
 */
export function drawTimeline(images, marks) {
  const { pen, width, height } = prepare(document.getElementById("timeline"));
  const frames = images.length;
  const step = width / Math.max(1, frames - 1);
  const stride = Math.ceil(1 / step);
  for (let index = 0; index < frames; index += stride) {
    pen.fillStyle = IMAGE_COLOURS[images[index]];
    pen.fillRect((index - 0.5) * step, height - 16, stride * step - (step > 5 ? 1 : -0.5), 10);
  }

  const power = 10 ** Math.max(0, Math.floor(Math.log10(60 / step)));
  const gap = [1, 2, 5, 10].map((it) => it * power).find((it) => it * step >= 60) ?? frames;
  pen.fillStyle = DIM;
  pen.textAlign = "center";
  for (let frame = gap; frame < frames; frame += gap) {
    const x = share(frame, frames) * width;
    stroke(pen, [[x, height - 23], [x, height - 19]], DIM, 1);
    const isCovered = marks.some(([name, at]) => Math.abs(share(at, frames) * width - x) < pen.measureText(name).width / 2 + 14);
    if (x > 10 && x < width - 15 && !isCovered) pen.fillText(String(frame), x, height - 27);
  }
  pen.fillStyle = MARK_COLOUR;
  for (const [name, frame] of marks) {
    const [x, half] = [share(frame, frames) * width, pen.measureText(name).width / 2];
    stroke(pen, [[x, height - 24], [x, height - 4]], MARK_COLOUR, 1.5);
    if (x >= 0 && x <= width) pen.fillText(name, Math.min(Math.max(x, half), width - half), height - 27);
  }
}
