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

/// One file that has been read.
#[derive(Debug)]
pub struct Source {
    pub id: FileId,
    pub path: PathBuf,
    /// For a script that kf made in memory, the file that the user gave in its place.
    pub implied_by: Option<PathBuf>,
    content: SourceContent,
}

#[derive(Debug)]
enum SourceContent {
    /// A scene, which kf passes on in whatever encoding it has.
    Bytes(Vec<u8>),
    /// A script or a table, which kf parses as text.
    Decoded(String),
}

impl Source {
    pub fn bytes(&self) -> &[u8] {
        match &self.content {
            SourceContent::Bytes(bytes) => bytes,
            SourceContent::Decoded(text) => text.as_bytes(),
        }
    }

    /// The decoded text, which is empty for a source that was read as bytes.
    pub fn text(&self) -> Text<'_> {
        match &self.content {
            SourceContent::Bytes(_) => Text::new(self.id, ""),
            SourceContent::Decoded(text) => Text::new(self.id, text),
        }
    }

    /// The span of a range of its bytes.
    pub fn span(&self, start: usize, end: usize) -> Span {
        Span { file: self.id, start, end }
    }
}

/// Texts that an editor has not saved yet, by their real paths. They hide the files on disk.
pub type Unsaved = HashMap<PathBuf, Arc<str>>;

/// The files of one attempt at loading. Several threads may read files through it at once.
#[derive(Debug, Default)]
pub struct Sources {
    table: Mutex<SourceTable>,
    pub unsaved: Unsaved,
}

#[derive(Debug, Default)]
struct SourceTable {
    files: IndexVec<FileId, SourceEntry>,
    revisions: Revisions,
}

#[derive(Debug)]
struct SourceEntry {
    path: PathBuf,
    /// This is `None` once the file's memory has been released.
    source: Option<Arc<Source>>,
}

impl Sources {
    pub fn with_unsaved(unsaved: Unsaved) -> Self {
        Self { unsaved, ..Self::default() }
    }

    /// Reads a text in any encoding, unless it has more than `limit` bytes.
    pub fn read_text(&self, path: &Path, limit: u64) -> io::Result<Arc<Source>> {
        self.look_for(path);
        let text = match self.unsaved_text(path) {
            Some(text) => text.to_owned(),
            None => decode(read_limited(path, limit)?),
        };
        Ok(self.add(path, SourceContent::Decoded(text)))
    }

    /// Reads a scene, without decoding it.
    pub fn read_bytes(&self, path: &Path) -> io::Result<Arc<Source>> {
        self.look_for(path);
        let bytes = match self.unsaved_text(path) {
            Some(text) => text.as_bytes().to_vec(),
            None => read_limited(path, LARGEST_SOURCE)?,
        };
        Ok(self.add_bytes(path, bytes))
    }

    /// Adds a scene that is in memory already.
    pub fn add_bytes(&self, path: &Path, bytes: Vec<u8>) -> Arc<Source> {
        self.add(path, SourceContent::Bytes(bytes))
    }

    /// Adds a script that kf has made for the file `implied_by`. Messages call it `path`.
    pub fn add_implied_script(&self, path: &Path, text: String, implied_by: &Path) -> Arc<Source> {
        self.add_with(path, SourceContent::Decoded(text), Some(implied_by.to_owned()))
    }

    /// Notes that the result depends on `path`, whether or not there is such a file.
    pub fn look_for(&self, path: &Path) {
        self.table().revisions.note(path);
    }

    /// Does as [`Self::look_for`] for the files that another attempt at loading has noted.
    pub fn look_for_all(&self, files: Revisions) {
        self.table().revisions.merge(files);
    }

    /// Every file that was read or looked for.
    pub fn revisions(&self) -> Revisions {
        self.table().revisions.clone()
    }

    /// Each file that was read as text, and is still in memory.
    pub fn texts(&self) -> Vec<Arc<Source>> {
        let mut texts = Vec::new();
        for entry in &self.table().files {
            if let Some(source) = &entry.source
                && matches!(source.content, SourceContent::Decoded(_))
            {
                texts.push(Arc::clone(source));
            }
        }
        texts
    }

    /// Frees a large file's memory. A later message that quotes it reads it again.
    pub fn release(&self, file: FileId) {
        self.table().files[file].source = None;
    }

    /// The path of a file, which is empty for text that came from none.
    pub fn path(&self, file: FileId) -> PathBuf {
        match self.table().files.get(file) {
            Some(entry) => entry.path.clone(),
            None => PathBuf::new(),
        }
    }

    /// A file's content. One that was released is read again, and is empty if that fails.
    pub fn get(&self, id: FileId) -> Arc<Source> {
        if let Some(source) = self.in_memory(id) {
            return source;
        }

        let path = self.path(id);
        let bytes = read_limited(&path, LARGEST_SOURCE).unwrap_or_default();
        Arc::new(Source { id, path, implied_by: None, content: SourceContent::Bytes(bytes) })
    }

    fn in_memory(&self, id: FileId) -> Option<Arc<Source>> {
        self.table().files.get(id)?.source.clone()
    }

    fn add(&self, path: &Path, content: SourceContent) -> Arc<Source> {
        self.add_with(path, content, None)
    }

    fn add_with(
        &self,
        path: &Path,
        content: SourceContent,
        implied_by: Option<PathBuf>,
    ) -> Arc<Source> {
        let mut table = self.table();
        let id = table.files.next_idx();
        let source = Arc::new(Source { id, path: path.to_owned(), implied_by, content });
        table.files.push(SourceEntry { path: path.to_owned(), source: Some(Arc::clone(&source)) });
        source
    }

    fn unsaved_text(&self, path: &Path) -> Option<&str> {
        // Finding a real path costs system calls, and only an editor has unsaved texts.
        if self.unsaved.is_empty() {
            return None;
        }
        self.unsaved.get(&real_path(path)).map(Arc::as_ref)
    }

    fn table(&self) -> MutexGuard<'_, SourceTable> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_unsaved_text_hides_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("Script.kfs");
        fs::write(&path, "saved").unwrap();

        let sources = Sources::with_unsaved(Unsaved::from([(real_path(&path), "typed".into())]));
        assert_eq!(sources.read_text(&path, MIB).unwrap().text().whole, "typed");
        assert_eq!(sources.read_bytes(&path).unwrap().bytes(), b"typed");
    }

    #[test]
    fn a_file_that_could_not_be_read_is_still_watched() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.pov");
        let sources = Sources::default();
        assert!(sources.read_bytes(&path).is_err());

        fs::write(&path, "sphere").unwrap();
        assert_eq!(sources.revisions().changed().collect::<Vec<_>>(), [&path]);
    }

    #[test]
    fn a_released_file_is_read_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table.csv");
        fs::write(&path, "1,2").unwrap();
        let sources = Sources::default();
        let id = sources.read_text(&path, MIB).unwrap().id;

        sources.release(id);
        assert!(sources.texts().is_empty());
        assert_eq!(sources.get(id).bytes(), b"1,2");
    }
}
