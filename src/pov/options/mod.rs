//! All the options that povray takes from INI files, its environment and its command line.

mod installation;
mod setting;
mod switches;
mod syntax;

use std::env;
use std::path::{Path, PathBuf};

use super::Library;
use crate::files::{MIB, Revisions, decode, read_limited};
pub use installation::Installation;
pub use setting::Setting;
pub use syntax::{parse_argument, split_section};

/// POV-Ray itself would follow a loop of INI files until it crashed. kf stops after this many.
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
    /// The library paths that kf must pass on: the standard ones if a nearer INI file hides them, and
    /// those that kf adds.
    pub restored_paths: Vec<PathBuf>,
    /// The INI files that povray reads, in order.
    pub ini_files: Vec<PathBuf>,
    /// Those files, and each path where povray would read one if there were one.
    pub revisions: Revisions,
    pub source: Option<SourceIni>,
    /// The keys of the shell commands in the `source`, which are not run.
    pub skipped_commands: Vec<String>,
    /// The folders of the includes that come with POV-Ray.
    standard_paths: Vec<PathBuf>,
    /// Every setting in the order that povray reads them. The last of each key wins.
    settings: Vec<Setting>,
}

impl Options {
    /// Reads povray's default INI file, then the `source`, and then the `arguments`, which are the
    /// user's own from after `--`.
    pub fn read(
        installation: &Installation,
        working_folder: &Path,
        source: Option<SourceIni>,
        arguments: &[String],
    ) -> Self {
        let mut options = Self::defaults(installation, working_folder);
        if let Some(source) = source {
            options.read_source(source);
        }
        for setting in arguments.iter().flat_map(|argument| parse_argument(argument)) {
            options.apply(setting);
        }

        options.library.paths.extend_from_slice(&options.restored_paths);
        if let Some(folder) = env::var_os("POVINC") {
            options.library.paths.push(folder.into());
        }
        options
    }

    /// povray reads just one default INI file: the one that `POVINI` names, or else the working
    /// folder's, or else the installation's.
    fn defaults(installation: &Installation, working_folder: &Path) -> Self {
        let mut installed = Self::installed(installation, working_folder);

        let mut nearer_places = Vec::new();
        if let Some(name) = env::var_os("POVINI") {
            nearer_places.push(working_folder.join(name));
        }
        nearer_places.push(working_folder.join("povray.ini"));

        let mut nearer = Self::empty(working_folder);
        let Some(file) = nearer.first_file(&nearer_places) else {
            installed.revisions.merge(nearer.revisions);
            return installed;
        };
        nearer.read_ini(file, None);
        nearer.restored_paths = installed.library.paths;
        nearer.standard_paths = installed.standard_paths;
        nearer
    }

    fn installed(installation: &Installation, working_folder: &Path) -> Self {
        let mut options = Self::empty(working_folder);
        if let Some(file) = options.first_file(&installation.ini_places) {
            options.read_ini(file, None);
        } else if let Some(includes) = &installation.includes {
            options.library.paths.push(includes.clone());
        }
        options.standard_paths = options.library.paths.clone();
        options
    }

    fn empty(working_folder: &Path) -> Self {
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
        let first_new = self.settings.len();
        self.revisions.note(&source.path);
        self.read_ini(&source.path, source.section.as_deref());

        let commands =
            self.settings.extract_if(first_new.., |setting| setting.key.ends_with("_command"));
        self.skipped_commands = commands.map(|setting| setting.key).collect();
        // Jitter would make an image depend on how the work was shared out.
        self.settings.retain(|setting| setting.key != "jitter");
        self.source = Some(source);
    }

    /// The first of `places` that has a file. Each one that is tried is noted in the revisions.
    fn first_file<'p>(&mut self, places: &'p [PathBuf]) -> Option<&'p Path> {
        for path in places {
            self.revisions.note(path);
            if path.is_file() {
                return Some(path);
            }
        }
        None
    }

    fn read_ini(&mut self, file: &Path, section: Option<&str>) {
        self.ini_files.push(file.to_owned());
        let text = read_limited(file, MIB).map(decode).unwrap_or_default();
        for setting in syntax::parse_ini(&text, section) {
            self.apply(setting);
        }
    }

    fn apply(&mut self, setting: Setting) {
        match setting.key.as_str() {
            "library_path" => self.library.paths.push(PathBuf::from(&setting.value)),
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

    /// Has povray search one more folder, which is given from the working folder.
    pub fn add_library_path(&mut self, path: &Path) {
        self.restored_paths.push(path.to_owned());
        self.library.paths.push(path.to_owned());
    }

    /// Whether a file is one of those that come with POV-Ray.
    pub fn is_standard(&self, path: &Path) -> bool {
        self.standard_paths
            .iter()
            .any(|folder| folder.is_absolute() && path.parent() == Some(folder))
    }

    /// Every setting of `key`, in order.
    pub fn all<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Setting> {
        self.settings.iter().filter(move |setting| setting.key == key)
    }

    /// The last value of `key`, unless that is empty.
    pub fn value<'a>(&'a self, key: &'a str) -> Option<&'a str> {
        let setting = self.all(key).last()?;
        if setting.value.is_empty() { None } else { Some(&setting.value) }
    }

    /// The number that starts the value of `key`. POV-Ray ignores whatever follows it.
    pub fn number(&self, key: &str) -> Option<f64> {
        let value = self.value(key)?.trim();
        let digits = value.split(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c)).next()?;
        digits.parse().ok()
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.all(key).last().is_some_and(Setting::is_on)
    }

    /// Whether povray runs a shell command before the scene or before each frame.
    pub fn runs_command_before(&self) -> bool {
        self.value("pre_scene_command").is_some() || self.value("pre_frame_command").is_some()
    }

    /// Whether povray runs a shell command after the scene or after each frame.
    pub fn runs_command_after(&self) -> bool {
        self.value("post_scene_command").is_some() || self.value("post_frame_command").is_some()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// The options in a folder with these `files`. One called `source.ini` is the script's.
    fn read(files: &[(&str, &str)], arguments: &[&str]) -> Options {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let installation = Installation { ini_places: Vec::new(), includes: Some("std".into()) };
        let source = SourceIni { path: folder.path().join("source.ini"), section: None };
        let arguments: Vec<String> = arguments.iter().map(ToString::to_string).collect();
        Options::read(&installation, folder.path(), Some(source), &arguments)
    }

    #[test]
    fn arguments_override_the_source_which_overrides_the_defaults() {
        let files = [("povray.ini", "+W1 +H1 +Q1"), ("source.ini", "+H2 +Q2")];
        let options = read(&files, &["Quality=3rd"]);
        assert_eq!(options.number("width"), Some(1.0));
        assert_eq!(options.number("height"), Some(2.0));
        assert_eq!(options.number("quality"), Some(3.0));
    }

    #[test]
    fn a_nearer_ini_does_not_hide_the_standard_includes() {
        let options = read(&[("povray.ini", "+Lmine")], &[]);
        assert_eq!(options.library.paths[..2], [Path::new("mine"), Path::new("std")]);
        assert_eq!(options.restored_paths, [Path::new("std")]);
    }

    #[test]
    fn only_the_sources_shell_commands_are_skipped() {
        let options = read(&[("source.ini", "Pre_Frame_Command=a")], &["Post_Scene_Command=b"]);
        assert_eq!(options.skipped_commands, ["pre_frame_command"]);
        assert!(!options.runs_command_before());
        assert!(options.runs_command_after());
    }
}
