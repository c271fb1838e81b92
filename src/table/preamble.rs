//! Doubts the place at which a table's data was taken to start.
//!
//! Titles above the header mean nothing, but a line below it may be a row, and the first row may be
//! a header of numbers. `header=` settles both.

use nom::Offset;

use super::cells::{self, Notation};
use super::headers::{HeaderLine, count_from};
use super::layout::TableLayout;
use super::lookup::header_with;
use super::request::DataRequest;
use super::rows::LineKind;
use super::separator::Separator;
use super::sniff::first_rows;
use crate::diagnostic::{Diagnostic, line_of};
use crate::source::Text;

/// Common units, in lower case. One of them is enough to show that a line holds the units.
const UNITS: [&str; 30] = [
    "s", "ms", "ns", "ps", "fs", "sec", "seconds", "min", "h", "hz", "m", "mm", "cm", "km", "nm",
    "kg", "g", "n", "j", "ev", "k", "v", "a", "w", "pa", "deg", "rad", "m/s", "%", "°c",
];
/// A row that counts up from one of these years may name the columns.
const LIKELY_YEARS: std::ops::Range<u64> = 1900..2100;
/// A row of data may well be `0,1`, but is seldom `0,1,2`.
const FEWEST_SURE_HEADINGS: usize = 3;

/// Refuses a table whose start is in real doubt, and gives a warning for a slight one.
pub fn check(
    text: Text<'_>,
    layout: &TableLayout<'_>,
    request: &DataRequest,
) -> Result<Option<Diagnostic>, Diagnostic> {
    if layout.options.header.is_some() {
        return Ok(None);
    }
    if let Some(header) = request.headings().find_map(|name| header_with(layout, name)) {
        return Ok(doubt_lines_below(text, layout, header));
    }
    match layout.headers.first() {
        // Over one column, a title and a header cannot be told from a header and a faulty row.
        Some(_) if layout.width == 1 => {
            let highest = layout.headers.iter().rfind(|header| !header.is_comment);
            Ok(highest.and_then(|header| doubt_lines_below(text, layout, header)))
        }
        Some(header) if header.is_comment => Ok(doubt_lines_below(text, layout, header)),
        Some(header) if layout.shape.is_text(&header.cells) => {
            Ok(doubt_lines_below(text, layout, header))
        }
        Some(header) => Ok(doubt_header_of_values(text, layout, header)),
        None => doubt_first_row(text, layout),
    }
}

/// Warns of the first line between the header and the data that is not plainly units.
fn doubt_lines_below(
    text: Text<'_>,
    layout: &TableLayout<'_>,
    header: &HeaderLine<'_>,
) -> Option<Diagnostic> {
    let header_start = layout.preamble.offset(header.cells[0]);
    let mut lines = layout.rows.of_text(layout.preamble);
    let mut cells = Vec::new();
    while let Some(line) = lines.next_line(&mut cells) {
        let is_below = layout.preamble.offset(line.text) > header_start;
        if is_below && line.kind == LineKind::Filled && !cells.iter().any(|cell| is_unit(cell)) {
            let first = line_number(text, header.cells[0]);
            let last = line_number(text, layout.rows.unread()) - 1;
            let help = format!(
                "add `header={first}..{last}` if it belongs to the header, or `header={first}` if it is a row"
            );
            let warning = Diagnostic::warning("this line below the header is left out");
            return Some(warning.at(text.span_of(line.text)).help(help));
        }
    }
    None
}

/// Whether a cell is a unit, or a part of a line that is ruled under the header.
fn is_unit(cell: &str) -> bool {
    // Accountants put a negative number in brackets.
    let inside = cell.strip_prefix(['[', '(']).and_then(|rest| rest.strip_suffix([']', ')']));
    let is_bracketed = inside.is_some_and(|unit| cells::read(unit).is_none());
    let is_rule = cell.len() > 2 && cell.chars().all(|mark| matches!(mark, '-' | '=' | ':' | '+'));
    is_bracketed || is_rule || UNITS.contains(&cell.to_lowercase().as_str())
}

/// Warns of a header such as `t,100,200`, which may as well be a faulty row.
fn doubt_header_of_values(
    text: Text<'_>,
    layout: &TableLayout<'_>,
    header: &HeaderLine<'_>,
) -> Option<Diagnostic> {
    if matches!(header.cells[..], ["", "0", ..]) {
        return doubt_lines_below(text, layout, header);
    }
    let last = line_number(text, layout.rows.unread()) - 1;
    let warning = Diagnostic::warning("this line is taken for the header, but could be a row")
        .at(text.span_of(header.cells[0]))
        .help(format!(
            "add `header={last}` to start below line {last}, or `header=none` to play every line"
        ));
    Some(warning)
}

/// Doubts a first row that counts its columns, as pandas does those of an array, or counts years.
fn doubt_first_row(
    text: Text<'_>,
    layout: &TableLayout<'_>,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let sample = first_rows(layout.rows.clone());
    let [first_row, later_rows @ ..] = &sample[..] else { return Ok(None) };
    let names = filled_value_cells(layout, first_row);
    let Some(start) = count_from(&names) else { return Ok(None) };
    let counts_years = LIKELY_YEARS.contains(&start) && names.len() > 1;
    if (start != 0 && !counts_years) || later_rows.len() < 2 {
        return Ok(None);
    }

    let mut is_only_count = true;
    let mut is_only_whole_row = true;
    for row in later_rows {
        let values = filled_value_cells(layout, row);
        is_only_count &= count_from(&values).is_none();
        is_only_whole_row &= !values.iter().any(|cell| is_whole(cell));
    }
    let is_long = names.len() >= FEWEST_SURE_HEADINGS;
    let has_empty_corner = first_row[0].is_empty();

    let place = text.span_of(names[0]);
    let line = line_number(text, first_row[0]);
    let help = format!("add `header={line}` if it is the header, or `header=none` if it is a row");
    // C's `%g` may well start a table with `0 1`, and go on in decimals.
    let is_csv_pair = names.len() > 1 && layout.separator() != Separator::BLANKS;
    if is_only_whole_row && (is_long || has_empty_corner || is_csv_pair) {
        return Err(Diagnostic::error("this line could be a header or a row").at(place).help(help));
    }
    if is_only_whole_row || (is_only_count && (is_long || has_empty_corner || counts_years)) {
        let warning = Diagnostic::warning("this line plays as a row, but could be a header");
        return Ok(Some(warning.at(place).help(help)));
    }
    Ok(None)
}

fn filled_value_cells<'a>(layout: &TableLayout<'_>, row: &[&'a str]) -> Vec<&'a str> {
    layout.shape.value_cells(row).filter(|cell| !cell.is_empty()).collect()
}

fn is_whole(cell: &str) -> bool {
    cells::read(cell).is_some_and(|found| found.notation == Notation::Whole)
}

/// The number of the line on which a part of the text starts, counted from 1.
fn line_number(text: Text<'_>, part: &str) -> usize {
    line_of(text.as_bytes(), text.span_of(part).start)
}
