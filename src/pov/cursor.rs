//! Steps over expressions, brackets and objects in a scene's code, without evaluating them.
//!
//! Each `skip_` method returns `None` if the code does not go on as expected, so that callers can
//! give up with `?`. Unless it says otherwise, the cursor may then have moved.

use super::keywords::{is_builtin_value, is_closed_by_end, is_reserved, starts_value};
use super::lexer::{Lexer, Token, TokenKind};

/// A kind of bracket that comes in pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    Curly,
}

impl Bracket {
    fn opening(self) -> u8 {
        match self {
            Self::Round => b'(',
            Self::Square => b'[',
            Self::Curly => b'{',
        }
    }

    fn closing(self) -> u8 {
        match self {
            Self::Round => b')',
            Self::Square => b']',
            Self::Curly => b'}',
        }
    }
}

/// A position in a file's code, and an iterator over the tokens after it that are not comments.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    lexer: Lexer<'a>,
    /// The offset at which the last token that was taken ends.
    pub end: usize,
}

impl<'a> Iterator for Cursor<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let token = self.lexer.find(|token| token.kind != TokenKind::Comment)?;
        self.end = token.span.end;
        Some(token)
    }
}

impl<'a> Cursor<'a> {
    pub fn new(lexer: Lexer<'a>) -> Self {
        Self { lexer, end: 0 }
    }

    pub fn peek(&self) -> Option<Token<'a>> {
        self.clone().next()
    }

    /// Whether the next token is this symbol.
    pub fn is_at(&self, symbol: u8) -> bool {
        self.peek().is_some_and(|token| token.is(symbol))
    }

    /// The tokens from here on that start before `offset`.
    pub fn tokens_before(&self, offset: usize) -> impl Iterator<Item = Token<'a>> + use<'a> {
        self.clone().take_while(move |token| token.span.start < offset)
    }

    /// Takes the next token if it passes a test.
    pub fn next_if(&mut self, is_wanted: impl FnOnce(&Token<'a>) -> bool) -> Option<Token<'a>> {
        if is_wanted(&self.peek()?) { self.next() } else { None }
    }

    /// Takes the next token if it is one of these symbols, and returns whether it was.
    pub fn eat(&mut self, symbols: &[u8]) -> bool {
        self.next_if(|token| token.is_any(symbols)).is_some()
    }

    /// Skips a pair of brackets and their contents. If no such bracket is next, the cursor stays put.
    pub fn skip_brackets(&mut self, bracket: Bracket) -> Option<()> {
        self.next_if(|token| token.is(bracket.opening()))?;
        self.skip_to_closing(bracket)
    }

    /// Skips the indices of an array's element, if there are any.
    pub fn skip_indices(&mut self) {
        while self.skip_brackets(Bracket::Square).is_some() {}
    }

    /// Skips the rest of a pair of brackets whose first has been taken. Each branch of an `#if` may
    /// open or close the same brackets, so only the last branch counts.
    fn skip_to_closing(&mut self, bracket: Bracket) -> Option<()> {
        let mut depth = 1;
        let mut depths_at_directives = Vec::new();
        while depth > 0 {
            let token = self.next()?;
            if token.is(bracket.opening()) {
                depth += 1;
            } else if token.is(bracket.closing()) {
                depth -= 1;
            } else if token.is(b'#') {
                match self.peek()?.word() {
                    "else" | "elseif" => depth = *depths_at_directives.last().unwrap_or(&depth),
                    "end" => _ = depths_at_directives.pop(),
                    directive if is_closed_by_end(directive) => depths_at_directives.push(depth),
                    _ => {}
                }
            }
        }
        Some(())
    }

    /// Skips the rest of a directive such as `#if`, with its `#end`.
    pub fn skip_to_end_directive(&mut self) -> Option<()> {
        let mut depth = 1;
        while depth > 0 {
            self.find(|token| token.is(b'#'))?;
            match self.next()?.word() {
                "end" => depth -= 1,
                directive if is_closed_by_end(directive) => depth += 1,
                _ => {}
            }
        }
        Some(())
    }

    /// Skips an expression. If none is next, the cursor stays put.
    pub fn skip_expression(&mut self) -> Option<()> {
        let mut ahead = self.clone();
        ahead.skip_operand()?;
        while ahead.eat(b"+-*/") {
            ahead.skip_operand()?;
        }
        *self = ahead;
        Some(())
    }

    fn skip_operand(&mut self) -> Option<()> {
        while self.eat(b"+-!") {}

        let token = self.next()?;
        match token.kind {
            TokenKind::Number | TokenKind::Text => {}
            TokenKind::Symbol(b'(') => self.skip_to_closing(Bracket::Round)?,
            TokenKind::Symbol(b'<') => self.skip_rest_of_vector()?,
            TokenKind::Symbol(b'#') if is_closed_by_end(self.next()?.word()) => {
                self.skip_to_end_directive()?;
            }
            TokenKind::Word if starts_value(token.word()) => {
                if !is_builtin_value(token.word()) {
                    self.skip_brackets(Bracket::Round);
                }
                self.skip_indices();
            }
            _ => return None,
        }

        // Components such as `.x` belong to the operand.
        while self.eat(b".") {
            self.next()?;
        }
        Some(())
    }

    fn skip_rest_of_vector(&mut self) -> Option<()> {
        let mut depth = 1;
        while depth > 0 {
            match self.next()?.kind {
                // Within parentheses, `<` and `>` may be comparisons.
                TokenKind::Symbol(b'(') => self.skip_to_closing(Bracket::Round)?,
                TokenKind::Symbol(b'<') => depth += 1,
                TokenKind::Symbol(b'>') => depth -= 1,
                _ => {}
            }
        }
        Some(())
    }

    /// Skips an object or another block, or a name, a call or a directive that may give one.
    pub fn skip_object(&mut self) -> Option<()> {
        let first = self.next()?;
        if first.is(b'#') {
            return match self.next()?.word() {
                "include" => self.skip_expression(),
                directive if is_closed_by_end(directive) => self.skip_to_end_directive(),
                _ => None,
            };
        }
        if !first.is_word() {
            return None;
        }
        if is_reserved(first.word()) {
            return self.skip_brackets(Bracket::Curly);
        }

        self.skip_brackets(Bracket::Round);
        self.skip_indices();
        Some(())
    }

    /// Skips whatever a declaration may have after its `=`.
    pub fn skip_declared_value(&mut self) -> Option<()> {
        self.skip_expression().or_else(|| self.skip_object())
    }

    /// After `#declare` or `#local`, takes any modifiers such as `deprecated`, and then the name.
    pub fn take_declared_name(&mut self) -> Option<Token<'a>> {
        let mut name = self.next()?;
        // A modifier that `=` or `[` follows is really the name.
        while may_be_modifier(&name) && !self.peek()?.is_any(b"=[") {
            self.eat(b".");
            name = self.next()?;
        }
        Some(name)
    }
}

/// Whether a token may come between `#declare` and the name. A string is `deprecated`'s message.
fn may_be_modifier(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Text
        || matches!(token.word(), "deprecated" | "once" | "optional" | "global" | "local")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::FileId;

    fn cursor(code: &str) -> Cursor<'_> {
        Cursor::new(Lexer::of_bytes(FileId::default(), code.as_bytes()))
    }

    fn first_expression(code: &str) -> Option<&str> {
        let mut cursor = cursor(code);
        cursor.skip_expression()?;
        Some(&code[..cursor.end])
    }

    #[test]
    fn an_expression_ends_where_no_operator_follows() {
        assert_eq!(first_expression("-2 * A[1].x look_at 0"), Some("-2 * A[1].x"));
        assert_eq!(first_expression("<(a > b), 0, 0> <1, 2>"), Some("<(a > b), 0, 0>"));
        assert_eq!(first_expression("x (1)"), Some("x"));
        assert_eq!(first_expression("sphere { 0, 1 }"), None);
    }

    #[test]
    fn modifiers_come_before_a_declared_name() {
        let name = cursor(r#"deprecated once "old" Size = 1;"#).take_declared_name();
        assert_eq!(name.unwrap().word(), "Size");
        assert_eq!(cursor("optional = 1;").take_declared_name().unwrap().word(), "optional");
    }
}
