// The rendered frame. The last picture stays up until the next has loaded, so nothing flickers.
// @ts-nocheck

import { byId } from "./canvas.js";

const MOST_BYTES = 128 << 20;

/** @type {Map<string, {loading: Promise<?ImageBitmap>, bytes: number}>} The least recently shown first. */
const kept = new Map();
let keptBytes = 0;
let asked = 0;
let drawn = 0;

/** Pixels are outside the collector's count, so they must be freed by hand. */
function makeRoom() {
  for (const [address, { loading, bytes }] of kept) {
    if (keptBytes <= MOST_BYTES || kept.size <= 2) return;
    if (bytes === 0) continue;
    kept.delete(address);
    keptBytes -= bytes;
    loading.then((bitmap) => bitmap.close());
  }
}

/**
 * @param {string} address
 * @returns {Promise<?ImageBitmap>}
 */
function load(address) {
  const fetchBitmap = async () => {
    const bitmap = await createImageBitmap(await (await fetch(address)).blob());
    entry.bytes = 4 * bitmap.width * bitmap.height;
    keptBytes += entry.bytes;
    return bitmap;
  };
  const entry = kept.get(address) ?? { loading: fetchBitmap().catch(() => void kept.delete(address)), bytes: 0 };
  kept.delete(address);
  kept.set(address, entry);
  return entry.loading;
}

/**
 * The frame to show in place of one that may have no picture. A moving picture is made of fresh ones.
 * @type {(frame: number, playing: boolean, images: string) => number}
 */
function standIn(frame, playing, images) {
  if (images[frame - 1] === "f" || (images[frame - 1] === "s" && !(playing && images.includes("f")))) return frame;
  const fresh = [images.lastIndexOf("f", frame - 1) + 1, images.indexOf("f", frame) + 1].filter(Boolean);
  return fresh.sort((one, other) => Math.abs(one - frame) - Math.abs(other - frame))[0] ?? frame;
}

/**
 * @param {{frame: number, playing: boolean}} player
 * @param {import("./protocol.js").State} state
 */
export async function showPicture({ frame, playing }, { run, revision, images, rendering, full, failed, awaited_in_full: awaitedInFull }) {
  const [canvas, shown, turn] = [byId("picture"), standIn(frame, playing, images), ++asked];
  const [letter, isFull] = [images[shown - 1] ?? "-", full.includes(shown)];
  const bitmap = letter === "-" ? null : await load(`/image/${shown}?${run}-${revision}${letter}${isFull}`);
  if (turn < drawn) return;
  drawn = turn;
  if (bitmap?.width) {
    if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
    canvas.getContext("2d").clearRect(0, 0, canvas.width, canvas.height);
    canvas.getContext("2d").drawImage(bitmap, 0, 0);
  }
  makeRoom();
  const isFresh = letter === "f" && shown === frame && Boolean(bitmap);
  const lack = failed.includes(frame) ? "this frame failed" : rendering ? "rendering" : "no picture of this frame";
  canvas.classList.toggle("stale", !isFresh && !playing);
  let badge = isFresh ? "" : lack;
  if (isFresh && isFull) badge = `full quality, at ${canvas.width}x${canvas.height}`;
  else if (awaitedInFull === frame) badge = "rendering at full quality";
  byId("badge").textContent = badge;
}
