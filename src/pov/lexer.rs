//! Splits a scene's bytes into tokens. Any bytes will do: judging them is POV-Ray's job.

use super::is_wildcard;
use crate::source::{FileId, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// A string, with its quotes.
    Text,
    Comment,
    Symbol(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: Kind,
    pub span: Span,
    pub bytes: &'a [u8],
}

impl<'a> Token<'a> {
    pub fn is(&self, symbol: u8) -> bool {
        self.kind == Kind::Symbol(symbol)
    }

    pub fn is_any(&self, symbols: &[u8]) -> bool {
        matches!(self.kind, Kind::Symbol(symbol) if symbols.contains(&symbol))
    }

    /// The word, or nothing for any other kind of token.
    pub fn word(&self) -> &'a str {
        if self.kind == Kind::Word { str::from_utf8(self.bytes).unwrap_or_default() } else { "" }
    }

    /// What stands between a string's quotes.
    pub fn contents(&self) -> &'a [u8] {
        let inside = &self.bytes[1..];
        inside.strip_suffix(b"\"").unwrap_or(inside)
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

#[derive(Clone, Debug)]
pub struct Lexer<'a> {
    file: FileId,
    bytes: &'a [u8],
    at: usize,
    /// Whether wildcards count as letters.
    is_stencil: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self::of_bytes(source.id, source.bytes())
    }

    pub fn of_bytes(file: FileId, bytes: &'a [u8]) -> Self {
        Self {
            file,
            bytes,
            is_stencil: false,
            at: if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 },
        }
    }

    /// For a copy of a template that has wildcards in place of its placeholders.
    pub fn of_stencil(file: FileId, bytes: &'a [u8]) -> Self {
        Self { is_stencil: true, ..Self::of_bytes(file, bytes) }
    }

    pub fn file(&self) -> FileId {
        self.file
    }

    /// Starts at `at`, which must not be inside a string or a comment.
    pub fn from_offset(source: &'a Source, at: usize) -> Self {
        Self { at, ..Self::new(source) }
    }

    /// The tokens from here on that are not comments.
    pub fn code(&self) -> impl Iterator<Item = Token<'a>> + Clone + use<'a> {
        self.clone().filter(|token| token.kind != Kind::Comment)
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let rest = self.bytes[self.at..].trim_ascii_start();
        let in_word = |byte: u8| is_word_byte(byte) || (self.is_stencil && is_wildcard(byte));
        let (kind, length) = match rest {
            [] => return None,
            [b'/', b'/', ..] => {
                (Kind::Comment, memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()))
            }
            [b'/', b'*', ..] => (Kind::Comment, block_comment_length(rest)),
            [b'"', ..] => (Kind::Text, string_length(rest)),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(rest)),
            [first, ..] if in_word(*first) => (Kind::Word, run(rest, 0, in_word)),
            [first, ..] => (Kind::Symbol(*first), 1),
        };
        let start = self.bytes.len() - rest.len();
        self.at = start + length;
        Some(Token {
            kind,
            span: Span { file: self.file, start, end: self.at },
            bytes: &rest[..length],
        })
    }
}

/// Where the run of bytes from `start` that satisfy `belongs` ends.
fn run(bytes: &[u8], start: usize, belongs: impl Fn(u8) -> bool) -> usize {
    start + bytes[start..].iter().take_while(|&&byte| belongs(byte)).count()
}

fn number_length(bytes: &[u8]) -> usize {
    let digits = |start| run(bytes, start, |byte| byte.is_ascii_digit());
    let whole = digits(0);
    let end = if bytes.get(whole) == Some(&b'.') { digits(whole + 1) } else { whole };
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
        _ => end,
    }
}

fn string_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if bytes[at + found] == b'"' {
            return at + found + 1;
        }
        at += found + 2;
    }
    bytes.len()
}

/// Block comments nest, and `/*/` does not close itself.
fn block_comment_length(bytes: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1usize);
    while depth > 0 {
        let Some(found) = memchr::memchr2(b'*', b'/', &bytes[at..]) else { return bytes.len() };
        at += found;
        (at, depth) = match bytes[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}
