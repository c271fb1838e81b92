//! `kf check`, which reports a script's problems as text or as JSON.

use std::path::PathBuf;

use anyhow::Result;

use super::arguments::LoadArguments;
use super::console::{self, Reporting};
use super::given_paths::GivenPaths;
use super::json::{ReportFormat, report_json};
use crate::diagnostic::plural;
use crate::project::{BlurChoice, LoadOptions, Loader};

/// Report every problem in a script and its files, and write nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf check Script.kfs --deny-warnings")]
pub struct Arguments {
    /// The script, a folder that holds Script.kfs, an INI file, numbered steps such as
    /// 'md_*.pov', or what --turntable is to show
    script: PathBuf,
    /// The other steps of a list that a shell has expanded.
    #[arg(hide = true)]
    later_steps: Vec<PathBuf>,
    /// With `json`, the problems go to standard output as one object
    #[arg(long, value_name = "KIND", value_enum, default_value_t = ReportFormat::Text)]
    format: ReportFormat,
    #[command(flatten)]
    loading: LoadArguments,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let GivenPaths { script, listed_steps, .. } =
        GivenPaths::without_out(&arguments.script, &arguments.later_steps)?;

    let measuring = arguments.reporting.measuring();
    let options = LoadOptions {
        blur: BlurChoice::AsWritten,
        listed_steps,
        measuring,
        ..arguments.loading.options()
    };
    let mut loader = Loader::default();
    let film = loader.whole_film(&script, &options);
    let report = &loader.report;

    if arguments.format == ReportFormat::Json {
        console::print(&format!("{:#}\n", report_json(report)))?;
        arguments.reporting.accept_silently(film, report)?;
        return Ok(());
    }

    let film = arguments.reporting.accept(film, report)?;
    let path = film.script.source.path.display();
    let frames = plural(film.timing().frames as usize, "frame");
    let warnings = plural(report.warnings, "warning");
    arguments.reporting.summary(&format!("{path}: {frames}, no errors, {warnings}"))
}
