//! POV-Ray's string expressions, as far as it takes to tell which files they may name.

use std::iter::Peekable;

use super::{Kind, Pattern, Token, is_reserved, is_wildcard};
use crate::source::Span;

/// An expression with more tokens or more depth than this is not followed.
const MOST_TOKENS: usize = 2000;
const DEEPEST: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StringExpression {
    Text(Pattern),
    /// A variable, or any element of an array.
    Variable(String),
    Concat(Vec<Self>),
    Upper(Box<Self>),
    Lower(Box<Self>),
    Substring(Box<Self>),
    /// Whatever this macro gives.
    Call(String),
    Unknown,
}

impl StringExpression {
    /// Reads the expression that `tokens` start with, if they could start one. The span is missing
    /// if its end cannot be found.
    pub fn read<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Option<(Self, Option<Span>)> {
        let mut tokens = tokens.take(MOST_TOKENS).peekable();
        let first = tokens.peek()?.span;
        let mut reader = Reader { tokens, last: first, is_lost: false };
        let expression = reader.expression(0)?;
        Some(match reader.is_lost {
            true => (Self::Unknown, None),
            false => (expression, Some(first.to(reader.last))),
        })
    }
}

struct Reader<'a, Tokens: Iterator<Item = Token<'a>>> {
    tokens: Peekable<Tokens>,
    last: Span,
    /// Set on meeting a directive, which could leave out any part of the expression.
    is_lost: bool,
}

impl<'a, Tokens: Iterator<Item = Token<'a>>> Reader<'a, Tokens> {
    fn next(&mut self) -> Option<Token<'a>> {
        let token = self.tokens.next().filter(|token| !token.is(b'#'));
        self.is_lost |= token.is_none();
        token.inspect(|token| self.last = token.span)
    }

    fn eat(&mut self, symbol: u8) -> bool {
        self.tokens.peek().is_some_and(|token| token.is(symbol)) && self.next().is_some()
    }

    /// Passes the rest of a bracket that is open.
    fn close(&mut self) {
        let mut depth = 1;
        while depth > 0
            && let Some(token) = self.next()
        {
            depth += i32::from(token.is_any(b"([")) - i32::from(token.is_any(b")]"));
        }
    }

    fn argument(&mut self, depth: usize) -> StringExpression {
        let argument = self.expression(depth + 1).filter(|_| depth < DEEPEST);
        self.is_lost |= argument.is_none();
        argument.unwrap_or(StringExpression::Unknown)
    }

    fn expression(&mut self, depth: usize) -> Option<StringExpression> {
        let Some(token) = self.next().filter(|_| depth <= DEEPEST) else {
            return Some(StringExpression::Unknown);
        };
        match (token.kind, token.word()) {
            (Kind::Text, _) => Some(StringExpression::Text(Pattern::new(
                &String::from_utf8_lossy(token.contents()),
            ))),
            (Kind::Word, "input_file_name") => Some(StringExpression::Unknown),
            (Kind::Word, name) if self.eat(b'(') => self.call(name, depth),
            (Kind::Word, name) if name.bytes().any(is_wildcard) => Some(StringExpression::Unknown),
            (Kind::Word, name) if !is_reserved(name) => {
                let mut variable = StringExpression::Variable(name.to_owned());
                loop {
                    if self.eat(b'[') {
                        self.close();
                    } else if self.eat(b'.') {
                        // An entry of a dictionary.
                        self.next();
                        variable = StringExpression::Unknown;
                    } else {
                        return Some(variable);
                    }
                }
            }
            _ => None,
        }
    }

    fn call(&mut self, name: &str, depth: usize) -> Option<StringExpression> {
        let expression = match name {
            "concat" => {
                let mut parts = Vec::new();
                while !self.is_lost && !self.eat(b')') {
                    parts.push(self.argument(depth));
                    self.eat(b',');
                }
                return Some(StringExpression::Concat(parts));
            }
            "strupr" => StringExpression::Upper(self.argument(depth).into()),
            "strlwr" => StringExpression::Lower(self.argument(depth).into()),
            "substr" => StringExpression::Substring(self.argument(depth).into()),
            "str" | "vstr" => StringExpression::Text(Pattern::any_number()),
            "chr" | "datetime" => StringExpression::Unknown,
            _ if is_reserved(name) => return None,
            _ => StringExpression::Call(name.to_owned()),
        };
        self.close();
        Some(expression)
    }
}
