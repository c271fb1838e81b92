//! TEXT.

use super::line::Line;
use super::syntax::{TextPiece, text_pieces};
use super::{KeysLine, track};
use crate::diagnostic::Diagnostic;

pub fn text(line: &Line<'_>) -> Result<KeysLine<Vec<TextPiece>>, Diagnostic> {
    let text = track::keys(line, text_pieces)?;
    match text.keys.iter().find_map(|key| key.ease.as_ref()) {
        Some(ease) => {
            Err(Diagnostic::error("a text holds until the next, so it takes no ease").at(ease.span))
        }
        None => Ok(text),
    }
}
