//! Reads a text line by line, and keeps the bytes of the step that it is in.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufRead};
use std::str::FromStr;

use crate::diagnostic::{Diagnostic, quoted};
use crate::files::MIB;

const LONGEST_LINE: usize = MIB as usize;
const LARGEST_STEP: usize = 512 * MIB as usize;

/// Why a step could not be read.
#[derive(Debug)]
pub enum ReadError {
    /// The file ends before the step does.
    CutOff,
    Invalid(Diagnostic),
}

impl ReadError {
    pub fn help(self, help: impl Into<String>) -> Self {
        match self {
            Self::Invalid(error) => Self::Invalid(error.help(help)),
            Self::CutOff => self,
        }
    }
}

impl From<io::Error> for ReadError {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            // A gzipped file that is still being written ends in this way.
            io::ErrorKind::UnexpectedEof => Self::CutOff,
            _ => Self::Invalid(Diagnostic::error(cause.to_string())),
        }
    }
}

/// A reader that is at one line of a text. A line may end in LF, CR LF or CR.
pub struct Lines<Input> {
    input: Input,
    /// The bytes since [`Self::start_step`], which end with the current line.
    step_bytes: Vec<u8>,
    line_start: usize,
    line_number: u64,
}

impl<Input: BufRead> Lines<Input> {
    pub fn new(input: Input) -> Self {
        Self { input, step_bytes: Vec::new(), line_start: 0, line_number: 0 }
    }

    pub fn start_step(&mut self) {
        self.step_bytes.clear();
        self.line_start = 0;
    }

    pub fn step_bytes(&self) -> &[u8] {
        &self.step_bytes
    }

    /// The current line, without the blanks around it or a byte-order mark.
    pub fn line(&self) -> Cow<'_, str> {
        let bytes = &self.step_bytes[self.line_start..];
        match str::from_utf8(bytes) {
            Ok(text) => text.trim_matches(is_invisible).into(),
            Err(_) => String::from_utf8_lossy(bytes).trim_matches(is_invisible).to_owned().into(),
        }
    }

    /// Whether the current line has a line end, which only the last of a file can lack.
    pub fn is_line_ended(&self) -> bool {
        matches!(self.step_bytes.last(), Some(b'\n' | b'\r'))
    }

    /// Moves to the next line, and returns whether there was one.
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        self.line_start = self.step_bytes.len();
        self.line_number += 1;
        loop {
            let available = self.input.fill_buf()?;
            let line_end = memchr::memchr2(b'\n', b'\r', available);
            let length = line_end.map_or(available.len(), |end| end + 1);
            self.step_bytes.extend_from_slice(&available[..length]);
            self.input.consume(length);
            self.check_limits()?;
            if line_end.is_some() || length == 0 {
                break;
            }
        }
        if self.step_bytes[self.line_start..].ends_with(b"\r")
            && self.input.fill_buf()?.starts_with(b"\n")
        {
            self.step_bytes.push(b'\n');
            self.input.consume(1);
        }
        Ok(self.step_bytes.len() > self.line_start)
    }

    /// Moves to the next line that is not blank, and returns whether there was one.
    pub fn skip_blank_lines(&mut self) -> Result<bool, ReadError> {
        while self.advance()? {
            // Nearly every line shows by its first byte that it is not blank, with no decoding.
            if self.step_bytes[self.line_start].is_ascii_graphic() || !self.line().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves to the next line that is not blank, which the step must have.
    pub fn require_line(&mut self) -> Result<(), ReadError> {
        if self.skip_blank_lines()? { Ok(()) } else { Err(ReadError::CutOff) }
    }

    /// Parses one word of the current line. `wanted` says what it should be.
    pub fn parse<T: FromStr>(&self, word: &str, wanted: &str) -> Result<T, ReadError> {
        word.parse().map_err(|_| self.expected(wanted, word))
    }

    pub fn expected(&self, wanted: &str, found: &str) -> ReadError {
        self.error(format!("expected {wanted}, found {}", quoted(found)))
    }

    /// An error in the current line. A line with no end is at fault only because it was cut off.
    pub fn error(&self, message: impl Display) -> ReadError {
        if self.is_line_ended() { self.error_in_any_line(message) } else { ReadError::CutOff }
    }

    fn error_in_any_line(&self, message: impl Display) -> ReadError {
        ReadError::Invalid(Diagnostic::error(format!("line {}: {message}", self.line_number)))
    }

    fn check_limits(&self) -> Result<(), ReadError> {
        if self.step_bytes.len() - self.line_start > LONGEST_LINE {
            return Err(self.error_in_any_line("the line is longer than the limit of 1 MiB"));
        }
        if self.step_bytes.len() > LARGEST_STEP {
            return Err(self.error_in_any_line("the step is larger than the limit of 512 MiB"));
        }
        Ok(())
    }
}

/// Whether a character is a blank, a byte-order mark or DOS's end-of-file mark.
fn is_invisible(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{1a}')
}
