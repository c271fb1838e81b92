//! The `#declare`s and `#local`s of one file.

use std::collections::HashMap;

use super::{Cursor, Lexer, Nesting, Token, is_object, starts_value};

const COLOUR_WORDS: [&str; 16] = [
    "color", "colour", "rgb", "rgbf", "rgbt", "rgbft", "srgb", "srgbf", "srgbt", "srgbft", "red",
    "green", "blue", "filter", "transmit", "alpha",
];

/// Whether a word starts a colour, or carries one on.
pub fn is_colour_word(word: &str) -> bool {
    COLOUR_WORDS.contains(&word)
}

#[derive(Clone, Debug)]
pub struct Declaration<'a> {
    pub name: Token<'a>,
    /// Just after the `=`.
    pub value: Cursor<'a>,
    pub in_macro: bool,
    /// Whether it is only a default, under an `#ifndef` of its own name.
    pub is_default: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declared {
    /// A number, a vector or a colour, unless a name or a call in it gives something else.
    Value,
    Object,
    Light,
    Other,
}

impl Declaration<'_> {
    pub fn kind(&self) -> Declared {
        let Some(first) = self.value.peek() else { return Declared::Other };
        match first.word() {
            "light_source" => Declared::Light,
            word if is_object(word) => Declared::Object,
            _ if first.kind == super::Kind::Text || first.is(b'#') => Declared::Other,
            word if starts_value(word) || is_colour_word(word) => Declared::Value,
            _ => Declared::Other,
        }
    }
}

/// Those of single names, in order.
pub fn declarations(lexer: Lexer<'_>) -> Vec<Declaration<'_>> {
    let (mut cursor, mut nesting, mut found) = (Cursor::new(lexer), Nesting::default(), Vec::new());
    // The name that each `#ifndef` asks about, by the offset of its branch.
    let mut tested = HashMap::new();
    while cursor.any(|token| token.is(b'#'))
        && let Some(directive) = cursor.next()
    {
        nesting.step(directive.word(), directive.span.start);
        let mut after = cursor.clone();
        match directive.word() {
            "ifndef" => tested.extend(after.nth(1).map(|name| (directive.span.start, name.bytes))),
            "declare" | "local" => {
                let Some(name) =
                    after.declared_name().filter(|name| !name.word().is_empty() && after.eat(b"="))
                else {
                    continue;
                };
                let is_default = nesting
                    .branches()
                    .iter()
                    .rev()
                    .take(8)
                    .any(|branch| tested.get(branch) == Some(&name.bytes));
                found.push(Declaration {
                    name,
                    value: after,
                    in_macro: nesting.in_macro(),
                    is_default,
                });
            }
            _ => {}
        }
    }
    found
}
