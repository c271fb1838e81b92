//! Finds where a scene shows an object that it has declared.

use super::placings::outer_words;
use super::top_level::{Placement, TopLevel};
use crate::diagnostic::Diagnostic;
use crate::scene::files::MaskedSources;
use crate::source::Span;

/// The code at the top level that shows a declared object, or `None` if there is none. `asked_at` is
/// the place for an error, if there are several copies.
pub fn shown_copy(
    masked: &MaskedSources<'_>,
    name: &str,
    asked_at: Span,
) -> Result<Option<Span>, Diagnostic> {
    let placements = TopLevel::find(masked).placements;
    let copies: Vec<&Placement> =
        placements.iter().filter(|placement| shows(masked, placement, name)).collect();
    let Some(first) = copies.first() else { return Ok(None) };
    if copies.len() == 1 && first.plain_loop.is_none() {
        return Ok(Some(first.span));
    }
    let line = masked.parsed(first.span.file).line_number(first.span.start);
    let message = format!("the scene shows `{name}` more than once, but a body is one thing");
    let help = format!(
        "name one by its line, as in `@{line}`, or have kf make the copies with `object={name}`"
    );
    Err(Diagnostic::error(message).at(asked_at).label(first.span, "this is one of them").help(help))
}

fn shows(masked: &MaskedSources<'_>, placement: &Placement, name: &str) -> bool {
    let file = masked.parsed(placement.span.file);
    let tokens = file.cursor_from(placement.span.start).tokens_before(placement.span.end);
    matches!(outer_words(tokens.take(3))[..], [word, ..] | ["object", word, ..] if word == name)
}
