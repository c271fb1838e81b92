// One track's row. It has a curve and keys only while it is in sight, since there may be hundreds.

import { clamp, resize } from "./canvas.js";
import { edit } from "./edits.js";
import { find, setText } from "./elements.js";
import { snap, stepFor } from "./handles.js";
import { letGo } from "./holding.js";
import { matchKeys, selectedKey, showKeys } from "./keys.js";
import { openMenu } from "./menu.js";
import { MARGIN, Scale, partColour, plot } from "./plot.js";
import { known } from "./server.js";
import { frameAt } from "./window.js";

/** @import { PageKey } from "./keys.js" */
/** @import { Curve, TrackRow } from "./protocol.js" */

const template = find("#curve", HTMLTemplateElement);

export class Row {
  /** @param {TrackRow} listed */
  constructor(listed) {
    this.track = listed.track;
    this.label = listed.label;
    this.element = find(".curve", HTMLElement, document.importNode(template.content, true));
    this.nameButton = find(".name", HTMLButtonElement, this.element);
    this.canvas = find("canvas", HTMLCanvasElement, this.element);
    this.handles = find(".handles", HTMLElement, this.element);
    this.playhead = find(".playhead", HTMLElement, this.element);
    this.values = find(".value", HTMLElement, this.element);
    /** @type {?Curve} */
    this.curve = null;
    /** The revision and the frames that the curve is of. */
    this.curveName = "";
    /** @type {PageKey[]} */
    this.keys = [];
    this.scale = new Scale([0, 1], 2 * MARGIN + 1);
    /** @type {?Element} What had the focus before the first click of a double click. */
    this.focusedBefore = null;

    this.nameButton.textContent = listed.label;
    this.nameButton.addEventListener("click", () => this.toggleSize());
    this.canvas.addEventListener("mousedown", (event) => {
      if (event.detail === 1) this.focusedBefore = document.activeElement;
    });
    this.canvas.addEventListener("dblclick", (event) => this.addKeyAt(event));
  }

  /**
   * @param {Curve} curve
   * @param {string} curveName
   */
  setCurve(curve, curveName) {
    this.curve = curve;
    this.curveName = curveName;
    this.keys = matchKeys(this, curve, this.keys);
    this.element.classList.remove("empty");
    this.element.classList.toggle("text", curve.lines.length === 0);
    setText(find(".lock", HTMLElement, this.element), curve.lock?.replace("it comes ", "") ?? "");
    this.draw();
  }

  /** Frees the curve and the keys, unless one of those is selected. */
  clear() {
    if (selectedKey()?.row === this) return;
    this.curve = null;
    this.curveName = "";
    this.keys = [];
    this.handles.replaceChildren();
    this.canvas.width = 0;
    this.element.classList.add("empty");
  }

  draw() {
    if (!this.curve) return;
    this.scale = new Scale(this.curve.range, this.canvas.clientHeight);
    this.drawCurve(this.curve.lines);
    showKeys(this, this.keys);
  }

  /** @param {Curve["lines"]} lines The curve's own, or those of a trial. */
  drawCurve(lines) {
    if (!this.curve) return;
    this.curve.lines = lines;
    plot(this.canvas, this.curve, this.scale);
  }

  /** @param {number} [value] A TEXT has none, and its keys go in the middle. */
  heightOf(value) {
    const { height } = this.scale;
    return value === undefined ? height / 2 : clamp(this.scale.heightOf(value), 0, height);
  }

  valuePerPixel() {
    return this.scale.valuePerPixel;
  }

  /** @param {string[]} parts */
  showValue(parts) {
    resize(this.values, parts.length, () => document.createElement("span"));
    for (const [part, span] of this.values.querySelectorAll("span").entries()) {
      setText(span, parts[part]);
      span.style.color = `var(--${partColour(part, parts.length)})`;
    }
  }

  toggleSize() {
    this.nameButton.ariaPressed = String(this.element.classList.toggle("enlarged"));
    this.draw();
  }

  /**
   * @param {number} frame
   * @param {?[number, number]} [part] One part of the value, with its number. The others lie on the curve.
   */
  addKey(frame, part = null) {
    letGo();
    const names = { shot: this.track.shot, track: this.track.name, frame };
    const poses = this.curve?.poses ?? [];
    if (poses.length === 0 || !known.state.writable) {
      edit(() => ({ action: "add", ...names, part }));
      return;
    }
    const choices = poses.map((pose) => ({ text: pose, action: () => edit(() => ({ action: "add", ...names, pose })) }));
    openMenu(`The pose on frame ${frame}`, choices);
  }

  /** @param {MouseEvent} event */
  addKeyAt(event) {
    if (this.focusedBefore instanceof HTMLElement && this.focusedBefore.matches(".key")) {
      this.focusedBefore.focus({ preventScroll: true });
    }
    const frame = Math.round(frameAt(this.canvas, event.clientX));
    const value = this.scale.valueAt(event.clientY - this.canvas.getBoundingClientRect().top);

    // The part whose curve is nearest takes the pointer's value, unless the pointer is on that curve.
    const misses = [];
    for (const line of this.curve?.lines ?? []) {
      const [, onCurve] = line.find(([lineFrame]) => lineFrame >= frame) ?? line.at(-1) ?? [frame, value];
      misses.push(Math.abs(onCurve - value) / this.valuePerPixel());
    }
    const least = Math.min(...misses);
    if (misses.length === 0 || least < MARGIN / 2) this.addKey(frame);
    else this.addKey(frame, [misses.indexOf(least), snap(value, stepFor(this.valuePerPixel()))]);
  }
}
