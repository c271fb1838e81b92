// Errors and warnings, and the status that sums them up. They are only ever set as text.

import { byId } from "./canvas.js";
import { known } from "./server.js";

const KINDS = ["error", "warning", "note"];

/** @type {(text: string) => string} */
const kindOf = (text) => KINDS.find((kind) => text.startsWith(kind)) ?? "note";

/** @type {(text: string, kind: string) => void} */
export const setStatus = (text, kind) => Object.assign(byId("status"), { textContent: text, className: kind });

export function showMessages() {
  const [{ messages, images }, list, selected] = [known.state, byId("messages"), getSelection()];
  const fresh = images.replace(/[^f]/g, "").length;
  if (messages.some((text) => kindOf(text) === "error")) setStatus("fix the error and save", "bad");
  else if (fresh === images.length) setStatus(`all ${fresh} frames fresh`, "good");
  else setStatus(`${fresh} of ${images.length} frames fresh`, "");

  const sorted = KINDS.flatMap((kind) => messages.filter((text) => kindOf(text) === kind));
  const isSame = sorted.length === list.children.length && sorted.every((text, index) => list.children[index].textContent === text);
  // An error's list of frames grows as they fail, and that must not undo a selection.
  const isHeld = !selected.isCollapsed && list.contains(selected.anchorNode) && list.dataset.revision === String(known.state.revision) && sorted.length > 0;
  if (isSame || isHeld) return;
  list.replaceChildren(...sorted.map((text) => Object.assign(document.createElement("pre"), { textContent: text, className: kindOf(text) })));
  list.dataset.revision = known.state.revision;
  list.scrollTop = 0;
}
