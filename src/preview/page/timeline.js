// Draws the ruler: frame numbers, shots, titles, clips, the sound, and which frames have pictures.

import { clamp, colour, prepare, stroke } from "./canvas.js";
import { isSettled } from "./edits.js";
import { find } from "./elements.js";
import { ROW_HEIGHT, markFrames, showMarks, showShotEnds, updateRulerHandles } from "./ruler_handles.js";
import { known } from "./server.js";
import { loudness } from "./sound.js";
import { share, shownFrames } from "./window.js";

/** @import { Bar } from "./protocol.js" */

const WAVE_HEIGHT = 34;
const IMAGES_HEIGHT = 14;
const BAR_COLOURS = { shot: "part-2", title: "part-4", clip: "part-1" };
const MOST_ROWS_OF_A_KIND = 3;
/** Frame numbers are at least this many pixels apart. */
const NUMBER_GAP = 50;

const canvas = find("#timeline", HTMLCanvasElement);
/** How many rows the marks take. It stays as it is while one of them is dragged. */
let markRows = 0;

/** @returns {Bar[][]} Each kind of bar has rows of its own, and bars that overlap take turns on them. */
function barRows() {
  const allRows = [];
  for (const kind of Object.keys(BAR_COLOURS)) {
    /** @type {Bar[][]} */
    const rows = [];
    for (const bar of known.animation.bars.filter((other) => other.kind === kind)) {
      const freeRow = rows.find((row) => row[row.length - 1].end <= bar.start);
      if (freeRow) freeRow.push(bar);
      else if (rows.length < MOST_ROWS_OF_A_KIND) rows.push([bar]);
      else rows[rows.length - 1].push(bar);
    }
    allRows.push(...rows);
  }
  return allRows;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} width
 * @param {number} top
 */
function drawNumbers(pen, width, top) {
  const [first, last] = shownFrames();
  const frameWidth = Math.max(1, width) / Math.max(1, last - first);
  const power = 10 ** Math.max(0, Math.floor(Math.log10(NUMBER_GAP / frameWidth)));
  const gap = [power, 2 * power, 5 * power].find((frames) => frames * frameWidth >= NUMBER_GAP) ?? 10 * power;
  const paint = colour("dim");
  pen.fillStyle = paint;
  pen.textAlign = "center";
  for (let frame = Math.ceil(first / gap) * gap; frame <= last; frame += gap) {
    const x = share(frame) * width;
    const halfWidth = pen.measureText(String(frame)).width / 2;
    stroke(pen, [[x, top + 13], [x, top + ROW_HEIGHT - 1]], paint, 1);
    pen.fillText(String(frame), clamp(x, halfWidth, width - halfWidth), top + 10);
  }
}

/**
 * A bar slopes up while it fades in, and down while it fades out.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} width
 * @param {number} top
 * @param {Bar} bar
 */
function drawBar(pen, width, top, bar) {
  const left = share(bar.start) * width;
  const right = share(bar.end) * width - 1;
  const bottom = top + ROW_HEIGHT - 1;
  const outline = [
    [left, bottom],
    [Math.min(right, share(bar.start + bar.fade_in) * width), top + 1],
    [Math.max(left, share(bar.end - bar.fade_out) * width - 1), top + 1],
    [right, bottom],
  ];
  pen.save();
  pen.beginPath();
  pen.rect(left, top, Math.max(0, right - left), ROW_HEIGHT);
  pen.clip();
  pen.fillStyle = colour(BAR_COLOURS[bar.kind]);
  stroke(pen, outline, pen.fillStyle, 1);
  pen.globalAlpha = 0.25;
  pen.fill();
  pen.globalAlpha = 1;
  pen.fillStyle = colour("text");
  pen.textAlign = "left";
  const isLong = outline[2][0] - outline[1][0] > pen.measureText(bar.name).width;
  pen.fillText(bar.name, Math.max(0, isLong ? outline[1][0] : left) + 8, top + 13);
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} width
 * @param {number} top
 */
function drawWave(pen, width, top) {
  const [first, last] = shownFrames();
  const { fps } = known.animation;
  const secondsPerPixel = (last - first) / fps / width;
  const peaks = [];
  for (let x = 0; x < width; x++) {
    const seconds = (first - 1) / fps + x * secondsPerPixel;
    peaks.push(loudness(seconds, seconds + secondsPerPixel));
  }
  const scale = (WAVE_HEIGHT - 4) / Math.max(0.05, ...peaks);
  pen.fillStyle = colour("dim");
  for (const [x, peak] of peaks.entries()) {
    pen.fillRect(x, top + (WAVE_HEIGHT - peak * scale) / 2, 1, Math.max(0.5, peak * scale));
  }
}

/** Shows which frames have pictures. Where frames share a pixel, the worst of them shows. */
export function drawImages() {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const width = canvas.clientWidth;
  const top = canvas.clientHeight - IMAGES_HEIGHT;
  const [first, last] = shownFrames();
  const frameWidth = width / Math.max(1, last - first);
  const stride = Math.ceil(1 / frameWidth);
  const paints = { missing: colour("line"), stale: colour("stale"), fresh: colour("fresh") };

  pen.clearRect(0, top, width, IMAGES_HEIGHT);
  for (let frame = first; frame <= last; frame += stride) {
    const letters = known.state.images.slice(frame - 1, frame - 1 + stride);
    if (letters === "" || letters.includes("-")) pen.fillStyle = paints.missing;
    else pen.fillStyle = letters.includes("s") ? paints.stale : paints.fresh;
    pen.fillRect(share(frame - 0.5) * width, top + 2, stride * frameWidth - (frameWidth > 5 ? 1 : -0.5), 10);
  }
  pen.fillStyle = colour("error");
  const failureWidth = Math.max(3, frameWidth - 1);
  for (const frame of known.state.failed) {
    pen.fillRect(share(frame) * width - failureWidth / 2, top, failureWidth, IMAGES_HEIGHT);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} frames
 * @param {{width: number, top: number, bottom: number}} area
 * @param {number} thickness
 */
function drawFrameLines(pen, frames, { width, top, bottom }, thickness) {
  const paint = colour("mark");
  for (const frame of frames) {
    const x = share(frame) * width;
    if (x >= 0 && x <= width) stroke(pen, [[x, top], [x, bottom]], paint, thickness);
  }
}

export function drawRuler() {
  const rows = barRows();
  const numbersTop = markRows * ROW_HEIGHT;
  const waveTop = numbersTop + (1 + rows.length) * ROW_HEIGHT;
  const hasSound = known.animation.sound !== null;
  find("#ruler", HTMLElement).style.height = `${waveTop + (hasSound ? WAVE_HEIGHT : 0) + IMAGES_HEIGHT}px`;

  const { pen, width, height } = prepare(canvas);
  drawNumbers(pen, width, numbersTop);
  const barTops = new Map();
  for (const [index, row] of rows.entries()) {
    const top = numbersTop + (1 + index) * ROW_HEIGHT;
    for (const bar of row) {
      drawBar(pen, width, top, bar);
      barTops.set(bar, top);
    }
  }
  if (hasSound) drawWave(pen, width, waveTop);
  drawFrameLines(pen, known.animation.beats, { width, top: waveTop, bottom: height }, 0.5);
  drawFrameLines(pen, markFrames(), { width, top: Math.min(numbersTop, ROW_HEIGHT), bottom: height }, 1.5);
  drawImages();
  showShotEnds(barTops);
}

export function drawTimeline() {
  if (isSettled()) updateRulerHandles();
  markRows = showMarks();
  drawRuler();
}
