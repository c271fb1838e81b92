//! Every text that a user wrote, and places in those texts.
//!
//! A file's revision is noted before it is read, so a save at any later moment can be seen.

mod span;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use index_vec::IndexVec;
pub use span::{FileId, Span, Spanned, Text};

use crate::files::{MIB, Revisions, decode, read_limited, real_path};

/// The largest file that is read as a scene, a recording or a table.
pub const LARGEST_SOURCE: u64 = 1024 * MIB;

#[derive(Debug)]
pub struct Source {
    pub id: FileId,
    pub path: PathBuf,
    content: Content,
}

#[derive(Debug)]
enum Content {
    /// A scene, which kf passes on in whatever encoding it has.
    Bytes(Vec<u8>),
    Decoded(String),
}

impl Source {
    pub fn bytes(&self) -> &[u8] {
        match &self.content {
            Content::Bytes(bytes) => bytes,
            Content::Decoded(text) => text.as_bytes(),
        }
    }

    /// Empty for a source that was read as bytes.
    pub fn text(&self) -> Text<'_> {
        match &self.content {
            Content::Bytes(_) => Text::new(self.id, ""),
            Content::Decoded(text) => Text::new(self.id, text),
        }
    }

    /// The span of a range of its bytes.
    pub fn span(&self, start: usize, end: usize) -> Span {
        Span { file: self.id, start, end }
    }
}

/// The files of one attempt at loading.
#[derive(Debug, Default)]
pub struct Sources {
    known: Mutex<Known>,
    pub unsaved: Unsaved,
}

/// Texts to read in place of those on disk, by their real paths.
pub type Unsaved = HashMap<PathBuf, Arc<str>>;

#[derive(Debug, Default)]
struct Known {
    files: IndexVec<FileId, (PathBuf, Option<Arc<Source>>)>,
    revisions: Revisions,
}

impl Sources {
    pub fn with_unsaved(unsaved: Unsaved) -> Self {
        Self { unsaved, ..Self::default() }
    }

    fn unsaved_text(&self, path: &Path) -> Option<String> {
        (!self.unsaved.is_empty())
            .then(|| self.unsaved.get(&real_path(path)))?
            .map(|text| text.to_string())
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads a text in any encoding.
    pub fn read_text(&self, path: &Path, limit: u64) -> io::Result<Arc<Source>> {
        self.look_for(path);
        let text =
            self.unsaved_text(path).map_or_else(|| read_limited(path, limit).map(decode), Ok)?;
        Ok(self.add(path, Content::Decoded(text)))
    }

    pub fn read_bytes(&self, path: &Path) -> io::Result<Arc<Source>> {
        self.look_for(path);
        let bytes = self
            .unsaved_text(path)
            .map_or_else(|| read_limited(path, LARGEST_SOURCE), |text| Ok(text.into_bytes()))?;
        Ok(self.add_bytes(path, bytes))
    }

    /// Adds a scene that is in memory already.
    pub fn add_bytes(&self, path: &Path, bytes: Vec<u8>) -> Arc<Source> {
        self.add(path, Content::Bytes(bytes))
    }

    fn add(&self, path: &Path, content: Content) -> Arc<Source> {
        let files = &mut self.known().files;
        let source = Arc::new(Source { id: files.next_idx(), path: path.to_owned(), content });
        files.push((path.to_owned(), Some(Arc::clone(&source))));
        source
    }

    /// Notes that the result depends on `path`, whether or not there is such a file.
    pub fn look_for(&self, path: &Path) {
        self.known().revisions.note(path);
    }

    /// As [`Self::look_for`], for files that another attempt at loading has noted.
    pub fn look_for_all(&self, files: Revisions) {
        self.known().revisions.merge(files);
    }

    /// Every file that was read or looked for.
    pub fn revisions(&self) -> Revisions {
        self.known().revisions.clone()
    }

    /// Each file that was read as text, and is still in memory.
    pub fn texts(&self) -> Vec<Arc<Source>> {
        let kept =
            self.known().files.iter().filter_map(|(_, source)| source.clone()).collect::<Vec<_>>();
        kept.into_iter().filter(|source| matches!(source.content, Content::Decoded(_))).collect()
    }

    /// Frees a large file's memory. A later message that quotes it reads it again.
    pub fn release(&self, file: FileId) {
        self.known().files[file].1 = None;
    }

    pub fn path(&self, file: FileId) -> PathBuf {
        self.known().files.get(file).map(|(path, _)| path.clone()).unwrap_or_default()
    }

    pub fn get(&self, id: FileId) -> Arc<Source> {
        let kept = self.known().files.get(id).and_then(|(_, source)| source.clone());
        kept.unwrap_or_else(|| {
            let path = self.path(id);
            let content = Content::Bytes(read_limited(&path, LARGEST_SOURCE).unwrap_or_default());
            Arc::new(Source { id, path, content })
        })
    }
}
