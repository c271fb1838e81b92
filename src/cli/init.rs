//! `kf init`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::console;
use super::inspect::list_handles;
use crate::diagnostic::{Diagnostic, printable};
use crate::files::{real_path, with_any_case};
use crate::project::CLASSIC_SCRIPT;
use crate::script::quoted_if_needed;

struct Example {
    name: &'static str,
    summary: &'static str,
    files: &'static [(&'static str, &'static [u8])],
}

macro_rules! example {
    ($name:literal, $summary:literal, $folder:literal, $($file:literal),+) => {
        Example {
            name: $name,
            summary: $summary,
            files: &[$(($file, include_bytes!(concat!("../../", $folder, $file)))),+],
        }
    };
}

const EXAMPLES: [Example; 13] = [
    example!(
        "bounce",
        "a bouncing ball: keys, eases and a loop",
        "examples/bounce/",
        "Script.kfs",
        "bounce.pov"
    ),
    example!(
        "turntable",
        "an unedited scene, turned by three lines",
        "examples/turntable/",
        "Script.kfs",
        "still-life.pov"
    ),
    example!("classic", "KF.jar's moving sphere", "", "Script.kfs", "test.pov"),
    example!(
        "flythrough",
        "a camera on a path",
        "examples/flythrough/",
        "Script.kfs",
        "flythrough.pov"
    ),
    example!(
        "caterpillar",
        "a chain of bones",
        "examples/caterpillar/",
        "Script.kfs",
        "caterpillar.pov"
    ),
    example!(
        "robot",
        "parts modelled in place, turning about pivots",
        "examples/robot/",
        "Script.kfs",
        "robot.pov"
    ),
    example!(
        "reach",
        "an arm that follows a ball by IK",
        "examples/reach/",
        "Script.kfs",
        "reach.pov"
    ),
    example!(
        "walk",
        "a dummy's looping walk, with planted feet",
        "examples/walk/",
        "Script.kfs",
        "walk.pov"
    ),
    example!(
        "mocap",
        "a BVH recording driving the dummy",
        "examples/mocap/",
        "Script.kfs",
        "mocap.pov",
        "jacks.bvh"
    ),
    example!(
        "probe",
        "a table of measurements, with a trail and a caption",
        "examples/probe/",
        "Script.kfs",
        "probe.pov",
        "probe.csv"
    ),
    example!(
        "cup",
        "a figure that picks up a cup and sets it down",
        "examples/cup/",
        "Script.kfs",
        "cup.pov"
    ),
    example!(
        "scout",
        "a skinned character that idles, walks a curve and waves",
        "examples/scout/",
        "Script.kfs",
        "scout.pov",
        "scout.gltf"
    ),
    example!(
        "film",
        "a short in three shots, with a title and sound",
        "examples/film/",
        "Script.kfs",
        "wide.kfs",
        "chase.kfs",
        "ball.kfs",
        "courtyard.pov",
        "tune.ogg"
    ),
];

/// Start a new animation from an example, or from your own scene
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
    /// Write a turntable of this scene or INI file instead, and list what else can move in it
    #[arg(long, value_name = "scene.pov", conflicts_with = "example")]
    from: Option<PathBuf>,
}

fn example_names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        EXAMPLES.map(|example| PossibleValue::new(example.name).help(example.summary)),
    )
}

fn turntable(scene: &Path, folder: &Path) -> Result<String> {
    let handles: String =
        list_handles(scene)?.lines().map(|line| format!("// {}\n", printable(line))).collect();
    let source = pathdiff::diff_paths(real_path(scene), real_path(folder))
        .unwrap_or_else(|| scene.to_owned());
    let source = quoted_if_needed(&source.display().to_string());
    Ok(format!(
        "SOURCE:{source}\nFRAMES:6s\nCAMERA:orbit=360 * time / 6\n\n// What else can move. Copy a statement to a line of its own.\n{handles}"
    ))
}

pub fn run(Arguments { folder, example, from }: &Arguments) -> Result<()> {
    let own = from.as_ref().map(|scene| turntable(scene, folder)).transpose()?;
    let files = match &own {
        Some(script) => vec![(CLASSIC_SCRIPT, script.as_bytes())],
        None => EXAMPLES
            .iter()
            .filter(|known| known.name == example)
            .flat_map(|known| known.files)
            .copied()
            .collect(),
    };
    // A name that differs only in case would be the same file on Windows, and would be hidden here.
    if let Some(taken) = files
        .iter()
        .find_map(|(name, _)| with_any_case(&folder.join(name)).filter(|_| folder.exists()))
    {
        bail!(
            Diagnostic::error(format!(
                "{} is there already, so nothing was written",
                taken.display()
            ))
            .help("Choose an empty folder.")
        );
    }
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    for (name, bytes) in files {
        let path = folder.join(name);
        File::create_new(&path)
            .and_then(|mut file| file.write_all(bytes))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    let script = folder.join(CLASSIC_SCRIPT).display().to_string();
    let quoted = shlex::try_quote(&script)?;
    let more = if from.is_some() { "" } else { " and the files that it names" };
    console::print(&format!("Wrote {script}{more}. Next: kf preview {quoted}\n"))
}
