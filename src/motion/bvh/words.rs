//! Cuts a BVH header into words.

use glam::DVec3;

use crate::diagnostic::Diagnostic;
use crate::motion::text::{expected, expected_number, number};
use crate::source::{Span, Text};

/// A reader of the words of a header, each a slice of the file's text.
pub struct Words<'a> {
    text: Text<'a>,
    unread: &'a str,
}

impl<'a> Words<'a> {
    /// Starts at `unread`, which is the end of `text`.
    pub fn new(text: Text<'a>, unread: &'a str) -> Self {
        Self { text, unread }
    }

    pub fn unread(&self) -> &'a str {
        self.unread
    }

    /// Reads the next word or brace, which is empty at the end of the file.
    pub fn next(&mut self) -> &'a str {
        let rest = self.unread.trim_start_matches(separates_words);
        let length = match rest.find(|c| separates_words(c) || c == '{' || c == '}') {
            Some(length) => length.max(1),
            None => rest.len(),
        };
        self.unread = &rest[length..];
        &rest[..length]
    }

    /// Reads the rest of the line, up to any opening brace, since a name may hold blanks.
    pub fn name(&mut self) -> &'a str {
        let length = self.unread.find(['{', '\n', '\r']).unwrap_or(self.unread.len());
        let (name, rest) = self.unread.split_at(length);
        self.unread = rest;
        name.trim().trim_matches('"')
    }

    /// Reads a keyword, in any letter case.
    pub fn expect(&mut self, keyword: &str) -> Result<(), Diagnostic> {
        let word = self.next();
        if !word.eq_ignore_ascii_case(keyword) {
            return Err(self.unexpected(word, &format!("`{keyword}`")));
        }
        Ok(())
    }

    pub fn point(&mut self) -> Result<DVec3, Diagnostic> {
        Ok(DVec3::new(self.coordinate()?, self.coordinate()?, self.coordinate()?))
    }

    fn coordinate(&mut self) -> Result<f64, Diagnostic> {
        let word = self.next();
        match number(word) {
            Some(coordinate) if !coordinate.is_nan() => Ok(coordinate),
            _ => Err(expected_number(self.text, word)),
        }
    }

    pub fn span_of(&self, word: &str) -> Span {
        self.text.span_of(word)
    }

    /// The error for finding `word` where `wanted` should be.
    pub fn unexpected(&self, word: &str, wanted: &str) -> Diagnostic {
        expected(self.text, word, wanted)
    }
}

/// A colon counts as a blank, so that `Frames:` and `Frames :` read alike.
fn separates_words(c: char) -> bool {
    c.is_whitespace() || c == ':'
}
