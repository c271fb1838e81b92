// The dialog in which the user chooses an ease or a pose, or answers a question.

import { find, makeButton } from "./elements.js";

/**
 * @typedef {object} Choice
 * @property {string} text
 * @property {() => void} [action]
 */

const dialog = find("#menu", HTMLDialogElement);

/** @returns {boolean} */
export function isMenuOpen() {
  return dialog.open;
}

/**
 * @param {string} heading
 * @param {Choice[]} choices
 * @returns {HTMLButtonElement[]} The button of each choice.
 */
export function openMenu(heading, choices) {
  const buttons = choices.map(makeChoice);
  find("p", HTMLElement, dialog).textContent = heading;
  find("div", HTMLElement, dialog).replaceChildren(...buttons);
  if (!dialog.open) dialog.showModal();
  return buttons;
}

/**
 * @param {Choice} choice
 * @returns {HTMLButtonElement}
 */
function makeChoice(choice) {
  const button = makeButton("");
  button.textContent = choice.text;
  button.addEventListener("click", () => {
    dialog.close();
    choice.action?.();
  });
  return button;
}

/**
 * @param {string} question
 * @returns {Promise<boolean>}
 */
export function askToConfirm(question) {
  return new Promise((resolve) => {
    const listening = new AbortController();
    /** @param {boolean} isConfirmed */
    function answer(isConfirmed) {
      listening.abort();
      resolve(isConfirmed);
    }
    openMenu(question, [{ text: "Cancel" }, { text: "Go ahead", action: () => answer(true) }]);
    // The event of a menu that has just closed may still be on its way.
    dialog.addEventListener("close", () => dialog.open || answer(false), listening);
  });
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const focused = document.activeElement;
  let next = null;
  if (event.key === "ArrowLeft" || event.key === "ArrowUp") next = focused?.previousElementSibling;
  if (event.key === "ArrowRight" || event.key === "ArrowDown") next = focused?.nextElementSibling;
  if (next instanceof HTMLElement) next.focus();
}

dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.addEventListener("keydown", moveFocus);
