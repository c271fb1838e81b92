// Keeps up with kf, and carries on when it is restarted.

import { setStatus } from "./messages.js";
import { checkProof, forgetProof, mayReload } from "./secret.js";
import { get, known, pause } from "./server.js";

/** @import { Overview, State } from "./protocol.js" */

const RETRY_MILLISECONDS = 250;
/** While frames finish in quick succession, this much time passes between two requests. */
const GAP_MILLISECONDS = 30;

/**
 * Runs for as long as the page is open.
 * @param {(before: Overview) => void} onState It is given the animation as it was before.
 */
export async function follow(onState) {
  // No state has this version, so kf answers at once.
  const unseen = Number.MAX_SAFE_INTEGER;
  let version = unseen;
  for (;;) {
    const before = known.animation;
    try {
      await takeIn(await get(`/state/${version}`));
    } catch {
      forgetProof();
      setStatus("kf preview has stopped", "bad");
      version = unseen;
      await pause(RETRY_MILLISECONDS);
      continue;
    }
    version = known.state.version;
    onState(before);
    await pause(GAP_MILLISECONDS);
  }
}

/** @param {State} state */
async function takeIn(state) {
  const isNewRun = state.run !== known.state.run;
  if (isNewRun) {
    const isUpgraded = known.state.page !== "" && state.page !== known.state.page;
    if (isUpgraded && (await mayReload())) location.reload();
    if (state.writable) await checkProof();
  }
  if (state.revision > 0 && (isNewRun || state.revision !== known.state.revision)) {
    known.animation = await get("/overview");
  }
  known.state = state;
}
