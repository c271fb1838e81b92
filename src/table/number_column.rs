//! A column of numbers or times, as far as it has been read.

use super::cells::{self, CellValue, has_value, is_missing};
use super::notations::Notations;
use super::options::TableOptions;
use crate::diagnostic::{Diagnostic, quoted};
use crate::source::Text;

pub struct NumberColumn {
    pub index: usize,
    /// NaN stands for a missing cell.
    pub values: Vec<f64>,
    pub notations: Notations,
    options: TableOptions,
}

impl NumberColumn {
    pub fn new(index: usize, options: TableOptions) -> Self {
        Self { index, values: Vec::new(), notations: Notations::default(), options }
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

    fn read(&self, cell: &str) -> Option<CellValue> {
        match self.options.decimal {
            Some(mark) => cells::read_with_mark(cell, mark),
            None => cells::read(cell),
        }
    }

    fn refusal(&self, cell: &str) -> Diagnostic {
        let looks_like_date = cell.matches(['/', '.', '-']).count() >= 2;
        let help = if self.options.decimal.is_some() && has_value(cell) {
            "its decimal mark is not the one that `decimal=` gives"
        } else if looks_like_date {
            "days and months could be either way round; write a date as 2024-03-01"
        } else {
            "a cell holds a finite number, an ISO date or a clock time, or is empty"
        };
        Diagnostic::error(format!("expected a number, found {}", quoted(cell))).help(help)
    }
}
