//! Where POV-Ray looks for the files that a scene names.

use std::path::{Path, PathBuf};

use super::FileKind;

/// The working folder, and then the library paths. POV-Ray never looks beside an including file.
#[derive(Clone, Debug)]
pub struct Library {
    pub working_folder: PathBuf,
    pub paths: Vec<PathBuf>,
}

impl Library {
    /// The folders that are searched for a kind of file, in order.
    pub fn folders(&self, kind: &FileKind) -> impl Iterator<Item = PathBuf> {
        let paths = if kind.is_sought_in_library() { &self.paths[..] } else { &[] };
        [self.working_folder.clone()]
            .into_iter()
            .chain(paths.iter().map(|path| self.working_folder.join(path)))
    }

    /// Every place where `name` could be, in the order that POV-Ray tries them.
    pub fn places(&self, kind: &FileKind, name: &str) -> Vec<PathBuf> {
        let mut names: Vec<String> =
            kind.endings().map(|ending| format!("{name}{ending}")).collect();
        let is_complete = kind.endings().any(|ending| name.ends_with(&ending));
        names.insert(if is_complete { 0 } else { names.len() }, name.to_owned());
        names
            .iter()
            .flat_map(|name| self.folders(kind).map(move |folder| folder.join(name)))
            .collect()
    }

    /// For an INI file it tries each name in one folder before it goes on to the next.
    pub fn ini_places(&self, name: &str) -> Vec<PathBuf> {
        let has_extension =
            Path::new(name).extension().is_some_and(|extension| extension.len() <= 3);
        let endings = &["", ".ini", ".INI"][usize::from(!has_extension)..];
        let in_folder = |folder: PathBuf| {
            endings.iter().map(move |ending| folder.join(format!("{name}{ending}")))
        };
        self.folders(FileKind::INCLUDE).flat_map(in_folder).collect()
    }
}

/// Whether POV-Ray can take `text` as part of a path.
pub fn is_plain_path(text: &str) -> bool {
    text.len() < 100 && text.chars().all(|c| (' '..='~').contains(&c) && c != '"')
}
