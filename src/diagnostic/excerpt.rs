//! Finds the line that a span lies on, and cuts it to a size worth showing.

use std::ops::Range;

use crate::source::{Source, Span};

/// How many bytes of a long line to show on each side of a span, and of the span itself.
const CONTEXT: usize = 100;
const MOST_SPANNED: usize = 10_000;

/// One quoted line with a marked part.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// Of the whole span, as far as it is on this line: its text, and where it starts in UTF-16.
    pub spanned: String,
    pub utf16_column: usize,
    pub text: String,
    /// Whether the start of the line was cut off.
    pub starts_late: bool,
    pub marked: Range<usize>,
    pub note: String,
}

/// Where each line starts. LF, CRLF and a lone CR all end a line.
pub fn line_starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(|&at| !bytes[at..].starts_with(b"\r\n"))
        .map(|at| at + 1);
    std::iter::once(0).chain(ends)
}

/// The number, from 1, of the line that holds `offset`.
pub fn line_of(bytes: &[u8], offset: usize) -> usize {
    line_starts(bytes).take_while(|&start| start <= offset).count()
}

/// The text of line `number`, counted from 1, without the blanks around it.
pub fn line_span(source: &Source, number: usize) -> Option<Span> {
    let bytes = source.bytes();
    let start = line_starts(bytes).nth(number.checked_sub(1)?)?;
    let line = &bytes[start..line_end(bytes, start)];
    let indent = line.len() - line.trim_ascii_start().len();
    Some(source.span(start + indent, start + indent + line.trim_ascii().len()))
}

fn line_end(bytes: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |length| from + length)
}

impl Excerpt {
    pub fn new(source: &Source, line_starts: &[usize], span: Span, note: String) -> Self {
        let bytes = source.bytes();
        let start = span.start.min(bytes.len());
        let line = line_starts.partition_point(|&line_start| line_start <= start);
        let (first, last) = (line_starts[line - 1], line_end(bytes, start));
        let end = span.end.clamp(start, last).min(start + CONTEXT);
        let shown = first.max(start.saturating_sub(CONTEXT))..last.min(end + CONTEXT);
        let ellipsis = |cut: bool| if cut { "..." } else { "" };

        let mut text = ellipsis(shown.start > first).to_owned();
        text += &String::from_utf8_lossy(&bytes[shown.start..start]);
        let marked_start = text.len();
        text += &String::from_utf8_lossy(&bytes[start..end]);
        let marked = marked_start..text.len();
        text += &String::from_utf8_lossy(&bytes[end..shown.end]);
        text += ellipsis(shown.end < last);

        let starts_character = |byte: &&u8| **byte & 0xC0 != 0x80;
        let column = 1 + bytes[first..start].iter().filter(starts_character).count();
        let utf16_column =
            column - 1 + bytes[first..start].iter().filter(|&&byte| byte >= 0xF0).count();
        let spanned = String::from_utf8_lossy(
            &bytes[start..span.end.clamp(start, last).min(start + MOST_SPANNED)],
        )
        .into_owned();
        let file = source.path.display().to_string();
        Self {
            file,
            line,
            column,
            spanned,
            utf16_column,
            text,
            starts_late: shown.start > first,
            marked,
            note,
        }
    }
}
