//! `kf plot`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::arguments::Variant;
use super::choice::FrameChoice;
use super::console::{self, Reporting};
use crate::diagnostic::{Report, plural};
use crate::plot::{draw_traces, traces};
use crate::project::{LoadOptions, Loader};
use crate::survey::{FolderReads, Reading};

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
    variant: Variant,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn svg_path(text: &str) -> Result<PathBuf, String> {
    if text.to_ascii_lowercase().ends_with(".svg") {
        Ok(text.into())
    } else {
        Err("kf draws SVG, so end it in .svg".into())
    }
}

/// Plotting needs no template, so the whole project is loaded only if a file is to be replaced.
fn reads_in(script: &Path, folder: &Path) -> FolderReads {
    let mut loader = Loader::default();
    let film = loader.film(script, &LoadOptions::default());
    let mut reads = film.map_or_else(|| FolderReads::none_in(folder), |film| film.reads_in(folder));
    loader.sources.revisions().paths().for_each(|path| reads.add(path, Reading::Named));
    reads
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (script, frames) = arguments.variant.load(
        &arguments.script,
        arguments.frames.as_ref(),
        arguments.reporting,
    )?;
    let named = script.timeline.graph.probes(&arguments.names).map_err(Report::from)?;
    let (Some(&first), Some(&last), false) = (frames.first(), frames.last(), named.is_empty())
    else {
        bail!("the script has no tracks to plot");
    };
    let svg = draw_traces(
        &traces(&script.timeline, &named, [first, last]),
        &script.timeline.marks(),
        [first, last],
    );
    let Some(path) = &arguments.output else { return console::print(&svg) };
    console::save(path, &svg, |folder| reads_in(&arguments.script, folder))?;
    arguments.reporting.summary(&format!(
        "{} drawn in {}",
        plural(named.len(), "curve"),
        path.display()
    ))
}
