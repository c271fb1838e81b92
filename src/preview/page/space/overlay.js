// Draws over the picture: paths, bones, boxes, and the draft of a view that the user has turned to.

import { dot as drawDot, prepare, stroke } from "../canvas.js";
import { find } from "../elements.js";
import { pictureId, scene } from "./scene.js";
import { add, combine, cross, dot, scale, subtract, unit } from "./vectors.js";
import { pivotDistance, project, projectLine, toWorld } from "./viewpoint.js";

/** @import { Guides, Viewpoint } from "../protocol.js" */
/** @import { Vector } from "./vectors.js" */

// A picture may have any colours, so these are the same in both themes, and have a dark edge.
const PAINTS = { backdrop: "#22252d", edge: "#000a", grid: "#4a5060", box: "#d5d9e2", bone: "#6cb6ff", path: "#ffd24d" };
/** The grid has this many lines on each side of its middle. */
const GRID_LINES = 10;

const canvas = find("#overlay", HTMLCanvasElement);

/** Draws lines of the world as one view sees them. */
class Painter {
  /** @param {Viewpoint} view */
  constructor(view) {
    const { pen, width, height } = prepare(canvas);
    this.view = view;
    this.pen = pen;
    this.width = width;
    this.height = height;
  }

  /**
   * @param {Vector[][]} lines Each has two ends.
   * @param {string} paint
   * @param {number} thickness
   */
  drawLines(lines, paint, thickness) {
    this.pen.beginPath();
    for (const [from, to] of lines) {
      const [start, end] = projectLine(this.view, from, to);
      if (!start) continue;
      this.pen.moveTo(start[0] * this.width, start[1] * this.height);
      this.pen.lineTo(end[0] * this.width, end[1] * this.height);
    }
    this.pen.strokeStyle = PAINTS.edge;
    this.pen.lineWidth = thickness + 1.5;
    this.pen.stroke();
    this.pen.strokeStyle = paint;
    this.pen.lineWidth = thickness;
    this.pen.stroke();
  }

  /** @param {Vector} point */
  drawCross(point) {
    const position = project(this.view, point);
    if (!position) return;
    const x = position[0] * this.width;
    const y = position[1] * this.height;
    drawDot(this.pen, [x, y], PAINTS.edge, 7);
    stroke(this.pen, [[x - 5, y], [x + 5, y]], "#fff", 1.5);
    stroke(this.pen, [[x, y - 5], [x, y + 5]], "#fff", 1.5);
  }
}

/** @returns {?ImageBitmap} The draft of the free view, once it has come. */
function currentDraft() {
  const { draft, freeView } = scene;
  return draft && draft.view === freeView && draft.pictureId === pictureId() ? draft.bitmap : null;
}

export function clearOverlay() {
  // Setting a canvas's size clears it.
  if (canvas.width > 0) canvas.width = 0;
}

/**
 * @param {Viewpoint} view
 * @param {Guides} guides
 * @param {boolean} showsPaths
 */
export function drawOverlay(view, guides, showsPaths) {
  const painter = new Painter(view);
  const draft = currentDraft();
  const isOutline = scene.freeView !== null && draft === null;
  if (draft) painter.pen.drawImage(draft, 0, 0, painter.width, painter.height);
  if (isOutline) {
    painter.pen.fillStyle = PAINTS.backdrop;
    painter.pen.fillRect(0, 0, painter.width, painter.height);
    painter.drawLines(groundGrid(view, guides.up_axis), PAINTS.grid, 1);
    painter.drawLines(guides.boxes.flatMap(edgesOfBox), PAINTS.box, 1);
  }
  if (isOutline || scene.isDraggingPoint) {
    const sticks = guides.sketch.bones.flatMap(([head, tail, anchor]) => [[anchor, head], [head, tail]]);
    painter.drawLines(sticks, PAINTS.bone, 2);
  }
  if (showsPaths) painter.drawLines(pathPieces(guides), PAINTS.path, 1.5);
  if (scene.picked) painter.drawCross(scene.picked.point);
}

/**
 * @param {Guides} guides
 * @returns {Vector[][]}
 */
function pathPieces(guides) {
  const placements = new Map(guides.path_placements.toReversed());
  const pieces = [];
  for (const [name, values] of guides.sketch.paths) {
    const placement = placements.get(name);
    const points = placement ? values.map((value) => toWorld(placement, value)) : values;
    for (let index = 1; index < points.length; index++) pieces.push([points[index - 1], points[index]]);
  }
  return pieces;
}

/**
 * @param {Vector[]} box Its lowest corner and its highest.
 * @returns {Vector[][]}
 */
function edgesOfBox([low, high]) {
  /** @type {Vector[][]} */
  const edges = [];
  for (const one of [low, high]) {
    for (const other of [low, high]) {
      edges.push([[low[0], one[1], other[2]], [high[0], one[1], other[2]]]);
      edges.push([[one[0], low[1], other[2]], [one[0], high[1], other[2]]]);
      edges.push([[one[0], other[1], low[2]], [one[0], other[1], high[2]]]);
    }
  }
  return edges;
}

/**
 * A level grid through the origin, under the pivot. A floor has no box, and this stands in for it.
 * @param {Viewpoint} view
 * @param {Vector} upAxis
 * @returns {Vector[][]}
 */
function groundGrid(view, upAxis) {
  const across = unit(cross(upAxis, Math.abs(upAxis[0]) < 0.9 ? [1, 0, 0] : [0, 0, 1]));
  const along = cross(upAxis, across);
  const gap = 10 ** Math.round(Math.log10(pivotDistance(view) / GRID_LINES));
  const middleAcross = gap * Math.round(dot(view.pivot, across) / gap);
  const middleAlong = gap * Math.round(dot(view.pivot, along) / gap);
  const middle = combine([across, along, upAxis], [middleAcross, middleAlong, 0]);

  const lines = [];
  for (const [direction, sideways] of [[across, along], [along, across]]) {
    const half = scale(direction, gap * GRID_LINES);
    for (let index = -GRID_LINES; index <= GRID_LINES; index++) {
      const centre = add(middle, scale(sideways, gap * index));
      lines.push([subtract(centre, half), add(centre, half)]);
    }
  }
  return lines;
}
