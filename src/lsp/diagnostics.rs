//! kf's messages as an editor shows them, and their hints as quick fixes.

use std::collections::HashMap;
use std::ops;
use std::path::{Path, PathBuf};

use lsp_types::{
    CodeAction, CodeActionKind, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity,
    Location, Range, TextEdit, WorkspaceEdit,
};

use super::cursor::AnalysedDocument;
use super::position::{range_on_line, utf16_length};
use super::uri::uri_of;
use crate::diagnostic::{Excerpt, Message, Severity};
use crate::files::real_path;

/// The real path of the file that a message is about. One that names no file is about `root`.
pub fn file_of(message: &Message, root: &Path) -> PathBuf {
    match (message.excerpts.first(), &message.file) {
        (Some(Excerpt { file, .. }), _) | (None, Some(file)) => real_path(file.as_ref()),
        (None, None) => root.to_owned(),
    }
}

/// A message with no place goes at the top of its file.
pub fn to_diagnostic(message: &Message) -> Diagnostic {
    let severity = match message.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Note => DiagnosticSeverity::INFORMATION,
    };
    let text = match &message.help {
        Some(help) => format!("{}\n{help}", message.title),
        None => message.title.clone(),
    };
    let labelled = message.excerpts.iter().filter(|excerpt| !excerpt.note.is_empty());
    Diagnostic {
        range: message.excerpts.first().map(whole_range).unwrap_or_default(),
        severity: Some(severity),
        source: Some("kf".to_owned()),
        message: text,
        related_information: Some(labelled.map(related_information).collect()),
        ..Diagnostic::default()
    }
}

fn related_information(excerpt: &Excerpt) -> DiagnosticRelatedInformation {
    let location = Location::new(uri_of(excerpt.file.as_ref()), whole_range(excerpt));
    DiagnosticRelatedInformation { location, message: excerpt.note.clone() }
}

fn whole_range(excerpt: &Excerpt) -> Range {
    range_within(excerpt, 0..excerpt.spanned.len())
}

/// The range of some bytes of the text that an excerpt marks.
fn range_within(excerpt: &Excerpt, bytes: ops::Range<usize>) -> Range {
    let start = excerpt.utf16_column + utf16_length(&excerpt.spanned[..bytes.start]);
    let end = excerpt.utf16_column + utf16_length(&excerpt.spanned[..bytes.end]);
    range_on_line(excerpt.line - 1, start..end)
}

/// The fixes for the messages on the lines that `range` touches.
pub fn quick_fixes(document: AnalysedDocument<'_>, range: Range) -> Vec<CodeAction> {
    let messages = document.analysis.messages.iter();
    messages.filter_map(|message| quick_fix(document, range, message)).collect()
}

fn quick_fix(
    document: AnalysedDocument<'_>,
    range: Range,
    message: &Message,
) -> Option<CodeAction> {
    let excerpt = message.excerpts.first()?;
    let line = whole_range(excerpt).start.line;
    if line < range.start.line || line > range.end.line {
        return None;
    }
    let (bytes, new_text) = message.fix()?;
    if file_of(message, document.path) != document.path {
        return None;
    }

    let edit = TextEdit::new(range_within(excerpt, bytes), new_text.to_string());
    Some(CodeAction {
        title: format!("Change to {new_text}"),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![to_diagnostic(message)]),
        edit: Some(WorkspaceEdit::new(HashMap::from([(document.uri.clone(), vec![edit])]))),
        ..CodeAction::default()
    })
}
