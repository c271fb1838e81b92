// The rendered frame. The last picture stays up until the next has loaded, so nothing flickers.

const MOST_KEPT = 600;
const canvas = document.getElementById("picture");
const badge = document.getElementById("badge");

/** @type {Map<string, Promise<?ImageBitmap>>} */
const kept = new Map();
let asked = 0;
let drawn = 0;

/**
 * @param {string} address
 * @returns {Promise<?ImageBitmap>}
 */
function load(address) {
  if (!kept.has(address)) {
    if (kept.size === MOST_KEPT) kept.delete(kept.keys().next().value);
    const bitmap = fetch(address).then((response) => response.blob()).then(createImageBitmap);
    kept.set(address, bitmap.catch(() => void kept.delete(address)));
  }
  return kept.get(address);
}

/**
 * @param {number} frame
 * @param {{revision: number, images: string, rendering: boolean}} state
 */
export async function showPicture(frame, { revision, images, rendering }) {
  const letter = images[frame - 1] ?? "-";
  const turn = ++asked;
  const bitmap = letter === "-" ? null : await load(`/image/${frame}?${revision}${letter}`);
  if (turn < drawn) return;
  drawn = turn;
  if (bitmap) {
    [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
    canvas.getContext("2d").drawImage(bitmap, 0, 0);
  }
  const isFresh = letter === "f" && Boolean(bitmap);
  canvas.classList.toggle("stale", !isFresh);
  badge.textContent = isFresh ? "" : rendering ? "rendering" : "no picture of this frame";
}
