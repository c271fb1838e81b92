//! Files are written under another name and then renamed, so none is ever seen half-written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::iter;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{entries, folder_of, name_of, or_here};
use crate::platform;

/// Where kf keeps its own files: `OUT/.kf`, unless the user has a file of that name.
pub fn state_root(out: &Path) -> PathBuf {
    let usual = out.join(".kf");
    if usual.is_file() { out.join(".kf-state") } else { usual }
}

/// Makes a folder for one kind of state. Anything in its way there is damage.
pub fn state_folder(out: &Path, name: &str) -> io::Result<PathBuf> {
    let folder = state_root(out).join(name);
    if folder.is_file() {
        fs::remove_file(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// A private folder for one run's unfinished files.
///
/// It is removed when dropped. If the run is killed instead, the next run on the same machine
/// finds its lock free, and removes it.
pub struct Staging {
    folder: PathBuf,
    _lock: NamedTempFile,
}

impl Staging {
    /// Makes a folder on the same disk as the output folder `out`.
    pub fn in_output(out: &Path) -> io::Result<Self> {
        let parent = state_folder(out, "tmp")?;
        // Locks may not reach across machines, so each machine tidies only after itself.
        let host = xxhash_rust::xxh3::xxh3_64(platform::host_name().as_bytes()) as u32;
        Self::new(&parent, &format!("{host:08x}-"))
    }

    /// Makes a folder in `parent` whose name starts with `prefix`.
    pub fn new(parent: &Path, prefix: &str) -> io::Result<Self> {
        for lock in entries(parent).filter(|path| is_abandoned(path, prefix)) {
            // Another run may be tidying up too.
            let _ = fs::remove_dir_all(lock.with_extension(""));
            let _ = fs::remove_file(lock);
        }
        let lock = tempfile::Builder::new().prefix(prefix).suffix(".lock").tempfile_in(parent)?;
        // Where locks are not supported, nobody can take this one either.
        let _ = lock.as_file().lock();
        let folder = lock.path().with_extension("");
        fs::create_dir(&folder)?;
        Ok(Self { folder, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }
}

fn is_abandoned(lock: &Path, prefix: &str) -> bool {
    let name = name_of(lock);
    name.starts_with(prefix)
        && name.ends_with(".lock")
        // Its owner makes the folder only once it holds the lock.
        && lock.with_extension("").exists()
        && File::options().write(true).open(lock).is_ok_and(|file| file.try_lock().is_ok())
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// A hidden temporary file beside `path`, with the user's ordinary permissions.
pub fn sibling_of(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".kf-")
        .make_in(or_here(folder_of(path)), |p| File::create_new(p))
}

/// The file that writing to `path` would make or change, even behind a link that leads nowhere yet.
pub fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let next = |path: &PathBuf| Some(folder_of(path).join(path.read_link().ok()?));
    iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

fn persist(file: NamedTempFile, path: &Path) -> io::Result<()> {
    let mut unfinished = file.into_temp_path();
    platform::replace(&unfinished, path)?;
    unfinished.disable_cleanup(true);
    Ok(())
}

/// Moves a finished file to `to`, or to where that links, on any disk.
pub fn move_whole(from: &Path, to: &Path) -> io::Result<()> {
    let to = behind_links(to);
    // Renaming over a device or a pipe would replace the device itself.
    if to.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return io::copy(&mut File::open(from)?, &mut File::create(to)?).map(drop);
    }
    if platform::replace(from, &to).is_err() {
        let mut copy = sibling_of(&to)?;
        io::copy(&mut File::open(from)?, &mut copy)?;
        persist(copy, &to)?;
    }
    Ok(())
}

/// Replaces `path`, or the file that it links to, with `bytes`, or leaves it as it was.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes);
    }
    let path = behind_links(path);
    let mut file = sibling_of(&path)?;
    file.write_all(bytes)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    persist(file, &path)
}
