//! Keeps a folder of cached files within a size.

use std::fs;
use std::path::{Path, PathBuf};

use super::paths::entries;

/// Removes the oldest files of a folder until the rest fit in `room` bytes.
pub fn remove_oldest(folder: &Path, room: u64) {
    let mut files: Vec<(PathBuf, fs::Metadata)> = Vec::new();
    for path in entries(folder) {
        if let Ok(metadata) = path.metadata() {
            files.push((path, metadata));
        }
    }
    files.sort_by_key(|(_, metadata)| metadata.modified().ok());

    let mut used = 0;
    for (path, metadata) in files.into_iter().rev() {
        used += metadata.len();
        if used > room {
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn the_oldest_files_make_room() {
        let folder = tempfile::tempdir().unwrap();
        for (name, age) in [("old", 9), ("new", 1), ("middle", 5)] {
            let file = fs::File::create(folder.path().join(name)).unwrap();
            file.set_len(10).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        remove_oldest(folder.path(), 25);
        assert!(!folder.path().join("old").exists());
        assert_eq!(entries(folder.path()).count(), 2);
    }
}
