//! The `#version` that a scene may open with.

use super::{Kind, Lexer, Token};
use crate::source::Source;

pub struct Opening<'a> {
    /// The tokens of its number or expression, if the scene has one.
    version: Option<Vec<Token<'a>>>,
    /// Where it ends, or else where the scene starts.
    end: usize,
    has_semicolon: bool,
}

impl<'a> Opening<'a> {
    pub fn of(scene: &'a Source) -> Self {
        let mut tokens = Lexer::new(scene).code().peekable();
        if tokens.next().is_none_or(|hash| !hash.is(b'#'))
            || tokens.next_if(|word| word.word() == "version").is_none()
        {
            let end = if scene.bytes().starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
            return Self { version: None, end, has_semicolon: true };
        }
        let ahead = tokens.clone().take(100).take_while(|token| !token.is_any(b"#{"));
        let semicolon = ahead.enumerate().find(|(_, token)| token.is(b';'));
        // Older scenes have a number, and no semicolon.
        let version: Vec<_> = tokens.take(semicolon.map_or(1, |(length, _)| length)).collect();
        let last = semicolon.map(|(_, token)| token).or(version.last().copied());
        Self {
            end: last.map_or(scene.bytes().len(), |last| last.span.end),
            has_semicolon: semicolon.is_some(),
            version: Some(version),
        }
    }

    /// Where the next statement may go, and whether the one before is closed.
    pub fn end(&self) -> (usize, bool) {
        (self.end, self.has_semicolon)
    }

    /// The same opening for another scene, unless the version is more than a plain number.
    pub fn repeated(&self) -> Option<String> {
        match self.version.as_deref() {
            None => Some(String::new()),
            Some([number]) if number.kind == Kind::Number => {
                Some(format!("#version {};\n", String::from_utf8_lossy(number.bytes)))
            }
            Some(_) => None,
        }
    }
}
