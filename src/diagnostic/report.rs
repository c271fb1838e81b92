//! Diagnostics from any number of files, ready to print.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::excerpt::{Excerpt, line_starts};
use super::{Diagnostic, Problems, Severity, nearest, printable};
use crate::source::{FileId, Source, Sources, Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub severity: Severity,
    pub title: String,
    pub file: Option<String>,
    /// The first is the main one.
    pub excerpts: Vec<Excerpt>,
    pub help: Option<String>,
}

/// Everything that one run has to say about its input.
#[derive(Clone, Debug, Default)]
pub struct Report {
    messages: Vec<Message>,
    pub errors: usize,
    pub warnings: usize,
}

impl Report {
    /// Adds problems in the order of their files and lines. Those with no place are about `file`.
    pub fn add(&mut self, sources: &Sources, file: FileId, problems: impl Into<Problems>) {
        let Problems { mut kept, errors, warnings } = problems.into();
        self.errors += errors;
        self.warnings += warnings;
        kept.sort_by_key(|found| {
            found.labels.first().map_or((file, usize::MAX), |(span, _)| (span.file, span.start))
        });
        let mut quoted: HashMap<FileId, (Arc<Source>, Vec<usize>)> = HashMap::new();
        let mut quote = |(span, note): (Span, String)| {
            let (source, starts) = quoted.entry(span.file).or_insert_with(|| {
                let source = sources.get(span.file);
                let starts = line_starts(source.bytes()).collect();
                (source, starts)
            });
            Excerpt::new(source, starts, span, note)
        };
        self.messages.extend(kept.into_iter().map(|found| Message {
            severity: found.severity,
            title: found.message,
            file: Some(sources.path(file).display().to_string()),
            excerpts: found.labels.into_iter().map(&mut quote).collect(),
            help: found.help,
        }));
    }

    /// Adds a problem that belongs to no file.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let Diagnostic { severity, message: title, help, .. } = diagnostic;
        self.errors += usize::from(severity == Severity::Error);
        self.warnings += usize::from(severity == Severity::Warning);
        self.messages.push(Message { severity, title, file: None, excerpts: Vec::new(), help });
    }

    /// Adds another report, less what this one says already.
    pub fn append(&mut self, other: Self) {
        self.errors += other.errors;
        self.warnings += other.warnings;
        for message in other.messages {
            if self.messages.contains(&message) {
                self.errors -= usize::from(message.severity == Severity::Error);
                self.warnings -= usize::from(message.severity == Severity::Warning);
            } else {
                self.messages.push(message);
            }
        }
    }

    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// Each message as text, coloured for a terminal if `styled`.
    pub fn texts(&self, styled: bool) -> Vec<String> {
        let renderer = if styled { Renderer::styled() } else { Renderer::plain() };
        let mut texts: Vec<String> =
            self.messages.iter().map(|message| renderer.render(&[message.group()])).collect();
        let hidden = self.errors + self.warnings
            - self.messages.iter().filter(|message| message.severity != Severity::Note).count();
        if hidden > 0 {
            texts.push(format!("... and {hidden} more"));
        }
        texts
    }
}

impl Message {
    /// What its hint suggests for the main excerpt: the part to replace, in bytes, and with what.
    pub fn fix(&self) -> Option<(Range<usize>, &str)> {
        let (help, written) = (self.help.as_deref()?, &self.excerpts.first()?.spanned);
        let suggested = match help.strip_prefix("did you mean `") {
            Some(rest) => rest.split('`').next()?,
            None => help.strip_prefix("write `")?.strip_suffix("`, or start the line with `//`")?,
        };
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || suggested.contains(c);
        let word = nearest(suggested, written.split(|c| !is_in_word(c))).unwrap_or(written);
        let start = nom::Offset::offset(written.as_str(), word);
        Some((start..start + word.len(), suggested))
    }

    fn group(&self) -> Group<'_> {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(level.primary_title(&self.title));
        // A snippet works out its own column, which is wrong on a line whose start was cut off.
        match (&self.file, self.excerpts.first()) {
            (Some(file), None) => group = group.element(Origin::path(file)),
            (_, Some(main)) if main.starts_late => {
                group = group
                    .element(Origin::path(&main.file).line(main.line).char_column(main.column));
            }
            _ => {}
        }
        for (index, excerpt) in self.excerpts.iter().enumerate() {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let note = (!excerpt.note.is_empty()).then_some(excerpt.note.as_str());
            let mark = kind.span(excerpt.marked.clone()).label(note);
            let file = (!excerpt.starts_late).then_some(excerpt.file.as_str());
            let snippet = Snippet::source(&excerpt.text).line_start(excerpt.line).path(file);
            group = group.element(snippet.annotation(mark));
        }
        group.elements(self.help.iter().map(|help| Level::HELP.message(printable(help))))
    }
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut report = Self::default();
        report.push(diagnostic);
        report
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.texts(false).join("\n\n"))
    }
}

impl std::error::Error for Report {}
