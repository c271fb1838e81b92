//! Notices when files are saved.
//!
//! An animation has few files, so this simply polls them by path. That sees a save by rename, a
//! file that appears later and an edit over a network share alike, with nothing to re-register.

use std::time::{Duration, Instant};

use crate::files::Revisions;

const INTERVAL: Duration = Duration::from_millis(25);

pub struct FileWatcher {
    files: Revisions,
    last_look: Instant,
    is_unsettled: bool,
}

impl FileWatcher {
    pub fn new() -> Self {
        Self { files: Revisions::default(), last_look: Instant::now(), is_unsettled: false }
    }

    /// A file that is watched already keeps its revision, so a save during loading is not lost.
    pub fn add(&mut self, files: Revisions) {
        self.files.merge(files);
    }

    /// True once a change has been followed by a quiet moment: editors save in several steps.
    pub fn has_changed(&mut self) -> bool {
        if self.last_look.elapsed() < INTERVAL {
            return false;
        }
        self.last_look = Instant::now();
        let changed = self.files.refresh();
        std::mem::replace(&mut self.is_unsettled, changed) && !changed
    }
}
