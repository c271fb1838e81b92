//! An INI file and a driver, for people who start POV-Ray themselves.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::driver::include;
use crate::diagnostic::Diagnostic;
use crate::files::{MIB, read_limited, real_path, write_whole};
use crate::frames::Frame;
use crate::output::Output;
use crate::pov::{Opening, Options, Setting, is_plain_path};

const MARK: &str = "Written by kf --ini, which replaces this file.";

/// The lines that a source INI file adds. `library` is the path from OUT to its folder.
fn carried_over(options: &Options, library: &str) -> String {
    const KEYS: &str = "width height quality antialias antialias_threshold antialias_depth sampling_method initial_clock final_clock \
                        cyclic_animation declare include_header output_alpha file_gamma bits_per_color version";
    if options.source.is_none() {
        return "Antialias=on\n".into();
    }
    let paths = options.all("library_path").map(|path| {
        format!("Library_Path=\"{}\"\n", Path::new(library).join(&path.value).display())
    });
    let others = KEYS
        .split(' ')
        .flat_map(|key| options.all(key))
        .map(|Setting { key, value }| format!("{key}={value}\n"));
    paths.chain(others).collect()
}

pub struct LoopFiles {
    ini_name: String,
    files: [(PathBuf, String); 2],
}

impl LoopFiles {
    /// Composes and checks them, and writes nothing.
    pub fn new(output: &Output) -> Result<Self> {
        let (project, naming) = (&output.project, &output.naming);
        let first = naming.name(Frame(1));
        ensure!(
            is_plain_path(&first),
            Diagnostic::error(format!("POV-Ray cannot open a frame called {first}"))
                .help("Choose a plain name with `--name`.")
        );
        let options = &project.finder().options;
        let library = pathdiff::diff_paths(
            real_path(&options.library.working_folder),
            real_path(&output.folder),
        );
        let library =
            Path::new(".").join(library.unwrap_or_default()).to_string_lossy().replace('\\', "/");
        ensure!(
            is_plain_path(&library),
            Diagnostic::error(format!("POV-Ray cannot follow the path {library}"))
                .help("Put OUT inside the template's folder.")
        );

        let stem = Some(naming.prefix.trim_end_matches(['_', '-', '.', ' ']))
            .filter(|stem| !stem.is_empty())
            .unwrap_or("frames");
        let frames = project.timeline().timing.frames;
        let [first, last] = project.numbering.range(frames);
        let number = format!("frame_number - {first} + {}", naming.first_number);
        let driver = [
            format!("// {MARK}\n"),
            Opening::of(project.scene().main()).repeated().unwrap_or_default(),
            include(&naming.prefix, &number, naming.width, &naming.suffix),
        ];
        let ini = [
            format!("; {MARK}\n; Run it from this folder.\n"),
            format!("Input_File_Name=\"{stem}.driver\"\nOutput_File_Name=\"{stem}-loop-.png\"\n"),
            format!("Library_Path=\"{library}\"\n{}Jitter=off\n", carried_over(options, &library)),
            format!(
                "Initial_Frame={first}\nFinal_Frame={last}\nSubset_End_Frame={}\n",
                first + frames - 1
            ),
        ];

        let ini_name = format!("{stem}.ini");
        let files = [
            (output.folder.join(format!("{stem}.driver")), driver.concat()),
            (output.folder.join(&ini_name), ini.concat()),
        ];
        for (path, _) in &files {
            let is_ours = !path.exists()
                || read_limited(path, MIB)
                    .is_ok_and(|old| String::from_utf8_lossy(&old).contains(MARK));
            ensure!(
                is_ours,
                Diagnostic::error(format!(
                    "{} is in the way, and kf did not write it",
                    path.display()
                ))
                .help("Move it, or choose another `--name`.")
            );
        }
        Ok(Self { ini_name, files })
    }

    /// Returns the INI file's name.
    pub fn write(self) -> Result<String> {
        for (path, text) in &self.files {
            if !std::fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
                write_whole(path, text.as_bytes())
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        Ok(self.ini_name)
    }
}
