//! TEXT.

use super::field::Field;
use super::line::Line;
use super::{Expression, KeysLine, expression, track};
use crate::diagnostic::Diagnostic;

const MOST_DECIMALS: usize = 20;

#[derive(Debug)]
pub enum Piece {
    Words(String),
    Value { expression: Expression, decimals: Option<usize> },
}

pub fn text(line: &Line<'_>) -> Result<KeysLine<Vec<Piece>>, Diagnostic> {
    let text = track::keys(line, pieces)?;
    match text.keys.iter().find_map(|key| key.ease.as_ref()) {
        Some(ease) => {
            Err(Diagnostic::error("a text holds until the next, so it takes no ease").at(ease.span))
        }
        None => Ok(text),
    }
}

pub fn pieces(field: Field<'_>) -> Result<Vec<Piece>, Diagnostic> {
    let mut rest = field.unquoted();
    if rest.len() == field.text.len() {
        return Err(field
            .expected("a text in double quotes")
            .help("write a quote inside it as `\"\"`"));
    }
    let (mut pieces, mut words) = (Vec::new(), String::new());
    while let Some(next) = rest.chars().next() {
        if let Some(pair) =
            ["{{", "}}", "\"\"", "\\\""].into_iter().find(|pair| rest.starts_with(pair))
        {
            words += &pair[1..];
            rest = &rest[2..];
        } else if next == '{' {
            let unclosed = || {
                field
                    .piece(&rest[..1])
                    .error("this brace is never closed")
                    .help("write `{{` for a brace")
            };
            let (inside, after) = rest[1..].split_once('}').ok_or_else(unclosed)?;
            pieces.extend([
                Piece::Words(std::mem::take(&mut words)),
                value(field.piece(inside).trim())?,
            ]);
            rest = after;
        } else {
            words.push(next);
            rest = &rest[next.len_utf8()..];
        }
    }
    pieces.push(Piece::Words(words));
    Ok(pieces)
}

fn value(field: Field<'_>) -> Result<Piece, Diagnostic> {
    let fields = field.fields();
    let decimals = |format: Field<'_>| {
        let count = format
            .text
            .strip_prefix('.')
            .and_then(|digits| digits.trim_end_matches('f').parse().ok());
        count
            .filter(|&count| count <= MOST_DECIMALS)
            .ok_or_else(|| format.expected("a number of decimals, from `.0` to `.20`"))
    };
    match fields[..] {
        [value, format] => Ok(Piece::Value {
            expression: expression::parse(value)?,
            decimals: Some(decimals(format)?),
        }),
        _ => Ok(Piece::Value { expression: expression::parse(field)?, decimals: None }),
    }
}
