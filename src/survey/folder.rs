//! Which of the files in one folder a scene reads, or could.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::SceneDependencies;
use crate::files::{comparable, folder_of, name_of, real_path};
use crate::pov::{ANY_TEXT, FileKind, Pattern, is_wildcard};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReadCertainty {
    Never,
    /// A name that kf knows little of could come to it.
    Conceivable,
    /// It fits a name with a computed number in it.
    Computed,
    /// It is named in full.
    Named,
}

#[derive(Debug)]
pub struct FolderInputs {
    folder: PathBuf,
    files: HashMap<String, ReadCertainty>,
    patterns: Vec<(&'static FileKind, Pattern)>,
}

impl FolderInputs {
    pub fn none_in(folder: &Path) -> Self {
        Self { folder: real_path(folder), files: HashMap::new(), patterns: Vec::new() }
    }

    /// Notes a file that exists. Replacing a link would hurt as much as replacing the file behind it.
    pub fn add(&mut self, path: &Path, reading: ReadCertainty) {
        for end in [real_path(path), real_path(folder_of(path)).join(name_of(path))] {
            if end.parent() == Some(&self.folder) {
                let known =
                    self.files.entry(comparable(name_of(&end)).into_owned()).or_insert(reading);
                *known = reading.max(*known);
            }
        }
    }

    /// Adds what another scene reads in the same folder.
    pub fn merge(&mut self, other: Self) {
        for (name, reading) in other.files {
            let known = self.files.entry(name).or_insert(reading);
            *known = reading.max(*known);
        }
        self.patterns.extend(other.patterns);
    }

    /// How the file called `name` is read. A computed name counts whether or not it exists.
    pub fn of(&self, name: &str) -> ReadCertainty {
        let extension = name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        let by_pattern = self.patterns.iter().filter(|(kind, pattern)| {
            let is_open_ended = pattern.as_str().ends_with(char::from(ANY_TEXT));
            (!is_open_ended || kind.suits(&extension))
                && kind.spellings(name).any(|name| pattern.matches(name))
        });
        let by_pattern = by_pattern.map(|(_, pattern)| {
            if pattern.is_vague() { ReadCertainty::Conceivable } else { ReadCertainty::Computed }
        });
        by_pattern
            .chain(self.files.get(&*comparable(name)).copied())
            .max()
            .unwrap_or(ReadCertainty::Never)
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.patterns.is_empty()
    }
}

impl SceneDependencies {
    pub fn reads_in(&self, folder: &Path) -> FolderInputs {
        let mut reads = FolderInputs::none_in(folder);
        let sites = self.uses.iter().filter(|used| !used.site.kind.writes());
        let names =
            sites.flat_map(|used| used.names.iter().map(|name| (used.site.kind, name.clone())));
        let from_options = self.fixed.iter().map(|read| (read.kind, Pattern::new(&read.name)));
        for (kind, name) in names.chain(from_options).collect::<BTreeSet<_>>() {
            if let Some(exact) = name.exact() {
                self.finder
                    .locate(kind, exact)
                    .iter()
                    .for_each(|path| reads.add(path, ReadCertainty::Named));
                continue;
            }
            let mut starts = self.finder.options.library.folders(kind);
            let last = starts.find_map(|start| last_part(&name, &start, &reads.folder));
            reads.patterns.extend(last.map(|last| (kind, last)));
            if !name.is_vague() {
                let links = self
                    .finder
                    .matching(kind, &name)
                    .into_iter()
                    .filter(|(_, path)| path.is_symlink());
                links.for_each(|(_, path)| reads.add(&path, ReadCertainty::Computed));
            }
        }
        self.finder.options.ini_files.iter().for_each(|path| reads.add(path, ReadCertainty::Named));
        reads
    }
}

/// What a file in `folder` must be called for `name`, taken from `start`, to lead to it.
fn last_part(name: &Pattern, start: &Path, folder: &Path) -> Option<Pattern> {
    let text = name.as_str();
    let (parents, last) = text.split_at(text.rfind('/').map_or(0, |slash| slash + 1));
    let known = &parents
        [..parents.find(|c| u8::try_from(c).is_ok_and(is_wildcard)).unwrap_or(parents.len())];
    let base = real_path(&start.join(&known[..known.rfind('/').map_or(0, |slash| slash + 1)]));
    let is_anywhere = text.starts_with(char::from(ANY_TEXT));
    if base == folder && known == parents {
        return Some(Pattern::new(last));
    }
    // Unknown text may hold folders too.
    let may_descend = known != parents || name.is_vague();
    let after_folders = &last[last.rfind(char::from(ANY_TEXT)).unwrap_or(0)..];
    (is_anywhere || (may_descend && folder.starts_with(base))).then(|| Pattern::new(after_folders))
}
