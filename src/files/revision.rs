//! Noticing that files have been saved again, or have appeared, or gone.

use std::collections::HashMap;
use std::fmt;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::paths::{folder_of, or_here};
use crate::platform;

/// The name that stands for the list of a folder's entries.
const LISTING: &str = "*";

/// A path whose revision changes when an entry of the folder is added, removed or renamed.
pub fn listing_of(folder: &Path) -> PathBuf {
    folder.join(LISTING)
}

/// The state of a path at one moment, which differs after any save. It holds `None` for no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision(Option<FileState>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct FileState {
    length: u64,
    modified: Option<SystemTime>,
    change_mark: u128,
}

impl FileState {
    fn new(metadata: &Metadata) -> Self {
        // A scene can tell only that a folder exists, so all folders count as the same.
        if metadata.is_dir() {
            return Self::default();
        }
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            change_mark: platform::change_mark(metadata),
        }
    }
}

impl Revision {
    pub fn of(path: &Path) -> Self {
        if path.ends_with(LISTING) {
            let modified = or_here(folder_of(path)).metadata().and_then(|folder| folder.modified());
            return Self(Some(FileState { modified: modified.ok(), ..FileState::default() }));
        }
        Self(path.metadata().ok().as_ref().map(FileState::new))
    }
}

/// This text goes into stored keys, so it must not change.
impl fmt::Display for Revision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(FileState { length, modified, change_mark }) = self.0 else {
            return formatter.write_str("absent");
        };
        let modified = modified.unwrap_or(SystemTime::UNIX_EPOCH);
        let since_epoch = modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        write!(formatter, "{length} {} {change_mark}", since_epoch.as_nanos())
    }
}

/// A set of files, each with the revision that it had when it was first noted.
#[derive(Clone, Debug, Default)]
pub struct Revisions(HashMap<PathBuf, Revision>);

impl Revisions {
    /// Records the present revision of `path`, unless an earlier one is here.
    pub fn note(&mut self, path: &Path) {
        if !self.0.contains_key(path) {
            self.0.insert(path.to_owned(), Revision::of(path));
        }
    }

    /// Does as [`Self::note`], but takes the revision from `shared`, where it is noted first.
    pub fn note_through(&mut self, path: &Path, shared: &mut Self) {
        shared.note(path);
        self.0.insert(path.to_owned(), shared.0[path]);
    }

    /// Adds the files of `other` that are not here yet.
    pub fn merge(&mut self, other: Self) {
        for (path, revision) in other.0 {
            self.0.entry(path).or_insert(revision);
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Path) -> bool) {
        self.0.retain(|path, _| keep(path));
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// The files that are no longer as they were noted.
    pub fn changed(&self) -> impl Iterator<Item = &Path> {
        self.0
            .iter()
            .filter(|(path, noted)| Revision::of(path) != **noted)
            .map(|(path, _)| path.as_path())
    }

    /// Notes every file afresh, and returns whether any had changed.
    pub fn refresh(&mut self) -> bool {
        let mut any_changed = false;
        for (path, noted) in &mut self.0 {
            let present = Revision::of(path);
            if present != *noted {
                *noted = present;
                any_changed = true;
            }
        }
        any_changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_file_is_a_change_until_the_next_refresh_but_its_folder_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.pov");
        let mut revisions = Revisions::default();
        revisions.note(folder.path());
        revisions.note(&path);

        std::fs::write(&path, "sphere").unwrap();
        revisions.note(&path);
        assert_eq!(revisions.changed().collect::<Vec<_>>(), [&path]);

        assert!(revisions.refresh());
        assert!(!revisions.refresh());
    }
}
