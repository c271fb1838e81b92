//! Noticing that files have been saved again, or have appeared, or gone.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::platform;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision(Option<(u64, Option<SystemTime>, u128)>);

impl Revision {
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().ok().map(|metadata| match metadata.is_dir() {
            // Of a folder, a scene can tell only that it exists.
            true => (0, None, 0),
            false => (metadata.len(), metadata.modified().ok(), platform::change_mark(&metadata)),
        }))
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((length, modified, mark)) = self.0 else { return formatter.write_str("absent") };
        let since = modified.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        write!(formatter, "{length} {} {mark}", since.unwrap_or_default().as_nanos())
    }
}

/// Files, each as it was when it was first noted.
#[derive(Clone, Debug, Default)]
pub struct Revisions(HashMap<PathBuf, Revision>);

impl Revisions {
    pub fn note(&mut self, path: &Path) {
        if !self.0.contains_key(path) {
            self.0.insert(path.to_owned(), Revision::of(path));
        }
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

    /// The files that are no longer as they were.
    pub fn changed(&self) -> impl Iterator<Item = &Path> {
        self.0
            .iter()
            .filter(|(path, then)| Revision::of(path) != **then)
            .map(|(path, _)| path.as_path())
    }

    /// Notes every file afresh, and returns whether any had changed.
    pub fn refresh(&mut self) -> bool {
        let mut changed = false;
        for (path, then) in &mut self.0 {
            let now = Revision::of(path);
            changed |= std::mem::replace(then, now) != now;
        }
        changed
    }
}
