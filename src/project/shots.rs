//! Loads the script of each SHOT line of a film.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::cut::Shot;
use super::files::{ProjectFiles, is_ini};
use super::placement::place_shot;
use super::steps::is_step_pattern;
use super::{LoadOptions, Project};
use crate::diagnostic::{Diagnostic, Problems, quoted};
use crate::files::{folder_of, name_of, real_path};
use crate::pov::split_section;
use crate::script::{Script, SetValue, ShotLine};

/// A shot's folder keeps at most this many characters of its script's name.
const LONGEST_FOLDER_STEM: usize = 32;

/// A shot, with the project that it shows.
pub(super) struct LoadedShot {
    pub shot: Shot,
    pub project: Project,
    /// The path from the film to the shot's script, and the values that the shot sets. Folders in
    /// OUT are named by its hash, so its form must not change.
    pub identity: String,
}

impl LoadedShot {
    /// The name of the shot's folder in OUT. `pace` is empty if the shot plays its own frames.
    ///
    /// The name depends on nothing else in the film, so the folder outlasts any new cut.
    pub fn folder(&self, pace: &str) -> String {
        let stem: String = (self.project.script.source.path.file_stem().unwrap_or_default())
            .to_string_lossy()
            .chars()
            .filter(|&character| character.is_ascii_alphanumeric() || "_-".contains(character))
            .take(LONGEST_FOLDER_STEM)
            .collect();

        let identity = format!("{}{pace}", self.identity);
        if !stem.is_empty() && identity == format!("{stem}.kfs") {
            return stem;
        }
        format!("{stem}_{:08x}", xxh3_64(identity.as_bytes()) as u32)
    }
}

/// The first SHOT line of a script that is a film, or `None` for any other script.
pub fn first_shot<'a>(script: &'a Script, problems: &mut Problems) -> Option<&'a ShotLine> {
    let first = script.shots().next()?;
    // An older script may have notes that look like shots.
    let has_only_notes = script.frames.is_some() && !script.shots().any(ShotLine::names_script);
    if script.source.is_none() && !has_only_notes {
        return Some(first);
    }

    if !first.may_be_note {
        let warning = Diagnostic::error("a film is a script of its own, with no SOURCE or FRAMES")
            .at(first.span)
            .into_warning("SHOT lines are ignored here");
        problems.push(warning);
    }
    None
}

/// Loads and places the shots of the `film` at `film_path`. A shot that fails is reported and left
/// out. `load_project` is called once for each script and set of values.
pub fn load_shots(
    film: &Script,
    film_path: &Path,
    options: &LoadOptions,
    files: &ProjectFiles,
    mut load_project: impl FnMut(&Path, &LoadOptions) -> Option<Project>,
    problems: &mut Problems,
) -> Vec<LoadedShot> {
    if let Some(frames) = film.frames {
        let error = Diagnostic::error("a film is as long as its shots")
            .at(frames.span)
            .help("remove this line, and trim a shot with `to`");
        problems.push(error);
    }

    for point in film.titles().filter_map(|title| title.follow.as_ref()) {
        let error = Diagnostic::error("a film has no scene of its own, with points to follow");
        problems.push(error.at(point.span).help("put this title in the script of a shot"));
    }

    let mut projects = HashMap::new();
    let mut shots: Vec<LoadedShot> = Vec::new();
    for line in film.shots() {
        let Some(path) = find_script(line, files, problems) else { continue };
        let identity = identity(film_path, &path, line);
        let project = projects.entry(identity.clone()).or_insert_with(|| {
            let project = load_project(&path, &options.for_shot(&line.set_options));
            problems.note(project.ok_or_else(|| does_not_load(line)))
        });
        let Some(project) = project.clone() else { continue };

        let previous = shots.last_mut().map(|previous| &mut previous.shot);
        let Some(shot) = problems.note(place_shot(line, path, film, &project.script, previous))
        else {
            continue;
        };

        // The shot's own BLUR overrules the film's.
        let blur = film.blurs().chain(project.script.written.blurs()).last().copied();
        let project = project.with_blur(options.blur.apply(blur));
        shots.push(LoadedShot { shot, project, identity });
    }
    shots
}

/// The path of a shot's script. That of an INI file keeps its `[section]`.
fn find_script(line: &ShotLine, files: &ProjectFiles, problems: &mut Problems) -> Option<PathBuf> {
    let written = &line.file.value;
    let meant = files.path_meant_by(&line.file);
    if is_step_pattern(&meant) {
        return Some(meant);
    }
    if !is_ini(written) {
        return files.find(&line.file, problems);
    }

    let (file, _) = split_section(written);
    let path = files.find(&line.file.span.holding(file.to_owned()), problems)?;
    let section = &written[file.len()..];
    if section.is_empty() {
        return Some(path);
    }
    Some(path.with_file_name(format!("{}{section}", name_of(&path))))
}

fn does_not_load(line: &ShotLine) -> Diagnostic {
    Diagnostic::error(format!("the shot {} does not load", quoted(&line.file.value)))
        .at(line.file.span)
}

/// See [`LoadedShot::identity`].
fn identity(film: &Path, shot_script: &Path, line: &ShotLine) -> String {
    let relative = pathdiff::diff_paths(real_path(shot_script), real_path(folder_of(film)));
    let mut identity =
        relative.as_deref().unwrap_or(shot_script).to_string_lossy().replace('\\', "/");

    let mut sets = line.set_options.clone();
    sets.sort_by(|a, b| a.name.cmp(&b.name));
    for set in sets {
        identity += &match set.value {
            SetValue::Value(value) => format!("\n{}={:?}", set.name, value.parts()),
            SetValue::Text(text) => format!("\n{}={}:{text}", set.name, text.len()),
        };
    }
    identity
}
