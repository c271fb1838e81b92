//! REPLACE: any run of tokens as a slot.

use std::sync::Arc;

use super::Binder;
use crate::diagnostic::{Diagnostic, plural};
use crate::pov::{Cursor, Lexer, Token, starts_value};
use crate::scene::Fill;
use crate::script::Target;
use crate::source::{Source, Span, Spanned};

struct Match {
    source: Arc<Source>,
    span: Span,
    /// Whether a minus sign there could be read as a subtraction.
    guarded: bool,
}

/// The places where `wanted` stands, less its first `kept` tokens.
fn matches_in(source: &Arc<Source>, wanted: &[Token<'_>], kept: usize) -> Vec<Match> {
    let (mut cursor, mut previous, mut found) =
        (Cursor::new(Lexer::new(source)), None::<Token<'_>>, Vec::new());
    while let Some(first) = cursor.next() {
        let mut rest = cursor.clone();
        if first.bytes == wanted[0].bytes
            && wanted[1..]
                .iter()
                .all(|token| rest.next().is_some_and(|next| next.bytes == token.bytes))
        {
            let start = kept
                .checked_sub(1)
                .and_then(|skipped| cursor.nth(skipped))
                .unwrap_or(first)
                .span
                .start;
            let guarded = kept > 0 || !previous.is_some_and(|previous| previous.is_any(b"<,(="));
            found.push(Match {
                source: Arc::clone(source),
                span: source.span(start, rest.end),
                guarded,
            });
            cursor = rest;
        }
        previous = Some(first).filter(|first| cursor.end == first.span.end);
    }
    found
}

impl Binder<'_> {
    pub(super) fn bind_replacements(&mut self) {
        for handle in &self.draft.handles {
            let Target::Text { text, file, nth } = &handle.target.value else { continue };
            let found = self.find_text(handle.target.span.holding(text), file.as_ref(), *nth);
            let Some((found, &(_, track))) = self.problems.note(found).zip(handle.values.first())
            else {
                continue;
            };
            if found.len() > 1 {
                let warning = Diagnostic::warning(format!(
                    "this text is in {} places, and each is replaced",
                    found.len()
                ))
                .at(handle.target.span);
                let places = found.iter().zip(1..=20).fold(warning, |warning, (found, nth)| {
                    warning.label(found.span, format!("nth={nth}"))
                });
                self.problems.push(places.help("choose one with `nth=`, or give more of the text"));
            }
            for Match { source, span, guarded } in found {
                self.edits.replace(&source, span, vec![Fill::value_of(track, guarded)]);
            }
        }
    }

    fn find_text(
        &self,
        text: Spanned<&String>,
        file: Option<&Spanned<String>>,
        nth: Option<Spanned<u32>>,
    ) -> Result<Vec<Match>, Diagnostic> {
        let wanted: Vec<Token<'_>> =
            Lexer::of_bytes(text.span.file, text.value.as_bytes()).code().collect();
        // Keywords that lead up to the value only say where it is, as in `angle 40`.
        let kept = wanted
            .iter()
            .take_while(|token| !token.word().is_empty() && !starts_value(token.word()))
            .count();
        if kept == wanted.len() {
            return Err(
                Diagnostic::error("there is no value in this text to replace").at(text.span)
            );
        }
        let sources = match file {
            Some(name) => vec![self.files.named(name)?],
            None => self.files.users_own(),
        };
        let mut found: Vec<Match> =
            sources.iter().flat_map(|source| matches_in(source, &wanted, kept)).collect();
        if found.is_empty() {
            let hint = "blanks and comments do not matter, but `1.0` does not match `1`";
            return Err(Diagnostic::error(format!(
                "{} does not have this text",
                file.map_or("the scene", |name| &name.value)
            ))
            .at(text.span)
            .help(hint));
        }
        match nth {
            Some(nth) if nth.value as usize > found.len() => Err(Diagnostic::error(format!(
                "the text is in only {}",
                plural(found.len(), "place")
            ))
            .at(nth.span)),
            Some(nth) => Ok(vec![found.swap_remove(nth.value as usize - 1)]),
            None => Ok(found),
        }
    }
}
