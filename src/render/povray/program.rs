//! The povray program and its version.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{fs, io, thread};

use xxhash_rust::xxh3::xxh3_64;

use super::windows::{find_gui, is_gui};
use crate::files::{MIB, Revision, read_limited, state_folder, state_root, write_whole};
use crate::platform;
use crate::pov::Installation;
use crate::process::Process;
use crate::render::find_program;

/// A povray that has not given its version by then is taken to have none.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Povray {
    pub program: PathBuf,
    version: LazyLock<String, Box<dyn FnOnce() -> String + Send>>,
}

pub fn find_povray(given: Option<&Path>) -> anyhow::Result<PathBuf> {
    find_program("povray", given)
        .or_else(|error| find_gui().filter(|_| given.is_none()).ok_or(error))
}

impl Povray {
    /// Whether it is POV-Ray for Windows.
    pub fn is_gui(&self) -> bool {
        is_gui(&self.program)
    }

    /// Asking the version takes a quarter of a second, so it is asked in the background, and the
    /// answer is kept in `out`.
    pub fn identify(program: PathBuf, out: &Path) -> Self {
        let identity =
            format!("{} {} {}", program.display(), Revision::of(&program), platform::host_name());
        // A script can start another povray without changing itself.
        let is_script = read_limited(&program, MIB).is_ok_and(|bytes| bytes.starts_with(b"#!"));
        let note = (!is_script).then(|| format!("1-{:016x}", xxh3_64(identity.as_bytes())));
        let remembered = note
            .as_ref()
            .and_then(|note| fs::read_to_string(state_root(out).join("povray").join(note)).ok());
        let remembered = remembered.and_then(|text| version_in(text.strip_suffix('\n')?));
        let (asked, out) = (program.clone(), out.to_owned());
        // The GUI has no `--version`, and would stay open.
        let inquiry = (remembered.is_none() && !is_gui(&program))
            .then(|| thread::spawn(move || ask_version(&asked)));
        let version = move || {
            let answer = inquiry.and_then(|inquiry| inquiry.join().ok().flatten());
            if let Some((version, note)) =
                answer.as_ref().zip(note).filter(|_| state_root(&out).is_dir())
            {
                // It only saves time.
                let _ = state_folder(&out, "povray").and_then(|folder| {
                    write_whole(&folder.join(note), format!("{version}\n").as_bytes())
                });
            }
            // If it will not say, then any change to the program counts as a new version.
            remembered.or(answer).unwrap_or(identity)
        };
        Self { program, version: LazyLock::new(Box::new(version)) }
    }

    pub fn version(&self) -> &str {
        &self.version
    }

    pub fn installation(&self) -> Installation {
        Installation::of(Some(&self.program), || self.version())
    }
}

fn ask_version(program: &Path) -> Option<String> {
    let (reader, writer) = io::pipe().ok()?;
    let process = Process::start(
        Command::new(program)
            .arg("--version")
            .stdin(Stdio::null())
            .stdout(writer.try_clone().ok()?)
            .stderr(writer),
    );
    process.ok()?.wait(PATIENCE)?;
    let lines = io::BufRead::split(io::BufReader::new(reader), b'\n').map_while(Result::ok);
    lines.take(1000).find_map(|line| version_in(&String::from_utf8_lossy(&line)))
}

fn version_in(text: &str) -> Option<String> {
    let is_version = |line: &&str| {
        line.strip_prefix("POV-Ray ")
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    text.lines().find(is_version).map(|line| line.trim().to_owned())
}
