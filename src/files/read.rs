//! Reading whole files, without waiting on a pipe or filling the memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3Default;

/// The bytes in a mebibyte.
pub const MIB: u64 = 1 << 20;

/// Reads a whole file, refusing one over `limit` bytes before reading any of it.
pub fn read_limited(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let length = ordinary_length(path)?;
    let file = File::open(path)?;
    if length > limit {
        let message = format!("it is larger than the limit of {} MiB", limit / MIB);
        return Err(io::Error::other(message));
    }

    let mut bytes = Vec::with_capacity(length as usize);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Feeds a file to `hasher` a piece at a time, and returns the hash.
pub fn hash_file(path: &Path, mut hasher: Xxh3Default) -> io::Result<u128> {
    ordinary_length(path)?;
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(hasher.digest128())
}

/// Opens a file to be read in pieces.
pub fn open_ordinary(path: &Path) -> io::Result<File> {
    ordinary_length(path)?;
    File::open(path)
}

/// The length of an ordinary file. Anything else is refused, as opening a pipe could wait for ever.
fn ordinary_length(path: &Path) -> io::Result<u64> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    Ok(metadata.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_ordinary_file_within_the_limit_is_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table");
        File::create(&path).unwrap().set_len(MIB + 1).unwrap();

        assert_eq!(read_limited(&path, MIB + 1).unwrap().len(), 1_048_577);

        let too_large = read_limited(&path, MIB).unwrap_err();
        assert_eq!(too_large.to_string(), "it is larger than the limit of 1 MiB");

        let not_a_file = read_limited(folder.path(), MIB).unwrap_err();
        assert_eq!(not_a_file.to_string(), "it is not an ordinary file");
    }
}
