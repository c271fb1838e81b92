//! `kf check`.

use std::path::PathBuf;

use anyhow::Result;

use super::arguments::Loading;
use super::console::Reporting;
use crate::diagnostic::plural;
use crate::project::Loader;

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
    let project = loader.whole_project(&arguments.script, &arguments.loading.options());
    let project = arguments.reporting.accept(project, &loader.report)?;
    let frames = plural(project.timeline().timing.frames as usize, "frame");
    let warnings = plural(loader.report.warnings, "warning");
    arguments.reporting.summary(&format!(
        "{}: {frames}, no errors, {warnings}",
        project.script.source.path.display()
    ))
}
