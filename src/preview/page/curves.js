// The list of tracks. Only the rows in sight are fetched and drawn. Names from the script are only
// ever set as text.

import { isSettled, watchForChanges } from "./edits.js";
import { arrange, find, setText } from "./elements.js";
import { selectedKey } from "./keys.js";
import { Row } from "./row.js";
import { known, oneAtATime, post, revisionName } from "./server.js";
import { shownFrames } from "./window.js";

/** @import { Curves, TrackName, TrackSelection } from "./protocol.js" */

const MOST_ROWS = 1000;

/** @type {Map<string, Row>} */
let rowsByTrack = new Map();
/** @type {WeakMap<Element, Row>} */
const rowsByElement = new WeakMap();
/** @type {Set<Row>} */
const inSight = new Set();
const sightWatcher = new IntersectionObserver(onSightChanged);

/**
 * @param {TrackName} track
 * @returns {string}
 */
function nameOf(track) {
  return JSON.stringify([track.shot, track.name]);
}

/** @returns {Row[]} */
export function rowsInSight() {
  return [...inSight];
}

/**
 * @param {Element} element
 * @returns {Row | undefined} The row that the element is in.
 */
export function rowAround(element) {
  return rowsByElement.get(element.closest(".curve") ?? element);
}

/** Gives the list a row for each track that passes the filter. A track that had one keeps it. */
export function listTracks() {
  const filter = find("#filter", HTMLInputElement).value.toLowerCase();
  const tracks = known.animation.tracks.filter((listed) => listed.label.toLowerCase().includes(filter));

  const oldRows = rowsByTrack;
  rowsByTrack = new Map();
  for (const listed of tracks.slice(0, MOST_ROWS)) {
    const name = nameOf(listed.track);
    rowsByTrack.set(name, oldRows.get(name) ?? watched(new Row(listed)));
    oldRows.delete(name);
  }
  for (const row of oldRows.values()) {
    sightWatcher.unobserve(row.element);
    inSight.delete(row);
  }
  arrange(find("#curves", HTMLElement), [...rowsByTrack.values()].map((row) => row.element));

  const leftOut = tracks.length - rowsByTrack.size;
  setText(find("#left-out", HTMLElement), leftOut > 0 ? `${leftOut} more tracks are not shown. Filter to find them.` : "");
}

/**
 * @param {Row} row
 * @returns {Row}
 */
function watched(row) {
  rowsByElement.set(row.element, row);
  sightWatcher.observe(row.element);
  return row;
}

/** @param {IntersectionObserverEntry[]} entries */
function onSightChanged(entries) {
  for (const { target, isIntersecting } of entries) {
    const row = rowsByElement.get(target);
    if (row && isIntersecting && target.isConnected) {
      inSight.add(row);
    } else if (row) {
      inSight.delete(row);
      row.clear();
    }
  }
  fetchCurves();
  dispatchEvent(new Event("sightchanged"));
}

/** @returns {Row[]} The rows in sight, and that of the selected key, which the keyboard still edits. */
function activeRows() {
  const rows = new Set(inSight);
  const selected = selectedKey();
  if (selected) rows.add(selected.row);
  return [...rows];
}

const fetchCurves = oneAtATime(async () => {
  const curveName = `${revisionName()} ${shownFrames()}`;
  const rows = activeRows().filter((row) => row.curveName !== curveName);
  if (rows.length === 0 || !isSettled()) return;

  /** @type {TrackSelection} */
  const selection = { tracks: rows.map((row) => row.track), window: shownFrames(), selected: selectedKey()?.id };
  const isCurrent = watchForChanges();
  const response = await post("/curves", selection);
  /** @type {Curves} */
  const { curves } = await response.json();
  // The keys must stay as the user has put them. All this is asked again once the edits have settled.
  if (!isCurrent()) return;
  for (const curve of curves) rowsByTrack.get(nameOf(curve))?.setCurve(curve, curveName);
});

/** Draws the curves for the frames that are now in view, and fetches those that are outdated. */
export function drawCurves() {
  for (const row of activeRows()) row.draw();
  fetchCurves();
}

/** Fetches the curves again even if nothing has been loaded, as a refused move must be put back. */
export function refreshCurves() {
  for (const row of activeRows()) row.curveName = "";
  fetchCurves();
}
