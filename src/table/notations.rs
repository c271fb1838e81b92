//! Refuses a table whose numbers are written in ways that contradict each other.

use super::cells::Notation;
use super::layout::TableLayout;
use super::separator::Separator;
use crate::diagnostic::Diagnostic;
use crate::source::{Span, Text};

const NUMBER_NOTATIONS: [Notation; 5] = [
    Notation::Whole,
    Notation::DecimalPoint,
    Notation::DecimalComma,
    Notation::AmbiguousPoint,
    Notation::AmbiguousComma,
];

const ADVICE_ON_MARKS: &str =
    "say which mark is the decimal one, with `decimal=point` or `decimal=comma`";

/// The ways in which the cells of one column are written.
#[derive(Default)]
pub struct Notations {
    /// The first cell in each notation.
    firsts: [Option<Span>; Notation::Date as usize + 1],
    /// Whether a number such as `1.050` ends in a zero.
    has_last_zero: bool,
}

impl Notations {
    /// Notes a cell. Its span is worked out only if it is the first in its notation.
    pub fn note(&mut self, notation: Notation, text: Text<'_>, cell: &str) {
        self.firsts[notation as usize].get_or_insert_with(|| text.span_of(cell));
        self.has_last_zero |= notation == Notation::AmbiguousPoint && cell.ends_with('0');
    }

    pub fn first(&self, notation: Notation) -> Option<Span> {
        self.firsts[notation as usize]
    }

    /// A program that wrote 1.05 as `1.050` would not write 950 as `950`.
    fn suggests_thousands(&self) -> bool {
        self.has_last_zero && self.first(Notation::Whole).is_some()
    }

    /// A column holds numbers, times of day or dates, but only one of these.
    pub fn check_one_kind(&self) -> Result<(), Diagnostic> {
        let number = NUMBER_NOTATIONS.into_iter().filter_map(|notation| self.first(notation)).min();
        // Python writes a timedelta of less than a day as a time of day.
        let clock = self.first(Notation::TimeOfDay).or(self.first(Notation::Duration));
        let firsts = [number, clock, self.first(Notation::Date)];
        let mut firsts: Vec<Span> = firsts.into_iter().flatten().collect();
        firsts.sort();

        if let [first, other, ..] = firsts[..] {
            return Err(Diagnostic::error("this column mixes numbers, clock times or dates")
                .at(other)
                .label(first, "it starts with this"));
        }
        Ok(())
    }
}

/// Checks that a table's columns agree on the decimal mark, and leave no doubt of it. A slight
/// doubt gives a warning.
pub fn check_marks(
    columns: &[&Notations],
    layout: &TableLayout<'_>,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let sure_point = first_in_table(columns, Notation::DecimalPoint);
    let ambiguous_point = first_in_table(columns, Notation::AmbiguousPoint);
    let sure_comma = first_in_table(columns, Notation::DecimalComma);
    let ambiguous_comma = first_in_table(columns, Notation::AmbiguousComma);
    if let Some(point) = sure_point.or(ambiguous_point)
        && let Some(comma) = sure_comma.or(ambiguous_comma)
    {
        return Err(Diagnostic::error("the table has both commas and points in its numbers")
            .at(comma.max(point))
            .label(comma.min(point), "unlike this")
            .help(ADVICE_ON_MARKS));
    }
    if sure_point.is_some() || sure_comma.is_some() {
        return Ok(None);
    }

    // Spreadsheets separate by semicolons just where they write decimal commas.
    let has_semicolons = layout.separator() == Separator::SEMICOLON && layout.width > 1;
    if let Some(cell) = ambiguous_comma
        && !has_semicolons
    {
        return Err(Diagnostic::error("this comma could mark decimals or thousands")
            .at(cell)
            .help(ADVICE_ON_MARKS));
    }

    let Some(cell) = ambiguous_point else { return Ok(None) };
    let suggests_thousands = columns.iter().any(|column| column.suggests_thousands());
    if has_semicolons && suggests_thousands {
        return Err(Diagnostic::error("this point could mark decimals or thousands")
            .at(cell)
            .help(ADVICE_ON_MARKS));
    }
    if has_semicolons || (suggests_thousands && layout.separator() != Separator::COMMA) {
        let message = "this point is read as a decimal one, but could mark thousands";
        return Ok(Some(Diagnostic::warning(message).at(cell).help(ADVICE_ON_MARKS)));
    }
    Ok(None)
}

fn first_in_table(columns: &[&Notations], notation: Notation) -> Option<Span> {
    columns.iter().filter_map(|column| column.first(notation)).min()
}
