//! `kf init`, which starts a new animation.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::console;
use super::examples::{EXAMPLES, ExampleFile};
use super::inspect::{
    Listing, describe_model_in_script, describe_space, describe_trajectory_in_script, list_scene,
};
use crate::diagnostic::{Diagnostic, printable, quoted};
use crate::file_type::FileType;
use crate::files::{name_of, real_path, with_any_case};
use crate::project::{CLASSIC_SCRIPT, Turntable};
use crate::script::file_field;

/// Start a new animation from an example, or from your own scene or model
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf init my-walk --example walk")]
pub struct Arguments {
    /// The folder to write in; it is made if need be
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The example to start from
    #[arg(long, value_name = "NAME", default_value = EXAMPLES[0].name)]
    #[arg(value_parser = example_names())]
    example: String,
    /// Write a turntable of this scene, INI file, model or trajectory instead, and list what else can move in it
    #[arg(long, value_name = "scene.pov", conflicts_with = "example")]
    from: Option<PathBuf>,
}

fn example_names() -> PossibleValuesParser {
    let names =
        EXAMPLES.iter().map(|example| PossibleValue::new(example.name).help(example.summary));
    PossibleValuesParser::new(names)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let folder = &arguments.folder;
    let script = folder.join(CLASSIC_SCRIPT).display().to_string();
    let written = if let Some(scene) = &arguments.from {
        let text = turntable_script(scene, folder)?;
        write_new_files(folder, &[ExampleFile { name: CLASSIC_SCRIPT, bytes: text.as_bytes() }])?;
        script.clone()
    } else {
        let example = EXAMPLES.iter().find(|example| example.name == arguments.example);
        write_new_files(folder, example.context("there is no such example")?.files)?;
        format!("{script} and the files that it names")
    };
    console::print(&format!("Wrote {written}. Next: kf preview {}\n", shlex::try_quote(&script)?))
}

/// A turntable of `file` for `folder`, with comments that describe the file.
fn turntable_script(file: &Path, folder: &Path) -> Result<String> {
    // A scene may have any name.
    let file_type = FileType::from_name(name_of(file)).unwrap_or(FileType::Scene);
    ensure!(file_type != FileType::Script, "{} is a script already", file.display());
    let field = field_for(file, folder)?;
    let description = if file_type.is_model() {
        describe_model_in_script(file, Turntable::MODEL_NAME)?
    } else if file_type == FileType::Trajectory {
        describe_trajectory_in_script(file)?
    } else {
        let list = list_scene(file, Listing::Summary)?;
        list.text + &describe_space(file, &list.declared_objects)?
    };

    let mut script = Turntable::default().script(&field, file_type, None);
    script += "\n// What the file holds. To use a statement, copy it to a line of its own.\n";
    for line in description.lines() {
        script += format!("// {}", printable(line)).trim_end();
        script.push('\n');
    }
    Ok(script)
}

/// The field by which a script in `folder` names `file`.
fn field_for(file: &Path, folder: &Path) -> Result<String, Diagnostic> {
    let relative = pathdiff::diff_paths(real_path(file), real_path(folder));
    let path = relative.as_deref().unwrap_or(file);
    // With forward slashes, the script works on every system.
    let text = path.to_str().map(|text| text.replace(std::path::MAIN_SEPARATOR, "/"));
    text.as_deref().and_then(file_field).ok_or_else(|| {
        Diagnostic::error(format!("a script cannot name {}", quoted(&path.to_string_lossy())))
            .help("rename it, without quotes or control characters")
    })
}

/// Writes the `files` into `folder`, unless any of them is there already.
fn write_new_files(folder: &Path, files: &[ExampleFile<'_>]) -> Result<()> {
    // A name that differs only in case would be the same file on Windows, and would be hidden here.
    if folder.exists()
        && let Some(taken) = files.iter().find_map(|file| with_any_case(&folder.join(file.name)))
    {
        let message = format!("{} is there already, so nothing was written", taken.display());
        bail!(Diagnostic::error(message).help("Choose an empty folder."));
    }

    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    for file in files {
        let path = folder.join(file.name);
        File::create_new(&path)
            .and_then(|mut created| created.write_all(file.bytes))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
