//! How a render tells whoever is watching what it is doing.

use std::path::{Path, PathBuf};

use super::workload::Workload;
use crate::diagnostic::Report;
use crate::frames::Frame;

/// Takes each further count of frames that is done. The stage ends when this is dropped.
pub type Progress = Box<dyn Fn(usize) + Sync>;

/// An image that was stale, and has now been made or has failed.
pub struct EndedImage<'a> {
    /// The script whose frame it is, which in a film is a shot's.
    pub script: &'a Path,
    pub frame: Frame,
    pub path: PathBuf,
    pub has_failed: bool,
}

pub trait Observer {
    fn report(&self, report: &Report);
    /// A line of news, which a quiet run leaves out.
    fn status(&self, line: &str);
    /// Text that the user has asked for.
    fn detail(&self, text: &str);
    /// Starts a stage of the work, such as "Rendering".
    fn stage(&self, verb: &'static str, frames: usize) -> Progress;

    /// What is about to be rendered, and why. This is told only if the request `explains`.
    fn workload(&self, workload: &Workload<'_>) {
        for line in workload.explanation() {
            self.detail(&line);
        }
    }

    /// Slurm has taken some jobs. A `status` says so too, in words.
    fn submitted(&self, _jobs: &[u64], _log_folder: &Path) {}

    /// The rendering of a frame's image has ended, well or badly.
    fn image_ended(&self, _image: &EndedImage<'_>) {}
}

/// An observer for a render that shows its state in some other way.
pub struct Silent;

impl Observer for Silent {
    fn report(&self, _: &Report) {}

    fn status(&self, _: &str) {}

    fn detail(&self, _: &str) {}

    fn stage(&self, _: &'static str, _: usize) -> Progress {
        Box::new(|_| ())
    }
}
