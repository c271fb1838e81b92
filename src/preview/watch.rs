//! Notices when files are saved.
//!
//! An animation has few files, so this simply polls them by path. That sees a save by rename, a
//! file that appears later and an edit over a network share alike, with nothing to re-register.

use std::time::{Duration, Instant};

use crate::files::Revisions;

const INTERVAL: Duration = Duration::from_millis(25);

/// Polls a growing set of files.
pub struct FileWatcher {
    files: Revisions,
    next_look: Instant,
    /// Whether the last look found a change, which is not yet reported.
    is_unsettled: bool,
}

impl FileWatcher {
    pub fn new() -> Self {
        Self { files: Revisions::default(), next_look: Instant::now(), is_unsettled: false }
    }

    /// Watches more files. One that is watched already keeps its revision, so that a save during
    /// loading is not lost.
    pub fn add(&mut self, files: Revisions) {
        self.files.merge(files);
    }

    /// Acts as if a file had just changed.
    pub fn mark_changed(&mut self) {
        self.is_unsettled = true;
    }

    /// Whether a change has been followed by a quiet moment. Editors save in several steps, and
    /// only the last is worth loading.
    pub fn has_changed(&mut self) -> bool {
        if Instant::now() < self.next_look {
            return false;
        }
        let started = Instant::now();
        let changed = self.files.refresh();
        // Thousands of files must not keep a core busy.
        self.next_look = started + INTERVAL.max(10 * started.elapsed());

        let has_settled = self.is_unsettled && !changed;
        self.is_unsettled = changed;
        has_settled
    }
}
