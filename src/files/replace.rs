//! Replacing a file whole: it is written under another name and then renamed, so no reader ever
//! sees half of it.
//!
//! Each call also lists the target's folder, to remove the unfinished files that a killed kf left
//! there. Code that writes a file for every frame uses a [`Staging`](super::Staging) instead.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::paths::{behind_links, folder_of, or_here};
use super::temporary::{TemporaryPath, machine_prefix, remove_abandoned};
use crate::platform;

/// Replaces `path`, or the file that it links to, with `bytes`, or leaves it as it was.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_special(path) {
        return fs::write(path, bytes);
    }

    let target = behind_links(path);
    let mut unfinished = UnfinishedFile::beside(&target)?;
    unfinished.file.write_all(bytes)?;
    if let Ok(old) = target.metadata() {
        unfinished.file.set_permissions(old.permissions())?;
    }
    unfinished.rename_to(&target)
}

/// Moves a finished file to `to`, or to where that links, on any disk.
pub fn move_whole(from: &Path, to: &Path) -> io::Result<()> {
    let target = behind_links(to);
    if is_special(&target) {
        io::copy(&mut File::open(from)?, &mut File::create(target)?)?;
        return Ok(());
    }

    if platform::replace(from, &target).is_ok() {
        remove_abandoned(folder_of(&target), &hidden_prefix());
        return Ok(());
    }

    // A rename cannot cross from one disk to another.
    let mut unfinished = UnfinishedFile::beside(&target)?;
    io::copy(&mut File::open(from)?, &mut unfinished.file)?;
    unfinished.rename_to(&target)
}

/// Fails if no file can be made in the folder of `path`, which replacing it needs.
pub fn check_writable_beside(path: &Path) -> io::Result<()> {
    UnfinishedFile::beside(path)?;
    Ok(())
}

/// Whether `path` is something like a device or a pipe, which a rename would itself replace.
fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

fn hidden_prefix() -> String {
    format!(".kf-{}", machine_prefix())
}

/// A hidden file with the user's ordinary permissions, which is removed unless it is renamed.
struct UnfinishedFile {
    file: File,
    name: TemporaryPath,
}

impl UnfinishedFile {
    fn beside(target: &Path) -> io::Result<Self> {
        let name = TemporaryPath::reserve(or_here(folder_of(target)), &hidden_prefix())?;
        let file = File::create_new(name.path())?;
        Ok(Self { file, name })
    }

    fn rename_to(self, target: &Path) -> io::Result<()> {
        // Closing the file first sends its bytes to a network disk before the new name appears.
        drop(self.file);
        platform::replace(self.name.path(), target)
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;
    use crate::files::entries;

    /// Leaves in `folder` what a kf leaves when it is killed in the middle of a write.
    fn leave_litter(folder: &Path) {
        let name = format!("{}killed", hidden_prefix());
        fs::write(folder.join(&name), "half").unwrap();
        fs::write(folder.join(name + ".lock"), "").unwrap();
    }

    fn contents(folder: &Path) -> Vec<PathBuf> {
        entries(folder).collect()
    }

    #[test]
    fn writing_and_moving_remove_what_a_killed_write_left() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("sheet.png");

        leave_litter(folder.path());
        write_whole(&target, b"written").unwrap();
        assert_eq!(contents(folder.path()), [target.as_path()]);
        assert_eq!(fs::read(&target).unwrap(), b"written");

        leave_litter(folder.path());
        fs::write(folder.path().join("finished"), "moved").unwrap();
        move_whole(&folder.path().join("finished"), &target).unwrap();
        assert_eq!(contents(folder.path()), [target.as_path()]);
        assert_eq!(fs::read(&target).unwrap(), b"moved");
    }

    #[test]
    fn writes_in_one_folder_at_the_same_time_all_succeed() {
        let folder = tempfile::tempdir().unwrap();
        std::thread::scope(|scope| {
            for writer in 0..4 {
                let target = folder.path().join(writer.to_string());
                scope.spawn(move || {
                    for round in 0..100 {
                        write_whole(&target, &[round]).unwrap();
                        assert_eq!(fs::read(&target).unwrap(), [round]);
                    }
                });
            }
        });
        assert_eq!(contents(folder.path()).len(), 4);
    }

    #[test]
    #[cfg(unix)]
    fn a_write_goes_through_a_link_and_keeps_the_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let script = folder.path().join("script");
        let link = folder.path().join("link");
        fs::write(&script, "old").unwrap();
        fs::set_permissions(&script, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("script", &link).unwrap();

        write_whole(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&script).unwrap(), b"new");
        assert_eq!(script.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
