// Draws one track: its curve or its texts, with the scale and the marks.

import { clamp, colour, dot, prepare, stroke } from "./canvas.js";
import { known } from "./server.js";
import { share } from "./window.js";

/** @import { Curve } from "./protocol.js" */

/** The pixels above and below a curve. */
export const MARGIN = 10;

/** The way between a track's values and the heights of its pixels. */
export class Scale {
  /**
   * @param {[number, number]} range
   * @param {number} height
   */
  constructor([low, high], height) {
    this.low = low;
    this.high = high;
    this.height = height;
    this.valuePerPixel = (high - low) / (height - 2 * MARGIN);
  }

  /** @param {number} value */
  heightOf(value) {
    return this.height - MARGIN - (value - this.low) / this.valuePerPixel;
  }

  /** @param {number} y */
  valueAt(y) {
    return this.low + (this.height - MARGIN - y) * this.valuePerPixel;
  }

  /**
   * A value with enough digits to tell it from the others on this scale.
   * @param {number} value
   */
  format(value) {
    const largest = Math.max(Math.abs(this.low), Math.abs(this.high));
    const digits = Math.ceil(Math.log10(largest / (this.high - this.low))) + 4;
    return String(Number(value.toPrecision(clamp(digits, 4, 15))));
  }
}

/**
 * @param {number} part
 * @param {number} partCount
 * @returns {string} The name of one of the style sheet's colours.
 */
export function partColour(part, partCount) {
  return `part-${partCount === 1 ? 2 : part}`;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Curve} curve
 * @param {Scale} scale
 */
export function plot(canvas, curve, scale) {
  const { pen, width, height } = prepare(canvas);
  if (curve.lines.length > 0) drawLevels(pen, width, scale);
  const markColour = colour("mark");
  for (const mark of known.animation.marks) {
    const x = share(mark.frame) * width;
    stroke(pen, [[x, 0], [x, height]], markColour, 0.6);
  }
  drawTexts(pen, width, height, curve);

  for (const [part, line] of curve.lines.entries()) {
    const paint = colour(partColour(part, curve.lines.length));
    stroke(pen, line.map(([frame, value]) => [share(frame) * width, scale.heightOf(value)]), paint, 1.6);
    if (curve.handles.length > 0) continue;
    for (const [frame, value] of curve.keys) {
      dot(pen, [share(frame) * width, scale.heightOf(value[part])], paint, 2.5);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} width
 * @param {Scale} scale
 */
function drawLevels(pen, width, scale) {
  const levels = scale.height > 100 ? [0, 0.25, 0.5, 0.75, 1] : [0, 1];
  pen.fillStyle = colour("dim");
  for (const level of levels) {
    const value = scale.low + level * (scale.high - scale.low);
    const y = scale.heightOf(value);
    stroke(pen, [[0, y], [width, y]], colour("line"), 0.6);
    // The two ends go in the margins, where no curve strikes them through.
    pen.fillText(scale.format(value), 12, level === 0 ? y + MARGIN : y - 2);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} width
 * @param {number} height
 * @param {Curve} curve
 */
function drawTexts(pen, width, height, curve) {
  for (const { start, end, text } of curve.texts) {
    const left = clamp(share(start), 0, 1) * width;
    const right = clamp(share(end), 0, 1) * width;
    pen.save();
    pen.beginPath();
    pen.roundRect(left, 4, Math.max(0, right - left - 1), height - 8, 3);
    pen.clip();
    pen.fillStyle = colour("panel");
    pen.fill();
    pen.fillStyle = colour("text");
    pen.fillText(text, left + 10, height / 2 + 4);
    pen.restore();
  }
}
