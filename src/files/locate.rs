//! Finds a file whose path was written on another machine.

use std::path::{Path, PathBuf};

use super::entries;

pub struct Located {
    pub path: PathBuf,
    /// False if the file is only the likeliest stand-in for the one named.
    pub exact: bool,
}

/// Finds the file that a script in `folder` calls `written`.
pub fn locate(folder: &Path, written: &str) -> Option<Located> {
    let portable = written.replace('\\', "/");
    let exact = [written, &portable].map(|path| folder.join(path)).into_iter().find(|p| p.exists());
    if let Some(path) = exact {
        return Some(Located { path, exact: true });
    }
    let has_drive = portable.as_bytes().get(1) == Some(&b':');
    let name =
        portable.rsplit(['/', ':']).next().filter(|_| has_drive || portable.starts_with('/'));
    with_any_case(&folder.join(&portable))
        .or_else(|| with_any_case(&folder.join(name?)))
        .filter(|path| path.is_file())
        .map(|path| Located { path, exact: false })
}

/// `path` itself if it exists, or else the only path that differs from it just in letter case.
pub fn with_any_case(path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for component in path.components() {
        if found.join(component).exists() {
            found.push(component);
            continue;
        }
        let wanted = component.as_os_str().to_str()?.to_lowercase();
        let mut names = entries(&found)
            .filter_map(|entry| Some(entry.file_name()?.to_str()?.to_owned()))
            .filter(|name| name.to_lowercase() == wanted);
        let (Some(name), None) = (names.next(), names.next()) else { return None };
        found.push(name);
    }
    Some(found)
}
