// Front and side views of the bones.
// @ts-nocheck

import { byId, colour, dot, prepare, stroke } from "./canvas.js";

/** The axis that runs across each view. The front one looks along +z, as POV-Ray's camera does. */
const VIEWS = { front: 0, side: 2 };
const FIGURE_COLOURS = ["part-2", "part-0", "part-1", "part-3", "part-4"];

/**
 * @param {{bones: number[][][], figures: number[]}} moment Each bone's head, its tail, and where it joins its parent.
 * @param {{width: number, height: number, middle: number[], follows: boolean[], aside: number[]}} stage
 */
export function drawSkeleton({ bones, figures }, stage) {
  const mean = (axis) => bones.reduce((sum, [head]) => sum + head[axis], 0) / Math.max(1, bones.length);
  const centre = stage.middle.map((middle, axis) => (stage.follows[axis] ? mean(axis) : middle));
  const [line, dim, text] = ["line", "dim", "text"].map(colour);

  for (const [id, across] of Object.entries(VIEWS)) {
    const { pen, width, height } = prepare(byId(id));
    const scale = 0.85 * Math.min(width / stage.width, height / stage.height);
    const place = (point, aside = 0) => [width / 2 + (point[across] + aside - centre[across]) * scale, height / 2 - (point[1] - centre[1]) * scale];

    // Marks on the ground show a figure's progress when the view follows it.
    const [originX, ground] = place([0, 0, 0]);
    stroke(pen, [[0, ground], [width, ground]], line, 2);
    for (let x = originX % 40; x < width; x += 40) stroke(pen, [[x, ground], [x - 6, ground + 6]], line, 1);

    let first = 0;
    figures.forEach((count, figure) => {
      const placed = bones.slice(first, (first += count)).map((bone) => bone.map((point) => place(point, stage.aside[figure])));
      const paint = colour(FIGURE_COLOURS[figure % FIGURE_COLOURS.length]);
      for (const [head, tail, root] of placed) {
        stroke(pen, [root, head], dim, 1.5);
        stroke(pen, [head, tail], paint, 3.5);
      }
      for (const [head] of placed) dot(pen, head, text, 2.4);
    });
  }
}
