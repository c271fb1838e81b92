//! What every stage of loading works with.

use super::cache::LoadCache;
use super::files::ProjectFiles;
use crate::diagnostic::Report;

/// Where one attempt at loading gets its files and earlier results, and where its messages go.
pub struct LoadContext<'a> {
    pub files: ProjectFiles,
    pub cache: &'a LoadCache,
    pub report: &'a mut Report,
}
