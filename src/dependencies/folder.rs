//! The files that an animation reads, or could, folder by folder. This is what keeps kf from
//! writing over an input.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::finder::FileFinder;
use crate::files::{comparable, folder_of, name_of, real_path};
use crate::pov::{ANY_TEXT, FileKind, Pattern};

/// How sure kf is that a file is read, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReadCertainty {
    Never,
    /// A name that kf knows little of could lead to the file.
    Conceivable,
    /// The file fits a name with a computed number in it.
    Computed,
    /// The file is named in full.
    Named,
}

/// The files that an animation may read, wherever they are. Paths are resolved as they are added,
/// so that it is cheap to ask about many folders.
#[derive(Clone, Debug, Default)]
pub struct InputFiles {
    /// The files that exist, by the real path of their folder.
    existing: HashMap<PathBuf, FileCertainties>,
    computed: BTreeSet<ComputedName>,
}

impl InputFiles {
    /// Adds a file that exists.
    pub fn add(&mut self, path: &Path, certainty: ReadCertainty) {
        for file in target_and_link(path) {
            if let Some(folder) = file.parent() {
                self.existing.entry(folder.to_owned()).or_default().add(&file, certainty);
            }
        }
    }

    /// Adds whatever files a scene could open by `name`.
    pub(super) fn add_name(
        &mut self,
        kind: &'static FileKind,
        name: &Pattern,
        finder: &FileFinder,
    ) {
        if let Some(exact) = name.exact() {
            if let Some(path) = finder.locate(kind, exact) {
                self.add(&path, ReadCertainty::Named);
            }
            return;
        }

        self.computed.insert(ComputedName::new(kind, name, finder));
        // A link may lead to a file that the name itself does not fit.
        if !name.is_vague() {
            for file in finder.matching(kind, name) {
                if file.path.is_symlink() {
                    self.add(&file.path, ReadCertainty::Computed);
                }
            }
        }
    }

    /// Adds what another scene reads.
    pub fn merge(&mut self, other: Self) {
        for (folder, files) in other.existing {
            self.existing.entry(folder).or_default().merge(files);
        }
        self.computed.extend(other.computed);
    }

    pub fn in_folder(&self, folder: &Path) -> FolderInputs {
        let folder = real_path(folder);
        let files = self.existing.get(&folder).cloned().unwrap_or_default();
        let patterns = self
            .computed
            .iter()
            .filter_map(|name| Some((name.kind, name.file_name_in(&folder)?)))
            .collect();
        FolderInputs { folder, files, patterns }
    }
}

/// The files in one folder that an animation may read.
#[derive(Debug)]
pub struct FolderInputs {
    /// The folder's real path.
    folder: PathBuf,
    files: FileCertainties,
    /// The computed names, each without its folders.
    patterns: Vec<(&'static FileKind, Pattern)>,
}

impl FolderInputs {
    pub fn none_in(folder: &Path) -> Self {
        InputFiles::default().in_folder(folder)
    }

    /// Adds a file that exists, if it is in this folder.
    pub fn add(&mut self, path: &Path, certainty: ReadCertainty) {
        for file in target_and_link(path) {
            if file.parent() == Some(&self.folder) {
                self.files.add(&file, certainty);
            }
        }
    }

    /// How sure it is that the file called `name` is read. A computed name counts whether or not
    /// its file exists.
    pub fn of(&self, name: &str) -> ReadCertainty {
        let mut certainty = self.files.of(name);
        for (kind, pattern) in &self.patterns {
            certainty = certainty.max(certainty_by_pattern(name, kind, pattern));
        }
        certainty
    }

    pub fn is_empty(&self) -> bool {
        self.files.0.is_empty() && self.patterns.is_empty()
    }
}

/// For each file of one folder, by name, the greatest certainty that it has been added with.
#[derive(Clone, Debug, Default)]
struct FileCertainties(HashMap<String, ReadCertainty>);

impl FileCertainties {
    fn add(&mut self, file: &Path, certainty: ReadCertainty) {
        self.raise(comparable(name_of(file)).into_owned(), certainty);
    }

    fn merge(&mut self, other: Self) {
        for (name, certainty) in other.0 {
            self.raise(name, certainty);
        }
    }

    fn raise(&mut self, name: String, certainty: ReadCertainty) {
        let known = self.0.entry(name).or_insert(certainty);
        *known = certainty.max(*known);
    }

    fn of(&self, name: &str) -> ReadCertainty {
        self.0.get(&*comparable(name)).copied().unwrap_or(ReadCertainty::Never)
    }
}

/// A file's name, with its folders, of which only parts are known.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ComputedName {
    kind: &'static FileKind,
    path: Pattern,
    /// For each folder of the library, where the fully known folders of the `path` lead from it.
    known_folders: Vec<PathBuf>,
}

impl ComputedName {
    fn new(kind: &'static FileKind, path: &Pattern, finder: &FileFinder) -> Self {
        let (known_parents, _) = split_after_last_slash(path.known_start());
        let library = finder.options.library.folders(kind);
        let known_folders = library.map(|base| real_path(&base.join(known_parents))).collect();
        Self { kind, path: path.clone(), known_folders }
    }

    /// What a file in `folder` must be called for this name to lead to it, if it can at all.
    fn file_name_in(&self, folder: &Path) -> Option<Pattern> {
        let (parents, file_name) = split_after_last_slash(self.path.as_str());
        let has_computed_parent = parents.len() > self.path.known_start().len();

        // Unknown text may hold folders too, and at the start it may be an absolute path.
        let any_text = char::from(ANY_TEXT);
        let may_be_anywhere = self.path.as_str().starts_with(any_text);
        let may_descend = has_computed_parent || self.path.is_vague();

        for known_folder in &self.known_folders {
            if known_folder == folder && !has_computed_parent {
                return Some(Pattern::new(file_name));
            }
            if may_be_anywhere || (may_descend && folder.starts_with(known_folder)) {
                let last_unknown = file_name.rfind(any_text).unwrap_or(0);
                return Some(Pattern::new(&file_name[last_unknown..]));
            }
        }
        None
    }
}

/// The real file behind `path`, and `path` itself in its real folder. They differ if it is a link,
/// and replacing a link would hurt as much as replacing the file behind it.
fn target_and_link(path: &Path) -> [PathBuf; 2] {
    [real_path(path), real_path(folder_of(path)).join(name_of(path))]
}

fn certainty_by_pattern(name: &str, kind: &FileKind, pattern: &Pattern) -> ReadCertainty {
    // A pattern that ends in unknown text fits every extension, so the kind of file must decide.
    if pattern.as_str().ends_with(char::from(ANY_TEXT)) {
        let extension = name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        if !kind.suits(&extension) {
            return ReadCertainty::Never;
        }
    }

    if !kind.spellings(name).any(|spelling| pattern.matches(spelling)) {
        ReadCertainty::Never
    } else if pattern.is_vague() {
        ReadCertainty::Conceivable
    } else {
        ReadCertainty::Computed
    }
}

fn split_after_last_slash(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}
