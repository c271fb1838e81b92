//! Texts in quotes, with values in braces.

use std::mem;

use super::expression::expression;
use super::field::Field;
use super::lexer::{TextPart, text_parts};
use crate::diagnostic::Diagnostic;
use crate::formula::Expression;

const MOST_DECIMALS: usize = 20;

/// One run of a text.
#[derive(Debug)]
pub enum TextPiece {
    /// Characters that are shown as they are.
    Words(String),
    /// A value that is computed for each frame, and shown with this many decimals.
    Value { expression: Expression, decimals: Option<usize> },
}

/// Reads a text in quotes. Words and values alternate, and the first and last pieces are words.
pub fn text_pieces(field: Field<'_>) -> Result<Vec<TextPiece>, Diagnostic> {
    if !field.is_quoted() {
        let error = field.expected("a text in double quotes");
        return Err(error.help("write a quote inside it as `\"\"`"));
    }

    let mut pieces = Vec::new();
    let mut words = String::new();
    for part in text_parts(field.unquoted()) {
        match part {
            TextPart::Character(character) => words.push(character),
            TextPart::Braced(inside) => {
                pieces.push(TextPiece::Words(mem::take(&mut words)));
                pieces.push(braced_value(field.slice(inside).trim())?);
            }
            TextPart::Unclosed(rest) => {
                let error = field.slice(&rest[..1]).error("this brace is never closed");
                return Err(error.help("write `{{` for a brace"));
            }
        }
    }
    pieces.push(TextPiece::Words(words));
    Ok(pieces)
}

/// Reads a text in quotes in which braces are only braces. It gives `None` if there are no quotes.
pub fn literal_text(field: Field<'_>) -> Option<String> {
    if !field.is_quoted() {
        return None;
    }
    Some(field.unquoted().replace("\\\"", "\"\"").replace("\"\"", "\""))
}

/// Reads `EXPR` or `EXPR:.2`.
fn braced_value(field: Field<'_>) -> Result<TextPiece, Diagnostic> {
    match field.fields()[..] {
        [value, format] => Ok(TextPiece::Value {
            expression: expression(value)?,
            decimals: Some(decimals(format)?),
        }),
        _ => Ok(TextPiece::Value { expression: expression(field)?, decimals: None }),
    }
}

/// Reads a format such as `.2`, or `.2f` as C and Python write it.
fn decimals(format: Field<'_>) -> Result<usize, Diagnostic> {
    if let Some(digits) = format.text.strip_prefix('.')
        && let Ok(count) = digits.trim_end_matches('f').parse()
        && count <= MOST_DECIMALS
    {
        return Ok(count);
    }
    Err(format.expected("a number of decimals, from `.0` to `.20`"))
}
