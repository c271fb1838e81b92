//! The record of a file that a scene read by a computed name.

use serde::{Deserialize, Serialize};

use super::finder::FileFinder;
use super::reference::NamedFile;
use crate::pov::FileKind;

/// A file that the scene reported reading, as it was then. It is stored as a list of its fields.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "[String; 3]", into = "[String; 3]")]
pub struct ReportedFile {
    /// The keyword that named it, such as `include`.
    kind: String,
    pub name: String,
    fingerprint: String,
}

impl ReportedFile {
    /// The file as it is now.
    pub fn of(file: &NamedFile, finder: &FileFinder) -> Self {
        let fingerprint = format!("{:x}", finder.fingerprint(file.kind, &file.name));
        Self { kind: file.kind.keyword.to_owned(), name: file.name.clone(), fingerprint }
    }

    pub fn has_changed(&self, finder: &FileFinder) -> bool {
        let Some(kind) = FileKind::named(&self.kind) else { return true };
        format!("{:x}", finder.fingerprint(kind, &self.name)) != self.fingerprint
    }
}

impl From<[String; 3]> for ReportedFile {
    fn from([kind, name, fingerprint]: [String; 3]) -> Self {
        Self { kind, name, fingerprint }
    }
}

impl From<ReportedFile> for [String; 3] {
    fn from(file: ReportedFile) -> Self {
        [file.kind, file.name, file.fingerprint]
    }
}
