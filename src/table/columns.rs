//! One pass over a table's rows, which reads every column that anything wants.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::data_rows::DataRows;
use super::layout::{TableLayout, is_spare_cell};
use super::notations::{self, Notations};
use super::number_column::NumberColumn;
use super::rows::LineKind;
use super::separator::Separator;
use crate::diagnostic::{Diagnostic, Problems, plural};
use crate::source::Text;

/// How many tracks `by` may give a family.
const MAX_LABELS: usize = 100_000;

/// The indices of the columns to read.
#[derive(Default)]
pub struct WantedColumns {
    pub numbers: BTreeSet<usize>,
    /// Those of the columns of numbers that count seconds.
    pub times: BTreeSet<usize>,
    pub labels: BTreeSet<usize>,
    /// Whether each row is the next frame.
    pub counts_rows: bool,
}

/// The columns that were read, by their indices. Each has an entry for every row.
pub struct Columns {
    pub row_count: usize,
    /// Whether each row is the next frame.
    pub counts_rows: bool,
    /// Whether an empty row has become a gap, without the script having asked for that.
    pub has_assumed_gaps: bool,
    /// The columns of numbers, in which NaN stands for a missing cell.
    pub numbers: BTreeMap<usize, Arc<Vec<f64>>>,
    /// The columns of labels, which are numbered from 0 in order of first appearance.
    pub labels: BTreeMap<usize, Vec<u32>>,
}

impl Columns {
    pub fn read(
        text: Text<'_>,
        layout: &TableLayout<'_>,
        wanted: &WantedColumns,
        problems: &mut Problems,
    ) -> Result<Self, Diagnostic> {
        let mut numbers = Vec::new();
        for &index in &wanted.numbers {
            numbers.push(NumberColumn::new(index, wanted.times.contains(&index), layout.options));
        }
        let mut labels: Vec<_> = wanted.labels.iter().copied().map(LabelColumn::new).collect();

        let mut rows = DataRows::new(layout, wanted.counts_rows);
        let mut row = Vec::new();
        while let Some(kind) = rows.read_row(&mut row) {
            if kind == LineKind::Filled {
                check_width(text, layout, &row)?;
            }
            for column in &mut numbers {
                column.push(text, cell_in(&row, column.index))?;
            }
            for column in &mut labels {
                column.push(text, cell_in(&row, column.index))?;
            }
        }
        rows.report(text, problems)?;

        let notations: Vec<&Notations> = numbers.iter().map(|column| &column.notations).collect();
        for column in &numbers {
            column.notations.check_one_kind()?;
            problems.extend(column.check_dates()?);
        }
        if layout.options.decimal.is_none() {
            problems.extend(notations::check_marks(&notations, layout)?);
        }

        let numbers = numbers.into_iter().map(|column| (column.index, Arc::new(column.values)));
        let labels = labels.into_iter().map(|column| (column.index, column.labels));
        Ok(Self {
            row_count: rows.row_count,
            counts_rows: wanted.counts_rows,
            has_assumed_gaps: rows.has_assumed_gaps(),
            numbers: numbers.collect(),
            labels: labels.collect(),
        })
    }
}

/// A cell that a short row lacks is empty, and is placed at the row's start.
fn cell_in<'a>(row: &[&'a str], column: usize) -> &'a str {
    row.get(column).copied().unwrap_or(&row[0][..0])
}

fn check_width(text: Text<'_>, layout: &TableLayout<'_>, row: &[&str]) -> Result<(), Diagnostic> {
    if let Some(extra) = row.iter().skip(layout.width).find(|cell| !is_spare_cell(cell)) {
        let columns = plural(layout.width, "column");
        return Err(Diagnostic::error(format!("this row has more than the table's {columns}"))
            .at(text.span_of(extra))
            .help("a cell with the separator in it, such as a decimal comma, needs quotes"));
    }
    if row.len() < layout.width && layout.separator() == Separator::BLANKS {
        let message = "this row is short, and blanks do not show which cell is missing";
        return Err(Diagnostic::error(message)
            .at(text.span_of(row[0]))
            .help("write `NaN` in its place"));
    }
    Ok(())
}

/// A column of labels, as far as it has been read.
struct LabelColumn<'a> {
    index: usize,
    labels: Vec<u32>,
    numbers_by_text: HashMap<&'a str, u32>,
}

impl<'a> LabelColumn<'a> {
    fn new(index: usize) -> Self {
        Self { index, labels: Vec::new(), numbers_by_text: HashMap::new() }
    }

    fn push(&mut self, text: Text<'_>, cell: &'a str) -> Result<(), Diagnostic> {
        if cell.is_empty() {
            return Err(
                Diagnostic::error("this row does not say whose it is").at(text.span_of(cell))
            );
        }
        let known = self.numbers_by_text.len();
        if known == MAX_LABELS && !self.numbers_by_text.contains_key(cell) {
            let message = format!("`by` gives more than the limit of {MAX_LABELS} tracks");
            return Err(Diagnostic::error(message).at(text.span_of(cell)));
        }

        self.labels.push(*self.numbers_by_text.entry(cell).or_insert(known as u32));
        Ok(())
    }
}
