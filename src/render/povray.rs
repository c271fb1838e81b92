//! The povray program, as it will behave when started in the template's folder.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use super::Settings;
use crate::files::{MIB, Revision, decode, or_here, read_limited, state_folder, write_whole};
use crate::platform;
use crate::pov::Library;

#[derive(Clone, Debug)]
pub struct Povray {
    program: PathBuf,
    pub version: String,
}

/// What povray takes from INI files and options, other than the scene.
#[derive(Debug)]
pub struct Setup {
    pub library: Library,
    /// Whether the installation's own settings were found, and with them the standard includes.
    pub knows_standard_paths: bool,
    /// The standard library paths, where another INI file would otherwise hide them.
    pub restored_paths: Vec<PathBuf>,
    /// Every INI file or header that it reads, or would if it existed.
    pub files: Vec<PathBuf>,
    /// The settings in force, each as written.
    pub settings: Vec<String>,
}

impl Povray {
    /// Asking the version takes a quarter of a second, so the answer is kept in `out`.
    pub fn identify(program: PathBuf, out: &Path) -> Result<Self> {
        let identity =
            format!("{program:?} {:?} {}", Revision::of(&program), platform::host_name());
        let note = state_folder(out, "povray")
            .map(|folder| folder.join(format!("1-{:016x}", xxh3_64(identity.as_bytes()))));
        // A script can start another povray without changing itself.
        let is_script = read_limited(&program, MIB).is_ok_and(|bytes| bytes.starts_with(b"#!"));
        let note = note.ok().filter(|_| !is_script);
        let remembered = note.as_ref().and_then(|note| fs::read_to_string(note).ok());
        if let Some(version) =
            remembered.as_deref().and_then(|text| text.strip_suffix('\n')).and_then(version_in)
        {
            return Ok(Self { program, version });
        }

        let asked = Command::new(&program).arg("--version").stdin(Stdio::null()).output();
        let asked = asked.with_context(|| format!("cannot run {}", program.display()))?;
        let Some(version) =
            version_in(&String::from_utf8_lossy(&[asked.stdout, asked.stderr].concat()))
        else {
            bail!("{} does not answer `--version` as POV-Ray would", program.display());
        };
        if let Some(note) = note {
            // It only saves time.
            let _ = write_whole(&note, format!("{version}\n").as_bytes());
        }
        Ok(Self { program, version })
    }

    pub fn command(&self, setup: &Setup) -> Command {
        let mut command = Command::new(&self.program);
        command
            .current_dir(or_here(&setup.library.working_folder))
            .stdin(Stdio::null())
            .stdout(Stdio::null());
        platform::supervise(&mut command);
        command
    }

    pub fn setup(&self, working_folder: &Path, settings: &Settings) -> Setup {
        let series = self
            .version
            .trim_start_matches("POV-Ray ")
            .split('.')
            .take(2)
            .collect::<Vec<_>>()
            .join(".");
        let prefix = self.program.ancestors().nth(2).unwrap_or(Path::new("/"));
        let in_home = env::home_dir().map(|home| home.join(".povray"));
        let in_system =
            [prefix.join("etc/povray"), "/etc/povray".into(), "/usr/local/etc/povray".into()];
        let standard = in_home
            .into_iter()
            .chain(in_system)
            .map(|it| it.join(&series).join("povray.ini"))
            .find(|it| it.is_file());
        let from_environment = env::var_os("POVINI").map(|path| working_folder.join(path));
        let nearer: Vec<PathBuf> =
            from_environment.into_iter().chain([working_folder.join("povray.ini")]).collect();
        let chosen = nearer.iter().find(|path| path.is_file()).cloned();

        let empty = || Setup {
            library: Library::only(working_folder),
            knows_standard_paths: standard.is_some(),
            restored_paths: Vec::new(),
            files: nearer.clone(),
            settings: Vec::new(),
        };
        let mut setup = empty();
        standard.iter().for_each(|file| setup.read_ini(file));
        if let Some(file) = chosen {
            setup = Setup { restored_paths: setup.library.paths, ..empty() };
            setup.read_ini(&file);
        }
        settings.options.iter().for_each(|option| setup.apply(option));
        setup.library.paths.extend(setup.restored_paths.clone());
        setup
    }
}

fn version_in(text: &str) -> Option<String> {
    let is_version = |line: &&str| {
        line.strip_prefix("POV-Ray ")
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    text.lines().find(is_version).map(|line| line.trim().to_owned())
}

impl Setup {
    fn read_ini(&mut self, file: &Path) {
        const MOST_FILES: usize = 1000;
        self.files.push(file.to_owned());
        let Some(bytes) = read_limited(file, MIB).ok().filter(|_| self.files.len() < MOST_FILES)
        else {
            return;
        };
        for line in
            decode(bytes).lines().map(|line| line.split(';').next().unwrap_or_default().trim())
        {
            if line.starts_with(['+', '-']) {
                shlex::split(line).unwrap_or_default().iter().for_each(|switch| self.apply(switch));
            } else if !line.is_empty() && !line.starts_with('[') {
                self.apply(line);
            }
        }
    }

    fn apply(&mut self, setting: &str) {
        self.settings.push(setting.to_ascii_lowercase().replace(' ', ""));
        let value_of = |switch: &str, key: &str| {
            let after_switch = || {
                let rest = setting.strip_prefix(['+', '-'])?;
                rest.get(..switch.len())
                    .filter(|it| it.eq_ignore_ascii_case(switch))
                    .map(|_| &rest[switch.len()..])
            };
            let after_key =
                setting.split_once('=').filter(|(name, _)| name.trim().eq_ignore_ascii_case(key));
            after_key
                .map(|(_, value)| value)
                .or_else(after_switch)
                .map(|value| value.trim().trim_matches('"'))
        };
        if let Some(path) = value_of("L", "Library_Path") {
            self.library.paths.push(path.into());
        } else if let Some(header) = value_of("HI", "Include_Header") {
            self.settings.push(format!("#include \"{header}\"\n"));
        } else if !setting.starts_with(['+', '-'])
            && (!setting.contains('=') || value_of("\0", "Include_INI").is_some())
        {
            // A bare word names an INI file, perhaps with a `[section]`.
            let name =
                setting.rsplit('=').next().and_then(|it| it.split('[').next()).unwrap_or_default();
            for file in self.library.candidates(name.trim().trim_matches('"'), &["ini"]) {
                if !self.files.contains(&file) {
                    self.read_ini(&file);
                }
            }
        }
    }

    /// Scene text that includes whatever the settings put before every scene.
    pub fn headers(&self) -> String {
        self.settings.iter().filter(|it| it.starts_with("#include ")).map(String::as_str).collect()
    }
}
