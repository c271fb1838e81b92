// Talking to kf.

import { byId } from "./canvas.js";

/** What kf last said. Only `main.js` changes it. */
export const known = {
  state: { version: 0, revision: 0, messages: [], images: "", failed: [], full: [], rendering: false, writable: false },
  animation: { name: "", frames: 1, fps: 24, marks: [], mark_locks: [], beats: [], own_eases: [], spells: [], sound: null, stage: null },
  /** The revision whose keys are on the page. */
  drawn: 0,
};

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @type {(route: string) => Promise<any>} */
export const get = async (route) => (await fetch(route)).json();

/** @type {(route: string, body?: object, headers?: object) => Promise<Response>} */
export const post = (route, body = {}, headers = {}) =>
  fetch(route, { method: "POST", body: JSON.stringify(body), headers: { "content-type": "application/json", ...headers } });

/** @type {(text: string, isBad?: boolean) => void} */
export const hint = (text, isBad = false) => Object.assign(byId("hint"), { textContent: text, className: isBad ? "bad" : "" });

/**
 * Keeps one call in flight, and makes one more if asked meanwhile, so that no queue builds up.
 * @param {() => Promise<void>} work
 * @returns {() => Promise<void>}
 */
export function oneAtATime(work) {
  let [isBusy, isAskedAgain] = [false, false];
  return async () => {
    isAskedAgain = true;
    if (isBusy) return;
    for (isBusy = true; isAskedAgain; ) {
      isAskedAgain = false;
      // A lost connection is reported elsewhere, and all is drawn again once it is back.
      await work().catch(() => {});
    }
    isBusy = false;
  };
}

/** @type {(change: object, revision: number) => Promise<{written?: boolean, refused?: string, lines?: number[][][]}>} */
export const send = async (change, revision) =>
  (await post("/edit", { ...change, revision }, { "x-kf-secret": location.hash.slice(1) })).json();

/** The changes that are on their way, in order. */
let queue = Promise.resolve(true);

/**
 * Asks kf to change the script.
 * @param {object} change
 * @param {number} [revision] The one that the change was made on. By default, whichever is up once earlier changes are.
 * @returns {Promise<boolean>} Whether it was written. By then, the page shows it.
 */
export function edit(change, revision) {
  queue = queue.then(async () => {
    const before = known.drawn;
    const answer = await send(change, revision ?? before).catch(() => ({ refused: "kf does not answer" }));
    hint(answer.refused ? `Not changed: ${answer.refused}` : "", true);
    for (let tries = 0; answer.written && known.drawn === before && tries < 250; tries++) await pause(20);
    return Boolean(answer.written);
  });
  return queue;
}
