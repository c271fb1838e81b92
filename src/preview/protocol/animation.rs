//! What the page is told of the animation and its renders.

use serde::{Deserialize, Serialize};

/// The answer of `/state`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct State {
    /// A name for this run of kf. The counts below start afresh in each run.
    pub run: String,
    /// A hash of the page's own files, which changes when kf is upgraded.
    pub page: String,
    /// How many times this state has changed.
    pub version: u64,
    /// How many animations have loaded.
    pub revision: u64,
    /// How many edits had been written when the latest load began.
    pub writes: u64,
    pub messages: Vec<String>,
    /// A letter for each frame: `f` if its image is fresh, `s` if it is stale, and `-` for none.
    pub images: String,
    pub failed: Vec<u32>,
    /// The frames that are shown at full quality.
    pub full: Vec<u32>,
    /// The frame that is being rendered at full quality.
    pub awaited_in_full: Option<u32>,
    /// Whether povray is there, and has a scene that it can be given.
    pub can_render: bool,
    pub rendering: bool,
    pub writable: bool,
}

/// The answer of `/overview`: all that the page shows of an animation, but for its curves.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Overview {
    pub name: String,
    pub frames: u32,
    pub fps: f64,
    pub tracks: Vec<TrackRow>,
    pub marks: Vec<Mark>,
    pub beats: Vec<f64>,
    pub bars: Vec<Bar>,
    /// A text that changes whenever the sound does, if there is any sound.
    pub sound: Option<String>,
    pub stage: Option<Framing>,
    /// Whether any script has a path, a target or a translation to draw over the picture.
    pub has_guides: bool,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrackRow {
    pub track: TrackName,
    /// The track's name, after that of its shot.
    pub label: String,
}

#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrackName {
    /// The id of the shot whose script has the track, unless the previewed script has it.
    pub shot: Option<String>,
    pub name: String,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mark {
    pub name: String,
    pub frame: f64,
    /// Why the mark cannot be moved.
    pub lock: Option<String>,
}

/// A shot, a title or a clip, which the page draws along its timeline.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Bar {
    pub kind: BarKind,
    pub name: String,
    pub start: f64,
    /// The first frame after the bar.
    pub end: f64,
    /// How many frames it takes to fade in.
    pub fade_in: f64,
    pub fade_out: f64,
    pub trim: Option<TrimLimits>,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum BarKind {
    Shot,
    Title,
    Clip,
}

/// How far the two ends of a shot can be moved.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrimLimits {
    /// The shot's id.
    pub shot: String,
    /// The frames on which its script would start and end, if all of that were shown.
    pub whole: [f64; 2],
    pub start_lock: Option<String>,
    pub end_lock: Option<String>,
}

/// How the front and the side view fit the stick figures in.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Framing {
    pub size: f64,
    pub width: f64,
    pub height: f64,
    /// The same as `middle`, unless the views follow the figures.
    pub centre: Option<[f64; 3]>,
    pub middle: [f64; 3],
    /// The axes along which the views follow the figures.
    pub follows: [bool; 3],
    /// How far to the side to draw each figure.
    pub aside: Vec<f64>,
}

/// Which tracks a page asks about, and between which frames.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default)]
pub struct TrackSelection {
    pub tracks: Option<Vec<TrackName>>,
    /// With no `tracks`, a text that the name of each track of the previewed script must contain.
    pub filter: Option<String>,
    /// The first frame in view and the last. Without this, all are in view.
    pub window: Option<[u32; 2]>,
    /// The id of a key that is wanted even if it is out of view.
    pub selected: Option<String>,
}

/// The answer of `/curves`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Curves {
    pub curves: Vec<Curve>,
    /// How many more tracks fit the selection than are given.
    pub left_out: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Curve {
    pub shot: Option<String>,
    pub name: String,
    /// The least value in view and the greatest.
    pub range: [f64; 2],
    /// For each part of the value, a line of frames and numbers.
    pub lines: Vec<Vec<[f64; 2]>>,
    /// What a TEXT says, in place of any lines.
    pub texts: Vec<TextStretch>,
    /// The frame and the value of each key, to be drawn where there are no handles.
    pub keys: Vec<(f64, Vec<f64>)>,
    pub handles: Vec<Key>,
    /// Why there are no handles.
    pub lock: Option<String>,
    /// The frames between which keys can be moved. The second is one past the end.
    pub span: [f64; 2],
    /// The poses that a new key may have, if the track comes from a POSEKEYS.
    pub poses: Vec<String>,
    /// The names of the eases that the track's script defines.
    pub own_eases: Vec<String>,
}

/// A key that can be dragged.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Key {
    /// What the key is known by. Other edits leave this as it is, and they may change `index`.
    pub id: String,
    pub index: usize,
    pub frame: f64,
    pub value: Vec<f64>,
    pub ease: Option<String>,
    /// The frames of the key before and the key after.
    pub between: [Option<f64>; 2],
    pub time_lock: Option<String>,
    pub value_lock: Option<String>,
}

/// The frames over which a TEXT keeps one text.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TextStretch {
    pub start: f64,
    pub end: f64,
    /// The text as it is at the start.
    pub text: String,
}

/// The answer of `/moment`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Moment {
    /// The parts of each selected track's value. A track of a shot that is not showing has none.
    pub values: Vec<Vec<String>>,
    /// Each stick's head, its tail, and the point where it joins its parent.
    pub bones: Vec<[[f64; 3]; 3]>,
    /// How many of the sticks each figure has.
    pub figures: Vec<usize>,
}
