//! Splits a scene's bytes into tokens. Any bytes are accepted, in any encoding.

use super::pattern::is_wildcard;
use crate::source::{FileId, Source, Span};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The kinds of token in a scene file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A keyword or an identifier.
    Word,
    Number,
    /// A string, with its quotes.
    Text,
    Comment,
    /// Any other single byte.
    Symbol(u8),
}

/// One token of a scene file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub span: Span,
    pub bytes: &'a [u8],
}

impl<'a> Token<'a> {
    /// Whether the token is this symbol.
    pub fn is(&self, symbol: u8) -> bool {
        self.kind == TokenKind::Symbol(symbol)
    }

    /// Whether the token is one of these symbols.
    pub fn is_any(&self, symbols: &[u8]) -> bool {
        matches!(self.kind, TokenKind::Symbol(symbol) if symbols.contains(&symbol))
    }

    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    /// The text of a word. It is empty for any other kind of token.
    pub fn word(&self) -> &'a str {
        if self.is_word() { str::from_utf8(self.bytes).unwrap_or_default() } else { "" }
    }

    /// The bytes between a string's quotes.
    pub fn contents(&self) -> &'a [u8] {
        let inside = &self.bytes[1..];
        inside.strip_suffix(b"\"").unwrap_or(inside)
    }
}

/// Whether a byte can be part of a keyword or an identifier.
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The offset at which a file's text starts, which is after its byte order mark if it has one.
pub fn text_start(bytes: &[u8]) -> usize {
    if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 }
}

/// An iterator over the tokens of a scene file, comments included. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Lexer<'a> {
    file: FileId,
    bytes: &'a [u8],
    offset: usize,
    wildcards_are_letters: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self::of_bytes(source.id, source.bytes())
    }

    pub fn of_bytes(file: FileId, bytes: &'a [u8]) -> Self {
        Self { file, bytes, offset: text_start(bytes), wildcards_are_letters: false }
    }

    /// A lexer for masked text, in which wildcards stand in for placeholders and count as letters.
    pub fn of_masked(file: FileId, bytes: &'a [u8]) -> Self {
        Self { wildcards_are_letters: true, ..Self::of_bytes(file, bytes) }
    }

    /// The same lexer, moved to `offset`, which must not be inside a string or a comment.
    pub fn at(&self, offset: usize) -> Self {
        Self { offset, ..self.clone() }
    }

    pub fn file(&self) -> FileId {
        self.file
    }

    /// The tokens from here on that are not comments.
    pub fn code(&self) -> impl Iterator<Item = Token<'a>> + Clone + use<'a> {
        self.clone().filter(|token| token.kind != TokenKind::Comment)
    }

    fn is_letter(&self, byte: u8) -> bool {
        is_word_byte(byte) || (self.wildcards_are_letters && is_wildcard(byte))
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let rest = self.bytes[self.offset..].trim_ascii_start();
        let (kind, length) = match rest {
            [] => return None,
            [b'/', b'/', ..] => (TokenKind::Comment, line_comment_length(rest)),
            [b'/', b'*', ..] => (TokenKind::Comment, block_comment_length(rest)),
            [b'"', ..] => (TokenKind::Text, string_length(rest)),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_length(rest)),
            [first, ..] if self.is_letter(*first) => {
                (TokenKind::Word, rest.iter().take_while(|&&byte| self.is_letter(byte)).count())
            }
            [first, ..] => (TokenKind::Symbol(*first), 1),
        };

        let start = self.bytes.len() - rest.len();
        self.offset = start + length;
        let span = Span { file: self.file, start, end: self.offset };
        Some(Token { kind, span, bytes: &rest[..length] })
    }
}

/// The end of the run of digits that begins at `start`.
fn end_of_digits(bytes: &[u8], start: usize) -> usize {
    start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn number_length(bytes: &[u8]) -> usize {
    let mut end = end_of_digits(bytes, 0);
    if bytes.get(end) == Some(&b'.') {
        end = end_of_digits(bytes, end + 1);
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => end_of_digits(bytes, end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end_of_digits(bytes, end + 2),
        _ => end,
    }
}

/// A string that is never closed runs to the end of the file.
fn string_length(bytes: &[u8]) -> usize {
    let mut offset = 1;
    while let Some(rest) = bytes.get(offset..)
        && let Some(distance) = memchr::memchr2(b'"', b'\\', rest)
    {
        if rest[distance] == b'"' {
            return offset + distance + 1;
        }
        // A backslash escapes the byte after it.
        offset += distance + 2;
    }
    bytes.len()
}

fn line_comment_length(bytes: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())
}

/// Block comments nest, and `/*/` does not close itself.
fn block_comment_length(bytes: &[u8]) -> usize {
    let mut offset = 2;
    let mut depth = 1_usize;
    while depth > 0 {
        let Some(distance) = memchr::memchr2(b'*', b'/', &bytes[offset..]) else {
            return bytes.len();
        };
        offset += distance;
        match bytes[offset..] {
            [b'/', b'*', ..] => {
                depth += 1;
                offset += 2;
            }
            [b'*', b'/', ..] => {
                depth -= 1;
                offset += 2;
            }
            _ => offset += 1,
        }
    }
    offset
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(scene: &str) -> Vec<&str> {
        let lexer = Lexer::of_bytes(FileId::default(), scene.as_bytes());
        lexer.map(|token| &scene[token.span.start..token.span.end]).collect()
    }

    #[test]
    fn an_exponent_needs_digits() {
        assert_eq!(texts("1.5e-3 .5 2e x"), ["1.5e-3", ".5", "2", "e", "x"]);
    }

    #[test]
    fn block_comments_nest() {
        assert_eq!(texts("/* a /* b */ c */ x /*/ y"), ["/* a /* b */ c */", "x", "/*/ y"]);
    }

    #[test]
    fn an_escaped_quote_does_not_end_a_string() {
        assert_eq!(texts(r#""a\"b" x "c\"#), [r#""a\"b""#, "x", r#""c\"#]);
    }
}
