//! The `#version` directive that a scene may open with. POV-Ray treats a scene differently unless
//! that directive comes first, so whatever kf adds must go after it.

use super::cursor::Cursor;
use super::lexer::{Lexer, Token, TokenKind, text_start};
use crate::source::Source;

/// How many tokens after `#version` are searched for its semicolon.
const LONGEST_VERSION: usize = 100;

/// The start of a scene, up to the first place where a statement may be inserted.
pub struct Opening<'a> {
    /// The tokens of the version's number or expression, if the scene opens with `#version`.
    version: Option<Vec<Token<'a>>>,
    /// The offset at which the next statement may go.
    pub end: usize,
    /// Whether a semicolon must come before that statement.
    pub needs_semicolon: bool,
}

impl<'a> Opening<'a> {
    pub fn of(scene: &'a Source) -> Self {
        let mut cursor = Cursor::new(Lexer::new(scene));
        let opens_with_version =
            cursor.eat(b"#") && cursor.next_if(|token| token.word() == "version").is_some();
        if !opens_with_version {
            return Self { version: None, end: text_start(scene.bytes()), needs_semicolon: false };
        }

        if let Some(semicolon) = closing_semicolon(cursor.clone()) {
            let version = cursor.tokens_before(semicolon.span.start).collect();
            return Self {
                version: Some(version),
                end: semicolon.span.end,
                needs_semicolon: false,
            };
        }

        // Older scenes have a number and no semicolon.
        let number = cursor.next();
        Self {
            version: Some(Vec::from_iter(number)),
            end: number.map_or(scene.bytes().len(), |number| number.span.end),
            needs_semicolon: true,
        }
    }

    /// The same opening for another scene, unless the version is more than a plain number.
    pub fn repeated(&self) -> Option<String> {
        match self.version.as_deref() {
            None => Some(String::new()),
            Some([number]) if number.kind == TokenKind::Number => {
                Some(format!("#version {};\n", String::from_utf8_lossy(number.bytes)))
            }
            Some(_) => None,
        }
    }
}

/// The next semicolon, unless a directive or a block comes first.
fn closing_semicolon(cursor: Cursor<'_>) -> Option<Token<'_>> {
    let stop = cursor.take(LONGEST_VERSION).find(|token| token.is_any(b";#{"));
    stop.filter(|token| token.is(b';'))
}
