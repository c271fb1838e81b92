// Finding, making and ordering the page's elements.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [parent]
 * @returns {T}
 */
export function find(selector, type, parent = document) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * @param {string} className
 * @returns {HTMLButtonElement}
 */
export function makeButton(className) {
  const button = document.createElement("button");
  button.className = className;
  // Without this, Safari does not focus a button that is clicked.
  button.tabIndex = 0;
  return button;
}

/**
 * Makes `children` the children of `parent`. Those that it has already stay, and keep the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const focused = document.activeElement;
  const wanted = new Set(children);
  for (const child of [...parent.children]) {
    if (!wanted.has(child)) child.remove();
  }
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
  if (focused instanceof HTMLElement && focused.isConnected && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
}

/**
 * Changes an element's text only if it differs, so that a selection in it stays.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Shows a line at the foot of the page.
 * @param {string} text
 * @param {"" | "bad"} [kind]
 */
export function hint(text, kind = "") {
  const line = find("#hint", HTMLElement);
  line.textContent = text;
  line.className = kind;
}

/**
 * The key that was pressed, with a letter in lower case whether or not Caps Lock is on.
 * @param {KeyboardEvent} event
 * @returns {string}
 */
export function pressedKey(event) {
  return event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

/**
 * Follows a pointer from `down` until it is lifted, or Escape is pressed.
 * @param {PointerEvent} down
 * @param {(event: PointerEvent) => void} onMove
 * @param {(isCancelled: boolean) => void} onEnd
 */
export function followDrag(down, onMove, onEnd) {
  const dragging = new AbortController();
  const options = { signal: dragging.signal, capture: true };
  /** @param {boolean} isCancelled */
  function end(isCancelled) {
    dragging.abort();
    onEnd(isCancelled);
  }
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    end(true);
  }
  addEventListener("pointermove", (event) => event.pointerId === down.pointerId && onMove(event), options);
  addEventListener("pointerup", (event) => event.pointerId === down.pointerId && end(false), options);
  addEventListener("pointercancel", () => end(true), options);
  addEventListener("keydown", onKey, options);
}

/**
 * Of some small buttons that may overlap, the one whose middle is nearest to the pointer.
 * @param {HTMLButtonElement} pressed It wins a tie, since it is drawn on top.
 * @param {MouseEvent} pointer
 * @returns {HTMLButtonElement}
 */
export function nearestSibling(pressed, pointer) {
  let nearest = pressed;
  for (const sibling of pressed.parentElement?.querySelectorAll("button") ?? []) {
    if (!sibling.hidden && distanceTo(sibling, pointer) < distanceTo(nearest, pointer)) nearest = sibling;
  }
  return nearest;
}

/**
 * @param {Element} element
 * @param {MouseEvent} pointer
 * @returns {number}
 */
function distanceTo(element, pointer) {
  const box = element.getBoundingClientRect();
  return Math.hypot(box.x + box.width / 2 - pointer.clientX, box.y + box.height / 2 - pointer.clientY);
}
