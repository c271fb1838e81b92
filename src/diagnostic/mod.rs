//! Errors and warnings about users' files.
//!
//! Code that reads pushes [`Diagnostic`]s, which hold spans, into [`Problems`]. Whoever has the
//! sources then adds those to a [`Report`], which quotes their lines.

mod excerpt;
mod lines;
mod message;
mod problems;
mod report;
mod wording;

use std::fmt;
use std::path::Path;

pub use excerpt::Excerpt;
pub use lines::{line_of, line_span, line_starts, lines};
pub use message::Message;
pub use problems::Problems;
pub use report::Report;
pub use wording::{did_you_mean, nearest, plural, printable, quoted};

use crate::source::Span;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// A note is worth knowing, but is no mistake.
    Note,
    Error,
    Warning,
}

/// One problem. It is an [`Error`](std::error::Error) too, so that any failure can carry a hint.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    /// The places to show, the main one first.
    labels: Vec<Label>,
    help: Option<String>,
}

/// A place that a diagnostic points to.
#[derive(Clone, Debug, PartialEq)]
struct Label {
    span: Span,
    /// The words beside the underline, which may be none.
    note: String,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), labels: Vec::new(), help: None }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// Adds a place to underline.
    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    /// Adds a place to underline, unless there is one already.
    pub fn or_at(self, span: Span) -> Self {
        if self.labels.is_empty() { self.at(span) } else { self }
    }

    /// Adds a place to underline, with a note beside it.
    pub fn label(mut self, span: Span, note: impl Into<String>) -> Self {
        self.labels.push(Label { span, note: note.into() });
        self
    }

    /// Replaces all its places with `span`, for a problem in text that was read apart from its file.
    pub fn moved_to(mut self, span: Span) -> Self {
        self.labels.clear();
        self.at(span)
    }

    /// Sets the hint, which says how to mend the problem.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Adds a hint, unless there is one already.
    pub fn or_help(mut self, help: String) -> Self {
        self.help.get_or_insert(help);
        self
    }

    /// Replaces the hint, if there is a better one.
    pub fn prefer_help(mut self, help: Option<String>) -> Self {
        self.help = help.or(self.help);
        self
    }

    /// Makes it a warning about `consequence`, with this problem as the reason.
    pub fn into_warning(self, consequence: &str) -> Self {
        let message = format!("{consequence}, because {}", self.message);
        Self { severity: Severity::Warning, message, ..self }
    }

    /// Says which of many like files the problem is in.
    pub fn in_file(mut self, path: &Path) -> Self {
        self.message = format!("in {}, {}", path.display(), self.message);
        self
    }

    /// Puts `context`, which says what was being done, before the message.
    pub fn in_context(self, context: &str) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    /// The message and its hint on one line, for input that came from no file.
    pub fn to_line(&self) -> String {
        match &self.help {
            Some(help) => format!("{}; {help}", self.message),
            None => self.message.clone(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// An error of any kind becomes a diagnostic. If a diagnostic caused it, the hint is kept.
impl From<&anyhow::Error> for Diagnostic {
    fn from(error: &anyhow::Error) -> Self {
        let hint = error.downcast_ref::<Self>().and_then(|cause| cause.help.clone());
        Self::error(format!("{error:#}")).prefer_help(hint)
    }
}
