// Errors and warnings, and the status that sums them up. They are only ever set as text.

import { find, setText } from "./elements.js";
import { known } from "./server.js";

const fold = find("#warnings", HTMLDetailsElement);
/** The revision whose messages are on the page. */
let shownRevision = 0;

/**
 * @param {string} message
 * @returns {string}
 */
function kindOf(message) {
  return ["error", "warning"].find((kind) => message.startsWith(kind)) ?? "note";
}

/**
 * @param {string} kind
 * @returns {string[]}
 */
function messagesOf(kind) {
  return known.state.messages.filter((message) => kindOf(message) === kind);
}

/**
 * @param {string} text
 * @param {"" | "good" | "bad"} kind
 */
export function setStatus(text, kind) {
  const status = find("#status", HTMLElement);
  setText(status, text);
  status.className = kind;
}

export function showMessages() {
  const { images } = known.state;
  const fresh = images.replace(/[^f]/g, "").length;
  const errors = messagesOf("error");
  if (errors.length > 0) setStatus("fix the error and save", "bad");
  else if (fresh === images.length) setStatus(`all ${fresh} frames fresh`, "good");
  else setStatus(`${fresh} of ${images.length} frames fresh`, "");

  const warnings = messagesOf("warning");
  const notes = messagesOf("note");
  showList(find("#errors", HTMLElement), errors);
  showList(find("div", HTMLElement, fold), [...warnings, ...notes]);
  const counts = [count(warnings.length, "warning"), count(notes.length, "note")].filter(Boolean);
  setText(find("summary", HTMLElement, fold), counts.join(" and "));
  fold.hidden = counts.length === 0;
  shownRevision = known.state.revision;
}

/**
 * @param {number} number
 * @param {string} noun
 * @returns {string}
 */
function count(number, noun) {
  if (number === 0) return "";
  return number === 1 ? `1 ${noun}` : `${number} ${noun}s`;
}

/**
 * @param {HTMLElement} list
 * @param {string[]} messages
 */
function showList(list, messages) {
  const shown = [...list.children].map((child) => child.textContent);
  if (shown.length === messages.length && messages.every((message, index) => message === shown[index])) return;
  // An error's list of frames grows as they fail, and that must not undo a selection.
  const selection = getSelection();
  const isSelected = selection !== null && !selection.isCollapsed && list.contains(selection.anchorNode);
  if (isSelected && shownRevision === known.state.revision && messages.length > 0) return;

  list.replaceChildren(...messages.map(makeMessage));
  find("#messages", HTMLElement).scrollTop = 0;
}

/**
 * @param {string} message
 * @returns {HTMLElement}
 */
function makeMessage(message) {
  const element = document.createElement("pre");
  element.textContent = message;
  element.className = kindOf(message);
  return element;
}

fold.open = sessionStorage.getItem("warnings") !== "folded";
fold.addEventListener("toggle", () => sessionStorage.setItem("warnings", fold.open ? "open" : "folded"));
