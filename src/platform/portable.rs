//! Stand-ins that use only the standard library. Each is documented in `unix`.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::SystemTime;

use xxhash_rust::xxh3::xxh3_64;

use super::Usage;

pub struct Folder(PathBuf);

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(path.canonicalize()?))
    }

    pub fn read(&self, name: &str) -> io::Result<File> {
        File::open(self.0.join(name))
    }

    pub fn create(&self, name: &str) -> io::Result<File> {
        File::create_new(self.0.join(name))
    }

    pub fn rename(&self, name: &str, to: &Self, new_name: &str) -> io::Result<()> {
        fs::rename(self.0.join(name), to.0.join(new_name))
    }
}

pub fn change_mark(_: &Metadata) -> u128 {
    0
}

pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}

pub fn lock_file_for(folder: &Path) -> io::Result<File> {
    let hash = xxh3_64(folder.canonicalize()?.as_os_str().as_encoded_bytes());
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
    fn a_renamed_file_replaces_the_old_one() {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join("frame"), "old").unwrap();
        let folder = Folder::open(root.path()).unwrap();
        io::Write::write_all(&mut folder.create("unfinished").unwrap(), b"new").unwrap();
        folder.rename("unfinished", &folder, "frame").unwrap();
        assert_eq!(io::read_to_string(folder.read("frame").unwrap()).unwrap(), "new");
    }
}
