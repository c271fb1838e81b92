// The film's sound, which follows the playhead.

const RATE = 48_000;

/** @type {?string} The version that is loaded, or on its way. */
let version = null;
/** @type {?AudioBuffer} */
let buffer = null;
/** @type {?AudioContext} A browser allows one only after a click or a key. */
let context = null;
/** @type {?AudioBufferSourceNode} */
let source = null;

/**
 * Fetches the sound if it has changed.
 * @param {?string} wanted
 * @returns {Promise<boolean>} Whether there is new sound to play.
 */
export async function loadSound(wanted) {
  if (wanted === version) return false;
  [version, buffer] = [wanted, null];
  stopSound();
  if (wanted === null) return false;
  const decode = async (response) => new OfflineAudioContext(2, 1, RATE).decodeAudioData(await response.arrayBuffer());
  // If it fails, kf says why among its messages.
  const decoded = await fetch("/sound").then(decode).catch(() => null);
  if (version === wanted) buffer = decoded;
  return version === wanted;
}

/**
 * The loudest sample between two times, from 0 to 1. A long stretch is only skimmed.
 * @type {(from: number, to: number) => number}
 */
export function loudness(from, to) {
  const [first, last] = [Math.floor(from * RATE), Math.ceil(to * RATE)];
  let loudest = 0;
  for (const samples of buffer ? [buffer.getChannelData(0), buffer.getChannelData(1)] : []) {
    for (let at = first; at < last; at += Math.ceil((last - first) / 2000)) loudest = Math.max(loudest, Math.abs(samples[at] ?? 0));
  }
  return loudest;
}

export function stopSound() {
  source?.stop();
  source = null;
}

/**
 * @param {number} seconds Where to start.
 * @param {boolean} loop
 */
export function playSound(seconds, loop) {
  stopSound();
  if (!buffer) return;
  context ??= new AudioContext();
  context.resume();
  source = new AudioBufferSourceNode(context, { buffer, loop });
  source.connect(context.destination);
  source.start(0, seconds);
}
