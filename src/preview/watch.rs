//! Notices when files are saved.
//!
//! An animation has few files, so this simply polls them by path. That sees a save by rename, a
//! file that appears later and an edit over a network share alike, with nothing to re-register.

use std::time::{Duration, Instant};

use crate::files::Revisions;

const INTERVAL: Duration = Duration::from_millis(25);

pub struct FileWatcher {
    files: Revisions,
    next_look: Instant,
    is_unsettled: bool,
}

impl FileWatcher {
    pub fn new() -> Self {
        Self { files: Revisions::default(), next_look: Instant::now(), is_unsettled: false }
    }

    /// A file that is watched already keeps its revision, so a save during loading is not lost.
    pub fn add(&mut self, files: Revisions) {
        self.files.merge(files);
    }

    /// Counts as a change of a file.
    pub fn mark_changed(&mut self) {
        self.is_unsettled = true;
    }

    /// True once a change has been followed by a quiet moment: editors save in several steps.
    pub fn has_changed(&mut self) -> bool {
        if Instant::now() < self.next_look {
            return false;
        }
        let started = Instant::now();
        let changed = self.files.refresh();
        // Thousands of files must not keep a core busy.
        self.next_look = started + INTERVAL.max(10 * started.elapsed());
        std::mem::replace(&mut self.is_unsettled, changed) && !changed
    }
}
