//! Finds, outlines and hashes the files that a scene names, each at most once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use xxhash_rust::xxh3::Xxh3Default;

use crate::files::{Revisions, entries, hash_file, name_of, or_here, real_path};
use crate::pov::{FileKind, FilePurpose, Lexer, Options, Outline, Pattern};
use crate::source::Sources;

/// The fingerprint of a name that leads to no file.
const ABSENT: u128 = 0;
/// The fingerprint of a file whose contents the scene cannot see.
const PRESENT: u128 = 1;

/// Looks for files as a povray with these `options` would, and remembers every answer.
#[derive(Debug)]
pub struct FileFinder {
    pub options: Options,
    sources: Arc<Sources>,
    cache: Mutex<Cache>,
    contents: Arc<FileContents>,
}

#[derive(Debug, Default)]
struct Cache {
    locations: HashMap<(&'static FileKind, String), Option<PathBuf>>,
    /// Every path that has been tried, whether or not a file was there.
    revisions: Revisions,
}

/// What is known of the files themselves. The finders of scenes with the same [`Sources`] may share
/// it, so that a common include is read only once.
#[derive(Debug, Default)]
pub struct FileContents {
    /// These are keyed by real path, so that a file has one id however it is named.
    outlines: Mutex<HashMap<PathBuf, Option<Arc<Outline>>>>,
    hashes: Mutex<HashMap<PathBuf, Option<u128>>>,
    /// Each path as it was before any of the finders read it.
    revisions: Mutex<Revisions>,
}

/// A file that fits a pattern.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MatchingFile {
    /// The name by which a scene would ask for the file.
    pub name: String,
    pub path: PathBuf,
}

impl FileFinder {
    pub fn new(options: Options, sources: Arc<Sources>, contents: Arc<FileContents>) -> Self {
        let cache = Cache { revisions: options.revisions.clone(), ..Cache::default() };
        Self { options, sources, cache: Mutex::new(cache), contents }
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        lock(&self.cache)
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The file that POV-Ray would open for `name`.
    pub fn locate(&self, kind: &'static FileKind, name: &str) -> Option<PathBuf> {
        let Cache { locations, revisions } = &mut *self.cache();
        let entry = locations.entry((kind, name.to_owned()));
        entry.or_insert_with(|| self.search_library(kind, name, revisions)).clone()
    }

    fn search_library(
        &self,
        kind: &FileKind,
        name: &str,
        tried: &mut Revisions,
    ) -> Option<PathBuf> {
        for path in self.options.library.places(kind, name) {
            tried.note_through(or_here(&path), &mut lock(&self.contents.revisions));
            if or_here(&path).exists() {
                return Some(path);
            }
        }
        None
    }

    /// Whether the scene needs a file called `name`, and kf cannot find one. A scene that only
    /// asks whether a file exists does not need it.
    pub fn is_missing(&self, kind: &'static FileKind, name: &str) -> bool {
        // The search comes first, because it notes the paths where a file may yet appear.
        self.locate(kind, name).is_none() && kind.purpose != FilePurpose::Test
    }

    /// The outline of the file that `#include name` opens.
    pub fn include(&self, name: &str) -> Option<Arc<Outline>> {
        let path = self.locate(FileKind::INCLUDE, name)?;
        let mut outlines = lock(&self.contents.outlines);
        outlines.entry(real_path(&path)).or_insert_with(|| self.read_outline(&path)).clone()
    }

    fn read_outline(&self, path: &Path) -> Option<Arc<Outline>> {
        let source = self.sources.read_bytes(path).ok()?;
        let outline = Outline::of(&Lexer::new(&source));
        // A file that names no others may be a huge mesh, and only its outline is needed.
        if !outline.uses_files() {
            self.sources.release(source.id);
        }
        Some(Arc::new(outline))
    }

    /// The hash of a file's contents, or `None` if it cannot be read.
    pub fn hash(&self, path: &Path) -> Option<u128> {
        if let Some(&known) = lock(&self.contents.hashes).get(path) {
            return known;
        }
        // The lock is not held here, so that threads can hash different files at once.
        let hash = hash_file(path, Xxh3Default::new()).ok();
        lock(&self.contents.hashes).insert(path.to_owned(), hash);
        hash
    }

    /// A number that changes whenever a scene that used `name` could tell a difference.
    pub fn fingerprint(&self, kind: &'static FileKind, name: &str) -> u128 {
        match self.locate(kind, name) {
            None => ABSENT,
            Some(_) if kind.purpose == FilePurpose::Test => PRESENT,
            Some(path) => self.hash(&path).unwrap_or(PRESENT),
        }
    }

    /// The files in the library whose names fit `pattern`, sorted by name.
    pub fn matching(&self, kind: &FileKind, pattern: &Pattern) -> Vec<MatchingFile> {
        let mut found = Vec::new();
        for folder in self.options.library.folders(kind) {
            found.extend(matching_under(&folder, kind, pattern));
        }
        found.sort();
        found
    }

    /// Every path that has been tried so far, as it was then.
    pub fn revisions(&self) -> Revisions {
        self.cache().revisions.clone()
    }

    /// The paths that are no longer as they were when they were tried.
    pub fn changed_files(&self) -> Vec<PathBuf> {
        self.cache().revisions.changed().map(Path::to_owned).collect()
    }
}

/// Expands `pattern` under `root`, one component of its path at a time.
fn matching_under(root: &Path, kind: &FileKind, pattern: &Pattern) -> Vec<MatchingFile> {
    let mut components: Vec<Pattern> = pattern.as_str().split('/').map(Pattern::new).collect();
    let file_name = components.pop().unwrap_or_default();

    // Each prefix is a folder relative to the root, and is empty or ends with a slash.
    let mut prefixes = vec![String::new()];
    for component in &components {
        let mut longer = Vec::new();
        for prefix in &prefixes {
            if let Some(exact) = component.exact() {
                longer.push(format!("{prefix}{exact}/"));
            } else {
                let folders = matching_entries(root, prefix, kind, component);
                longer.extend(folders.into_iter().map(|folder| folder.name + "/"));
            }
        }
        prefixes = longer;
    }

    prefixes.iter().flat_map(|prefix| matching_entries(root, prefix, kind, &file_name)).collect()
}

/// The entries of the one folder `root/prefix` that fit `component`.
fn matching_entries(
    root: &Path,
    prefix: &str,
    kind: &FileKind,
    component: &Pattern,
) -> Vec<MatchingFile> {
    let mut found = Vec::new();
    for path in entries(&root.join(prefix)) {
        if let Some(name) = kind.spellings(name_of(&path)).find(|name| component.matches(name)) {
            found.push(MatchingFile { name: format!("{prefix}{name}"), path: path.clone() });
        }
    }
    found
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
