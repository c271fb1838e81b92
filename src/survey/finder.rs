//! Finds, outlines and hashes the files that a scene names, each at most once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use xxhash_rust::xxh3::Xxh3Default;

use crate::files::{Revisions, entries, hash_file, name_of, or_here, real_path};
use crate::pov::{FileKind, Lexer, Options, Outline, Pattern, Purpose};
use crate::source::Sources;

#[derive(Debug)]
pub struct FileFinder {
    pub options: Options,
    sources: Arc<Sources>,
    seen: Mutex<Seen>,
}

#[derive(Debug, Default)]
struct Seen {
    found: HashMap<(&'static FileKind, String), Option<PathBuf>>,
    /// By real path, so that a file has one id however it is named.
    outlines: HashMap<PathBuf, Option<Arc<Outline>>>,
    hashes: HashMap<PathBuf, Option<u128>>,
    /// Every place that has been tried.
    revisions: Revisions,
}

impl FileFinder {
    pub fn new(options: Options, sources: Arc<Sources>) -> Self {
        let seen = Seen { revisions: options.revisions.clone(), ..Seen::default() };
        Self { options, sources, seen: Mutex::new(seen) }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The file that POV-Ray would open for `name`.
    pub fn locate(&self, kind: &'static FileKind, name: &str) -> Option<PathBuf> {
        let Seen { found, revisions, .. } = &mut *self.seen();
        let search = || {
            let places = self.options.library.places(kind, name).into_iter();
            places.inspect(|path| revisions.note(or_here(path))).find(|path| or_here(path).exists())
        };
        found.entry((kind, name.to_owned())).or_insert_with(search).clone()
    }

    pub fn include(&self, name: &str) -> Option<Arc<Outline>> {
        let path = self.locate(FileKind::INCLUDE, name)?;
        let read = || {
            let source = self.sources.read_bytes(&path).ok()?;
            let outline = Outline::of(&Lexer::new(&source));
            // Such a file may be a huge mesh, and the survey needs nothing more of it.
            if !outline.uses_files() {
                self.sources.release(source.id);
            }
            Some(Arc::new(outline))
        };
        self.seen().outlines.entry(real_path(&path)).or_insert_with(read).clone()
    }

    pub fn hash(&self, path: &Path) -> Option<u128> {
        let known = self.seen().hashes.get(path).copied();
        known.unwrap_or_else(|| {
            let hash = hash_file(path, Xxh3Default::new()).ok();
            self.seen().hashes.insert(path.to_owned(), hash);
            hash
        })
    }

    /// Changes whenever a scene that used `name` could tell a difference.
    pub fn fingerprint(&self, kind: &'static FileKind, name: &str) -> u128 {
        match self.locate(kind, name) {
            None => 0,
            Some(_) if kind.purpose == Purpose::Test => 1,
            Some(path) => self.hash(&path).unwrap_or(1),
        }
    }

    /// The names that fit `pattern` and lead to a file, each with that file.
    pub fn matching(&self, kind: &FileKind, pattern: &Pattern) -> Vec<(String, PathBuf)> {
        let mut found = Vec::new();
        for folder in self.options.library.folders(kind) {
            let mut names = vec![String::new()];
            let mut parts = pattern.as_str().split('/').map(Pattern::new).peekable();
            while let Some(part) = parts.next() {
                let is_last = parts.peek().is_none();
                let mut longer = Vec::new();
                for start in &names {
                    if let Some(exact) = part.exact().filter(|_| !is_last) {
                        longer.push(format!("{start}{exact}/"));
                        continue;
                    }
                    for path in entries(&folder.join(start)) {
                        match kind.spellings(name_of(&path)).find(|name| part.matches(name)) {
                            Some(name) if is_last => {
                                found.push((format!("{start}{name}"), path.clone()))
                            }
                            Some(name) => longer.push(format!("{start}{name}/")),
                            None => {}
                        }
                    }
                }
                names = longer;
            }
        }
        found.sort();
        found
    }

    /// Every place that has been tried so far, as it was then.
    pub fn revisions(&self) -> Revisions {
        self.seen().revisions.clone()
    }

    /// The places that are no longer as they were when they were tried.
    pub fn changed_files(&self) -> Vec<PathBuf> {
        self.seen().revisions.changed().map(Path::to_owned).collect()
    }
}
