//! Follows a script's SOURCE line to its scene.

use std::path::Path;

use super::PovrayContext;
use super::files::{LARGEST_SCRIPT, ProjectFiles, is_ini};
use super::scene_setup::SceneSetup;
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::MOST_FRAMES;
use crate::pov::split_section;
use crate::script::Script;

/// Whether a script's SOURCE is an INI file.
pub fn has_ini_source(script: &Script) -> bool {
    script.source.as_ref().is_some_and(|name| is_ini(&name.value))
}

/// The scene that a script's SOURCE leads to. This is `None` if there is no such line, and after an
/// error.
pub fn follow_source(
    script: &Script,
    context: &PovrayContext,
    files: &ProjectFiles,
    problems: &mut Problems,
) -> Option<SceneSetup> {
    let name = script.source.as_ref()?;
    if !is_ini(&name.value) {
        return Some(SceneSetup::of_scene(files.find(name, problems)?, context));
    }

    let (file, section) = split_section(&name.value);
    let path = files.find(&name.span.holding(file.to_owned()), problems)?;
    let setup = follow_ini(&path, section, script, context, files);
    problems.note(setup.map_err(|error| error.at(name.span)))
}

fn follow_ini(
    path: &Path,
    section: Option<&str>,
    script: &Script,
    context: &PovrayContext,
    files: &ProjectFiles,
) -> Result<SceneSetup, Diagnostic> {
    // Any text may be a template, even an INI file, and it is one if it has placeholders.
    if has_placeholders(path, script, files) {
        return Ok(SceneSetup::of_scene(path.to_owned(), context));
    }

    match SceneSetup::of_ini(path, section, context)? {
        Some(setup) if setup.frames().is_some_and(|frames| frames > MOST_FRAMES) => {
            Err(Diagnostic::error(format!("this has more than the limit of {MOST_FRAMES} frames")))
        }
        Some(setup) => Ok(setup),
        None if script.frames.is_none() && script.statements.is_empty() => {
            Err(Diagnostic::error("this INI file names no scene")
                .help("add a line such as `Input_File_Name=scene.pov`"))
        }
        None => Ok(SceneSetup::of_scene(path.to_owned(), context)),
    }
}

/// Whether an option of an INI file has the name of one of the script's tracks as its value.
fn has_placeholders(ini: &Path, script: &Script, files: &ProjectFiles) -> bool {
    let Ok(source) = files.read_text(ini, LARGEST_SCRIPT) else { return false };
    let values: Vec<&str> = source.text().whole.lines().filter_map(option_value).collect();
    script.tracks().any(|line| values.contains(&line.name().value.as_str()))
}

/// The value on a line such as `Width=640 ; a comment`.
fn option_value(line: &str) -> Option<&str> {
    let without_comment = line.split(';').next()?;
    let (_key, value) = without_comment.split_once('=')?;
    Some(value.trim())
}
