//! A piece of script text that remembers where it came from, and the rules for cutting it up.

use nom::Offset;

use super::constants::Context;
use crate::diagnostic::{Diagnostic, did_you_mean, quoted};
use crate::source::{FileId, Span, Spanned, Text};

#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub text: &'a str,
    file: FileId,
    start: usize,
    pub context: Context<'a>,
}

impl<'a> Field<'a> {
    pub fn whole(text: Text<'a>) -> Self {
        Self { text: text.whole, file: text.file, start: 0, context: Context::default() }
    }

    /// Text from the command line.
    pub fn in_no_file(text: &'a str) -> Self {
        Self::whole(Text::new(FileId::default(), text))
    }

    pub fn within(self, context: Context<'a>) -> Self {
        Self { context, ..self }
    }

    /// The field for `part`, which must be a slice of this one's text.
    pub fn piece(self, part: &'a str) -> Self {
        Self { text: part, start: self.start + self.text.offset(part), ..self }
    }

    pub fn span(self) -> Span {
        Span { file: self.file, start: self.start, end: self.start + self.text.len() }
    }

    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    /// Drops blanks, and the invisible marks that joining files or pasting leaves behind.
    pub fn trim(self) -> Self {
        let invisible = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
        self.piece(self.text.trim_matches(invisible))
    }

    pub fn lines(self) -> impl Iterator<Item = Self> {
        self.text.split(['\n', '\r']).map(move |line| self.piece(line).trim())
    }

    pub fn split_once(self, separator: &str) -> Option<(Self, Self)> {
        let (left, right) = self.text.split_once(separator)?;
        Some((self.piece(left).trim(), self.piece(right).trim()))
    }

    /// The text between a pair of quotes, or all of it if it has none.
    pub fn unquoted(self) -> &'a str {
        [('"', '"'), ('\'', '\''), ('\u{201c}', '\u{201d}')]
            .into_iter()
            .find_map(|(open, close)| self.text.strip_prefix(open)?.strip_suffix(close))
            .unwrap_or(self.text)
    }

    /// Drops a closing comment: `//` after a blank, or `#` between blanks.
    pub fn without_comment(self) -> Self {
        let text = self.text;
        let starts_comment = |&(at, _): &(usize, u8)| {
            let rest = &text[at..];
            let hash = rest.strip_prefix('#').map(|after| after.chars().next());
            (rest.starts_with("//")
                || hash.is_some_and(|next| next.is_none_or(char::is_whitespace)))
                && text[..at].ends_with(char::is_whitespace)
        };
        let end = self.unquoted_marks().find(starts_comment).map_or(text.len(), |(at, _)| at);
        self.piece(&text[..end]).trim()
    }

    /// Splits at colons that are outside quotes and parentheses. Trailing colons are dropped.
    pub fn fields(self) -> Vec<Self> {
        let mut colons = Vec::new();
        // How many colons preceded each open parenthesis. One that never closes hides none.
        let mut open = Vec::new();
        for (at, mark) in self.unquoted_marks() {
            match mark {
                b':' => colons.push(at),
                b'(' => open.push(colons.len()),
                b')' => colons.truncate(open.pop().unwrap_or(colons.len())),
                _ => {}
            }
        }
        let starts = std::iter::once(0).chain(colons.iter().map(|colon| colon + 1));
        let ends = colons.iter().copied().chain([self.text.len()]);
        let mut fields: Vec<Self> = starts
            .zip(ends)
            .map(|(start, end)| self.piece(&self.text[start..end]).trim())
            .collect();
        while fields.pop_if(|last| last.is_empty()).is_some() {}
        fields
    }

    /// The punctuation that is not between double quotes, with its offsets.
    fn unquoted_marks(self) -> impl Iterator<Item = (usize, u8)> {
        let last_quote = self.text.rfind('"');
        let mut in_quotes = false;
        self.text.bytes().enumerate().filter(move |&(at, byte)| {
            if byte == b'"' {
                in_quotes = !in_quotes && Some(at) != last_quote;
            }
            !in_quotes && byte.is_ascii_punctuation()
        })
    }

    /// Parses this field, keeping its place.
    pub fn spanned<T>(
        self,
        parse: impl FnOnce(Self) -> Result<T, Diagnostic>,
    ) -> Result<Spanned<T>, Diagnostic> {
        Ok(self.span().holding(parse(self)?))
    }

    pub fn to_name(self) -> Spanned<String> {
        self.span().holding(self.text.to_owned())
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.span())
    }

    pub fn expected(self, what: &str) -> Diagnostic {
        let found = if self.is_empty() { "nothing".into() } else { quoted(self.text) };
        self.error(format!("expected {what}, found {found}"))
    }

    /// The error for a word that is none of `choices`.
    pub fn unknown(self, kind: &str, choices: &[&str]) -> Diagnostic {
        self.error(format!("unknown {kind} {}", quoted(self.text)))
            .help(format!("choose from {}", choices.join(", ")))
            .prefer_help(did_you_mean(self.text, choices.iter().copied()))
    }
}

/// Splits each field at its `=`, refusing a key given twice. A bare key gets an empty value.
pub fn options<'a>(fields: &[Field<'a>]) -> Result<Vec<(Field<'a>, Field<'a>)>, Diagnostic> {
    let mut seen = std::collections::HashMap::new();
    let mut options = Vec::new();
    for field in fields {
        let nothing = field.piece(&field.text[field.text.len()..]);
        let (key, value) = field.split_once("=").unwrap_or((*field, nothing));
        if let Some(first) = seen.insert(key.text, key.span()) {
            let error = key.error(format!("{} is given twice", quoted(key.text)));
            return Err(error.label(first, "first here").help("remove one of them"));
        }
        options.push((key, value));
    }
    Ok(options)
}

/// An option that is on if it is there at all.
pub fn flag(key: Field<'_>, value: Field<'_>) -> Result<bool, Diagnostic> {
    if value.is_empty() {
        Ok(true)
    } else {
        Err(value.error(format!("`{}` takes no value", key.text)))
    }
}

/// Takes the file's name from the fields, mending the cut after a drive letter.
pub fn file<'f, 'a>(fields: &'f [Field<'a>]) -> Option<(Spanned<String>, &'f [Field<'a>])> {
    match fields {
        [drive, path, rest @ ..] if drive.text.len() == 1 && path.text.starts_with(['\\', '/']) => {
            let whole = format!("{}:{}", drive.text, path.text);
            Some((drive.span().to(path.span()).holding(whole), rest))
        }
        [path, rest @ ..] => Some((path.span().holding(path.unquoted().to_owned()), rest)),
        [] => None,
    }
}

/// A path as a field of a statement.
pub fn quoted_if_needed(path: &str) -> String {
    if path.contains([':', '#', '(', ' ', '@']) { format!("\"{path}\"") } else { path.to_owned() }
}
