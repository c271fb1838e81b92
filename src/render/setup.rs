//! The INI files and library paths that povray will use when started in the template's folder.

use std::env;
use std::path::{Path, PathBuf};

use super::Settings;
use crate::files::{MIB, decode, read_limited};
use crate::pov::Library;

/// What povray takes from INI files and options, other than the scene.
#[derive(Debug)]
pub struct Setup {
    pub library: Library,
    /// Whether the installation's own settings were found, and with them the standard includes.
    pub knows_standard_paths: bool,
    /// The standard library paths, where another INI file would otherwise hide them.
    pub restored_paths: Vec<PathBuf>,
    /// Every INI file that it reads, or would if it existed.
    pub files: Vec<PathBuf>,
    /// The settings in force, in lower case and without blanks.
    pub settings: Vec<String>,
    /// Scene text that includes whatever the settings put before every scene.
    pub headers: String,
}

impl Setup {
    pub fn new(program: &Path, working_folder: &Path, settings: &Settings) -> Self {
        let prefix = program.ancestors().nth(2).unwrap_or(Path::new("/"));
        let in_home = env::home_dir().map(|home| home.join(".povray"));
        let in_system =
            [prefix.join("etc/povray"), "/etc/povray".into(), "/usr/local/etc/povray".into()];
        let standard = in_home
            .into_iter()
            .chain(in_system)
            .flat_map(|folder| ["3.7", "3.8"].map(|series| folder.join(series).join("povray.ini")))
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
            headers: String::new(),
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
            self.headers += &format!("\n#include \"{header}\"");
        } else if !setting.starts_with(['+', '-'])
            && (!setting.contains('=') || setting.to_ascii_lowercase().starts_with("include_ini"))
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
}
