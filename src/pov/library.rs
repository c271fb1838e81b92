//! Where POV-Ray looks for the files that a scene names.

use std::path::{Path, PathBuf};

/// The working folder, and then the library paths. POV-Ray never looks beside an including file.
#[derive(Clone, Debug)]
pub struct Library {
    pub working_folder: PathBuf,
    pub paths: Vec<PathBuf>,
}

impl Library {
    pub fn only(working_folder: &Path) -> Self {
        Self { working_folder: working_folder.to_owned(), paths: Vec::new() }
    }

    /// Every place where `name` could be, with or without one of the `extensions` added.
    pub fn candidates(&self, name: &str, extensions: &[&str]) -> Vec<PathBuf> {
        let folders = std::iter::once(self.working_folder.clone())
            .chain(self.paths.iter().map(|path| self.working_folder.join(path)));
        let mut names = vec![name.to_owned()];
        for extension in extensions {
            names.extend(
                [extension.to_string(), extension.to_uppercase()].map(|it| format!("{name}.{it}")),
            );
        }
        folders.flat_map(|folder| names.iter().map(move |name| folder.join(name))).collect()
    }
}
