//! The parts of paths, and the places that paths lead to.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::platform;

/// The folder that holds `path`, which is empty for a bare name so that joins stay short.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The last part of `path`, which is empty if it has none or is not Unicode.
pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// A file's name in the form that this platform's usual file system compares.
pub fn comparable(name: &str) -> Cow<'_, str> {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    if ignores_case { name.to_lowercase().into() } else { name.into() }
}

/// `folder`, or `.` if it is empty, since the operating system refuses an empty path.
pub fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// The absolute path with no links or dots in it. Parts that do not exist yet stay as written.
pub fn real_path(path: &Path) -> PathBuf {
    if let Ok(canonical) = or_here(path).canonicalize() {
        return platform::plain_path(canonical);
    }
    match path.file_name() {
        Some(name) => real_path(folder_of(path)).join(name),
        None => path.to_owned(),
    }
}

/// The file that writing to `path` would make or change, even behind a link that leads nowhere yet.
pub fn behind_links(path: &Path) -> PathBuf {
    /// Links may form a loop, so the search must give up somewhere.
    const MOST_LINKS: usize = 39;

    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(destination) = path.read_link() else { break };
        path = folder_of(&path).join(destination);
    }
    path
}

/// The paths of everything in `folder`. There are none if it cannot be read.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let listing = or_here(folder).read_dir().into_iter().flatten();
    listing.filter_map(Result::ok).map(|entry| entry.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_path_resolves_the_part_that_exists() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("scenes")).unwrap();

        let roundabout = folder.path().join("scenes/../out/frame.pov");
        assert_eq!(real_path(&roundabout), real_path(folder.path()).join("out").join("frame.pov"));
    }

    #[test]
    #[cfg(unix)]
    fn links_are_followed_to_a_missing_file_and_a_loop_ends() {
        let folder = tempfile::tempdir().unwrap();
        for (link, destination) in [("first", "second"), ("second", "missing"), ("loop", "loop")] {
            std::os::unix::fs::symlink(destination, folder.path().join(link)).unwrap();
        }

        assert_eq!(behind_links(&folder.path().join("first")), folder.path().join("missing"));
        assert_eq!(behind_links(&folder.path().join("loop")), folder.path().join("loop"));
    }
}
