// What every drawing on the page shares.

export const DIM = "#969cab";
export const LINE = "#2e323d";

/**
 * Clears a canvas, and fits it to its box and to the screen's density.
 * @param {HTMLCanvasElement} canvas
 * @returns {{pen: CanvasRenderingContext2D, width: number, height: number}}
 */
export function prepare(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineJoin = pen.lineCap = "round";
  pen.font = "11px system-ui, sans-serif";
  return { pen, width, height };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} points
 * @param {string} colour
 * @param {number} width
 */
export function stroke(pen, points, colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} centre
 * @param {string} colour
 * @param {number} radius
 */
export function dot(pen, [x, y], colour, radius) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/**
 * How far through the animation a frame is, from 0 to 1.
 * @param {number} frame
 * @param {number} frames
 * @returns {number}
 */
export function share(frame, frames) {
  return (frame - 1) / Math.max(1, frames - 1);
}
