//! A column of numbers or times, as far as it has been read.

use super::cells::{self, CellValue, Notation, has_value, is_missing};
use super::notations::Notations;
use super::options::{Dates, TableOptions};
use super::{local_dates, times};
use crate::diagnostic::{Diagnostic, quoted};
use crate::source::Text;

pub struct NumberColumn {
    pub index: usize,
    /// NaN stands for a missing cell.
    pub values: Vec<f64>,
    pub notations: Notations,
    /// Whether a DATA line takes its seconds from this column, which may then hold dates.
    is_time: bool,
    options: TableOptions,
}

impl NumberColumn {
    pub fn new(index: usize, is_time: bool, options: TableOptions) -> Self {
        Self { index, values: Vec::new(), notations: Notations::default(), is_time, options }
    }

    pub fn push(&mut self, text: Text<'_>, cell: &str) -> Result<(), Diagnostic> {
        match self.read(cell) {
            Some(found) => {
                self.notations.note(found.notation, text, cell);
                self.values.push(found.value);
            }
            None if is_missing(cell) => self.values.push(f64::NAN),
            None => return Err(self.refusal(cell).at(text.span_of(cell))),
        }
        Ok(())
    }

    /// Doubts seconds that look like dates, once all the rows have been read.
    pub fn check_dates(&self) -> Result<Option<Diagnostic>, Diagnostic> {
        match self.notations.first(Notation::Whole) {
            Some(first) if self.is_time && self.options.dates.is_none() => {
                local_dates::check_seconds(&self.values, first)
            }
            _ => Ok(None),
        }
    }

    /// The order of the dates that the column is said to hold.
    fn date_order(&self) -> Option<Dates> {
        self.options.dates.filter(|&dates| self.is_time && dates != Dates::None)
    }

    fn read(&self, cell: &str) -> Option<CellValue> {
        if let Some(order) = self.date_order() {
            let value = local_dates::read(cell, order).or_else(|| times::date(cell))?;
            return Some(CellValue { value, notation: Notation::Date });
        }
        match self.options.decimal {
            Some(mark) => cells::read_with_mark(cell, mark),
            None => cells::read(cell),
        }
    }

    fn refusal(&self, cell: &str) -> Diagnostic {
        if self.date_order().is_some() {
            return Diagnostic::error(format!("expected a date, found {}", quoted(cell))).help(
                "it must be in the order that `dates=` gives, with four digits for its year",
            );
        }
        let looks_like_date = cell.matches(['/', '.', '-']).count() >= 2;
        let help = if self.options.decimal.is_some() && has_value(cell) {
            "its decimal mark is not the one that `decimal=` gives"
        } else if looks_like_date {
            "days and months could be either way round; for `time=`, add `dates=dmy` or `dates=mdy`"
        } else {
            "a cell holds a finite number, an ISO date or a clock time, or is empty"
        };
        Diagnostic::error(format!("expected a number, found {}", quoted(cell))).help(help)
    }
}
