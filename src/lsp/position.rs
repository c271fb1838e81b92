//! Converts between bytes and the protocol's positions, which count lines from 0 and columns in
//! UTF-16 units.

use std::ops;

use lsp_types::{Position, Range};

use crate::diagnostic::line_starts;
use crate::source::Source;

pub fn utf16_length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The offset in bytes of a column. A column beyond the line is taken to be at its end.
pub fn offset_of_column(line: &str, column: usize) -> usize {
    let mut units = 0;
    for (offset, character) in line.char_indices() {
        if units >= column {
            return offset;
        }
        units += character.len_utf16();
    }
    line.len()
}

/// The range of some columns of one line.
pub fn range_on_line(line: usize, columns: ops::Range<usize>) -> Range {
    let start = Position::new(line as u32, columns.start as u32);
    let end = Position::new(line as u32, columns.end as u32);
    Range::new(start, end)
}

/// Finds the ranges of many places in one file, which may be in any encoding.
pub struct LineIndex<'a> {
    bytes: &'a [u8],
    line_starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { bytes: source.bytes(), line_starts: line_starts(source.bytes()).collect() }
    }

    /// The range of some bytes that lie on one line.
    pub fn range(&self, bytes: ops::Range<usize>) -> Range {
        let line = self.line_starts.partition_point(|&start| start <= bytes.start) - 1;
        range_on_line(line, self.column(line, bytes.start)..self.column(line, bytes.end))
    }

    fn column(&self, line: usize, offset: usize) -> usize {
        let before = String::from_utf8_lossy(&self.bytes[self.line_starts[line]..offset]);
        // Editors do not count a byte order mark.
        utf16_length(before.trim_start_matches('\u{feff}'))
    }
}
