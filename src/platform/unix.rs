//! The calls as Unix has them. The figures from /proc and /sys exist only on Linux, and are
//! `None` elsewhere.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, SystemTime};

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal};

use super::Usage;

/// An open folder, which saves walking its path for every file.
pub struct OpenFolder(OwnedFd);

impl OpenFolder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(File::open(path)?.into()))
    }

    /// Opens a file in this folder for reading.
    pub fn read(&self, name: &str) -> io::Result<File> {
        // Without NONBLOCK, a pipe under a frame's name would wait for a writer.
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Ok(rustix::fs::openat(&self.0, name, flags, Mode::empty())?.into())
    }

    /// Makes a new file in this folder, and fails if the name is taken.
    pub fn create(&self, name: &str) -> io::Result<File> {
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        Ok(rustix::fs::openat(&self.0, name, flags, Mode::from_raw_mode(0o666))?.into())
    }

    /// Moves a file to the folder `to`, over any other that is called `new_name`.
    pub fn rename(&self, name: &str, to: &Self, new_name: &str) -> io::Result<()> {
        Ok(rustix::fs::renameat(&self.0, name, &to.0, new_name)?)
    }
}

/// A number that changes whenever a file is replaced or written, even if its modification time is
/// put back.
pub fn change_mark(metadata: &Metadata) -> u128 {
    let nanoseconds =
        metadata.ctime().wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec());
    u128::from(metadata.ino()) << 64 | u128::from(nanoseconds.cast_unsigned())
}

/// When a file was last written, or renamed into place.
pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    let seconds = metadata.ctime().try_into().ok()?;
    let nanoseconds = metadata.ctime_nsec().try_into().ok()?;
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanoseconds))
}

/// A file to lock on behalf of a folder. It is the same one by whichever path the folder is named.
pub fn lock_file_for(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

/// Puts the child in a group of its own, so that kf alone decides when it stops. On Linux it also
/// dies with the thread that starts it, even if kf is killed outright.
pub fn supervise(command: &mut Command) {
    command.process_group(0);
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    // SAFETY: between fork and exec this makes one system call, and neither allocates nor locks.
    unsafe {
        command
            .pre_exec(|| Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?));
    }
}

/// Kills a supervised child that has not been waited for, and anything that it started.
pub fn kill(child: &mut Child) {
    let _ = rustix::process::kill_process_group(Pid::from_child(child), Signal::KILL);
}

/// What a running child has used so far.
pub fn usage(child: &Child) -> Option<Usage> {
    /// The numbers that proc(5) gives to these fields.
    const USER_TICKS: usize = 14;
    const SYSTEM_TICKS: usize = 15;
    const RESIDENT_PAGES: usize = 24;

    let stat = fs::read_to_string(format!("/proc/{}/stat", child.id())).ok()?;
    let ticks = stat_field(&stat, USER_TICKS)? + stat_field(&stat, SYSTEM_TICKS)?;
    let pages = stat_field(&stat, RESIDENT_PAGES)?;
    Some(Usage {
        cpu_seconds: ticks as f64 / rustix::param::clock_ticks_per_second() as f64,
        memory_bytes: pages * rustix::param::page_size() as u64,
    })
}

/// A numeric field of `/proc/PID/stat`, counted from 1.
fn stat_field(stat: &str, number: usize) -> Option<u64> {
    // The command's name comes second and may hold blanks, so count from its closing bracket.
    let (_, from_third) = stat.rsplit_once(')')?;
    from_third.split_whitespace().nth(number - 3)?.parse().ok()
}

/// The bytes that the machine, and every cgroup that kf is in, can still give.
pub fn available_memory() -> Option<u64> {
    let meminfo = fs::read_to_string("/proc/meminfo").ok()?;
    let line = meminfo.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let kibibytes: u64 = line.split_whitespace().next()?.parse().ok()?;
    let available = kibibytes * 1024;

    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    match cgroup_limit(Path::new("/sys/fs/cgroup"), &memberships) {
        Some(limit) => Some(limit.min(available)),
        None => Some(available),
    }
}

/// The tightest memory limit of the cgroups in `memberships`, the text of `/proc/self/cgroup`.
fn cgroup_limit(root: &Path, memberships: &str) -> Option<u64> {
    memberships.lines().filter_map(|line| membership_limit(root, line)).min()
}

/// The tightest memory limit on one group and those around it. `line` is `ID:CONTROLLERS:/GROUP`.
fn membership_limit(root: &Path, line: &str) -> Option<u64> {
    let (_id, rest) = line.split_once(':')?;
    let (controllers, group) = rest.split_once(":/")?;
    match controllers {
        // Version 2 of cgroups has one tree for all controllers, and names none.
        "" => tightest_limit(root, group, "memory.max"),
        "memory" => tightest_limit(&root.join("memory"), group, "memory.limit_in_bytes"),
        _ => None,
    }
}

fn tightest_limit(mount: &Path, group: &str, limit_file: &str) -> Option<u64> {
    let groups = Path::new(group).ancestors();
    groups.filter_map(|group| read_number(&mount.join(group).join(limit_file))).min()
}

fn read_number(path: &Path) -> Option<u64> {
    fs::read_to_string(path).ok()?.trim().parse().ok()
}

/// A canonical path as people and other programs write it.
pub fn plain_path(path: PathBuf) -> PathBuf {
    path
}

/// Renames a file over any other of that name.
pub fn replace(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Folders for scratch files, for when the usual one has a name that POV-Ray cannot take.
pub fn spare_temporary_folders() -> Vec<PathBuf> {
    vec!["/tmp".into()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_counted_past_a_command_name_with_blanks_and_brackets() {
        let stat = "812 (pov (3.7) ray) S 40 50 60";
        assert_eq!(stat_field(stat, 4), Some(40));
        assert_eq!(stat_field(stat, 6), Some(60));
        assert_eq!(stat_field(stat, 7), None);
    }

    #[test]
    fn the_tightest_enclosing_cgroup_sets_the_limit() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("job/step")).unwrap();
        fs::write(root.path().join("job/memory.max"), "5000\n").unwrap();
        fs::write(root.path().join("job/step/memory.max"), "max\n").unwrap();
        assert_eq!(cgroup_limit(root.path(), "0::/job/step\n"), Some(5000));
        assert_eq!(cgroup_limit(root.path(), "0::/\n"), None);
    }
}
