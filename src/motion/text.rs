//! Lines and numbers as recordings write them.

use crate::diagnostic::{Diagnostic, quoted};
use crate::source::{Span, Text};

/// Far beyond any real distance or angle, and small enough that no sum of them overflows.
const LARGEST: f64 = 1e30;

/// The lines that are not blank, whichever way they end.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut start = 0;
    memchr::memchr2_iter(b'\n', b'\r', text.as_bytes())
        .chain([text.len()])
        .map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
        .filter(|line| !line.trim().is_empty())
}

/// A number, which may have a decimal comma. Any spelling of "not a number" gives NaN.
pub fn number(word: &str) -> Option<f64> {
    let unusual = || {
        let lower = word.to_ascii_lowercase();
        let is_nan = ["nan", "1.#"]
            .iter()
            .any(|start| lower.trim_start_matches(['-', '+']).starts_with(start));
        if is_nan {
            Some(f64::NAN)
        } else {
            lower.replace(',', ".").replace('\u{2212}', "-").parse().ok()
        }
    };
    word.parse()
        .ok()
        .or_else(unusual)
        .filter(|number: &f64| number.is_nan() || number.abs() <= LARGEST)
}

pub fn expected(text: Text<'_>, found: &str, what: &str) -> Diagnostic {
    if what == "a number"
        && found.replace(',', ".").parse::<f64>().is_ok_and(|number| number.abs() > LARGEST)
    {
        let error =
            Diagnostic::error(format!("{} is too large for a distance or an angle", quoted(found)))
                .at(text.span_of(found));
        return error
            .help("the limit is 1e30; write `nan` to have it filled in from the rows around");
    }
    let shown = if found.is_empty() { "nothing".into() } else { quoted(found) };
    Diagnostic::error(format!("expected {what}, found {shown}")).at(text.span_of(found))
}

/// Judges a row of the wrong width: a short last row is dropped with a warning, any other is an
/// error.
pub fn misfit_row(
    row: Span,
    found: usize,
    wanted: usize,
    is_last: bool,
) -> Result<Diagnostic, Diagnostic> {
    if is_last && found < wanted {
        return Ok(Diagnostic::warning("the last row is cut short, so it is left out").at(row));
    }
    let error = Diagnostic::error(format!("this row has {found} values, but {wanted} are needed"));
    Err(error.at(row).help("every row needs one value for each channel, on one line"))
}

pub fn miscount(place: Span, declared: &str, rows: usize) -> Option<Diagnostic> {
    (declared.parse() != Ok(rows)).then(|| {
        Diagnostic::warning(format!(
            "the file declares {} frames but holds {rows}",
            quoted(declared)
        ))
        .at(place)
        .help("all of its whole rows are used")
    })
}
