//! The protocol's addresses and positions. It counts lines from 0, and columns in UTF-16.

use std::ops::Range;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value as Json, json};

use super::analysis::Analysis;
use crate::diagnostic::line_starts;
use crate::files::real_path;
use crate::script::{ScriptToken, TokenKind, tokens};
use crate::source::Source;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// A place in an open document.
pub struct Cursor<'a> {
    pub analysis: &'a Analysis,
    pub path: PathBuf,
    pub text: &'a str,
    pub line_number: usize,
    pub line: &'a str,
    /// In bytes, within the line.
    pub column: usize,
}

/// The real path, so that each file has one name.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?;
    let has_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
    let with_host = if path.starts_with('/') { path.to_string() } else { format!("//{path}") };
    Some(real_path(Path::new(&with_host[usize::from(has_drive)..])))
}

pub fn uri_of(path: &Path) -> String {
    let path = real_path(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // A share starts with its host, and a drive with no slash at all.
    let slashes = if path.starts_with("//") {
        ""
    } else if path.starts_with('/') {
        "//"
    } else {
        "///"
    };
    format!("file:{slashes}{}", utf8_percent_encode(&path, ESCAPED))
}

/// Each line, without its end.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    line_starts(text.as_bytes())
        .map(|start| text[start..].split(['\n', '\r']).next().unwrap_or_default())
}

pub fn utf16_length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

pub fn range(line: usize, columns: Range<usize>) -> Json {
    json!({ "start": { "line": line, "character": columns.start }, "end": { "line": line, "character": columns.end } })
}

/// For some bytes of a line.
pub fn range_in(number: usize, line: &str, bytes: &Range<usize>) -> Json {
    range(number, utf16_length(&line[..bytes.start])..utf16_length(&line[..bytes.end]))
}

/// Turns bytes of a file, on one line, into a range. A scene may be in any encoding.
pub fn ranges_of(source: &Source) -> impl Fn(Range<usize>) -> Json {
    let starts: Vec<usize> = line_starts(source.bytes()).collect();
    move |bytes| {
        let line = starts.partition_point(|&start| start <= bytes.start) - 1;
        let column = |at: usize| {
            utf16_length(
                String::from_utf8_lossy(&source.bytes()[starts[line]..at])
                    .trim_start_matches('\u{feff}'),
            )
        };
        range(line, column(bytes.start)..column(bytes.end))
    }
}

impl<'a> Cursor<'a> {
    /// A position beyond its line or its text is taken to be at the end.
    pub fn new(analysis: &'a Analysis, path: PathBuf, text: &'a str, position: &Json) -> Self {
        let [line_number, wanted] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap_or(0) as usize);
        let line = lines(text).nth(line_number).unwrap_or_default();
        let mut columns = line.char_indices().scan(0, |units, (at, character)| {
            Some((std::mem::replace(units, *units + character.len_utf16()), at))
        });
        let column = columns.find(|&(units, _)| units >= wanted).map_or(line.len(), |(_, at)| at);
        Self { analysis, path, text, line_number, line, column }
    }

    pub fn range(&self, bytes: &Range<usize>) -> Json {
        range_in(self.line_number, self.line, bytes)
    }

    /// The token that it is in, or just after. In a scene, that is any word.
    pub fn token(&self) -> Option<ScriptToken> {
        if !self.analysis.is_script(&self.path) {
            let is_apart =
                |character: char| !character.is_ascii_alphanumeric() && !"_.".contains(character);
            let start =
                self.line[..self.column].trim_end_matches(|character| !is_apart(character)).len();
            let end = self.line[self.column..]
                .find(is_apart)
                .map_or(self.line.len(), |length| self.column + length);
            return Some(ScriptToken { kind: TokenKind::Word, range: start..end });
        }
        tokens(self.line)
            .into_iter()
            .rfind(|token| (token.range.start..=token.range.end).contains(&self.column))
    }
}
