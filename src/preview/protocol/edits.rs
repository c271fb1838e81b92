//! The changes that the page can ask for, and their answers.

use serde::{Deserialize, Serialize};

use super::{PictureName, Sketch, TrackSelection, Viewpoint};

/// What is sent to `/edit`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct EditRequest {
    /// With this, the edit is refused if any other revision has loaded. A key's index needs it.
    pub revision: Option<u64>,
    /// The id of the shot that the action is about.
    pub shot: Option<String>,
    /// Whether the user has said yes to the `question` in an earlier answer.
    pub confirmed: Option<bool>,
    /// With this, nothing is written, and the answer has the lines as they would be.
    pub trial: Option<TrackSelection>,
    /// With this, nothing is written, and the answer has the sketch of this frame as it would be.
    pub trial_frame: Option<u32>,
    #[serde(flatten)]
    pub action: Action,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Action {
    /// `part` is the index of one part of the value with its new number, and `value` has all parts.
    Move {
        track: String,
        key: KeyName,
        frame: Option<f64>,
        part: Option<(usize, f64)>,
        value: Option<Vec<f64>>,
    },
    /// The new key lies on the curve, except for any `part`, or else has a `pose`.
    Add {
        track: String,
        frame: f64,
        part: Option<(usize, f64)>,
        pose: Option<String>,
    },
    Delete {
        track: String,
        key: KeyName,
    },
    Ease {
        track: String,
        key: KeyName,
        ease: Option<String>,
    },
    /// With `from`, the mark is moved only if it is still on that frame.
    Mark {
        name: String,
        frame: f64,
        from: Option<f64>,
    },
    /// Moves one end of a shot through the shot's script, by this many frames of the film.
    Trim {
        edge: ShotEdge,
        by: f64,
    },
    /// Shifts the value of a target or a translation on a frame, if that is still `from`.
    Point {
        name: String,
        frame: f64,
        from: [f64; 3],
        shift: [f64; 3],
    },
    /// Keys the camera of the picture's shot at this viewpoint, or else where it is.
    View {
        picture: PictureName,
        viewpoint: Option<Viewpoint>,
    },
    Undo,
    Redo,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum KeyName {
    Id(String),
    Index(usize),
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ShotEdge {
    Start,
    End,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EditAnswer {
    pub written: bool,
    /// How many edits have been written. The state shows this one once it has as many `writes`.
    pub writes: u64,
    /// The id that the key or the shot has after it was moved.
    pub id: Option<String>,
    /// The lines of a trial.
    pub lines: Option<Vec<Vec<[f64; 2]>>>,
    pub sketch: Option<Sketch>,
    /// Why the edit was not made.
    pub refused: Option<String>,
    /// What else the edit would change. It is made only if it is sent again as `confirmed`.
    pub question: Option<String>,
}

/// What is sent to `/proof`, by a page that is about to trust a server with its secret.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Challenge {
    pub nonce: String,
}
