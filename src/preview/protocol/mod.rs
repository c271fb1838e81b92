//! What the page and the server say to each other, as JSON.
//!
//! `page/protocol.d.ts` is made from these types, and the page's code is checked against it. A field
//! that has been released must stay. Every frame here is an output frame of the whole film, and may
//! be fractional if it is an `f64`.

mod animation;
mod edits;
mod picture;
#[cfg(test)]
mod typescript;

pub use animation::{
    Bar, BarKind, Curve, Curves, Framing, Key, Mark, Moment, Overview, State, TextStretch,
    TrackName, TrackRow, TrackSelection, TrimLimits,
};
pub use edits::{Action, Challenge, EditAnswer, EditRequest, KeyName, ShotEdge};
pub use picture::{
    Guides, PickRequest, Picked, PictureName, Placement, Point, Sketch, ViewRequest, Viewpoint,
};
