//! The povray program and its version.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use xxhash_rust::xxh3::xxh3_64;

use crate::files::{MIB, Revision, or_here, read_limited, state_folder, write_whole};
use crate::platform;

pub struct Povray {
    pub program: PathBuf,
    version: LazyLock<String, Box<dyn FnOnce() -> String + Send>>,
}

impl Povray {
    /// Asking the version takes a quarter of a second, so it is asked in the background, and the
    /// answer is kept in `out`.
    pub fn identify(program: PathBuf, out: &Path) -> Self {
        let identity =
            format!("{program:?} {:?} {}", Revision::of(&program), platform::host_name());
        let name = format!("1-{:016x}", xxh3_64(identity.as_bytes()));
        // A script can start another povray without changing itself.
        let is_script = read_limited(&program, MIB).is_ok_and(|bytes| bytes.starts_with(b"#!"));
        let note = state_folder(out, "povray").ok().filter(|_| !is_script).map(|it| it.join(name));
        let asked = program.clone();
        let inquiry = std::thread::spawn(move || find_version(&asked, note.as_deref()));
        // If it will not say, then any change to the program counts as a new version.
        let version = move || inquiry.join().ok().flatten().unwrap_or(identity);
        Self { program, version: LazyLock::new(Box::new(version)) }
    }

    pub fn version(&self) -> &str {
        &self.version
    }

    pub fn command(&self, working_folder: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(or_here(working_folder)).stdin(Stdio::null()).stdout(Stdio::null());
        platform::supervise(&mut command);
        command
    }
}

fn find_version(program: &Path, note: Option<&Path>) -> Option<String> {
    let remembered = note.and_then(|note| fs::read_to_string(note).ok());
    if let Some(version) = remembered.and_then(|text| version_in(text.strip_suffix('\n')?)) {
        return Some(version);
    }
    let answer = Command::new(program).arg("--version").stdin(Stdio::null()).output().ok()?;
    let version = version_in(&String::from_utf8_lossy(&[answer.stdout, answer.stderr].concat()))?;
    if let Some(note) = note {
        // It only saves time.
        let _ = write_whole(note, format!("{version}\n").as_bytes());
    }
    Some(version)
}

fn version_in(text: &str) -> Option<String> {
    let is_version = |line: &&str| {
        line.strip_prefix("POV-Ray ")
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    text.lines().find(is_version).map(|line| line.trim().to_owned())
}
