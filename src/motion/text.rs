//! Lines and numbers as every kind of recording has them, and the messages about their flaws.

use crate::diagnostic::{Diagnostic, quoted};
use crate::source::{Span, Text};
use crate::table::cells::{is_nan, plain_number};

/// This is far beyond any real distance or angle, and small enough that no sum of them overflows.
const LARGEST_VALUE: f64 = 1e30;

/// The lines that are not blank, whichever way they end.
pub fn filled_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let line_ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    let mut start = 0;
    let lines = line_ends.map(move |end| {
        let line = &text[start..end];
        start = end + 1;
        line
    });
    lines.filter(|line| !line.trim().is_empty())
}

/// A number that is small enough to be a distance or an angle. Any spelling of "not a number"
/// gives NaN.
///
/// Marks between thousands are refused. No position needs them, and a spreadsheet that takes the
/// point in `2.907105` for one saves it as `2.907.105`.
pub fn number(word: &str) -> Option<f64> {
    match plain_number(word) {
        Some(number) if number.abs() > LARGEST_VALUE => None,
        Some(number) => Some(number),
        None if is_nan(word) => Some(f64::NAN),
        None => None,
    }
}

/// The error for finding something else where `wanted` should be.
pub fn expected(text: Text<'_>, found: &str, wanted: &str) -> Diagnostic {
    let shown = if found.is_empty() { "nothing".into() } else { quoted(found) };
    Diagnostic::error(format!("expected {wanted}, found {shown}")).at(text.span_of(found))
}

/// The error for a word that [`number`] refuses.
pub fn expected_number(text: Text<'_>, found: &str) -> Diagnostic {
    let is_too_large = plain_number(found).is_some_and(|number| number.abs() > LARGEST_VALUE);
    if !is_too_large {
        return expected(text, found, "a number");
    }
    Diagnostic::error(format!("{} is too large for a distance or an angle", quoted(found)))
        .at(text.span_of(found))
        .help("the limit is 1e30; write `nan` to have it filled in from the rows around")
}

/// A row that has the wrong number of values.
pub struct MisfitRow {
    pub span: Span,
    pub found: usize,
    pub wanted: usize,
    /// Whether the file ends with this row, and so may have been cut in the middle of it.
    pub is_last: bool,
}

impl MisfitRow {
    /// The warning with which a short last row is left out, or the error for any other row.
    pub fn warning_or_error(self) -> Result<Diagnostic, Diagnostic> {
        let Self { span, found, wanted, is_last } = self;
        if is_last && found < wanted {
            return Ok(Diagnostic::warning("the last row is cut short, so it is left out").at(span));
        }
        Err(Diagnostic::error(format!("this row has {found} values, but {wanted} are needed"))
            .at(span)
            .help("every row needs one value for each channel, on one line"))
    }
}

/// The warning for a file whose `declared` number of frames is not the number that it holds.
pub fn check_frame_count(text: Text<'_>, declared: &str, row_count: usize) -> Option<Diagnostic> {
    if declared.parse() == Ok(row_count) {
        return None;
    }
    let message = format!("the file declares {} frames but holds {row_count}", quoted(declared));
    let warning = Diagnostic::warning(message).at(text.span_of(declared));
    Some(warning.help("all of its whole rows are used"))
}
