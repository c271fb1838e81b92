//! What a PLAY line asks for.

use std::ops::Range;
use std::sync::Arc;

use super::clip::BoundClip;
use crate::curve::Route;
use crate::source::{Span, Spanned};

/// A PLAY line, with its names resolved and its file read.
#[derive(Debug)]
pub struct PlayRequest {
    /// Where the script names the clip.
    pub span: Span,
    /// What lists and labels call the clip.
    pub name: String,
    pub clip: BoundClip,
    /// The frame at which it starts. With `None`, it follows the clip before.
    pub start: Option<f64>,
    /// The part of the clip to play, in the clip's own seconds.
    pub part: Range<f64>,
    /// The clip's seconds that pass in one frame.
    pub seconds_per_frame: f64,
    /// The frames over which it fades in.
    pub blend: f64,
    pub loops: bool,
    /// If a loop is to show only a few poses, how many.
    pub pose_count: Option<u32>,
    /// The path that it walks along.
    pub path: Option<Arc<Route>>,
    /// The frame at which it must reach the path's end. That overrules `seconds_per_frame`.
    pub arrival: Option<Spanned<f64>>,
    /// For a clip that is laid over the others, whether it moves each joint.
    pub joint_mask: Option<Vec<bool>>,
}
