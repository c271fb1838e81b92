//! Quotes the line that a span lies on, cut to a size worth showing.

use std::borrow::Cow;
use std::ops::Range;

use super::lines::line_end;
use crate::source::{Source, Span};

/// How many bytes of a long line to show on each side of a span, and of the span itself.
const MOST_SHOWN: usize = 100;
/// How many bytes of a span to keep for editors, which mark the whole of it.
const MOST_SPANNED: usize = 10_000;
const ELLIPSIS: &str = "...";

/// One quoted line with a marked part.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Excerpt {
    pub file: String,
    /// The line on which the span starts, counted from 1.
    pub line: usize,
    /// The character at which the span starts, counted from 1.
    pub column: usize,
    /// The same place in UTF-16 units, counted from 0, as editors want it.
    pub utf16_column: usize,
    /// The text of the span, as far as it is on this line.
    pub spanned: String,
    /// What the label says about this place, which may be nothing.
    pub note: String,
    /// The line as it is shown, perhaps cut short at either end.
    pub text: String,
    /// The bytes of `text` to underline.
    pub marked: Range<usize>,
    /// Whether the start of the line was cut off.
    pub is_start_cut: bool,
}

impl Excerpt {
    /// `line_starts` holds the offset of every line of `source`.
    pub(super) fn new(source: &Source, line_starts: &[usize], span: Span, note: String) -> Self {
        let bytes = source.bytes();
        let start = span.start.min(bytes.len());
        let line = line_starts.partition_point(|&line_start| line_start <= start);
        let whole_line = line_starts[line - 1]..line_end(bytes, start);
        let end = span.end.clamp(start, whole_line.end);

        let marked_end = end.min(start + MOST_SHOWN);
        let shown_start = whole_line.start.max(start.saturating_sub(MOST_SHOWN));
        let shown_end = whole_line.end.min(marked_end + MOST_SHOWN);
        let is_start_cut = shown_start > whole_line.start;

        let mut text = String::new();
        if is_start_cut {
            text += ELLIPSIS;
        }
        text += &text_of(bytes, shown_start..start);
        let marked_start = text.len();
        text += &text_of(bytes, start..marked_end);
        let marked = marked_start..text.len();
        text += &text_of(bytes, marked_end..shown_end);
        if shown_end < whole_line.end {
            text += ELLIPSIS;
        }

        let before = &bytes[whole_line.start..start];
        let characters_before = count_characters(before);
        Self {
            file: source.path.display().to_string(),
            line,
            column: characters_before + 1,
            utf16_column: characters_before + count_surrogate_pairs(before),
            spanned: text_of(bytes, start..end.min(start + MOST_SPANNED)).into_owned(),
            note,
            text,
            marked,
            is_start_cut,
        }
    }
}

fn text_of(bytes: &[u8], range: Range<usize>) -> Cow<'_, str> {
    String::from_utf8_lossy(&bytes[range])
}

/// Counts the bytes that do not continue a UTF-8 character. A scene need not be valid UTF-8.
fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

/// Counts the characters of four bytes, each of which is two units of UTF-16.
fn count_surrogate_pairs(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte >= 0xF0).count()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::diagnostic::line_starts;
    use crate::source::Sources;

    fn excerpt_of(text: &str, part: &str) -> Excerpt {
        let source = Sources::default().add_bytes(Path::new("scene.pov"), text.into());
        let starts: Vec<usize> = line_starts(source.bytes()).collect();
        let start = text.find(part).unwrap();
        Excerpt::new(&source, &starts, source.span(start, start + part.len()), String::new())
    }

    #[test]
    fn columns_count_characters_and_a_span_stops_at_the_end_of_its_line() {
        let excerpt = excerpt_of("first\r\né😀 word\nmore", "word\nmore");
        assert_eq!(excerpt.line, 2);
        assert_eq!(excerpt.column, 4);
        assert_eq!(excerpt.utf16_column, 4);
        assert_eq!(excerpt.spanned, "word");
        assert_eq!(excerpt.text, "é😀 word");
    }

    #[test]
    fn a_long_line_is_cut_on_both_sides() {
        let excerpt = excerpt_of(&format!("{0}word{0}", "-".repeat(500)), "word");
        assert_eq!(excerpt.text, format!("...{0}word{0}...", "-".repeat(100)));
        assert_eq!(excerpt.marked, 103..107);
        assert_eq!(excerpt.column, 501);
    }
}
