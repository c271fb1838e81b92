//! The files that stand for a script, and the script that each kind stands for.
//!
//! Such a script is text in memory, and is loaded like any other. It depends only on the file and
//! the options, so every shard and Slurm task makes the same one.

use std::path::Path;
use std::sync::Arc;

use super::files::{ProjectFiles, is_ini, name_in_script, script_file};
use crate::diagnostic::{Diagnostic, Problems, Report, quoted};
use crate::files::name_of;
use crate::pov::split_section;
use crate::script::{Includes, ParseInputs, Script, file_field};
use crate::source::Source;

/// The script that a user means by a path: the one in that file or folder, or the one that the file
/// stands for.
pub fn script_for(given: &Path, files: &ProjectFiles, report: &mut Report) -> Option<Arc<Source>> {
    let source = files.read_script(given, report)?;
    if !is_ini(name_of(given)) || has_source_line(&source) {
        return Some(source);
    }
    match ini_script(given, &source.path, files) {
        Ok(script) => Some(script),
        Err(error) => {
            report.push(error);
            None
        }
    }
}

/// Whether a text is a script, whatever its file is called.
fn has_source_line(source: &Source) -> bool {
    let inputs = ParseInputs { includes: &Includes::default(), sets: &[], frames: None };
    Script::parse(source.text(), &inputs, &mut Problems::default()).source.is_some()
}

/// An INI file stands for a script that has that file as its SOURCE, and nothing else.
fn ini_script(given: &Path, file: &Path, files: &ProjectFiles) -> Result<Arc<Source>, Diagnostic> {
    let text = format!("SOURCE:{}\n", field_for(given, file)?);
    Ok(files.sources().add_implied_script(file, text, file))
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
