//! Refuses a table whose numbers are written in ways that contradict each other.

use super::cells::Notation;
use super::separator::Separator;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

const NUMBER_NOTATIONS: [Notation; 4] =
    [Notation::Whole, Notation::DecimalPoint, Notation::DecimalComma, Notation::AmbiguousComma];

const ADVICE_ON_MARKS: &str =
    "save the table with one kind of decimal mark, and nothing between thousands";

/// The first cell that a column has in each notation.
#[derive(Default)]
pub struct Notations([Option<Span>; Notation::Date as usize + 1]);

impl Notations {
    /// Notes a cell. Its span is worked out only if it is the first in its notation.
    pub fn note(&mut self, notation: Notation, span: impl FnOnce() -> Span) {
        self.0[notation as usize].get_or_insert_with(span);
    }

    fn first(&self, notation: Notation) -> Option<Span> {
        self.0[notation as usize]
    }

    /// A column holds numbers, times of day or dates, but only one of these.
    fn check_one_kind(&self) -> Result<(), Diagnostic> {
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

/// Checks each of a table's columns by itself, and then that they agree on the decimal mark.
pub fn check(columns: &[&Notations], separator: Separator) -> Result<(), Diagnostic> {
    for column in columns {
        column.check_one_kind()?;
    }

    let point = first_in_table(columns, Notation::DecimalPoint);
    let sure_comma = first_in_table(columns, Notation::DecimalComma);
    let ambiguous_comma = first_in_table(columns, Notation::AmbiguousComma);
    if let Some(point) = point
        && let Some(comma) = sure_comma.or(ambiguous_comma)
    {
        return Err(Diagnostic::error("the table has both commas and points in its numbers")
            .at(comma.max(point))
            .label(comma.min(point), "unlike this")
            .help(ADVICE_ON_MARKS));
    }

    // Spreadsheets separate by semicolons just where they write decimal commas.
    let commas_are_decimal = sure_comma.is_some() || separator == Separator::SEMICOLON;
    if let Some(cell) = ambiguous_comma
        && !commas_are_decimal
    {
        return Err(Diagnostic::error("this comma could mark decimals or thousands")
            .at(cell)
            .help(ADVICE_ON_MARKS));
    }
    Ok(())
}

fn first_in_table(columns: &[&Notations], notation: Notation) -> Option<Span> {
    columns.iter().filter_map(|column| column.first(notation)).min()
}
