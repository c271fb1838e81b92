// The one queue through which the page changes the script.
//
// Each request is made only when its turn comes, so it can use the ids that earlier answers gave.
// Until kf has loaded the last of them, the page is ahead of kf, and takes no keys from it.

import { hint } from "./elements.js";
import { askToConfirm } from "./menu.js";
import { checkProof, secretHeaders } from "./secret.js";
import { known, pause, post, reasonOf } from "./server.js";

/** @import { EditAnswer, EditRequest } from "./protocol.js" */

/** An edit waits this long for a kf that is being restarted. */
const PATIENCE_MILLISECONDS = 5000;

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waitingCount = 0;
let failureCount = 0;
/** Whether the user is moving something that is not in the queue yet. */
let isHolding = false;
/** The last edit that was written, as its run of kf counts them. */
let lastWrite = { run: "", writes: 0 };
let changeCount = 0;

/** @returns {boolean} Whether what kf shows has all of this page's changes in it. */
export function isSettled() {
  const isLoaded = known.state.run !== lastWrite.run || known.state.writes >= lastWrite.writes;
  return !isHolding && waitingCount === 0 && isLoaded;
}

/**
 * Call this before a question to kf.
 * @returns {() => boolean} Tells whether the answer has all of this page's changes in it.
 */
export function watchForChanges() {
  const wasSettled = isSettled();
  const countBefore = changeCount;
  return () => wasSettled && changeCount === countBefore;
}

/** @param {boolean} isHeld */
export function setHolding(isHeld) {
  isHolding = isHeld;
  changeCount++;
  announceIfSettled();
}

function announceIfSettled() {
  if (isSettled()) dispatchEvent(new Event("editssettled"));
}

/**
 * Asks kf to change the script. If that fails, the edits that wait behind it are dropped, since they
 * were made in the belief that it would not: an undo, above all, would undo something else.
 * @param {() => EditRequest} makeRequest
 * @param {(id: string) => void} [rename] It is given the id that the key or the shot has afterwards.
 * @returns {Promise<boolean>} Whether the script was changed.
 */
export function edit(makeRequest, rename) {
  const failuresBefore = failureCount;
  async function takeTurn() {
    const isWritten = failureCount === failuresBefore && (await carryOut(makeRequest(), rename));
    if (!isWritten && failureCount === failuresBefore) failureCount++;
    waitingCount--;
    announceIfSettled();
    return isWritten;
  }
  waitingCount++;
  changeCount++;
  const outcome = queue.then(takeTurn);
  queue = outcome;
  return outcome;
}

/**
 * @param {EditRequest} request
 * @param {(id: string) => void} [rename]
 * @returns {Promise<boolean>}
 */
async function carryOut(request, rename) {
  try {
    let answer = await sendWithProof(request);
    if (answer.question && (await askToConfirm(answer.question))) {
      answer = await sendWithProof({ ...request, confirmed: true });
    }
    if (answer.refused) throw new Error(answer.refused);
    if (answer.written) lastWrite = { run: known.state.run, writes: answer.writes };
    if (answer.id) rename?.(answer.id);
    hint("");
    return answer.written;
  } catch (error) {
    hint(`Not changed: ${reasonOf(error)}`, "bad");
    return false;
  }
}

/**
 * @param {EditRequest} request
 * @returns {Promise<EditAnswer>}
 */
async function sendWithProof(request) {
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  while ((await checkProof().catch(() => null)) === null) {
    if (performance.now() > deadline) throw new Error("kf does not answer");
    await pause(100);
  }
  return send(request);
}

/**
 * Sends a request at once. Only a trial, which writes nothing, may pass the queue in this way.
 * @param {EditRequest} request
 * @returns {Promise<EditAnswer>}
 */
export async function send(request) {
  const response = await post("/edit", request, secretHeaders());
  return response.json();
}
