//! POV-Ray for Windows, which is a GUI program. All this follows its source: it has not been run.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::files::{name_of, real_path};
use crate::pov::is_plain_path;

const NAMES: [&str; 3] = ["pvengine64.exe", "pvengine32-sse2.exe", "pvengine.exe"];

pub fn is_gui(program: &Path) -> bool {
    name_of(program).to_ascii_lowercase().starts_with("pvengine")
}

/// Its installer does not put it on PATH.
pub fn find_gui() -> Option<PathBuf> {
    let roots = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"]
        .into_iter()
        .filter_map(env::var_os)
        .map(PathBuf::from);
    let folders = roots.flat_map(|root| {
        ["v3.7", "v3.8", "v3.8-beta"].map(|series| root.join("POV-Ray").join(series).join("bin"))
    });
    let installed = folders.flat_map(|folder| NAMES.map(|name| folder.join(name)));
    NAMES
        .into_iter()
        .filter_map(|name| which::which(name).ok())
        .chain(installed)
        .find(|path| path.is_file())
}

/// Its command line is short, keeps the backslash of `\"`, and takes a word that starts with `/`
/// for a command. So the options go in a file in `folder`, and this returns what to give instead.
pub fn gui_arguments(
    options: &[String],
    folder: &Path,
    working_folder: &Path,
) -> io::Result<Vec<String>> {
    // It may move to the folder of the scene, and it has no standard error.
    let library =
        Some(real_path(working_folder).display().to_string()).filter(|path| is_plain_path(path));
    let library = library.map(|path| format!("Library_Path=\"{path}\""));
    // POV-Ray puts the log beside the image, and refuses a path.
    let log = "All_File=log.txt".to_owned();
    let lines: Vec<String> =
        library.into_iter().chain(options.iter().cloned()).chain([log]).collect();
    let ini = folder.join("options.ini");
    fs::write(&ini, lines.join("\n") + "\n")?;
    Ok(vec!["/NORESTORE".into(), "/EXIT".into(), ini.display().to_string()])
}
