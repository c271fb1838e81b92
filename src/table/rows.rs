//! Cuts a table's text into rows of cells, each a slice of that text.

use super::cells::starts_with_spreadsheet_error;
use super::separator::Separator;

/// The characters with which a comment may start.
pub const COMMENT_MARKS: [char; 3] = ['#', '%', '/'];

/// A reader of rows, which is cheap to copy and to read again. It fills a list of cells that the
/// caller keeps, so that a row costs no allocation.
#[derive(Clone)]
pub struct Rows<'a> {
    unread: &'a str,
    separator: Separator,
    has_comments: bool,
}

/// What one line of a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// The line has nothing but padding.
    Blank,
    /// The line has separators or quotes, but nothing in any cell.
    Empty,
    Comment,
    Filled,
}

/// One line of a table, or several that a cell in quotes holds together.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub kind: LineKind,
    /// The whole line, without its end.
    pub text: &'a str,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: Separator) -> Self {
        Self { unread: text, separator, has_comments: true }
    }

    /// Makes a reader to which no line is a comment.
    pub fn without_comments(self) -> Self {
        Self { has_comments: false, ..self }
    }

    /// A reader of another text, which is cut in the same way.
    pub fn of_text(&self, text: &'a str) -> Self {
        Self { unread: text, ..*self }
    }

    pub fn separator(&self) -> Separator {
        self.separator
    }

    /// The text that has not been read yet.
    pub fn unread(&self) -> &'a str {
        self.unread
    }

    /// Reads the next row that is neither empty nor a comment, and returns whether there was one.
    pub fn read_row(&mut self, cells: &mut Vec<&'a str>) -> bool {
        while let Some(line) = self.next_line(cells) {
            if line.kind == LineKind::Filled {
                return true;
            }
        }
        false
    }

    /// Reads the next line, and says what kind it is. A comment is not cut, so its cell is empty.
    pub fn next_line(&mut self, cells: &mut Vec<&'a str>) -> Option<Line<'a>> {
        let start = self.unread;
        if start.is_empty() {
            return None;
        }
        let is_comment = self.is_at_comment();
        if is_comment {
            self.take_until(is_line_end);
        }
        self.read_line(cells);

        let text = start[..start.len() - self.unread.len()].trim_end_matches(['\n', '\r']);
        let kind = if is_comment {
            LineKind::Comment
        } else if cells.iter().any(|cell| !cell.is_empty()) {
            LineKind::Filled
        } else if cells.len() > 1 || text.contains('"') {
            LineKind::Empty
        } else {
            LineKind::Blank
        };
        Some(Line { kind, text })
    }

    /// Reads the next line, whatever it holds, and returns whether there was one.
    pub fn read_line(&mut self, cells: &mut Vec<&'a str>) -> bool {
        cells.clear();
        if self.unread.is_empty() {
            return false;
        }
        loop {
            cells.push(self.take_cell());
            if self.separator == Separator::BLANKS {
                self.skip_padding();
            }
            match self.unread.bytes().next() {
                None => return true,
                Some(byte) if is_line_end(byte) => {
                    self.take(if self.unread.starts_with("\r\n") { 2 } else { 1 });
                    return true;
                }
                Some(_) if self.separator == Separator::BLANKS => {}
                Some(_) => {
                    self.take(1);
                }
            }
        }
    }

    /// Whether the next line is a comment.
    pub fn is_at_comment(&self) -> bool {
        self.has_comments && starts_comment(self.unread.trim_start_matches([' ', '\t']))
    }

    /// Skips the marks of a comment that starts at the margin, so that a header in it can be read.
    /// Returns whether there were any.
    pub fn skip_comment_marks(&mut self) -> bool {
        let is_comment = self.has_comments && starts_comment(self.unread);
        if is_comment {
            self.unread = self.unread.trim_start_matches(COMMENT_MARKS);
        }
        is_comment
    }

    /// Reads a cell without its quotes and padding, and stops before the separator.
    fn take_cell(&mut self) -> &'a str {
        self.skip_padding();
        let quoted = self.quoted_length().map(|length| &self.take(length)[1..length - 1]);

        let Separator(separator) = self.separator;
        let ends_at_tab = self.separator == Separator::BLANKS;
        let plain = self.take_until(|byte| {
            byte == separator || is_line_end(byte) || (ends_at_tab && byte == b'\t')
        });
        quoted.unwrap_or(plain).trim_ascii()
    }

    /// The length of the next cell with its quotes, if all of it is in quotes.
    fn quoted_length(&self) -> Option<usize> {
        let bytes = self.unread.as_bytes();

        // A doubled quote closes one quoted run and opens the next.
        let mut length = 0;
        while bytes.get(length) == Some(&b'"') {
            length += 2 + memchr::memchr(b'"', &bytes[length + 1..])?;
        }
        if length == 0 {
            return None;
        }

        let mut following = bytes[length..].iter().copied();
        let next = if self.separator == Separator::BLANKS {
            following.next()
        } else {
            following.find(|&byte| !self.is_padding(byte))
        };
        let ends_cell =
            next.is_none_or(|next| next == self.separator.0 || next.is_ascii_whitespace());
        if ends_cell { Some(length) } else { None }
    }

    fn is_padding(&self, byte: u8) -> bool {
        byte == b' ' || (byte == b'\t' && self.separator != Separator::TAB)
    }

    fn skip_padding(&mut self) {
        let length = self.unread.bytes().take_while(|&byte| self.is_padding(byte)).count();
        self.take(length);
    }

    fn take_until(&mut self, is_end: impl Fn(u8) -> bool) -> &'a str {
        let length = self.unread.bytes().position(is_end).unwrap_or(self.unread.len());
        self.take(length)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.unread.split_at(length);
        self.unread = rest;
        taken
    }
}

fn starts_comment(line: &str) -> bool {
    (line.starts_with(['#', '%']) && !starts_with_spreadsheet_error(line)) || line.starts_with("//")
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str, separator: Separator) -> Vec<Vec<&str>> {
        let mut rows = Rows::new(text, separator);
        let mut cells = Vec::new();
        let mut all = Vec::new();
        while rows.read_row(&mut cells) {
            all.push(cells.clone());
        }
        all
    }

    #[test]
    fn quotes_hold_separators_and_line_ends() {
        let rows = cut("\"a,\nb\" , 2,\r\n\"c\" d,3,4", Separator::COMMA);
        assert_eq!(rows, [["a,\nb", "2", ""], ["\"c\" d", "3", "4"]]);
    }

    #[test]
    fn a_run_of_blanks_and_tabs_is_one_separator() {
        assert_eq!(cut("  1 \t 2  \r3\t\"4 5\"", Separator::BLANKS), [["1", "2"], ["3", "4 5"]]);
    }

    #[test]
    fn comments_and_empty_rows_are_skipped_but_a_missing_first_cell_is_not() {
        let rows = cut("# a\n  % b\n// c\n;\n\n#N/A;1\n", Separator::SEMICOLON);
        assert_eq!(rows, [["#N/A", "1"]]);
    }
}
