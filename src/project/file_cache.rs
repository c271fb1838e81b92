//! Keeps what was made of large files, for as long as those files stay as they are.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::files::{Revision, real_path};
use crate::source::Sources;

/// What was read from files, by the file and by the `Options` that it was read with.
///
/// Each edit of a line's options may read its file again, so only the latest `CAPACITY` are kept.
#[derive(Debug)]
pub struct FileCache<Options, Content, const CAPACITY: usize> {
    /// The one that was used last comes first.
    entries: Mutex<Vec<Entry<Options, Content>>>,
}

#[derive(Debug)]
struct Entry<Options, Content> {
    key: FileKey<Options>,
    content: Content,
}

/// One reading of a file as it is at one moment. It is made before the file is read, so that a
/// save during the reading is not missed.
#[derive(Debug, PartialEq)]
pub struct FileKey<Options> {
    real_path: PathBuf,
    revision: Revision,
    /// The text that an editor has in place of the file, if any.
    unsaved: Option<Arc<str>>,
    options: Options,
}

impl<Options> FileKey<Options> {
    /// The file is noted in `sources`, since it may now not be read at all.
    pub fn new(path: &Path, options: Options, sources: &Sources) -> Self {
        sources.look_for(path);
        let real_path = real_path(path);
        Self {
            revision: Revision::of(path),
            unsaved: sources.unsaved.get(&real_path).cloned(),
            real_path,
            options,
        }
    }
}

impl<Options, Content, const CAPACITY: usize> Default for FileCache<Options, Content, CAPACITY> {
    fn default() -> Self {
        Self { entries: Mutex::default() }
    }
}

impl<Options: PartialEq, Content: Clone, const CAPACITY: usize>
    FileCache<Options, Content, CAPACITY>
{
    pub fn find(&self, key: &FileKey<Options>) -> Option<Content> {
        let mut entries = self.entries();
        entries
            .retain(|old| old.key.real_path != key.real_path || old.key.revision == key.revision);
        let index = entries.iter().position(|entry| entry.key == *key)?;
        entries[..=index].rotate_right(1);
        Some(entries[0].content.clone())
    }

    pub fn keep(&self, key: FileKey<Options>, content: Content) {
        let mut entries = self.entries();
        entries.insert(0, Entry { key, content });
        entries.truncate(CAPACITY);
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry<Options, Content>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
