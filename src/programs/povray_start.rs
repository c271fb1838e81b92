//! What any run of povray needs: a scratch folder that it can name, and its arguments on Windows.

use std::path::Path;
use std::{env, fs, io};

use anyhow::{Context, Result};

use crate::files::{Staging, real_path};
use crate::platform;
use crate::pov::is_plain_path;

/// The name of the file, in a run's scratch folder, that has what povray printed.
pub const LOG_FILE: &str = "log.txt";

/// Makes a temporary folder whose path povray can take.
pub fn make_scratch() -> Result<Staging> {
    let mut parents = [env::temp_dir()].into_iter().chain(platform::spare_temporary_folders());
    let parent = parents
        .find(|folder| suits_povray(folder))
        .context("POV-Ray needs a temporary folder with a short name in ASCII; set TMP to one")?;
    Staging::new(&parent, "kf-povray-")
        .with_context(|| format!("cannot write in {}", parent.display()))
}

fn suits_povray(folder: &Path) -> bool {
    // POV-Ray for Windows would take an apostrophe for a quote.
    folder.is_absolute()
        && folder.to_str().is_some_and(|name| is_plain_path(name) && !name.contains('\''))
}

/// What to give POV-Ray for Windows in place of `arguments`, which go in a file in `folder`.
///
/// Its command line is short, keeps the backslash of `\"`, and takes a word that starts with `/`
/// for a command. All this follows its source: it has not been run.
pub fn gui_arguments(
    mut arguments: Vec<String>,
    folder: &Path,
    working_folder: &Path,
) -> io::Result<Vec<String>> {
    // It may move to the folder of the scene, so the working folder must be a library path too.
    let library = real_path(working_folder).display().to_string();
    if is_plain_path(&library) {
        arguments.insert(0, format!("Library_Path=\"{library}\""));
    }
    // It has no standard error. It puts the log beside the image, and refuses a path for it.
    arguments.push(format!("All_File={LOG_FILE}"));

    let ini = folder.join("options.ini");
    fs::write(&ini, arguments.join("\n") + "\n")?;
    Ok(vec!["/NORESTORE".into(), "/EXIT".into(), ini.display().to_string()])
}
