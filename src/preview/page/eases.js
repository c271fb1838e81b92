// The menu of a key: each ease, drawn, and a way to delete the key for those with no keyboard.

import { colour, prepare, stroke } from "./canvas.js";
import { openMenu } from "./menu.js";
import { get } from "./server.js";

/**
 * @typedef {object} KeyMenu
 * @property {string} heading
 * @property {?string} ease The key's present ease.
 * @property {string[]} ownEases The names of the script's own eases.
 * @property {(ease: ?string) => void} choose It gets null for no ease.
 * @property {() => void} remove
 */

/** @param {KeyMenu} menu */
export async function offerEases(menu) {
  /** @type {Map<string, number[]>} */
  const drawings = new Map(await get("/eases"));
  const eases = [null, ...drawings.keys(), ...menu.ownEases];
  const choices = eases.map((ease) => ({ text: ease ?? "no ease", action: () => menu.choose(ease) }));
  const buttons = openMenu(menu.heading, [...choices, { text: "delete the key", action: menu.remove }]);

  for (const [index, ease] of eases.entries()) {
    const button = buttons[index];
    button.ariaPressed = String(ease === menu.ease);
    if (ease === menu.ease) button.focus();
    const points = drawings.get(ease ?? "");
    if (points) drawEase(button, points);
  }
}

/**
 * @param {HTMLElement} button
 * @param {number[]} points The progress at even steps of time.
 */
function drawEase(button, points) {
  const canvas = document.createElement("canvas");
  button.prepend(canvas);
  const { pen, width, height } = prepare(canvas);
  const step = (width - 28) / (points.length - 1);
  const line = points.map((progress, index) => [14 + index * step, height * (0.78 - 0.56 * progress)]);
  stroke(pen, line, colour("part-2"), 1.6);
}
