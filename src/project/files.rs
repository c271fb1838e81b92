//! The one way in which loading reaches the disk.
//!
//! Every file that is found, sought or read here is noted in the sources. The watcher and the
//! overwrite guard both rely on that list being whole.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::steps::is_step_pattern;
use crate::diagnostic::{Diagnostic, Problems, Report, did_you_mean, quoted};
use crate::file_type::FileType;
use crate::files::{MIB, entries, folder_of, is_utf16, locate, read_limited, with_any_case};
use crate::pov::split_section;
use crate::script::file_field;
use crate::source::{Source, Sources, Spanned};

/// The script that KF.jar looks for in a folder.
pub const CLASSIC_SCRIPT: &str = "Script.kfs";
pub const LARGEST_SCRIPT: u64 = 64 * MIB;

/// Finds and reads the files of a project, forgiving paths that were written on another machine.
pub struct ProjectFiles {
    sources: Arc<Sources>,
}

impl ProjectFiles {
    pub fn new(sources: &Arc<Sources>) -> Self {
        Self { sources: Arc::clone(sources) }
    }

    /// The record of the files, for a reader that opens further files itself.
    pub fn sources(&self) -> &Arc<Sources> {
        &self.sources
    }

    /// Finds a file that a script names. Its path is taken from that script's folder.
    pub fn find(&self, written: &Spanned<String>, problems: &mut Problems) -> Option<PathBuf> {
        let script = self.sources.get(written.span.file);
        if let Some(file) = &script.implied_by
            && written.value == name_in_script(file)
        {
            self.sources.look_for(file);
            return Some(file.clone());
        }

        let folder = folder_of(&script.path);
        let shown = quoted(&written.value);

        let Some(found) = locate(folder, &written.value) else {
            let sought = folder.join(&written.value);
            self.sources.look_for(&sought);
            let error = Diagnostic::error(format!("cannot find {shown}"))
                .at(written.span)
                .help("the path is taken from the script's folder")
                .prefer_help(suggest_similar_file(&sought));
            problems.push(error);
            return None;
        };

        self.sources.look_for(&found.path);
        if !found.exact {
            let used = found.path.strip_prefix(folder).unwrap_or(&found.path).display();
            let warning = Diagnostic::warning(format!("there is no {shown}, so `{used}` is used"))
                .at(written.span)
                .help(format!("write `{used}`"));
            problems.push(warning);
        }
        Some(found.path)
    }

    /// The path that a script means by a name, whether or not there is such a file.
    pub fn path_meant_by(&self, written: &Spanned<String>) -> PathBuf {
        let script = self.sources.get(written.span.file);
        match &script.implied_by {
            Some(path) if is_step_pattern(path) => path.clone(),
            _ => folder_of(&script.path).join(written.value.replace('\\', "/")),
        }
    }

    /// Reads a text that messages may quote.
    pub fn read_text(&self, path: &Path, limit: u64) -> io::Result<Arc<Source>> {
        self.sources.read_text(path, limit)
    }

    /// Reads a file that no message quotes, such as a font.
    pub fn read_binary(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.sources.look_for(path);
        read_limited(path, limit)
    }

    /// Reads a scene, which keeps whatever encoding it has.
    pub fn read_scene(&self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        let scene = self.sources.read_bytes(path).map_err(|cause| {
            Diagnostic::error(format!("cannot read the template {}: {cause}", path.display()))
        })?;
        if is_utf16(scene.bytes()) {
            let error = Diagnostic::error("the template is UTF-16, which POV-Ray cannot read");
            return Err(error.help("save it as UTF-8"));
        }
        Ok(scene)
    }

    /// Reads the script that a user gives: a file, a folder, or an INI file with a section.
    pub fn read_script(&self, given: &Path, report: &mut Report) -> Option<Arc<Source>> {
        let named = script_file(given);
        let path = with_any_case(&named).unwrap_or_else(|| named.clone());
        let source = match self.read_script_file(&path) {
            Ok(source) => source,
            Err(error) => {
                report.push(error);
                return None;
            }
        };

        // An editor may hold a script that has never been saved, and then neither path exists.
        if !named.exists() && path.exists() {
            let message = format!("there is no {}, so {} is used", named.display(), path.display());
            report.push(Diagnostic::warning(message).help("the names differ only in letter case"));
        }
        Some(source)
    }

    fn read_script_file(&self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        let is_scene =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pov"));
        if is_scene || FileType::from_name(path).is_some_and(FileType::is_model) {
            let kind = if is_scene { "a scene" } else { "a model" };
            return Err(Diagnostic::error(format!("{} is {kind}, not a script", path.display()))
                .help(
                    "`kf render FILE --turntable` shows it from all sides, \
                     `kf render 'NAME_*.pov'` plays numbered steps, \
                     and `kf init DIR --from FILE` writes a script to edit",
                ));
        }
        self.read_text(path, LARGEST_SCRIPT).map_err(|cause| {
            Diagnostic::error(format!("cannot read the script {}: {cause}", path.display()))
                .help("`kf --help` lists the commands")
                .prefer_help(suggest_similar_file(path))
        })
    }
}

/// Whether a path, which may end in a `[section]`, is that of an INI file.
pub fn is_ini(path: &str) -> bool {
    FileType::from_name(path) == Some(FileType::Ini)
}

/// What the script that kf makes for a file calls that file. This is its name, unless a script's
/// line cannot hold that.
pub fn name_in_script(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    if file_field(&name).is_some() {
        return name.into_owned();
    }
    name.replace(|character: char| character.is_control() || character == '"', "\u{fffd}")
}

/// The file that a user means by the path of a script.
pub fn script_file(given: &Path) -> PathBuf {
    if given.is_dir() {
        return given.join(CLASSIC_SCRIPT);
    }
    if let Some(name) = given.to_str()
        && is_ini(name)
        && !given.exists()
    {
        let (file, _section) = split_section(name);
        return file.into();
    }
    given.to_owned()
}

/// A hint that names the file that is most like a missing one in the same folder.
pub fn suggest_similar_file(path: &Path) -> Option<String> {
    if path.exists() {
        return None;
    }
    let names: Vec<String> = entries(folder_of(path))
        .filter_map(|entry| Some(entry.file_name()?.to_str()?.to_owned()))
        .collect();
    did_you_mean(path.file_name()?.to_str()?, names.iter().map(String::as_str))
}
