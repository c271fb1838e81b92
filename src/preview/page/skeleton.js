// Front and side views of the bones.

import { DIM, LINE, dot, prepare, stroke } from "./canvas.js";

/** The axis that runs across each view. The front one looks along +z, as POV-Ray's camera does. */
const VIEWS = { front: 0, side: 2 };

/**
 * @param {number[][][]} bones Each bone's head, its tail, and where it joins its parent.
 * @param {{size: number, centre: ?number[]}} stage
 */
export function drawSkeleton(bones, stage) {
  const middle = (axis) => {
    const along = bones.flat().map((point) => point[axis]);
    return (along.reduce((a, b) => Math.min(a, b), Infinity) + along.reduce((a, b) => Math.max(a, b), -Infinity)) / 2;
  };
  const centre = stage.centre ?? [0, 1, 2].map(middle);

  for (const [id, across] of Object.entries(VIEWS)) {
    const { pen, width, height } = prepare(document.getElementById(id));
    const scale = (0.85 * Math.min(width, height)) / stage.size;
    const place = (point) => [
      width / 2 + (point[across] - centre[across]) * scale,
      height / 2 - (point[1] - centre[1]) * scale,
    ];

    // Marks on the ground show a figure's progress when the view follows it.
    const [originX, ground] = place([0, 0, 0]);
    stroke(pen, [[0, ground], [width, ground]], LINE, 2);
    for (let x = originX % 40; x < width; x += 40) stroke(pen, [[x, ground], [x - 6, ground + 6]], LINE, 1);

    for (const [head, tail, root] of bones) {
      stroke(pen, [place(root), place(head)], DIM, 1);
      stroke(pen, [place(head), place(tail)], "#6cb6ff", 3.5);
    }
    for (const [head] of bones) dot(pen, place(head), "#e4e6eb", 2.6);
  }
}
