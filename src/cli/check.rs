//! `kf check`.

use std::path::PathBuf;

use anyhow::Result;

use super::arguments::Loading;
use super::console::Reporting;
use crate::diagnostic::plural;
use crate::project::{BlurChoice, LoadOptions, Loader};

/// Report every problem in a script and its files, and write nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf check Script.kfs --deny-warnings")]
pub struct Arguments {
    /// The script, or a folder that holds Script.kfs
    script: PathBuf,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut loader = Loader::default();
    let film = loader.whole_film(
        &arguments.script,
        &LoadOptions { blur: BlurChoice::AsWritten, ..arguments.loading.options() },
    );
    let film = arguments.reporting.accept(film, &loader.report)?;
    let frames = plural(film.timing().frames as usize, "frame");
    let warnings = plural(loader.report.warnings, "warning");
    arguments
        .reporting
        .summary(&format!("{}: {frames}, no errors, {warnings}", film.script.source.path.display()))
}
