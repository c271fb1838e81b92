//! Cuts a table's text into rows of cells, each a slice of that text.

/// What stands between cells. A blank stands for any run of blanks and tabs.
pub const SEPARATORS: [u8; 5] = *b"\t;|, ";

#[derive(Clone)]
pub struct Rows<'a> {
    pub rest: &'a str,
    pub separator: u8,
}

pub fn is_comment(line: &str) -> bool {
    (line.starts_with(['#', '%']) && !line.starts_with("#N/A")) || line.starts_with("//")
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl<'a> Rows<'a> {
    fn is_blank(&self, byte: u8) -> bool {
        byte == b' ' || (byte == b'\t' && self.separator != b'\t')
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn take_until(&mut self, ends: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest.bytes().position(ends).unwrap_or(self.rest.len()))
    }

    fn skip_blanks(&mut self) {
        self.take(self.rest.bytes().take_while(|&byte| self.is_blank(byte)).count());
    }

    /// The length of the quoted cell that comes next, if one does.
    fn quoted_length(&self) -> Option<usize> {
        let bytes = self.rest.as_bytes();
        let mut end = 0;
        while bytes.get(end) == Some(&b'"') {
            end += 2 + memchr::memchr(b'"', &bytes[end + 1..])?;
        }
        let next =
            bytes[end..].iter().find(|&&byte| self.separator == b' ' || !self.is_blank(byte));
        let is_whole =
            next.is_none_or(|&next| next == self.separator || next.is_ascii_whitespace());
        (end > 0 && is_whole).then_some(end)
    }

    fn cell(&mut self) -> &'a str {
        self.skip_blanks();
        let quoted = self.quoted_length().map(|length| &self.take(length)[1..length - 1]);
        let separator = self.separator;
        let plain = self.take_until(|byte| {
            byte == separator || is_line_end(byte) || (separator == b' ' && byte == b'\t')
        });
        quoted.unwrap_or(plain).trim_ascii()
    }

    /// Reads the next line, whatever it holds. False at the end of the text.
    pub fn read_line(&mut self, cells: &mut Vec<&'a str>) -> bool {
        cells.clear();
        if self.rest.is_empty() {
            return false;
        }
        loop {
            cells.push(self.cell());
            if self.separator == b' ' {
                self.skip_blanks();
            }
            match self.rest.bytes().next() {
                None => return true,
                Some(byte) if is_line_end(byte) => {
                    self.take(if self.rest.starts_with("\r\n") { 2 } else { 1 });
                    return true;
                }
                Some(_) => _ = self.take(usize::from(self.separator != b' ')),
            }
        }
    }

    /// Reads the next row that is neither empty nor a comment. False if there is none.
    pub fn read(&mut self, cells: &mut Vec<&'a str>) -> bool {
        loop {
            if is_comment(self.rest.trim_start_matches([' ', '\t'])) {
                self.take_until(is_line_end);
            }
            if !self.read_line(cells) {
                return false;
            }
            if cells.iter().any(|cell| !cell.is_empty()) {
                return true;
            }
        }
    }
}
