//! The one guard against replacing or removing a file that the animation reads.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use super::Output;
use crate::dependencies::{FolderInputs, ReadCertainty};
use crate::diagnostic::Diagnostic;
use crate::files::{Access, behind_links, check_writable_beside, folder_of, name_of};
use crate::project::Film;

/// Knows what all of a film's scripts and scenes read, since one shot may read in another's folder.
pub struct Guard<'a> {
    film: &'a Film,
}

/// Guards the files in the folder of one shot's frames and images.
pub struct FolderGuard {
    /// What the shot itself reads there.
    own_reads: FolderInputs,
    /// What any part of the film reads there.
    film_reads: FolderInputs,
}

impl<'a> Guard<'a> {
    pub fn new(film: &'a Film) -> Self {
        Self { film }
    }

    /// Guards `folder`, in which `output` writes.
    pub fn for_folder(&self, output: &Output, folder: &Path) -> FolderGuard {
        FolderGuard {
            own_reads: output.project.reads_in(folder),
            film_reads: self.film.reads_in(folder),
        }
    }

    /// As [`prepare_product`], for the film's inputs. Without write access it only checks the name.
    pub fn prepare_named_file(
        &self,
        path: &Path,
        what: &str,
        access: Access,
        is_kfs: impl FnOnce(&Path) -> bool,
    ) -> Result<()> {
        match access {
            Access::ReadWrite => {
                prepare_product(path, what, |folder| self.film.reads_in(folder), is_kfs)
            }
            Access::ReadOnly => {
                check_product(path, what, |folder| self.film.reads_in(folder), is_kfs)
            }
        }
    }
}

impl FolderGuard {
    /// Whether nothing in the folder is read at all, so that no file there needs a check.
    pub fn is_unneeded(&self) -> bool {
        self.film_reads.is_empty()
    }

    /// Whether no part of the film could read the file of this name.
    pub fn allows_removing(&self, name: &str) -> bool {
        self.film_reads.of(name) == ReadCertainty::Never
    }

    /// Whether some part of the film names this file in full.
    pub fn is_named(&self, name: &str) -> bool {
        self.film_reads.of(name) == ReadCertainty::Named
    }

    /// Refuses to let `what` take the place of an input. `is_kfs` says whether the file that is
    /// there is kf's own earlier output, which another shot is free to show.
    pub fn check_replacing(
        &self,
        path: &Path,
        what: &str,
        is_kfs: impl FnOnce() -> bool,
    ) -> Result<(), Diagnostic> {
        let name = name_of(path);
        let reading = self.film_reads.of(name);
        if reading == ReadCertainty::Never || !path.exists() {
            return Ok(());
        }
        if self.own_reads.of(name) != ReadCertainty::Named && is_kfs() {
            return Ok(());
        }
        Err(refusal(path, what, reading))
    }
}

fn refusal(path: &Path, what: &str, reading: ReadCertainty) -> Diagnostic {
    let how = match reading {
        ReadCertainty::Named => "is one of the animation's own files",
        _ => "the scene could read by a computed name",
    };
    Diagnostic::error(format!("{what} would overwrite {}, which {how}", path.display()))
        .help("Choose another folder, or another name.")
}

/// Readies the place for a file that the user named, and finds out now if it cannot be written.
///
/// `reads_in` gives what the animation reads in a folder. A file that only a computed name could
/// lead to may be replaced if `is_kfs` says that it is kf's own earlier output.
pub fn prepare_product(
    named: &Path,
    what: &str,
    reads_in: impl FnOnce(&Path) -> FolderInputs,
    is_kfs: impl FnOnce(&Path) -> bool,
) -> Result<()> {
    check_product(named, what, reads_in, is_kfs)?;
    let path = behind_links(named);
    // A device or a pipe is written to where it is.
    if path.exists() && !path.is_file() {
        return Ok(());
    }
    try_writing_beside(&path).with_context(|| format!("cannot write {}", named.display()))
}

/// Refuses a name that belongs to a folder, or to one of the animation's inputs.
fn check_product(
    named: &Path,
    what: &str,
    reads_in: impl FnOnce(&Path) -> FolderInputs,
    is_kfs: impl FnOnce(&Path) -> bool,
) -> Result<()> {
    let path = behind_links(named);
    ensure!(!path.is_dir(), "{} is a folder; name a file", named.display());
    if path.is_file() {
        let reading = reads_in(folder_of(&path)).of(name_of(&path));
        let is_free =
            reading == ReadCertainty::Never || (reading != ReadCertainty::Named && is_kfs(&path));
        ensure!(is_free, refusal(&path, what, reading));
    }
    Ok(())
}

fn try_writing_beside(path: &Path) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    check_writable_beside(path)?;
    // A name that is too long for the disk shows only when it is used.
    match path.metadata() {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}
