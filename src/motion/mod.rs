//! Motion capture: BVH and Kinect recordings, read into one kind of clip.

mod bvh;
mod clip;
mod gaps;
mod kinect;
mod playback;
mod text;

use std::path::Path;

pub use clip::{Clip, Format, Joint, JointPose, tidy_names};
pub use kinect::Smoothing;
pub use playback::{Conversion, Playback};

use crate::diagnostic::{Diagnostic, Problems, Report};
use crate::source::{LARGEST_SOURCE, Sources};

/// The options that apply while reading a Kinect recording.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub body: Option<usize>,
    pub seated: bool,
    pub smoothing: Option<Smoothing>,
    /// The header or the number of the column of times to play by.
    pub time: Option<String>,
    /// Whether the script gives a rate of its own.
    pub has_rate: bool,
}

impl ReadOptions {
    pub fn is_for_kinect(&self) -> bool {
        self.body.is_some() || self.seated || self.smoothing.is_some() || self.time.is_some()
    }
}

/// Reads a recording, telling its format from its content.
pub fn read(
    sources: &Sources,
    path: &Path,
    options: &ReadOptions,
    report: &mut Report,
) -> Option<Clip> {
    let unreadable = |error| {
        let path = path.display();
        report.push(Diagnostic::error(format!("cannot read the recording {path}: {error}")));
    };
    let source = sources.read_text(path, LARGEST_SOURCE).map_err(unreadable).ok()?;
    let mut problems = Problems::default();
    let clip = match bvh::start(source.text()) {
        Some(start) => bvh::read(source.text(), start, &mut problems),
        None => kinect::read(source.text(), options, &mut problems),
    };
    let clip = problems.note(clip);
    report.add(sources, source.id, problems);
    sources.release(source.id);
    clip
}
