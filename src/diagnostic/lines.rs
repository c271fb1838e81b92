//! Finds the lines of a file. LF, CRLF and a lone CR all end a line.

use std::iter;

use crate::source::{Source, Span};

/// The offset at which each line starts.
pub fn line_starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let later_starts = memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(|&offset| !bytes[offset..].starts_with(b"\r\n"))
        .map(|offset| offset + 1);
    iter::once(0).chain(later_starts)
}

/// Each line of a text, without its line break.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let starts = line_starts(text.as_bytes());
    starts.map(|start| text[start..].split(['\n', '\r']).next().unwrap_or_default())
}

/// The number, from 1, of the line that holds `offset`.
pub fn line_of(bytes: &[u8], offset: usize) -> usize {
    line_starts(bytes).take_while(|&start| start <= offset).count()
}

/// The span of line `number`, counted from 1, without the blanks around it.
pub fn line_span(source: &Source, number: usize) -> Option<Span> {
    let bytes = source.bytes();
    let line_start = line_starts(bytes).nth(number.checked_sub(1)?)?;
    let line = &bytes[line_start..line_end(bytes, line_start)];

    let indent = line.len() - line.trim_ascii_start().len();
    let start = line_start + indent;
    Some(source.span(start, start + line.trim_ascii().len()))
}

/// The offset at which the line that holds `offset` ends, before its line break.
pub(super) fn line_end(bytes: &[u8], offset: usize) -> usize {
    match memchr::memchr2(b'\n', b'\r', &bytes[offset..]) {
        Some(distance) => offset + distance,
        None => bytes.len(),
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::source::Sources;

    const TEXT: &[u8] = b"a\n  b \r\nc\rd";

    #[test]
    fn every_kind_of_line_break_counts_once() {
        assert_eq!(line_starts(TEXT).collect::<Vec<_>>(), [0, 2, 8, 10]);
        assert_eq!(line_of(TEXT, 7), 2);
        assert_eq!(line_of(TEXT, 8), 3);
    }

    #[test]
    fn a_lines_span_leaves_out_its_blanks() {
        let source = Sources::default().add_bytes(Path::new("scene.pov"), TEXT.into());
        assert_eq!(line_span(&source, 2), Some(source.span(4, 5)));
        assert_eq!(line_span(&source, 0), None);
        assert_eq!(line_span(&source, 5), None);
    }
}
