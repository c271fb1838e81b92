//! Temporary names that outlast their owner only until the next kf uses the same folder.
//!
//! Beside each temporary file or folder `NAME` lies a file `NAME.lock`, which its owner keeps
//! locked. The operating system frees that lock however the owner ends, so a free lock marks what
//! a dead process left. The lock file is made first and removed last, and only a process that
//! holds the lock removes either.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use super::paths::{entries, name_of};
use crate::platform;

const LOCK_SUFFIX: &str = ".lock";
/// How many random characters follow the prefix of a name.
const RANDOM_LENGTH: usize = 6;

/// A path at which its owner may make one file or folder, which is removed on drop.
pub struct TemporaryPath {
    path: PathBuf,
    lock: NamedTempFile,
}

impl TemporaryPath {
    /// Reserves a name in `folder` that starts with `prefix`, after removing what dead processes
    /// left there under that prefix.
    pub fn reserve(folder: &Path, prefix: &str) -> io::Result<Self> {
        remove_abandoned(folder, prefix);

        let lock = create_lock(folder, prefix)?;
        Ok(Self { path: lock.path().with_extension(""), lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for TemporaryPath {
    fn drop(&mut self) {
        // Whatever cannot be removed keeps its lock file, so that a later run tries again.
        if remove_if_present(&self.path).is_err() {
            self.lock.disable_cleanup(true);
        }
    }
}

/// A part of a prefix that is particular to this machine. Locks may not reach across machines, so
/// in a folder that may be shared, each machine must remove only its own files.
pub fn machine_prefix() -> String {
    let hash = xxh3_64(platform::host_name().as_bytes()) as u32;
    format!("{hash:08x}-")
}

/// Removes the temporary files and folders under `prefix` whose owners have died.
pub fn remove_abandoned(folder: &Path, prefix: &str) {
    for path in entries(folder) {
        if is_lock_file(&path, prefix) {
            // An error means that the owner is alive, or that the files are not this user's.
            let _ = remove_if_unlocked(&path);
        }
    }
}

/// Makes a lock file with a new name, and locks it.
fn create_lock(folder: &Path, prefix: &str) -> io::Result<NamedTempFile> {
    const MOST_ATTEMPTS: usize = 100;

    let mut builder = tempfile::Builder::new();
    builder.prefix(prefix).rand_bytes(RANDOM_LENGTH).suffix(LOCK_SUFFIX);

    for _ in 0..MOST_ATTEMPTS {
        let lock = builder.make_in(folder, |path| File::create_new(path))?;
        // Where locks are not supported, no other process can take this one either.
        let _ = lock.as_file().lock();
        // Before it was locked, another process may have taken the file for abandoned.
        if lock.path().exists() {
            return Ok(lock);
        }
    }
    Err(io::Error::other("another program keeps removing kf's temporary files"))
}

fn is_lock_file(path: &Path, prefix: &str) -> bool {
    let Some(rest) = name_of(path).strip_prefix(prefix) else { return false };
    let Some(random) = rest.strip_suffix(LOCK_SUFFIX) else { return false };
    random.len() == RANDOM_LENGTH && path.is_file()
}

fn remove_if_unlocked(lock_path: &Path) -> io::Result<()> {
    let lock = File::options().write(true).open(lock_path)?;
    lock.try_lock()?;

    remove_if_present(&lock_path.with_extension(""))?;
    fs::remove_file(lock_path)
}

/// Removes a file, or a folder with all that it holds.
fn remove_if_present(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_in(folder: &Path) -> Vec<String> {
        let mut names: Vec<String> = entries(folder).map(|path| name_of(&path).into()).collect();
        names.sort();
        names
    }

    #[test]
    fn whatever_stage_a_dead_owner_reached_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::create_dir(folder.join("kf-folder")).unwrap();
        for name in ["kf-folder.lock", "kf-folder/half", "kf-a1file.lock", "kf-a1file"] {
            fs::write(folder.join(name), "").unwrap();
        }
        fs::write(folder.join("kf-unused.lock"), "").unwrap();

        remove_abandoned(folder, "kf-");
        assert_eq!(names_in(folder), [""; 0]);
    }

    #[test]
    fn files_with_other_names_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let names = ["Cargo.lock", "kf-nolock", "kf-notes", "kf-notes.lock", "xy-abcdef.lock"];
        for name in names {
            fs::write(folder.path().join(name), "").unwrap();
        }

        remove_abandoned(folder.path(), "kf-");
        assert_eq!(names_in(folder.path()), names);
    }

    #[test]
    fn a_live_owner_keeps_its_file_until_it_drops_the_path() {
        let folder = tempfile::tempdir().unwrap();
        let temporary = TemporaryPath::reserve(folder.path(), "kf-").unwrap();
        fs::write(temporary.path(), "half").unwrap();

        remove_abandoned(folder.path(), "kf-");
        assert_eq!(fs::read_to_string(temporary.path()).unwrap(), "half");

        drop(temporary);
        assert_eq!(names_in(folder.path()), [""; 0]);
    }
}
