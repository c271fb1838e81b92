//! An INI file and a driver scene, for people who start POV-Ray's own loop themselves.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::driver::{NumberedFiles, driver_scene};
use crate::diagnostic::Diagnostic;
use crate::files::{MIB, read_limited, real_path, write_whole};
use crate::frames::Frame;
use crate::output::Output;
use crate::pov::{Options, is_plain_path};

/// Both files say this, and kf replaces no file that does not.
const MARK: &str = "Written by kf --ini, which replaces this file.";

/// The settings of a source INI file that are copied.
const COPIED_KEYS: [&str; 16] = [
    "width",
    "height",
    "quality",
    "antialias",
    "antialias_threshold",
    "antialias_depth",
    "sampling_method",
    "initial_clock",
    "final_clock",
    "cyclic_animation",
    "declare",
    "include_header",
    "output_alpha",
    "file_gamma",
    "bits_per_color",
    "version",
];

pub struct LoopFiles {
    ini_name: String,
    driver: LoopFile,
    ini: LoopFile,
}

struct LoopFile {
    path: PathBuf,
    text: String,
}

impl LoopFiles {
    /// Composes the files and checks their places, but writes nothing.
    pub fn new(output: &Output) -> Result<Self> {
        let first_name = output.naming.name(Frame(1));
        ensure!(
            is_plain_path(&first_name),
            Diagnostic::error(format!("POV-Ray cannot open a frame called {first_name}"))
                .help("Choose a plain name with `--name`.")
        );

        let stem = match output.naming.prefix.trim_end_matches(['_', '-', '.', ' ']) {
            "" => "frames",
            stem => stem,
        };
        let ini_name = format!("{stem}.ini");
        let ini = LoopFile { path: output.folder.join(&ini_name), text: ini_text(output, stem)? };
        let driver = LoopFile {
            path: output.folder.join(format!("{stem}.driver")),
            text: driver_text(output),
        };
        driver.check_place()?;
        ini.check_place()?;
        Ok(Self { ini_name, driver, ini })
    }

    /// Returns the INI file's name.
    pub fn write(self) -> Result<String> {
        self.driver.write()?;
        self.ini.write()?;
        Ok(self.ini_name)
    }
}

impl LoopFile {
    fn check_place(&self) -> Result<()> {
        let is_kfs = read_limited(&self.path, MIB)
            .is_ok_and(|old| String::from_utf8_lossy(&old).contains(MARK));
        let message = format!("{} is in the way, and kf did not write it", self.path.display());
        ensure!(
            is_kfs || !self.path.exists(),
            Diagnostic::error(message).help("Move it, or choose another `--name`.")
        );
        Ok(())
    }

    fn write(&self) -> Result<()> {
        if fs::read(&self.path).is_ok_and(|old| old == self.text.as_bytes()) {
            return Ok(());
        }
        write_whole(&self.path, self.text.as_bytes())
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn driver_text(output: &Output) -> String {
    let project = &output.project;
    let naming = &output.naming;
    let [first, _] = project.numbering.range(project.timeline().timing.frames);
    let files = NumberedFiles {
        prefix: &naming.prefix,
        number: &format!("frame_number - {first} + {}", naming.first_number),
        width: naming.width,
        suffix: &naming.suffix,
    };
    format!("// {MARK}\n{}", driver_scene(project.scene().main(), &files))
}

fn ini_text(output: &Output, stem: &str) -> Result<String> {
    let project = &output.project;
    let options = &project.finder().options;
    let library = path_from(&output.folder, &options.library.working_folder);
    ensure!(
        is_plain_path(&library),
        Diagnostic::error(format!("POV-Ray cannot follow the path {library}"))
            .help("Put OUT inside the template's folder.")
    );

    let frames = project.timeline().timing.frames;
    let [first, last] = project.numbering.range(frames);
    let mut lines = vec![
        format!("; {MARK}"),
        "; Run it from this folder.".into(),
        format!("Input_File_Name=\"{stem}.driver\""),
        format!("Output_File_Name=\"{stem}-loop-.png\""),
        format!("Library_Path=\"{library}\""),
    ];
    lines.extend(quality_lines(options, &library));
    lines.extend([
        "Jitter=off".into(),
        format!("Initial_Frame={first}"),
        format!("Final_Frame={last}"),
        format!("Subset_End_Frame={}", first + frames - 1),
    ]);
    Ok(lines.join("\n") + "\n")
}

/// The relative path from one folder to another, as POV-Ray takes it.
fn path_from(start: &Path, end: &Path) -> String {
    let relative = pathdiff::diff_paths(real_path(end), real_path(start)).unwrap_or_default();
    Path::new(".").join(relative).to_string_lossy().replace('\\', "/")
}

/// The settings of a source INI file, or else kf's own. `library` is the path to that file's folder.
fn quality_lines(options: &Options, library: &str) -> Vec<String> {
    if options.source.is_none() {
        return vec!["Antialias=on".into()];
    }
    let mut lines = Vec::new();
    for path in options.all("library_path") {
        lines.push(format!("Library_Path=\"{}\"", Path::new(library).join(&path.value).display()));
    }
    for setting in COPIED_KEYS.into_iter().flat_map(|key| options.all(key)) {
        lines.push(format!("{}={}", setting.key, setting.value));
    }
    lines
}
