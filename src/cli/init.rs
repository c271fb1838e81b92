//! `kf init`.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::console;
use crate::diagnostic::Diagnostic;
use crate::files::with_any_case;
use crate::project::CLASSIC_SCRIPT;

struct Example {
    name: &'static str,
    summary: &'static str,
    files: &'static [(&'static str, &'static str)],
}

macro_rules! example {
    ($name:literal, $summary:literal, $folder:literal, $($file:literal),+) => {
        Example {
            name: $name,
            summary: $summary,
            files: &[$(($file, include_str!(concat!("../../", $folder, $file)))),+],
        }
    };
}

const EXAMPLES: [Example; 8] = [
    example!(
        "bounce",
        "a bouncing ball: keys, eases and a loop",
        "examples/bounce/",
        "Script.kfs",
        "bounce.pov"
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
];

/// Start a new animation from an example
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf init my-walk --example walk")]
pub struct Arguments {
    /// The folder to write in; it is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The example to start from
    #[arg(long, value_name = "NAME", default_value = EXAMPLES[0].name)]
    #[arg(value_parser = example_names())]
    example: String,
}

fn example_names() -> PossibleValuesParser {
    PossibleValuesParser::new(EXAMPLES.map(|it| PossibleValue::new(it.name).help(it.summary)))
}

pub fn run(Arguments { folder, example }: &Arguments) -> Result<()> {
    let files = EXAMPLES.iter().find(|it| it.name == example).map_or(&[][..], |it| it.files);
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
    for (name, text) in files {
        let path = folder.join(name);
        File::create_new(&path)
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    let script = folder.join(CLASSIC_SCRIPT).display().to_string();
    let quoted = shlex::try_quote(&script)?;
    console::print(&format!("Wrote {script} and its scene. Next: kf preview {quoted}\n"))
}
