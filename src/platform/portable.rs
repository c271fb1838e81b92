//! Stand-ins that use only the standard library. `unix.rs` says what each one is for.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::xxh3_64;

use super::Usage;

/// The canonical path of something that exists. Some drives cannot give one, and nor can Wine for
/// a long path, so the absolute path serves there.
fn full_path(path: &Path) -> io::Result<PathBuf> {
    path.metadata()?;
    path.canonicalize().map(plain_path).or_else(|_| std::path::absolute(path))
}

pub struct OpenFolder(PathBuf);

impl OpenFolder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(full_path(path)?))
    }

    pub fn read(&self, name: &str) -> io::Result<File> {
        File::open(self.0.join(name))
    }

    pub fn create(&self, name: &str) -> io::Result<File> {
        File::create_new(self.0.join(name))
    }

    pub fn rename(&self, name: &str, to: &Self, new_name: &str) -> io::Result<()> {
        replace(&self.0.join(name), &to.0.join(new_name))
    }
}

/// Windows marks a canonical path with `\\?\`, which the standard library adds again where needed.
pub fn plain_path(path: PathBuf) -> PathBuf {
    let Some(text) = path.to_str() else { return path };
    if let Some(share) = text.strip_prefix(r"\\?\UNC\") {
        return format!(r"\\{share}").into();
    }
    match text.strip_prefix(r"\\?\") {
        Some(plain) => plain.into(),
        None => path,
    }
}

/// Windows refuses to rename while a viewer or a virus scanner has the old file open. That is
/// seldom for long, so this tries again for a few seconds.
pub fn replace(from: &Path, to: &Path) -> io::Result<()> {
    const ATTEMPTS: usize = 100;
    const PAUSE: Duration = Duration::from_millis(30);

    for _ in 0..ATTEMPTS {
        match fs::rename(from, to) {
            Err(error) if may_be_in_use(&error) => std::thread::sleep(PAUSE),
            result => return result,
        }
    }
    let message = "it is read-only, or another program has it open";
    Err(io::Error::new(io::ErrorKind::PermissionDenied, message))
}

fn may_be_in_use(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;

    error.kind() == io::ErrorKind::PermissionDenied
        || error.raw_os_error() == Some(SHARING_VIOLATION)
}

pub fn spare_temporary_folders() -> Vec<PathBuf> {
    ["PUBLIC", "ProgramData"].into_iter().filter_map(std::env::var_os).map(PathBuf::from).collect()
}

pub fn change_mark(_: &Metadata) -> u128 {
    0
}

pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}

/// Windows cannot lock a folder, so a file that is named after the folder stands in for it.
pub fn lock_file_for(folder: &Path) -> io::Result<File> {
    let hash = xxh3_64(full_path(folder)?.as_os_str().as_encoded_bytes());
    File::create(std::env::temp_dir().join(format!("kf-{hash:016x}.lock")))
}

pub fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

pub fn supervise(_: &mut Command) {}

pub fn kill(child: &mut Child) {
    let _ = child.kill();
}

pub fn usage(_: &Child) -> Option<Usage> {
    None
}

pub fn available_memory() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_canonical_path_loses_its_mark() {
        for (marked, plain) in [
            (r"\\?\C:\scenes", r"C:\scenes"),
            (r"\\?\UNC\server\scenes", r"\\server\scenes"),
            (r"C:\scenes", r"C:\scenes"),
        ] {
            assert_eq!(plain_path(marked.into()), Path::new(plain));
        }
    }

    #[test]
    fn a_renamed_file_replaces_the_old_one() {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join("frame"), "old").unwrap();
        let folder = OpenFolder::open(root.path()).unwrap();
        io::Write::write_all(&mut folder.create("unfinished").unwrap(), b"new").unwrap();
        folder.rename("unfinished", &folder, "frame").unwrap();
        assert_eq!(io::read_to_string(folder.read("frame").unwrap()).unwrap(), "new");
    }
}
