//! The files that stand for a script, and the script that each kind stands for.
//!
//! Such a script is text in memory, and is loaded like any other. It depends only on the file and
//! the options, so every shard and Slurm task makes the same one.

use std::path::Path;
use std::sync::Arc;

use super::LoadOptions;
use super::files::{ProjectFiles, is_ini, name_in_script, script_file, suggest_similar_file};
use super::scene_setup::SceneSetup;
use super::steps::{is_step_pattern, read_pattern};
use super::turntable::Turntable;
use crate::diagnostic::{Diagnostic, Problems, Report, Severity, quoted};
use crate::file_type::FileType;
use crate::files::name_of;
use crate::pov::split_section;
use crate::script::{Includes, ParseInputs, Script, file_field};
use crate::source::Source;

/// The script that a user means by a path: the one in that file or folder, or the one that the file
/// stands for.
pub fn script_for(
    given: &Path,
    options: &LoadOptions,
    files: &ProjectFiles,
    report: &mut Report,
) -> Option<Arc<Source>> {
    let implied = if is_step_pattern(given) {
        steps_script(given, options, files)
    } else if let Some(turntable) = options.turntable {
        turntable_script(given, turntable, options, files, report)
    } else if FileType::from_name(given) == Some(FileType::Trajectory) && !given.is_dir() {
        trajectory_script(given, files)
    } else {
        let source = files.read_script(given, report)?;
        if !is_ini(name_of(given)) || has_source_line(&source) {
            return Some(source);
        }
        ini_script(given, &source.path, files)
    };

    match implied {
        Ok(script) => Some(script),
        Err(error) => {
            report.push(error);
            None
        }
    }
}

/// Whether a text is a script, whatever its file is called.
fn has_source_line(source: &Source) -> bool {
    let inputs = ParseInputs {
        includes: &Includes::default(),
        sets: &[],
        frames: None,
        measurements: &Arc::default(),
    };
    Script::parse(source.text(), &inputs, &mut Problems::default()).source.is_some()
}

/// An INI file stands for a script that has that file as its SOURCE, and nothing else.
fn ini_script(given: &Path, file: &Path, files: &ProjectFiles) -> Result<Arc<Source>, Diagnostic> {
    let text = format!("SOURCE:{}\n", field_for(given, file)?);
    Ok(files.sources().add_implied_script(file, text, file))
}

/// A pattern of numbered steps stands for a script with that as its SOURCE.
fn steps_script(
    given: &Path,
    options: &LoadOptions,
    files: &ProjectFiles,
) -> Result<Arc<Source>, Diagnostic> {
    let pattern = read_pattern(given)?;
    let name = given.strip_prefix(&pattern.folder).unwrap_or(given).to_string_lossy();
    let field = file_field(&name).unwrap_or_else(|| "*".to_owned());
    let text = match options.turntable {
        Some(turntable) => turntable.script(&field, FileType::Scene, options.fps),
        None => format!("SOURCE:{field}\n"),
    };
    let shown_as = pattern.folder.join(name.replace(['/', '\\'], "_"));
    Ok(files.sources().add_implied_script(&shown_as, text, given))
}

/// A trajectory stands for a script that plays it on the stage.
fn trajectory_script(file: &Path, files: &ProjectFiles) -> Result<Arc<Source>, Diagnostic> {
    check_exists(file, files)?;
    let text = format!("TRAJECTORY:{}:{}\n", Turntable::TRAJECTORY_NAME, field_for(file, file)?);
    let shown_as = file.with_file_name(format!("the script for {}", name_in_script(file)));
    Ok(files.sources().add_implied_script(&shown_as, text, file))
}

fn check_exists(file: &Path, files: &ProjectFiles) -> Result<(), Diagnostic> {
    files.sources().look_for(file);
    if let Err(cause) = file.metadata() {
        let error = Diagnostic::error(format!("cannot read {}: {cause}", file.display()));
        return Err(error.prefer_help(suggest_similar_file(file)));
    }
    Ok(())
}

fn turntable_script(
    given: &Path,
    turntable: Turntable,
    options: &LoadOptions,
    files: &ProjectFiles,
    report: &mut Report,
) -> Result<Arc<Source>, Diagnostic> {
    let file_type = type_to_turn(given)?;
    let file = script_file(given);
    check_exists(&file, files)?;
    if file_type == FileType::Ini {
        check_ini_to_turn(&file, section_of(given), options, report)?;
    }

    let text = turntable.script(&field_for(given, &file)?, file_type, options.fps);
    let shown_as = file.with_file_name(format!("{} --turntable", name_in_script(&file)));
    Ok(files.sources().add_implied_script(&shown_as, text, &file))
}

fn type_to_turn(given: &Path) -> Result<FileType, Diagnostic> {
    let path = given.display();
    let file_type = if given.is_dir() { None } else { FileType::from_name(given) };
    match file_type {
        Some(file_type @ (FileType::Scene | FileType::Ini | FileType::Trajectory)) => Ok(file_type),
        Some(file_type) if file_type.is_model() => Ok(file_type),
        Some(FileType::Script) => Err(Diagnostic::error(format!(
            "{path} is a script, and `--turntable` takes the place of one"
        ))
        .help("leave `--turntable` out, or give it the scene or the model itself")),
        _ => Err(Diagnostic::error(format!("`--turntable` cannot show {path}")).help(
            "give it a .pov scene, an .ini file, a trajectory, or a glTF, STL, OBJ or PLY model",
        )),
    }
}

/// Refuses an INI file that names no scene, and says what becomes of an animation in one.
fn check_ini_to_turn(
    file: &Path,
    section: Option<&str>,
    options: &LoadOptions,
    report: &mut Report,
) -> Result<(), Diagnostic> {
    let Some(setup) = SceneSetup::of_ini(file, section, &options.povray)? else {
        return Err(Diagnostic::error(format!("{} names no scene", file.display()))
            .help("add a line such as `Input_File_Name=scene.pov`"));
    };
    if let Some(frames @ 2..) = setup.frames() {
        let message = format!("the animation in {} plays once during the turn", file.display());
        let help = format!(
            "`--turntable={frames}` keeps its own frames, and `-- +KI0 +KF0` holds its clock at 0"
        );
        report.push(Diagnostic::new(Severity::Note, message).help(help));
    }
    Ok(())
}

/// The field that names `file`, with the `[section]` that the path was given with.
fn field_for(given: &Path, file: &Path) -> Result<String, Diagnostic> {
    let mut name = name_in_script(file);
    if let Some(section) = section_of(given) {
        name += &format!("[{section}]");
    }
    file_field(&name).ok_or_else(|| {
        Diagnostic::error(format!("kf cannot take the section of {}", quoted(&name)))
    })
}

fn section_of(given: &Path) -> Option<&str> {
    if script_file(given) == given { None } else { split_section(name_of(given)).1 }
}
