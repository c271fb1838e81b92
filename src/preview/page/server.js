// Talking to kf.

/** @import { Overview, State } from "./protocol.js" */

/** What kf last said. Only `connection.js` changes it. */
export const known = {
  /** @type {State} */
  state: {
    run: "",
    page: "",
    version: 0,
    revision: 0,
    writes: 0,
    messages: [],
    images: "",
    failed: [],
    full: [],
    awaited_in_full: null,
    can_render: false,
    rendering: false,
    writable: false,
  },
  /** @type {Overview} */
  animation: { name: "", frames: 1, fps: 24, tracks: [], marks: [], beats: [], bars: [], sound: null, stage: null, has_guides: false },
};

/** @returns {string} A text that changes whenever kf has loaded the animation again. */
export function revisionName() {
  return `${known.state.run}-${known.state.revision}`;
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * @param {string} route
 * @returns {Promise<any>}
 */
export async function get(route) {
  const response = await fetch(route);
  return response.json();
}

/**
 * @param {string} route
 * @param {object} [body]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<Response>}
 */
export function post(route, body = {}, headers = {}) {
  return fetch(route, { method: "POST", body: JSON.stringify(body), headers: { "content-type": "application/json", ...headers } });
}

/**
 * Posts a question. If kf has no answer, the error's message is its reason.
 * @param {string} route
 * @param {object} body
 * @returns {Promise<Response>}
 */
export async function ask(route, body) {
  const response = await post(route, body);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function reasonOf(error) {
  // `fetch` reports a lost connection as a TypeError, in each browser's own words.
  return error instanceof Error && !(error instanceof TypeError) ? error.message : "kf does not answer";
}

/**
 * Keeps one call in flight, and makes one more if asked meanwhile, so that no queue builds up.
 * @param {() => Promise<void>} work
 * @returns {() => Promise<void>} It settles once the work that was asked for is done.
 */
export function oneAtATime(work) {
  /** @type {?Promise<void>} */
  let running = null;
  let isAskedAgain = false;
  async function run() {
    while (isAskedAgain) {
      isAskedAgain = false;
      // A lost connection is reported elsewhere, and all is drawn again once it is back.
      await work().catch(() => {});
    }
    running = null;
  }
  return () => {
    isAskedAgain = true;
    running ??= run();
    return running;
  };
}
