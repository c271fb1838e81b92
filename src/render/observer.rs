//! How a render tells whoever is watching what it is doing.

use super::workload::Workload;
use crate::diagnostic::Report;

/// Takes each further count of frames that is done. The stage ends when this is dropped.
pub type Progress = Box<dyn Fn(usize) + Sync>;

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
