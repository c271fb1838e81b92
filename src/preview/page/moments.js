// The values and the bones on the playhead's frame. Those of the two frames beside it are fetched
// ahead, so that a step is drawn in one go, with no wait for kf.

import { rowsInSight } from "./curves.js";
import { ask, known, oneAtATime, revisionName } from "./server.js";
import { drawSkeleton } from "./skeleton.js";

/** @import { Moment, TrackSelection } from "./protocol.js" */

let wantedFrame = 1;
/** @type {Map<number, Promise<?Moment>>} */
let moments = new Map();
/** The revision and the tracks that those moments are of. */
let momentsName = "";

/**
 * @param {number} frame
 * @param {TrackSelection} selection
 * @returns {Promise<?Moment>}
 */
async function fetchMoment(frame, selection) {
  try {
    const response = await ask(`/moment/${frame}`, selection);
    return await response.json();
  } catch {
    // A lost connection is reported elsewhere, and nothing that was fetched meanwhile is kept.
    momentsName = "";
    return null;
  }
}

const showWanted = oneAtATime(async () => {
  const frame = wantedFrame;
  const rows = rowsInSight();
  /** @type {TrackSelection} */
  const selection = { tracks: rows.map((row) => row.track) };
  const name = `${revisionName()} ${JSON.stringify(selection)}`;
  const old = name === momentsName ? moments : new Map();
  momentsName = name;
  moments = new Map();
  for (const near of [frame, frame + 1, frame - 1]) {
    if (near >= 1 && near <= known.animation.frames) moments.set(near, old.get(near) ?? fetchMoment(near, selection));
  }

  const moment = await moments.get(frame);
  if (!moment) return;
  for (const [index, row] of rows.entries()) row.showValue(moment.values[index] ?? []);
  if (known.animation.stage) drawSkeleton(moment, known.animation.stage);
});

/** @param {number} frame */
export function showMoment(frame) {
  wantedFrame = frame;
  showWanted();
}
