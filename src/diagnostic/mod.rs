//! Errors and warnings about users' files.
//!
//! Code that reads one file pushes [`Diagnostic`]s, which hold byte spans, into [`Problems`].
//! Whoever knows the file then adds those to a [`Report`], which quotes its lines.

mod excerpt;
mod report;
mod wording;

pub use excerpt::{line_of, line_span};
pub use report::Report;
pub use wording::{did_you_mean, nearest, plural, quoted};

/// More messages than this about one file are counted but not kept.
const MOST_KEPT: usize = 1000;

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self::new(self.start, last.end)
    }

    pub fn of(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.start..self.end]
    }

    pub fn holding<T>(self, value: T) -> Spanned<T> {
        Spanned { value, span: self }
    }
}

/// A value, and where it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
}

/// One problem in one file.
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

    /// The message and its hint on one line, for input that came from no file.
    pub fn to_line(&self) -> String {
        match &self.help {
            Some(help) => format!("{}; {help}", self.message),
            None => self.message.clone(),
        }
    }
}

/// The diagnostics about one file.
#[derive(Debug, Default)]
pub struct Problems {
    kept: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Problems {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let count = match diagnostic.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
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

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Searching for a near spelling is slow, and no help to a script with this much wrong.
    pub fn wants_hints(&self) -> bool {
        self.errors + self.warnings < 100
    }
}

impl From<Diagnostic> for Problems {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut problems = Self::default();
        problems.push(diagnostic);
        problems
    }
}
