//! Unix. The figures from /proc and /sys exist only on Linux, and are `None` elsewhere.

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
pub struct Folder(OwnedFd);

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(File::open(path)?.into()))
    }

    pub fn read(&self, name: &str) -> io::Result<File> {
        // Without NONBLOCK, a pipe under a frame's name would wait for a writer.
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Ok(rustix::fs::openat(&self.0, name, flags, Mode::empty())?.into())
    }

    pub fn create(&self, name: &str) -> io::Result<File> {
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        Ok(rustix::fs::openat(&self.0, name, flags, Mode::from_raw_mode(0o666))?.into())
    }

    pub fn rename(&self, name: &str, to: &Self, new_name: &str) -> io::Result<()> {
        Ok(rustix::fs::renameat(&self.0, name, &to.0, new_name)?)
    }
}

/// Changes whenever a file is replaced or written, even if its modification time is put back.
pub fn change_mark(metadata: &Metadata) -> u128 {
    let nanoseconds =
        metadata.ctime().wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec());
    u128::from(metadata.ino()) << 64 | u128::from(nanoseconds.cast_unsigned())
}

/// When a file was last written, or renamed into place.
pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    let since =
        Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since)
}

/// A file that every process which means this folder can lock.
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

pub fn usage(child: &Child) -> Option<Usage> {
    let stat = fs::read_to_string(format!("/proc/{}/stat", child.id())).ok()?;
    // The command's name comes second and may hold blanks, so count from its closing bracket.
    let fields: Vec<&str> = stat.rsplit_once(')')?.1.split_whitespace().collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    Some(Usage {
        cpu_seconds: (field(14)? + field(15)?) as f64
            / rustix::param::clock_ticks_per_second() as f64,
        memory_bytes: field(24)? * rustix::param::page_size() as u64,
    })
}

/// The bytes that the machine, and every cgroup that kf is in, can still give.
pub fn available_memory() -> Option<u64> {
    let meminfo = fs::read_to_string("/proc/meminfo").ok()?;
    let line = meminfo.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let machine = line.split_whitespace().next()?.parse::<u64>().ok()? * 1024;
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    Some(
        cgroup_limit(Path::new("/sys/fs/cgroup"), &groups)
            .map_or(machine, |limit| limit.min(machine)),
    )
}

fn cgroup_limit(root: &Path, groups: &str) -> Option<u64> {
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group: &Path| {
            fs::read_to_string(mount.join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(group).ancestors().filter_map(limit).min()
    });
    limits.min()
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
    fn the_tightest_enclosing_cgroup_sets_the_limit() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("job/step")).unwrap();
        fs::write(root.path().join("job/memory.max"), "5000\n").unwrap();
        fs::write(root.path().join("job/step/memory.max"), "max\n").unwrap();
        assert_eq!(cgroup_limit(root.path(), "0::/job/step\n"), Some(5000));
        assert_eq!(cgroup_limit(root.path(), "0::/\n"), None);
    }
}
