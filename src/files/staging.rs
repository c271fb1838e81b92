//! kf's own folders inside an output folder, and private folders for unfinished files.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::temporary::{TemporaryPath, machine_prefix};

/// What a run may do in its output folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    #[default]
    ReadWrite,
    /// A dry run uses what earlier runs have left, and changes nothing.
    ReadOnly,
}

/// Where kf keeps its own files: `OUT/.kf`, unless the user has a file of that name.
pub fn state_root(out: &Path) -> PathBuf {
    let usual = out.join(".kf");
    if usual.is_file() { out.join(".kf-state") } else { usual }
}

/// Makes the folder for one kind of state, and returns its path.
pub fn state_folder(out: &Path, name: &str) -> io::Result<PathBuf> {
    let folder = state_root(out).join(name);
    // Only kf writes here, so a file in the folder's place is damage.
    if folder.is_file() {
        fs::remove_file(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// A private folder for one run's unfinished files.
///
/// It is removed when dropped. If the run is killed instead, the next run that makes such a folder
/// in the same place removes it.
pub struct Staging(TemporaryPath);

impl Staging {
    /// Makes a folder on the same disk as the output folder `out`.
    pub fn in_output(out: &Path) -> io::Result<Self> {
        let parent = state_folder(out, "tmp")?;
        Self::new(&parent, &machine_prefix())
    }

    /// Makes a folder in `parent` whose name starts with `prefix`.
    pub fn new(parent: &Path, prefix: &str) -> io::Result<Self> {
        let folder = TemporaryPath::reserve(parent, prefix)?;
        fs::create_dir(folder.path())?;
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_file_called_dot_kf_is_kept() {
        let out = tempfile::tempdir().unwrap();
        fs::write(out.path().join(".kf"), "mine").unwrap();

        let staging = Staging::in_output(out.path()).unwrap();
        assert!(staging.path().starts_with(out.path().join(".kf-state/tmp")));
        assert_eq!(fs::read_to_string(out.path().join(".kf")).unwrap(), "mine");
    }
}
