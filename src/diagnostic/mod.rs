//! Errors and warnings about users' files.
//!
//! Code that reads pushes [`Diagnostic`]s, which hold spans, into [`Problems`]. Whoever has the
//! sources then adds those to a [`Report`], which quotes their lines.

mod excerpt;
mod report;
mod wording;

use std::fmt;

use crate::source::Span;
pub use excerpt::{Excerpt, line_of, line_span, line_starts};
pub use report::{Message, Report};
pub use wording::{did_you_mean, nearest, plural, printable, quoted};

/// More messages than this of one severity are counted but not kept.
const MOST_KEPT: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// Worth knowing, but no mistake.
    Note,
    Error,
    Warning,
}

/// One problem. It is also how any error that has a hint travels.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    /// The places to show, each with a note. The first is the main one.
    labels: Vec<(Span, String)>,
    help: Option<String>,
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

    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    pub fn label(mut self, span: Span, note: impl Into<String>) -> Self {
        self.labels.push((span, note.into()));
        self
    }

    /// For a problem in text that was read apart from its file.
    pub fn moved_to(mut self, span: Span) -> Self {
        self.labels = vec![(span, String::new())];
        self
    }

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

    /// The same cause, as the reason for something that is only worth a warning.
    pub fn into_warning(self, consequence: &str) -> Self {
        let message = format!("{consequence}, because {}", self.message);
        Self { severity: Severity::Warning, message, ..self }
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

/// An error of any kind, with the hint of the diagnostic that caused it, if one did.
impl From<&anyhow::Error> for Diagnostic {
    fn from(error: &anyhow::Error) -> Self {
        let hint = error.downcast_ref::<Self>().and_then(|cause| cause.help.clone());
        Self::error(format!("{error:#}")).prefer_help(hint)
    }
}

/// Diagnostics on their way to a report.
#[derive(Debug, Default)]
pub struct Problems {
    kept: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Problems {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        // A FOR would say the same thing each time round.
        let is_same = |last: &Diagnostic| {
            last.labels == diagnostic.labels && last.message == diagnostic.message
        };
        if self.kept.last().is_some_and(is_same) {
            return;
        }
        let count = match diagnostic.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
            Severity::Note => &mut 0,
        };
        *count += 1;
        if *count <= MOST_KEPT {
            self.kept.push(diagnostic);
        }
    }

    /// Records a failure, so that the caller can go on to find the next one.
    pub fn note<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    pub fn count(&self) -> usize {
        self.errors + self.warnings
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Searching for a near spelling is slow, and no help to a script with this much wrong.
    pub fn wants_hints(&self) -> bool {
        self.count() < 100
    }
}

impl Extend<Diagnostic> for Problems {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

impl From<Diagnostic> for Problems {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut problems = Self::default();
        problems.push(diagnostic);
        problems
    }
}
