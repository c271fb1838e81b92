//! Finding, reading and replacing files the way people have them.

mod locate;
mod revision;
mod staging;
mod text;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3Default;

use crate::platform;
pub use locate::{locate, with_any_case};
pub use revision::{Revision, Revisions};
pub use staging::{
    Staging, behind_links, move_whole, sibling_of, state_folder, state_root, write_whole,
};
pub use text::{decode, is_utf16, with_replaced};

pub const MIB: u64 = 1 << 20;

/// Opens a file and gives its length. Opening a pipe instead could wait for ever.
fn open_ordinary(path: &Path) -> io::Result<(File, u64)> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    Ok((File::open(path)?, metadata.len()))
}

/// Reads a whole file, refusing one over `limit` bytes before reading any of it.
pub fn read_limited(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, length) = open_ordinary(path)?;
    if length > limit {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            limit / MIB
        )));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The folder that holds `path`, which is empty for a bare name so that joins stay short.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The last part of `path`, which is empty if it has none or is not Unicode.
pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// A name as the usual file system here compares it.
pub fn comparable(name: &str) -> Cow<'_, str> {
    if cfg!(any(windows, target_os = "macos")) { name.to_lowercase().into() } else { name.into() }
}

/// `folder` in a form that the operating system accepts even when it is empty.
pub fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// The path with no links or dots in it, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    or_here(path).canonicalize().map(platform::plain_path).unwrap_or_else(|_| {
        match path.file_name() {
            Some(name) => real_path(folder_of(path)).join(name),
            None => path.to_owned(),
        }
    })
}

/// Feeds a file to a hash, a piece at a time.
pub fn hash_file(path: &Path, mut hasher: Xxh3Default) -> io::Result<u128> {
    io::copy(&mut open_ordinary(path)?.0, &mut hasher)?;
    Ok(hasher.digest128())
}

/// The files in `folder`, of which there are none if it cannot be read.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    or_here(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}
