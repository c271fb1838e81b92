//! POV-Ray's string expressions, read as far as it takes to tell which files they may name.

use super::cursor::Cursor;
use super::keywords::is_reserved;
use super::lexer::{Token, TokenKind};
use super::pattern::{Pattern, is_wildcard};
use crate::source::Span;

/// An expression with more tokens than this is not followed.
const MOST_TOKENS: usize = 2000;
/// An expression whose calls nest deeper than this is not followed.
const DEEPEST_CALL: usize = 16;

/// An expression that gives a string.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StringExpression {
    /// A literal, which may have wildcards in it, or the result of `str` or `vstr`.
    Text(Pattern),
    /// A variable, or any element of an array.
    Variable(String),
    Concat(Vec<Self>),
    Upper(Box<Self>),
    Lower(Box<Self>),
    /// Some part of another string.
    Substring(Box<Self>),
    /// The result of the macro with this name.
    Call(String),
    Unknown,
}

impl StringExpression {
    /// Reads the expression at `cursor`, if the code there could be a string. The span is missing
    /// if the expression's end cannot be found.
    pub fn read(cursor: Cursor<'_>) -> Option<(Self, Option<Span>)> {
        let first = cursor.peek()?.span;
        let mut parser = StringParser { cursor, tokens_left: MOST_TOKENS, is_lost: false };
        let expression = parser.expression(0)?;
        if parser.is_lost {
            return Some((Self::Unknown, None));
        }
        Some((expression, Some(Span { end: parser.cursor.end, ..first })))
    }
}

struct StringParser<'a> {
    cursor: Cursor<'a>,
    tokens_left: usize,
    /// Whether the parser has given up. It does so on meeting a directive, because that could
    /// leave out any part of the expression.
    is_lost: bool,
}

impl<'a> StringParser<'a> {
    fn next(&mut self) -> Option<Token<'a>> {
        if self.tokens_left > 0
            && let Some(token) = self.cursor.next()
            && !token.is(b'#')
        {
            self.tokens_left -= 1;
            return Some(token);
        }
        self.is_lost = true;
        None
    }

    fn eat(&mut self, symbol: u8) -> bool {
        self.tokens_left > 0 && self.cursor.is_at(symbol) && self.next().is_some()
    }

    /// Skips the rest of a pair of brackets whose first has been taken.
    fn skip_to_closing(&mut self) {
        let mut depth = 1;
        while depth > 0
            && let Some(token) = self.next()
        {
            if token.is_any(b"([") {
                depth += 1;
            } else if token.is_any(b")]") {
                depth -= 1;
            }
        }
    }

    fn expression(&mut self, depth: usize) -> Option<StringExpression> {
        let token = match self.next() {
            Some(token) if depth <= DEEPEST_CALL => token,
            _ => return Some(StringExpression::Unknown),
        };
        if token.kind == TokenKind::Text {
            let text = String::from_utf8_lossy(token.contents());
            return Some(StringExpression::Text(Pattern::new(&text)));
        }
        if !token.is_word() {
            return None;
        }

        match token.word() {
            "input_file_name" => Some(StringExpression::Unknown),
            name if self.eat(b'(') => self.call(name, depth),
            name if name.bytes().any(is_wildcard) => Some(StringExpression::Unknown),
            name if is_reserved(name) => None,
            name => Some(self.variable(name)),
        }
    }

    /// Reads any indices and keys that follow a variable's name.
    fn variable(&mut self, name: &str) -> StringExpression {
        let mut variable = StringExpression::Variable(name.to_owned());
        loop {
            if self.eat(b'[') {
                self.skip_to_closing();
            } else if self.eat(b'.') {
                // The entries of dictionaries are not followed.
                self.next();
                variable = StringExpression::Unknown;
            } else {
                return variable;
            }
        }
    }

    /// Reads a call whose opening parenthesis has been taken.
    fn call(&mut self, name: &str, depth: usize) -> Option<StringExpression> {
        let expression = match name {
            "concat" => return Some(StringExpression::Concat(self.arguments(depth))),
            "strupr" => StringExpression::Upper(self.argument(depth).into()),
            "strlwr" => StringExpression::Lower(self.argument(depth).into()),
            "substr" => StringExpression::Substring(self.argument(depth).into()),
            "str" | "vstr" => StringExpression::Text(Pattern::any_number()),
            "chr" | "datetime" => StringExpression::Unknown,
            _ if is_reserved(name) => return None,
            _ => StringExpression::Call(name.to_owned()),
        };
        self.skip_to_closing();
        Some(expression)
    }

    /// Reads every argument of a call, and its closing parenthesis.
    fn arguments(&mut self, depth: usize) -> Vec<StringExpression> {
        let mut arguments = Vec::new();
        while !self.is_lost && !self.eat(b')') {
            arguments.push(self.argument(depth));
            self.eat(b',');
        }
        arguments
    }

    fn argument(&mut self, depth: usize) -> StringExpression {
        match self.expression(depth + 1) {
            Some(argument) if depth < DEEPEST_CALL => argument,
            _ => {
                self.is_lost = true;
                StringExpression::Unknown
            }
        }
    }
}
