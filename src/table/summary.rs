//! What a table holds, and a guess at how to play it.

use super::cells::{self, is_missing};
use super::data_rows::DataRows;
use super::layout::TableLayout;
use super::options::TableOptions;
use super::request::Clock;
use super::separator::Separator;
use crate::diagnostic::Diagnostic;
use crate::source::Text;

/// The first words of the usual headings for each kind of column.
const SECONDS_HEADINGS: [&str; 4] = ["t", "time", "seconds", "timestamp"];
const FRAME_HEADINGS: [&str; 2] = ["frame", "step"];
const LABEL_HEADINGS: [&str; 4] = ["id", "name", "body", "particle"];

/// A description of a whole table.
pub struct TableSummary<'a> {
    pub separator: Separator,
    pub row_count: usize,
    pub columns: Vec<ColumnSummary<'a>>,
}

/// A description of one column.
#[derive(Default)]
pub struct ColumnSummary<'a> {
    pub heading: &'a str,
    pub range: Option<ValueRange<'a>>,
    pub missing_count: usize,
    /// How many of its cells are neither values nor missing.
    pub word_count: usize,
    /// Whether it has dates or times of day.
    has_times: bool,
    /// Whether a value equals the least or the greatest of those above it. In a column of times,
    /// that means that several rows share one.
    has_repeats: bool,
}

/// The cells with a column's least and greatest values.
pub struct ValueRange<'a> {
    pub least: WrittenValue<'a>,
    pub greatest: WrittenValue<'a>,
}

/// A value, and the text of its cell.
#[derive(Clone, Copy)]
pub struct WrittenValue<'a> {
    pub value: f64,
    pub text: &'a str,
}

impl<'a> TableSummary<'a> {
    pub fn of(text: Text<'a>) -> Result<Self, Diagnostic> {
        let layout = TableLayout::detect(text, TableOptions::default())?;
        let mut columns = Vec::new();
        for index in 0..layout.width {
            let heading = layout.header().get(index).copied().unwrap_or_default();
            columns.push(ColumnSummary { heading, ..ColumnSummary::default() });
        }

        let mut rows = DataRows::new(&layout, false);
        let mut cells = Vec::new();
        while rows.read_row(&mut cells).is_some() {
            for (column, cell) in columns.iter_mut().zip(&cells) {
                column.add(cell);
            }
        }

        let mut table = Self { separator: layout.separator(), row_count: rows.row_count, columns };
        // With no column of times, an empty row plays as a frame.
        if table.clock_column().is_none() {
            table.row_count += rows.empty_rows.count;
            for column in &mut table.columns {
                column.missing_count += rows.empty_rows.count;
            }
        }
        Ok(table)
    }

    /// The unit and the index of the column that seems to say when each row plays.
    pub fn clock_column(&self) -> Option<(Clock, usize)> {
        if let Some(index) = self.columns.iter().position(ColumnSummary::counts_seconds) {
            return Some((Clock::Seconds, index));
        }
        let index = self.columns.iter().position(ColumnSummary::counts_frames)?;
        Some((Clock::Frames, index))
    }

    /// The column that seems to tell apart the rows of one time.
    pub fn label_column(&self) -> Option<usize> {
        let (_, clock) = self.clock_column()?;
        if !self.columns[clock].has_repeats {
            return None;
        }
        (0..self.columns.len()).find(|&index| index != clock && self.columns[index].may_be_labels())
    }

    /// The columns x, y and z if the table has them, or else its first other column of values.
    pub fn value_columns(&self) -> Vec<usize> {
        let clock = self.clock_column().map(|(_, index)| index);
        let label = self.label_column();
        let mut candidates: Vec<usize> = (0..self.columns.len())
            .filter(|&index| Some(index) != clock && Some(index) != label)
            .filter(|&index| self.columns[index].has_only_values())
            .collect();

        let axes: Vec<usize> = ["x", "y", "z"]
            .into_iter()
            .map_while(|axis| {
                candidates.iter().copied().find(|&index| self.columns[index].is_axis(axis))
            })
            .collect();
        if axes.len() > 1 {
            return axes;
        }
        candidates.truncate(1);
        candidates
    }
}

impl<'a> ColumnSummary<'a> {
    fn add(&mut self, cell: &'a str) {
        match cells::read(cell) {
            Some(found) => {
                self.has_times |= found.notation.is_time();
                self.widen_range(WrittenValue { value: found.value, text: cell });
            }
            None if is_missing(cell) => self.missing_count += 1,
            None => self.word_count += 1,
        }
    }

    fn widen_range(&mut self, cell: WrittenValue<'a>) {
        let Some(range) = &mut self.range else {
            self.range = Some(ValueRange { least: cell, greatest: cell });
            return;
        };
        if cell.value < range.least.value {
            range.least = cell;
        } else if cell.value > range.greatest.value {
            range.greatest = cell;
        } else if cell.value == range.least.value || cell.value == range.greatest.value {
            self.has_repeats = true;
        }
    }

    fn counts_seconds(&self) -> bool {
        self.word_count == 0 && (self.has_times || self.is_called(&SECONDS_HEADINGS))
    }

    fn counts_frames(&self) -> bool {
        self.word_count == 0 && self.is_called(&FRAME_HEADINGS)
    }

    fn may_be_labels(&self) -> bool {
        self.word_count > 0 || self.is_called(&LABEL_HEADINGS)
    }

    fn has_only_values(&self) -> bool {
        self.word_count == 0 && self.range.is_some()
    }

    fn is_axis(&self, axis: &str) -> bool {
        self.is_called(&[axis]) || self.heading.ends_with(&format!(".{axis}"))
    }

    /// Whether the first word of its heading is one of `names`.
    fn is_called(&self, names: &[&str]) -> bool {
        let first_word =
            self.heading.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        names.iter().any(|name| first_word.eq_ignore_ascii_case(name))
    }
}
