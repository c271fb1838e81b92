//! A `#declare` or `#local` of a single name.

use super::cursor::Cursor;
use super::keywords::{is_colour_word, is_object, starts_value};
use super::lexer::{Token, TokenKind};

/// A directive of the form `#declare Name = value` or `#local Name = value`.
#[derive(Clone, Debug)]
pub struct Declaration<'a> {
    /// The offset of the `#`.
    pub start: usize,
    pub name: Token<'a>,
    /// A cursor just after the `=`.
    pub value: Cursor<'a>,
    pub in_macro: bool,
    /// Whether the declaration is only a default, under an `#ifndef` of its own name.
    pub is_default: bool,
}

/// What a declaration gives its name, judged by the first token of its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    /// A number, a vector or a colour, unless a name or a call in it gives something else.
    Value,
    Object,
    Light,
    Other,
}

impl Declaration<'_> {
    pub fn kind(&self) -> DeclarationKind {
        let Some(first) = self.value.peek() else { return DeclarationKind::Other };
        if first.kind == TokenKind::Text || first.is(b'#') {
            return DeclarationKind::Other;
        }
        match first.word() {
            "light_source" => DeclarationKind::Light,
            word if is_object(word) => DeclarationKind::Object,
            word if starts_value(word) || is_colour_word(word) => DeclarationKind::Value,
            _ => DeclarationKind::Other,
        }
    }
}
