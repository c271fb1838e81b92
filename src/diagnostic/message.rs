//! A diagnostic with its lines quoted, which needs no sources to be shown.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use nom::Offset;

use super::Severity;
use super::excerpt::Excerpt;
use super::wording::{nearest, printable};

/// One entry of a report.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    pub severity: Severity,
    pub title: String,
    /// The file that was being loaded. It is shown only if there are no excerpts.
    pub file: Option<String>,
    /// The places that the message is about, the main one first.
    pub excerpts: Vec<Excerpt>,
    pub help: Option<String>,
}

impl Message {
    /// The edit that the hint suggests: which bytes of the main excerpt's spanned text to replace,
    /// and with what.
    pub fn fix(&self) -> Option<(Range<usize>, &str)> {
        let suggestion = suggestion_in(self.help.as_deref()?)?;
        let written = self.excerpts.first()?.spanned.as_str();

        // The span may hold more than the misspelt word.
        let words = written.split(|character| !is_in_word(character, suggestion));
        let word = nearest(suggestion, words).unwrap_or(written);
        let start = written.offset(word);
        Some((start..start + word.len(), suggestion))
    }

    pub(super) fn render(&self, renderer: &Renderer) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };

        let mut group = Group::with_title(level.primary_title(&self.title));
        if let Some(origin) = self.separate_origin() {
            group = group.element(origin);
        }
        for (index, excerpt) in self.excerpts.iter().enumerate() {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            group = group.element(snippet(excerpt, kind));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(printable(help)));
        }
        renderer.render(&[group])
    }

    /// The line that names the place, where no snippet will. A snippet works out its own column,
    /// which would be wrong on a line whose start was cut off.
    fn separate_origin(&self) -> Option<Origin<'_>> {
        match self.excerpts.first() {
            None => self.file.as_ref().map(Origin::path),
            Some(main) if main.is_start_cut => {
                Some(Origin::path(&main.file).line(main.line).char_column(main.column))
            }
            Some(_) => None,
        }
    }
}

fn snippet(excerpt: &Excerpt, kind: AnnotationKind) -> Snippet<'_, Annotation<'_>> {
    let mut annotation = kind.span(excerpt.marked.clone());
    if !excerpt.note.is_empty() {
        annotation = annotation.label(excerpt.note.as_str());
    }

    let mut snippet = Snippet::source(&excerpt.text).line_start(excerpt.line);
    if !excerpt.is_start_cut {
        snippet = snippet.path(excerpt.file.as_str());
    }
    snippet.annotation(annotation)
}

/// The text that a hint says to write, if it is one of the two kinds that give any.
fn suggestion_in(help: &str) -> Option<&str> {
    match help.strip_prefix("did you mean `") {
        Some(rest) => rest.split('`').next(),
        None => help.strip_prefix("write `")?.strip_suffix("`, or start the line with `//`"),
    }
}

/// Punctuation is part of a word if the suggestion has it too, as `quad-in` has a dash.
fn is_in_word(character: char, suggestion: &str) -> bool {
    character.is_alphanumeric() || character == '_' || suggestion.contains(character)
}
