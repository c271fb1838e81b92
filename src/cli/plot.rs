//! `kf plot`, which draws a script's curves.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::arguments::{VariantArguments, svg_path};
use super::console::{self, Reporting};
use super::frame_choice::FrameChoice;
use crate::dependencies::{FolderInputs, ReadCertainty};
use crate::diagnostic::{Report, plural};
use crate::plot::{draw_traces, traces};
use crate::project::{LoadOptions, Loader};

/// Draw the curves as an SVG picture
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf plot Script.kfs Height Cam -o curves.svg")]
pub struct Arguments {
    /// The script, or a folder that holds Script.kfs
    script: PathBuf,
    /// Tracks, parts or bone values, such as Cam, Cam.x or Hand.tail [default: every track]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE.svg", value_parser = svg_path)]
    output: Option<PathBuf>,
    /// Only from the first of these frames to the last
    #[arg(long, value_name = "1-20")]
    frames: Option<FrameChoice>,
    #[command(flatten)]
    variant: VariantArguments,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let chosen = arguments.frames.as_ref();
    let (script, frames) =
        arguments.variant.load(&arguments.script, chosen, arguments.reporting)?;
    let timeline = &script.timeline;
    let tracks = timeline.graph.probes(&arguments.names).map_err(Report::from)?;
    if tracks.is_empty() || frames.is_empty() {
        bail!("the script has no tracks to plot");
    }

    let window = [frames[0], frames[frames.len() - 1]];
    let svg = draw_traces(&traces(timeline, &tracks, window), &timeline.marks(), window);
    let Some(path) = &arguments.output else { return console::print(&svg) };
    console::save_picture(path, &svg, |folder| inputs_in(&arguments.script, folder))?;
    let curves = plural(tracks.len(), "curve");
    arguments.reporting.summary(&format!("{curves} drawn in {}", path.display()))
}

/// The files in `folder` that the animation reads. Plotting needs no template, so the whole project
/// is loaded for this only if a file is to be replaced.
fn inputs_in(script: &Path, folder: &Path) -> FolderInputs {
    let mut loader = Loader::default();
    let mut inputs = match loader.film(script, &LoadOptions::without_povray()) {
        Some(film) => film.reads_in(folder),
        None => FolderInputs::none_in(folder),
    };
    for path in loader.sources.revisions().paths() {
        inputs.add(path, ReadCertainty::Named);
    }
    inputs
}
