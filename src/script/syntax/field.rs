//! A slice of a script that remembers where it came from.

use nom::Offset;

use super::constants::ConstantScope;
use super::lexer;
use crate::diagnostic::{Diagnostic, did_you_mean, quoted};
use crate::source::{FileId, Span, Spanned, Text};

/// Some text of a script, with its place and the constants that it can use. Most often it is what
/// stands between two colons.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub text: &'a str,
    pub scope: ConstantScope<'a>,
    file: FileId,
    /// The offset of `text` in its file.
    start: usize,
}

impl<'a> Field<'a> {
    /// The field for a whole script.
    pub fn whole(text: Text<'a>) -> Self {
        Self { text: text.whole, scope: ConstantScope::default(), file: text.file, start: 0 }
    }

    /// The field for text that came from no file, such as an argument on the command line.
    pub fn in_no_file(text: &'a str) -> Self {
        Self::whole(Text::new(FileId::default(), text))
    }

    pub fn with_scope(self, scope: ConstantScope<'a>) -> Self {
        Self { scope, ..self }
    }

    /// The field for `part`, which must be a slice of this one's text.
    pub fn slice(self, part: &'a str) -> Self {
        Self { text: part, start: self.start + self.text.offset(part), ..self }
    }

    /// The field that runs from the start of `first` to the end of `last`, both within this one.
    pub fn slice_between(self, first: Self, last: Self) -> Self {
        self.slice(&self.text[first.start - self.start..last.span().end - self.start])
    }

    pub fn span(self) -> Span {
        Span { file: self.file, start: self.start, end: self.start + self.text.len() }
    }

    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    /// Drops blanks from both ends, and the invisible marks that joining files or pasting leaves.
    pub fn trim(self) -> Self {
        self.slice(self.text.trim_matches(is_invisible))
    }

    /// Each line, trimmed.
    pub fn lines(self) -> impl Iterator<Item = Self> {
        self.text.split(['\n', '\r']).map(move |line| self.slice(line).trim())
    }

    /// The trimmed items between commas.
    pub fn comma_separated(self) -> impl Iterator<Item = Self> {
        self.text.split(',').map(move |item| self.slice(item).trim())
    }

    /// Splits at the first `separator`, and trims both sides.
    pub fn split_once(self, separator: &str) -> Option<(Self, Self)> {
        let (left, right) = self.text.split_once(separator)?;
        Some((self.slice(left).trim(), self.slice(right).trim()))
    }

    /// Splits at the colons that are outside quotes and parentheses, and trims each field.
    pub fn fields_with_trailing(self) -> impl Iterator<Item = Self> {
        lexer::split_fields(self.text).map(move |field| self.slice(field).trim())
    }

    /// As [`Self::fields_with_trailing`], without the empty fields that trailing colons make.
    pub fn fields(self) -> Vec<Self> {
        let mut fields = self.fields_with_trailing().collect();
        drop_trailing_empty(&mut fields);
        fields
    }

    /// Drops a closing comment, and trims what is left.
    pub fn without_comment(self) -> Self {
        let (code, _) = lexer::split_comment(self.text);
        self.slice(code).trim()
    }

    pub fn is_quoted(self) -> bool {
        lexer::inside_quotes(self.text).is_some()
    }

    /// The text between the field's quotes, or all of it if it has none.
    pub fn unquoted(self) -> &'a str {
        lexer::inside_quotes(self.text).unwrap_or(self.text)
    }

    /// Parses the field, and keeps its place with the result.
    pub fn spanned<T>(
        self,
        parse: impl FnOnce(Self) -> Result<T, Diagnostic>,
    ) -> Result<Spanned<T>, Diagnostic> {
        Ok(self.span().holding(parse(self)?))
    }

    /// The text as it is written, with its place.
    pub fn to_spanned(self) -> Spanned<String> {
        self.span().holding(self.text.to_owned())
    }

    /// The text without any quotes, with the place of the whole field.
    pub fn to_unquoted(self) -> Spanned<String> {
        self.span().holding(self.unquoted().to_owned())
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.span())
    }

    /// The error for a field that is not `wanted`.
    pub fn expected(self, wanted: &str) -> Diagnostic {
        let found = if self.is_empty() { "nothing".into() } else { quoted(self.text) };
        self.error(format!("expected {wanted}, found {found}"))
    }

    /// The error for a word that is none of `choices`.
    pub fn unknown(self, kind: &str, choices: &[&str]) -> Diagnostic {
        self.error(format!("unknown {kind} {}", quoted(self.text)))
            .help(format!("choose from {}", choices.join(", ")))
            .prefer_help(did_you_mean(self.text, choices.iter().copied()))
    }
}

/// Removes the empty fields from the end of a list.
pub fn drop_trailing_empty(fields: &mut Vec<Field<'_>>) {
    while fields.last().is_some_and(|last| last.is_empty()) {
        fields.pop();
    }
}

/// Whether a character is a blank, a byte order mark or a space of no width.
fn is_invisible(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}
