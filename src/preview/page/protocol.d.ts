// Made from ../protocol/ by `KF_UPDATE=1 cargo test --lib protocol`.

export type State = {
/**
 * A name for this run of kf. The counts below start afresh in each run.
 */
run: string,
/**
 * A hash of the page's own files, which changes when kf is upgraded.
 */
page: string,
/**
 * How many times this state has changed.
 */
version: number,
/**
 * How many animations have loaded.
 */
revision: number,
/**
 * How many edits had been written when the latest load began.
 */
writes: number, messages: Array<string>,
/**
 * A letter for each frame: `f` if its image is fresh, `s` if it is stale, and `-` for none.
 */
images: string, failed: Array<number>,
/**
 * The frames that are shown at full quality.
 */
full: Array<number>,
/**
 * The frame that is being rendered at full quality.
 */
awaited_in_full: number | null,
/**
 * Whether povray is there, and has a scene that it can be given.
 */
can_render: boolean, rendering: boolean, writable: boolean, };

export type Overview = { name: string, frames: number, fps: number, tracks: Array<TrackRow>, marks: Array<Mark>, beats: Array<number>, bars: Array<Bar>,
/**
 * A text that changes whenever the sound does, if there is any sound.
 */
sound: string | null, stage: Framing | null,
/**
 * Whether any script has a path, a target or a translation to draw over the picture.
 */
has_guides: boolean, };

export type TrackRow = { track: TrackName,
/**
 * The track's name, after that of its shot.
 */
label: string, };

export type TrackName = {
/**
 * The id of the shot whose script has the track, unless the previewed script has it.
 */
shot: string | null, name: string, };

export type Mark = { name: string, frame: number,
/**
 * Why the mark cannot be moved.
 */
lock: string | null, };

export type Bar = { kind: BarKind, name: string, start: number,
/**
 * The first frame after the bar.
 */
end: number,
/**
 * How many frames it takes to fade in.
 */
fade_in: number, fade_out: number, trim: TrimLimits | null, };

export type BarKind = "shot" | "title" | "clip";

export type TrimLimits = {
/**
 * The shot's id.
 */
shot: string,
/**
 * The frames on which its script would start and end, if all of that were shown.
 */
whole: [number, number], start_lock: string | null, end_lock: string | null, };

export type Framing = { size: number, width: number, height: number,
/**
 * The same as `middle`, unless the views follow the figures.
 */
centre: [number, number, number] | null, middle: [number, number, number],
/**
 * The axes along which the views follow the figures.
 */
follows: [boolean, boolean, boolean],
/**
 * How far to the side to draw each figure.
 */
aside: Array<number>, };

export type TrackSelection = { tracks?: Array<TrackName> | null,
/**
 * With no `tracks`, a text that the name of each track of the previewed script must contain.
 */
filter?: string | null,
/**
 * The first frame in view and the last. Without this, all are in view.
 */
window?: [number, number] | null,
/**
 * The id of a key that is wanted even if it is out of view.
 */
selected?: string | null, };

export type Curves = { curves: Array<Curve>,
/**
 * How many more tracks fit the selection than are given.
 */
left_out: number, };

export type Curve = { shot: string | null, name: string,
/**
 * The least value in view and the greatest.
 */
range: [number, number],
/**
 * For each part of the value, a line of frames and numbers.
 */
lines: Array<Array<[number, number]>>,
/**
 * What a TEXT says, in place of any lines.
 */
texts: Array<TextStretch>,
/**
 * The frame and the value of each key, to be drawn where there are no handles.
 */
keys: Array<[number, Array<number>]>, handles: Array<Key>,
/**
 * Why there are no handles.
 */
lock: string | null,
/**
 * The frames between which keys can be moved. The second is one past the end.
 */
span: [number, number],
/**
 * The poses that a new key may have, if the track comes from a POSEKEYS.
 */
poses: Array<string>,
/**
 * The names of the eases that the track's script defines.
 */
own_eases: Array<string>, };

export type Key = {
/**
 * What the key is known by. Other edits leave this as it is, and they may change `index`.
 */
id: string, index: number, frame: number, value: Array<number>, ease: string | null,
/**
 * The frames of the key before and the key after.
 */
between: [number | null, number | null], time_lock: string | null, value_lock: string | null, };

export type TextStretch = { start: number, end: number,
/**
 * The text as it is at the start.
 */
text: string, };

export type Moment = {
/**
 * The parts of each selected track's value. A track of a shot that is not showing has none.
 */
values: Array<Array<string>>,
/**
 * Each stick's head, its tail, and the point where it joins its parent.
 */
bones: Array<[[number, number, number], [number, number, number], [number, number, number]]>,
/**
 * How many of the sticks each figure has.
 */
figures: Array<number>, };

export type Playhead = {
/**
 * The name that the page made up for itself.
 */
page: string, frame: number, playing: boolean, };

export type EditRequest = {
/**
 * With this, the edit is refused if any other revision has loaded. A key's index needs it.
 */
revision?: number | null,
/**
 * The id of the shot that the action is about.
 */
shot?: string | null,
/**
 * Whether the user has said yes to the `question` in an earlier answer.
 */
confirmed?: boolean | null,
/**
 * With this, nothing is written, and the answer has the lines as they would be.
 */
trial?: TrackSelection | null,
/**
 * With this, nothing is written, and the answer has the sketch of this frame as it would be.
 */
trial_frame?: number | null, } & ({ "action": "move", track: string, key: KeyName, frame?: number | null, part?: [number, number] | null, value?: Array<number> | null, } | { "action": "add", track: string, frame: number, part?: [number, number] | null, pose?: string | null, } | { "action": "delete", track: string, key: KeyName, } | { "action": "ease", track: string, key: KeyName, ease?: string | null, } | { "action": "mark", name: string, frame: number, from?: number | null, } | { "action": "trim", edge: ShotEdge, by: number, } | { "action": "point", name: string, frame: number, from: [number, number, number], shift: [number, number, number], } | { "action": "view", picture: PictureName, viewpoint?: Viewpoint | null, } | { "action": "undo" } | { "action": "redo" });

export type Action = { "action": "move", track: string, key: KeyName, frame?: number | null, part?: [number, number] | null, value?: Array<number> | null, } | { "action": "add", track: string, frame: number, part?: [number, number] | null, pose?: string | null, } | { "action": "delete", track: string, key: KeyName, } | { "action": "ease", track: string, key: KeyName, ease?: string | null, } | { "action": "mark", name: string, frame: number, from?: number | null, } | { "action": "trim", edge: ShotEdge, by: number, } | { "action": "point", name: string, frame: number, from: [number, number, number], shift: [number, number, number], } | { "action": "view", picture: PictureName, viewpoint?: Viewpoint | null, } | { "action": "undo" } | { "action": "redo" };

export type KeyName = string | number;

export type ShotEdge = "start" | "end";

export type EditAnswer = { written: boolean,
/**
 * How many edits have been written. The state shows this one once it has as many `writes`.
 */
writes: number,
/**
 * The id that the key or the shot has after it was moved.
 */
id: string | null,
/**
 * The lines of a trial.
 */
lines: Array<Array<[number, number]>> | null, sketch: Sketch | null,
/**
 * Why the edit was not made.
 */
refused: string | null,
/**
 * What else the edit would change. It is made only if it is sent again as `confirmed`.
 */
question: string | null, };

export type Challenge = { nonce: string, };

export type PictureName = { frame: number,
/**
 * The width and the height in pixels, which some scenes' cameras depend on.
 */
size: [number, number], };

export type Viewpoint = { is_orthographic: boolean, location: [number, number, number], direction: [number, number, number], up: [number, number, number], right: [number, number, number],
/**
 * The point straight ahead, about which the view orbits.
 */
pivot: [number, number, number], };

export type Guides = {
/**
 * The id of the shot that the picture shows most of.
 */
shot: string | null, viewpoint: Viewpoint,
/**
 * The axis of an orbit.
 */
up_axis: [number, number, number],
/**
 * The lowest and the highest corner of the box around each part of the scene.
 */
boxes: Array<[[number, number, number], [number, number, number]]>, sketch: Sketch,
/**
 * Where each path is drawn whose values are not points of the world.
 */
path_placements: Array<[string, Placement]>, points: Array<Point>, };

export type Sketch = {
/**
 * The head and the tail of each bone, and the point where it joins its parent.
 */
bones: Array<[[number, number, number], [number, number, number], [number, number, number]]>,
/**
 * The name of each path, with values along it.
 */
paths: Array<[string, Array<[number, number, number]>]>, };

export type Placement = { axes: [[number, number, number], [number, number, number], [number, number, number]], origin: [number, number, number], };

export type Point = {
/**
 * The name of its path, or else the start of its line.
 */
name: string,
/**
 * Its id among its path's keys, if it is a point of a path.
 */
key: string | null,
/**
 * The track that a drag would give a key, if it is a target or a translation that has one.
 */
keyed_track: string | null, value: [number, number, number], placement: Placement,
/**
 * Why it cannot be dragged.
 */
lock: string | null, };

export type PickRequest = { picture: PictureName, origin: [number, number, number], direction: [number, number, number], };

export type Picked = { name: string,
/**
 * Its file and its line, unless kf adds it to the scene.
 */
place: string | null, point: [number, number, number], };

export type ViewRequest = { picture: PictureName, viewpoint: Viewpoint, };
