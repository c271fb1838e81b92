// The menu of eases, each drawn.

import { byId, colour, prepare, stroke } from "./canvas.js";
import { get, known } from "./server.js";

/**
 * @param {?string} current
 * @param {(ease: ?string) => void} choose It gets null for no ease.
 * @param {() => void} remove Deletes the key, for those with no keyboard.
 */
export async function offerEases(current, choose, remove) {
  const dialog = byId("eases");
  const eases = [[null, []], ...(await get("/eases")), ...known.animation.own_eases.map((name) => [name, []])];
  const button = (text, action) => {
    const made = Object.assign(document.createElement("button"), { textContent: text });
    made.addEventListener("click", () => {
      dialog.close();
      action();
    });
    return made;
  };
  const buttons = eases.map(([name]) => button(name ?? "no ease", () => choose(name)));
  dialog.firstElementChild.replaceChildren(...buttons, button("delete the key", remove));
  dialog.showModal();
  eases.forEach(([name, points], index) => {
    buttons[index].ariaPressed = name === current;
    if (name === current) buttons[index].focus();
    if (points.length === 0) return;
    buttons[index].prepend(document.createElement("canvas"));
    const { pen, width, height } = prepare(buttons[index].firstChild);
    const place = (progress, step) => [14 + ((width - 28) * step) / (points.length - 1), height * (0.78 - 0.56 * progress)];
    stroke(pen, points.map(place), colour("part-2"), 1.6);
  });
}

byId("eases").addEventListener("click", ({ target, currentTarget }) => target === currentTarget && currentTarget.close());
byId("eases").addEventListener("keydown", (event) => {
  const next = { ArrowLeft: "previous", ArrowUp: "previous", ArrowRight: "next", ArrowDown: "next" }[event.key];
  event.target[`${next}ElementSibling`]?.focus();
});
