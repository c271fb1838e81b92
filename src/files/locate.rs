//! Finds a file whose path was written on another machine.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::paths::entries;

/// The file that a written path was taken to mean.
pub struct Located {
    pub path: PathBuf,
    /// This is false if the file is only the likeliest stand-in for the one named.
    pub exact: bool,
}

/// Whether a name that a file gives is a path on this machine.
pub fn is_local(name: &str) -> bool {
    // On Windows, two slashes would name another machine.
    !name.contains("://") && !name.replace('\\', "/").starts_with("//")
}

/// Finds the file that a script in `folder` calls `written`.
pub fn locate(folder: &Path, written: &str) -> Option<Located> {
    let with_slashes = written.replace('\\', "/");
    for spelling in [written, &with_slashes] {
        let path = folder.join(spelling);
        if path.exists() {
            return Some(Located { path, exact: true });
        }
    }

    let path = find_stand_in(folder, &with_slashes)?;
    if path.is_file() { Some(Located { path, exact: false }) } else { None }
}

/// Looks for `written` in any letter case. An absolute path may be from another machine, so its
/// last part is also looked for in `folder`.
fn find_stand_in(folder: &Path, written: &str) -> Option<PathBuf> {
    if let Some(path) = with_any_case(&folder.join(written)) {
        return Some(path);
    }

    let has_drive = written.as_bytes().get(1) == Some(&b':');
    if !has_drive && !written.starts_with('/') {
        return None;
    }
    let name = written.rsplit(['/', ':']).next()?;
    with_any_case(&folder.join(name))
}

/// `path` itself if it exists, or else the only path that differs from it just in letter case.
pub fn with_any_case(path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for component in path.components() {
        if found.join(component).exists() {
            found.push(component);
        } else {
            let name = only_name_like(&found, component.as_os_str().to_str()?)?;
            found.push(name);
        }
    }
    Some(found)
}

/// The name in `folder` that is `wanted` but for its case, unless there are none or several.
fn only_name_like(folder: &Path, wanted: &str) -> Option<String> {
    let wanted = wanted.to_lowercase();
    let mut names = Vec::new();
    for entry in entries(folder) {
        if let Some(name) = entry.file_name().and_then(OsStr::to_str)
            && name.to_lowercase() == wanted
        {
            names.push(name.to_owned());
        }
    }
    if names.len() == 1 { names.pop() } else { None }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_path_from_windows_finds_its_file() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::create_dir(folder.join("scenes")).unwrap();
        fs::write(folder.join("scenes/ball.pov"), "").unwrap();
        fs::write(folder.join("room.pov"), "").unwrap();

        let relative = locate(folder, r"scenes\ball.pov").unwrap();
        assert_eq!(relative.path, folder.join("scenes/ball.pov"));
        assert!(relative.exact);

        let absolute = locate(folder, r"Q:\Work\room.pov").unwrap();
        assert_eq!(absolute.path, folder.join("room.pov"));
        assert!(!absolute.exact);

        assert!(locate(folder, r"elsewhere\room.pov").is_none());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn another_letter_case_serves_only_if_it_leaves_no_choice() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("Ball.pov"), "").unwrap();
        assert_eq!(with_any_case(&folder.join("BALL.POV")), Some(folder.join("Ball.pov")));

        fs::write(folder.join("ball.pov"), "").unwrap();
        assert_eq!(with_any_case(&folder.join("BALL.POV")), None);
    }
}
