// The film's sound. While it plays, it is the clock that the pictures follow.

import { find, setText } from "./elements.js";

const RATE = 48_000;
/** A long stretch of the wave is drawn from about this many of its samples. */
const MOST_SAMPLES = 2000;
/** If the sound has not begun after this long, the pictures go on without it. */
const START_MILLISECONDS = 400;

/** @type {?string} The version that is loaded, or on its way. */
let version = null;
/** @type {?AudioBuffer} */
let buffer = null;
/** @type {?AudioContext} */
let context = null;
/** @type {?{source: AudioBufferSourceNode, startTime: number}} The start is on the context's clock. */
let playing = null;
/** Whether the sound should be playing, but the browser has not let it start. */
let isHeldBack = false;
/** Why there is no buffer, if the film has a sound. */
let lack = "";

/** @param {string} text */
function showNotice(text) {
  setText(find("#sound-notice", HTMLElement), text);
}

/**
 * Fetches the sound if it has changed, and announces `soundchanged` once it is there.
 * @param {?string} wanted
 */
export async function loadSound(wanted) {
  if (wanted === version) return;
  version = wanted;
  buffer = null;
  lack = wanted === null ? "" : "The sound is being mixed";
  stopSound();
  dispatchEvent(new Event("soundchanged"));
  if (wanted === null) return;

  const decoded = await fetchSound().catch(() => null);
  if (version !== wanted) return;
  buffer = decoded;
  lack = decoded ? "" : "There is no sound: it could not be mixed, or is too long for this browser";
  dispatchEvent(new Event("soundchanged"));
}

/** @returns {Promise<AudioBuffer>} */
async function fetchSound() {
  const response = await fetch("/sound");
  return new OfflineAudioContext(2, 1, RATE).decodeAudioData(await response.arrayBuffer());
}

/**
 * The loudest sample between two times, from 0 to 1.
 * @param {number} from
 * @param {number} to
 * @returns {number}
 */
export function loudness(from, to) {
  if (!buffer) return 0;
  const first = Math.floor(from * RATE);
  const last = Math.min(Math.ceil(to * RATE), buffer.length);
  const stride = Math.ceil((last - first) / MOST_SAMPLES);
  let loudest = 0;
  for (let channel = 0; channel < buffer.numberOfChannels; channel++) {
    const samples = buffer.getChannelData(channel);
    for (let index = first; index < last; index += stride) loudest = Math.max(loudest, Math.abs(samples[index]));
  }
  return loudest;
}

export function stopSound() {
  playing?.source.stop();
  playing = null;
  isHeldBack = false;
  showNotice("");
}

/**
 * @param {number} seconds Where to start.
 * @param {boolean} loop
 */
export function playSound(seconds, loop) {
  stopSound();
  if (!buffer) return showNotice(lack);
  context ??= makeContext();
  context.resume();
  const source = new AudioBufferSourceNode(context, { buffer, loop });
  source.connect(context.destination);
  source.start(0, seconds);
  playing = { source, startTime: context.currentTime };
  setTimeout(() => playing?.source === source && context?.state !== "running" && holdBack(), START_MILLISECONDS);
}

/** @returns {?number} How many seconds of the sound have been heard since it started, if it is playing. */
export function secondsHeard() {
  if (!playing || !context) return null;
  return Math.max(0, context.currentTime - playing.startTime - (context.outputLatency || 0));
}

function holdBack() {
  stopSound();
  isHeldBack = true;
  showNotice("No sound yet: the browser waits for a click or a key, or has no sound device");
}

/** @returns {AudioContext} */
function makeContext() {
  const made = new AudioContext();
  made.addEventListener("statechange", () => {
    if (made.state === "running" && isHeldBack) dispatchEvent(new Event("soundchanged"));
    if (made.state !== "running" && playing) holdBack();
  });
  // After a reload, a browser starts no sound until the user has touched the page.
  for (const type of ["pointerup", "keydown"]) addEventListener(type, () => isHeldBack && made.resume(), true);
  return made;
}
