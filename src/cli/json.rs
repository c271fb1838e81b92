//! Diagnostics as JSON, in the one shape that every command gives them.

use serde_json::{Value as Json, json};

use crate::diagnostic::{Excerpt, Message, Report, Severity};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
}

pub fn report_json(report: &Report) -> Json {
    json!({
        "errors": report.errors,
        "warnings": report.warnings,
        "diagnostics": report.messages().iter().map(message_json).collect::<Vec<_>>(),
    })
}

pub fn message_json(message: &Message) -> Json {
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
        "places": message.excerpts.iter().map(excerpt_json).collect::<Vec<_>>(),
    })
}

fn excerpt_json(excerpt: &Excerpt) -> Json {
    let label = if excerpt.note.is_empty() { None } else { Some(&excerpt.note) };
    json!({
        "file": excerpt.file,
        "line": excerpt.line,
        "column": excerpt.column,
        "end_column": excerpt.column + excerpt.spanned.chars().count(),
        "label": label,
    })
}
