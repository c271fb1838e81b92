//! The one guard against writing over a file that the animation reads.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use crate::diagnostic::Diagnostic;
use crate::files::{behind_links, folder_of, name_of, sibling_of};
use crate::survey::{FolderReads, Reading};

/// Refuses to let `what` take the place of an input. A file that only a computed name could come
/// to may be replaced if it is kf's own earlier output.
pub fn check_replacing(
    reads: &FolderReads,
    path: &Path,
    what: &str,
    is_kfs: impl FnOnce() -> bool,
) -> Result<(), Diagnostic> {
    let how = match reads.of(name_of(path)) {
        Reading::Named if path.exists() => "is one of the animation's own files",
        Reading::Named | Reading::Never => return Ok(()),
        _ if !path.exists() || is_kfs() => return Ok(()),
        _ => "the scene could read by a computed name",
    };
    let error =
        Diagnostic::error(format!("{what} would overwrite {}, which {how}", path.display()));
    Err(error.help("Choose another folder, or another name."))
}

/// Readies the place for a file that the user named, and finds out now if it cannot be written.
/// `reads_in` gives what the animation reads in a folder.
pub fn prepare_product(
    named: &Path,
    what: &str,
    reads_in: impl FnOnce(&Path) -> FolderReads,
    is_kfs: impl FnOnce(&Path) -> bool,
) -> Result<()> {
    let path = behind_links(named);
    ensure!(!path.is_dir(), "{} is a folder; name a file", named.display());
    if path.is_file() {
        check_replacing(&reads_in(folder_of(&path)), &path, what, || is_kfs(&path))?;
    } else if path.exists() {
        return Ok(());
    }
    let trial = fs::create_dir_all(folder_of(&path)).and_then(|()| sibling_of(&path));
    // A name that is too long for the disk shows only when it is used.
    let is_refused = |error: &io::Error| error.kind() != io::ErrorKind::NotFound;
    let trial = trial.and_then(|_| path.metadata().err().filter(is_refused).map_or(Ok(()), Err));
    trial.with_context(|| format!("cannot write {}", named.display()))
}
