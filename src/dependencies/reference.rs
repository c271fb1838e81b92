//! The places where a scene names a file, and what kf knows of each name.

use std::collections::{BTreeSet, HashMap, HashSet};

use index_vec::IndexVec;

use crate::diagnostic::line_of;
use crate::pov::{FileKind, FileUse, Pattern};
use crate::source::{FileId, Sources};

index_vec::define_index_type! {
    /// The number of a [`FileReference`], by which a running scene reports the name it used there.
    pub struct ReferenceId = u32;
}

pub type References = IndexVec<ReferenceId, FileReference>;

/// A file, by the name that a scene gives it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedFile {
    pub kind: &'static FileKind,
    pub name: String,
}

impl NamedFile {
    pub fn new(kind: &'static FileKind, name: &str) -> Self {
        Self { kind, name: name.to_owned() }
    }
}

/// How kf knows which file a reference means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NameResolution {
    /// The reference always means this name. With `None`, it never means a file at all.
    Fixed(Option<String>),
    /// The scene reports the name each time that it runs.
    Reported,
    /// The name is a scratch file's, and each process gets a file of its own in its place.
    Private(String),
}

/// A place where a file is named, in code that may run.
#[derive(Debug)]
pub struct FileReference {
    pub site: FileUse,
    /// Every value that the name may have.
    pub names: BTreeSet<Pattern>,
    /// How kf learns which of those a frame uses.
    pub resolution: NameResolution,
    /// The files that an `#include` is known to lead to, each with the name that does.
    pub includes: Vec<(String, FileId)>,
}

impl FileReference {
    pub fn writes(&self) -> bool {
        self.site.kind.writes()
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self.resolution, NameResolution::Fixed(_))
    }

    pub fn is_reported(&self) -> bool {
        self.resolution == NameResolution::Reported
    }

    pub fn is_private(&self) -> bool {
        matches!(self.resolution, NameResolution::Private(_))
    }
}

/// The `files`, and every file that includes one of them, directly or through others.
pub fn with_includers(
    references: &References,
    files: impl IntoIterator<Item = FileId>,
) -> HashSet<FileId> {
    let mut includers: HashMap<FileId, Vec<FileId>> = HashMap::new();
    for reference in references {
        for (_, included) in &reference.includes {
            includers.entry(*included).or_default().push(reference.site.keyword.file);
        }
    }

    let mut pending: Vec<FileId> = files.into_iter().collect();
    let mut found = HashSet::new();
    while let Some(file) = pending.pop() {
        found.insert(file);
        pending.extend(includers.remove(&file).unwrap_or_default());
    }
    found
}

/// Whether reading `name` could open a file that is written as `written`.
pub fn may_open(kind: &FileKind, name: &Pattern, written: &Pattern) -> bool {
    let name = without_leading_dot(name);
    let written = without_leading_dot(written);
    name.may_overlap(&written)
        || kind.endings().any(|ending| name.followed_by(&ending).may_overlap(&written))
}

fn without_leading_dot(name: &Pattern) -> Pattern {
    Pattern::new(name.as_str().trim_start_matches("./"))
}

/// The message for a name that is neither fixed nor able to be reported.
pub fn unknown_name_message(site: &FileUse, sources: &Sources) -> String {
    let source = sources.get(site.keyword.file);
    format!(
        "kf cannot tell which file the `{}` at {}:{} names",
        site.kind.keyword,
        source.path.display(),
        line_of(source.bytes(), site.keyword.start)
    )
}
