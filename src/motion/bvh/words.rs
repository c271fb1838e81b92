//! The words of a BVH header.

use glam::DVec3;

use crate::diagnostic::Diagnostic;
use crate::motion::text::{expected, number};
use crate::source::Text;

#[derive(Clone, Copy)]
pub struct Words<'a> {
    /// The whole file, for placing errors.
    pub text: Text<'a>,
    pub rest: &'a str,
}

impl<'a> Words<'a> {
    /// The next word or brace, which is empty at the end. Colons count as blanks.
    pub fn next(&mut self) -> &'a str {
        let separates = |c: char| c.is_whitespace() || c == ':';
        let rest = self.rest.trim_start_matches(separates);
        let length = match rest.find(|c| separates(c) || c == '{' || c == '}') {
            Some(length) => length.max(1),
            None => rest.len(),
        };
        self.rest = &rest[length..];
        &rest[..length]
    }

    /// The rest of the line, up to any opening brace: names may hold blanks.
    pub fn name(&mut self) -> &'a str {
        let (name, rest) =
            self.rest.split_at(self.rest.find(['{', '\n', '\r']).unwrap_or(self.rest.len()));
        self.rest = rest;
        name.trim().trim_matches('"')
    }

    pub fn expect(&mut self, keyword: &str) -> Result<(), Diagnostic> {
        match self.next() {
            word if word.eq_ignore_ascii_case(keyword) => Ok(()),
            word => Err(self.unexpected(word, &format!("`{keyword}`"))),
        }
    }

    pub fn point(&mut self) -> Result<DVec3, Diagnostic> {
        let mut part = || {
            let word = self.next();
            number(word)
                .filter(|part| !part.is_nan())
                .ok_or_else(|| self.unexpected(word, "a number"))
        };
        Ok(DVec3::new(part()?, part()?, part()?))
    }

    pub fn unexpected(&self, word: &str, wanted: &str) -> Diagnostic {
        expected(self.text, word, wanted)
    }
}
