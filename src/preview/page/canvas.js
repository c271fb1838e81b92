// What every drawing on the page shares.
// @ts-nocheck

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => document.getElementById(id);

/** @type {(name: string) => string} One of the style sheet's colours, in the system's theme. */
export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** @type {(number: number, least: number, most: number) => number} */
export const clamp = (number, least, most) => Math.min(Math.max(number, least), most);

/**
 * Gives `parent` just `count` children. Those that it has stay, and so keep the focus.
 * @param {HTMLElement} parent
 * @param {number} count
 * @param {() => Node} make
 */
export function resize(parent, count, make) {
  while (parent.children.length > count) parent.lastElementChild.remove();
  while (parent.children.length < count) parent.append(make());
}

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
 * @param {string} paint
 * @param {number} width
 */
export function stroke(pen, points, paint, width) {
  pen.strokeStyle = paint;
  pen.lineWidth = width;
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} centre
 * @param {string} paint
 * @param {number} radius
 */
export function dot(pen, [x, y], paint, radius) {
  pen.fillStyle = paint;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}
