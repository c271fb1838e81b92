//! Finds the povray program, and learns its version.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs, io, thread};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::find::find_program;
use crate::files::{
    Access, MIB, Revision, name_of, read_limited, state_folder, state_root, write_whole,
};
use crate::platform;
use crate::pov::Installation;
use crate::process::Process;

/// A povray that has not given its version by then is taken to have none.
const VERSION_TIMEOUT: Duration = Duration::from_secs(60);
const MOST_VERSION_LINES: usize = 1000;
/// The folder in `OUT/.kf/` that remembers each program's version.
const VERSIONS_FOLDER: &str = "povray";
/// The names of POV-Ray for Windows, which is a GUI program.
const GUI_NAMES: [&str; 3] = ["pvengine64.exe", "pvengine32-sse2.exe", "pvengine.exe"];

type VersionSource = Box<dyn FnOnce() -> String + Send>;

pub struct Povray {
    pub program: PathBuf,
    version: LazyLock<String, VersionSource>,
}

pub fn find_povray(given: Option<&Path>) -> Result<PathBuf> {
    let found = find_program("povray", given);
    if found.is_err()
        && given.is_none()
        && let Some(gui) = find_gui()
    {
        return Ok(gui);
    }
    found
}

/// Looks for POV-Ray for Windows, whose installer does not put it on PATH.
fn find_gui() -> Option<PathBuf> {
    let mut places: Vec<PathBuf> =
        GUI_NAMES.into_iter().filter_map(|name| which::which(name).ok()).collect();
    for variable in ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"] {
        let Some(root) = env::var_os(variable) else { continue };
        for series in ["v3.7", "v3.8", "v3.8-beta"] {
            let folder = Path::new(&root).join("POV-Ray").join(series).join("bin");
            places.extend(GUI_NAMES.map(|name| folder.join(name)));
        }
    }
    places.into_iter().find(|path| path.is_file())
}

/// Whether a program is POV-Ray for Windows.
pub fn is_gui(program: &Path) -> bool {
    name_of(program).to_ascii_lowercase().starts_with("pvengine")
}

impl Povray {
    /// Asking the version takes a quarter of a second, so it is asked in the background, and the
    /// answer is remembered in `out`.
    pub fn identify(program: PathBuf, out: &Path) -> Self {
        Self::identify_with(program, out, Access::ReadWrite)
    }

    /// As [`Self::identify`], but a new answer is remembered only if `access` allows that.
    pub fn identify_with(program: PathBuf, out: &Path, access: Access) -> Self {
        // If povray will not give a version, then any change to the program counts as a new one.
        let identity =
            format!("{} {} {}", program.display(), Revision::of(&program), platform::host_name());
        let memory = VersionMemory::of(&program, &identity, out);
        if let Some(version) = memory.as_ref().and_then(VersionMemory::read) {
            return Self::with_version(program, version);
        }
        // The GUI has no `--version`, and would stay open.
        if is_gui(&program) {
            return Self::with_version(program, identity);
        }

        let asked = program.clone();
        let inquiry = thread::spawn(move || ask_version(&asked));
        let wait_for_answer: VersionSource = Box::new(move || {
            let Ok(Some(version)) = inquiry.join() else { return identity };
            if let Some(memory) = memory
                && access == Access::ReadWrite
            {
                memory.write(&version);
            }
            version
        });
        Self { program, version: LazyLock::new(wait_for_answer) }
    }

    pub fn with_version(program: PathBuf, version: String) -> Self {
        Self { program, version: LazyLock::new(Box::new(|| version)) }
    }

    /// Whether it is POV-Ray for Windows.
    pub fn is_gui(&self) -> bool {
        is_gui(&self.program)
    }

    pub fn version(&self) -> &str {
        &self.version
    }

    pub fn installation(&self) -> Installation {
        Installation::of(Some(&self.program), || self.version())
    }
}

/// The file in OUT that remembers one program's version.
struct VersionMemory {
    out: PathBuf,
    name: String,
}

impl VersionMemory {
    /// A script has none, since it can start another povray without changing itself.
    fn of(program: &Path, identity: &str, out: &Path) -> Option<Self> {
        if read_limited(program, MIB).is_ok_and(|bytes| bytes.starts_with(b"#!")) {
            return None;
        }
        Some(Self { out: out.to_owned(), name: format!("1-{:016x}", xxh3_64(identity.as_bytes())) })
    }

    fn read(&self) -> Option<String> {
        let path = state_root(&self.out).join(VERSIONS_FOLDER).join(&self.name);
        // Without its line end, the file was cut short.
        version_in(fs::read_to_string(path).ok()?.strip_suffix('\n')?)
    }

    /// This only saves time, so it neither makes OUT nor minds a failure.
    fn write(&self, version: &str) {
        if state_root(&self.out).is_dir()
            && let Ok(folder) = state_folder(&self.out, VERSIONS_FOLDER)
        {
            let _ = write_whole(&folder.join(&self.name), format!("{version}\n").as_bytes());
        }
    }
}

fn ask_version(program: &Path) -> Option<String> {
    let (reader, writer) = io::pipe().ok()?;
    let mut command = Command::new(program);
    command.arg("--version").stdin(Stdio::null()).stdout(writer.try_clone().ok()?).stderr(writer);
    let process = Process::start(&mut command).ok()?;
    // The pipe ends only once kf has let go of its own ends of it.
    drop(command);
    process.wait(VERSION_TIMEOUT)?;

    let lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
    lines.take(MOST_VERSION_LINES).find_map(|line| version_in(&String::from_utf8_lossy(&line)))
}

/// The first line that is like `POV-Ray 3.7.0.10`.
fn version_in(text: &str) -> Option<String> {
    let line = text.lines().find(|line| {
        let number = line.strip_prefix("POV-Ray ");
        number.is_some_and(|number| number.starts_with(|first: char| first.is_ascii_digit()))
    })?;
    Some(line.trim().to_owned())
}
