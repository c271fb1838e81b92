//! All that povray takes from INI files, its environment and its command line.

mod installation;
mod syntax;

use std::env;
use std::path::{Path, PathBuf};

use super::Library;
use crate::files::{MIB, Revisions, decode, read_limited};
pub use installation::Installation;
pub use syntax::{Setting, parse_argument};

const MOST_INI_FILES: usize = 1000;

/// An INI file that a script takes its scene from.
#[derive(Clone, Debug)]
pub struct SourceIni {
    pub path: PathBuf,
    pub section: Option<String>,
}

/// The options of a povray that is started in the template's folder.
#[derive(Clone, Debug)]
pub struct Options {
    pub library: Library,
    /// The standard library paths, where another INI file would otherwise hide them.
    pub restored_paths: Vec<PathBuf>,
    /// The INI files that it reads, in order.
    pub ini_files: Vec<PathBuf>,
    /// Those, and each place where it would read one if there were one.
    pub revisions: Revisions,
    pub source: Option<SourceIni>,
    /// The keys of that file's shell commands, which are not run.
    pub skipped_commands: Vec<String>,
    /// The folders of the includes that come with POV-Ray.
    standard_paths: Vec<PathBuf>,
    /// In order: the last of each key wins.
    settings: Vec<Setting>,
}

impl Options {
    /// `arguments` are the user's own, from after `--`.
    pub fn read(
        installation: &Installation,
        working_folder: &Path,
        source: Option<SourceIni>,
        arguments: &[String],
    ) -> Self {
        let mut standard = Self::none(working_folder);
        if !standard.read_first(&installation.ini_places) {
            standard.library.paths.extend(installation.includes.clone());
        }
        let standard_paths = standard.library.paths.clone();
        let nearer = env::var_os("POVINI").into_iter().chain(["povray.ini".into()]);
        let nearer: Vec<PathBuf> = nearer.map(|name| working_folder.join(name)).collect();
        let mut options = Self::none(working_folder);
        if options.read_first(&nearer) {
            options.restored_paths = standard.library.paths;
        } else {
            standard.revisions.merge(options.revisions);
            options = standard;
        }
        options.standard_paths = standard_paths;
        source.into_iter().for_each(|source| options.read_source(source));
        arguments
            .iter()
            .flat_map(|argument| parse_argument(argument))
            .for_each(|setting| options.apply(setting));
        options.library.paths.extend(options.restored_paths.clone());
        options.library.paths.extend(env::var_os("POVINC").map(PathBuf::from));
        options
    }

    fn none(working_folder: &Path) -> Self {
        Self {
            library: Library { working_folder: working_folder.to_owned(), paths: Vec::new() },
            restored_paths: Vec::new(),
            ini_files: Vec::new(),
            revisions: Revisions::default(),
            source: None,
            skipped_commands: Vec::new(),
            standard_paths: Vec::new(),
            settings: Vec::new(),
        }
    }

    fn read_source(&mut self, source: SourceIni) {
        let start = self.settings.len();
        self.revisions.note(&source.path);
        self.read_ini(&source.path, source.section.as_deref());
        let commands =
            self.settings.extract_if(start.., |setting| setting.key.ends_with("_command"));
        self.skipped_commands = commands.map(|setting| setting.key).collect();
        // Jitter would make an image depend on how the work was shared out.
        self.settings.retain(|setting| setting.key != "jitter");
        self.source = Some(source);
    }

    /// Whether a file is one of those that come with POV-Ray.
    pub fn is_standard(&self, path: &Path) -> bool {
        self.standard_paths
            .iter()
            .any(|folder| folder.is_absolute() && path.parent() == Some(folder))
    }

    /// The number that starts a value, as POV-Ray reads one.
    pub fn number(&self, key: &str) -> Option<f64> {
        let value = self.value(key)?.trim();
        value[..value
            .find(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c))
            .unwrap_or(value.len())]
            .parse()
            .ok()
    }

    fn first_file<'p>(&mut self, places: &'p [PathBuf]) -> Option<&'p PathBuf> {
        places.iter().inspect(|path| self.revisions.note(path)).find(|path| path.is_file())
    }

    /// Returns whether any of `places` has a file.
    fn read_first(&mut self, places: &[PathBuf]) -> bool {
        self.first_file(places).map(|file| self.read_ini(file, None)).is_some()
    }

    fn read_ini(&mut self, file: &Path, section: Option<&str>) {
        self.ini_files.push(file.to_owned());
        let text = read_limited(file, MIB).map(decode).unwrap_or_default();
        syntax::parse_ini(&text, section).into_iter().for_each(|setting| self.apply(setting));
    }

    fn apply(&mut self, setting: Setting) {
        match setting.key.as_str() {
            "library_path" => self.library.paths.push(setting.value.clone().into()),
            // POV-Ray itself would follow a loop of INI files until it crashed.
            "include_ini" if self.ini_files.len() < MOST_INI_FILES => {
                let (name, section) = split_section(&setting.value);
                let places = self.library.ini_places(name);
                if let Some(file) = self.first_file(&places) {
                    self.read_ini(file, section);
                }
            }
            _ => {}
        }
        self.settings.push(setting);
    }

    /// Every value that `key` is given, in order.
    pub fn all<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Setting> {
        self.settings.iter().filter(move |setting| setting.key == key)
    }

    pub fn value<'a>(&'a self, key: &'a str) -> Option<&'a str> {
        self.all(key).last().map(|setting| setting.value.as_str()).filter(|value| !value.is_empty())
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.all(key).last().is_some_and(Setting::is_on)
    }

    /// Whether a shell command runs at `stage`, which is `pre` or `post`.
    pub fn runs_command(&self, stage: &str) -> bool {
        ["scene", "frame"]
            .iter()
            .any(|unit| self.value(&format!("{stage}_{unit}_command")).is_some())
    }
}

/// `name.ini[section]` in its two parts.
pub fn split_section(written: &str) -> (&str, Option<&str>) {
    written.split_once('[').map_or((written, None), |(name, rest)| (name, rest.split(']').next()))
}
