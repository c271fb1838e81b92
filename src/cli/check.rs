//! `kf check`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::arguments::Loading;
use super::console::{self, Reporting};
use crate::diagnostic::{Excerpt, Message, Severity, plural};
use crate::project::{BlurChoice, LoadOptions, Loader};

/// Report every problem in a script and its files, and write nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf check Script.kfs --deny-warnings")]
pub struct Arguments {
    /// The script, or a folder that holds Script.kfs
    script: PathBuf,
    /// With `json`, the problems go to standard output as one object
    #[arg(long, value_name = "KIND", default_value = "text", value_parser = ["text", "json"])]
    format: String,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    reporting: Reporting,
}

fn place(excerpt: &Excerpt) -> Json {
    json!({
        "file": excerpt.file,
        "line": excerpt.line,
        "column": excerpt.column,
        "end_column": excerpt.column + excerpt.spanned.chars().count(),
        "label": Some(&excerpt.note).filter(|note| !note.is_empty()),
    })
}

fn diagnostic(message: &Message) -> Json {
    let severity = match message.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    };
    json!({
        "severity": severity,
        "message": message.title,
        "help": message.help,
        "file": message.excerpts.first().map(|main| &main.file).or(message.file.as_ref()),
        "places": message.excerpts.iter().map(place).collect::<Vec<_>>(),
    })
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut loader = Loader::default();
    let film = loader.whole_film(
        &arguments.script,
        &LoadOptions { blur: BlurChoice::AsWritten, ..arguments.loading.options() },
    );
    let report = &loader.report;
    if arguments.format == "json" {
        let diagnostics: Vec<Json> = report.messages().iter().map(diagnostic).collect();
        console::print(&format!(
            "{:#}\n",
            json!({ "errors": report.errors, "warnings": report.warnings, "diagnostics": diagnostics })
        ))?;
        return arguments.reporting.judge(film, report).map(drop);
    }
    let film = arguments.reporting.accept(film, report)?;
    let (frames, warnings) =
        (plural(film.timing().frames as usize, "frame"), plural(report.warnings, "warning"));
    arguments
        .reporting
        .summary(&format!("{}: {frames}, no errors, {warnings}", film.script.source.path.display()))
}
