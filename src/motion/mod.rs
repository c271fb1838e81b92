//! Motion capture: BVH and Kinect recordings, read into one kind of clip.

mod bvh;
mod clip;
mod gaps;
mod kinect;
mod playback;
mod text;

use std::path::Path;

pub use clip::{Clip, Format, JointPose};
pub use kinect::Smoothing;
pub use playback::{Conversion, Playback};

use crate::diagnostic::{Diagnostic, Problems, Report};
use crate::files::{MIB, decode, read_limited};

const LARGEST_RECORDING: u64 = 1024 * MIB;

/// The options that apply while reading a Kinect recording.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReadOptions {
    pub body: Option<usize>,
    pub seated: bool,
    pub smoothing: Option<Smoothing>,
}

/// Reads a recording, telling its format from its content.
pub fn read(path: &Path, options: &ReadOptions, report: &mut Report) -> Option<Clip> {
    let mut problems = Problems::default();
    let unreadable = |error| Diagnostic::error(format!("cannot read the recording: {error}"));
    let text = problems.note(read_limited(path, LARGEST_RECORDING).map_err(unreadable)).map(decode);
    let clip = text.as_deref().and_then(|text| {
        let clip = match bvh::start(text) {
            Some(start) => bvh::read(text, start, &mut problems),
            None => kinect::read(text, options, &mut problems),
        };
        problems.note(clip)
    });
    report.add(path, text.unwrap_or_default().as_bytes(), problems);
    clip
}
