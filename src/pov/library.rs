//! Where POV-Ray looks for the files that a scene names.

use std::iter;
use std::path::{Path, PathBuf};

use super::FileKind;

/// The folders that POV-Ray searches: the working folder, and then the library paths. It never
/// looks beside an including file.
#[derive(Clone, Debug)]
pub struct Library {
    pub working_folder: PathBuf,
    pub paths: Vec<PathBuf>,
}

impl Library {
    /// The folders that are searched for a kind of file, in order.
    pub fn folders(&self, kind: &FileKind) -> impl Iterator<Item = PathBuf> {
        let paths = if kind.is_sought_in_library() { &self.paths[..] } else { &[] };
        let library_folders = paths.iter().map(|path| self.working_folder.join(path));
        iter::once(self.working_folder.clone()).chain(library_folders)
    }

    /// Every path where the file `name` could be, in the order that POV-Ray tries them. It tries
    /// one spelling of the name in every folder before it goes on to the next spelling.
    pub fn places(&self, kind: &FileKind, name: &str) -> Vec<PathBuf> {
        let mut spellings: Vec<String> =
            kind.endings().map(|ending| format!("{name}{ending}")).collect();
        if kind.endings().any(|ending| name.ends_with(&ending)) {
            spellings.insert(0, name.to_owned());
        } else {
            spellings.push(name.to_owned());
        }

        let mut places = Vec::new();
        for spelling in &spellings {
            places.extend(self.folders(kind).map(|folder| folder.join(spelling)));
        }
        places
    }

    /// Every path where the INI file `name` could be. For these, POV-Ray tries every spelling in
    /// one folder before it goes on to the next folder.
    pub fn ini_places(&self, name: &str) -> Vec<PathBuf> {
        let has_extension =
            Path::new(name).extension().is_some_and(|extension| extension.len() <= 3);
        let endings: &[&str] =
            if has_extension { &["", ".ini", ".INI"] } else { &[".ini", ".INI"] };

        let mut places = Vec::new();
        for folder in self.folders(FileKind::INCLUDE) {
            places.extend(endings.iter().map(|ending| folder.join(format!("{name}{ending}"))));
        }
        places
    }
}

/// Whether POV-Ray can take `text` as part of a path: it is short, printable ASCII with no quote.
pub fn is_plain_path(text: &str) -> bool {
    text.len() < 100 && text.chars().all(|c| (' '..='~').contains(&c) && c != '"')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn library() -> Library {
        Library { working_folder: PathBuf::new(), paths: vec!["lib".into()] }
    }

    #[test]
    fn a_name_without_its_extension_is_tried_last() {
        let expected = ["a.inc", "lib/a.inc", "a.INC", "lib/a.INC", "a", "lib/a"];
        assert_eq!(library().places(FileKind::INCLUDE, "a"), expected.map(PathBuf::from));
        assert_eq!(library().places(FileKind::INCLUDE, "a.inc")[0], Path::new("a.inc"));
    }

    #[test]
    fn saved_light_is_sought_in_the_working_folder_alone() {
        assert_eq!(library().places(FileKind::SAVED_LIGHT, "a.ph"), [Path::new("a.ph")]);
    }

    #[test]
    fn an_ini_file_is_sought_folder_by_folder() {
        let expected = ["a.ini", "a.INI", "lib/a.ini", "lib/a.INI"];
        assert_eq!(library().ini_places("a"), expected.map(PathBuf::from));
    }
}
