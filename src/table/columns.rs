//! One pass over a table's rows, which reads every column that anything wants.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::cells::{self, is_missing};
use super::layout::{TableLayout, is_spare_cell};
use super::notations::{self, Notations};
use super::separator::Separator;
use crate::diagnostic::{Diagnostic, plural, quoted};
use crate::source::Text;

/// How many tracks `by` may give a family.
const MAX_LABELS: usize = 100_000;

/// The columns that were read, by their indices. Each has an entry for every row.
pub struct Columns {
    pub row_count: usize,
    /// The columns of numbers, in which NaN stands for a missing cell.
    pub numbers: BTreeMap<usize, Arc<Vec<f64>>>,
    /// The columns of labels, which are numbered from 0 in order of first appearance.
    pub labels: BTreeMap<usize, Vec<u32>>,
}

impl Columns {
    pub fn read(
        text: Text<'_>,
        layout: &TableLayout<'_>,
        number_columns: &BTreeSet<usize>,
        label_columns: &BTreeSet<usize>,
    ) -> Result<Self, Diagnostic> {
        let mut numbers: Vec<_> = number_columns.iter().copied().map(NumberColumn::new).collect();
        let mut labels: Vec<_> = label_columns.iter().copied().map(LabelColumn::new).collect();

        let mut rows = layout.rows.clone();
        let mut row = Vec::new();
        let mut row_count = 0;
        while rows.read_row(&mut row) {
            check_width(text, layout, &row)?;
            for column in &mut numbers {
                column.push(text, cell_in(&row, column.index))?;
            }
            for column in &mut labels {
                column.push(text, cell_in(&row, column.index))?;
            }
            row_count += 1;
        }

        let notations: Vec<&Notations> = numbers.iter().map(|column| &column.notations).collect();
        notations::check(&notations, layout.separator())?;

        let numbers = numbers.into_iter().map(|column| (column.index, Arc::new(column.values)));
        let labels = labels.into_iter().map(|column| (column.index, column.labels));
        Ok(Self { row_count, numbers: numbers.collect(), labels: labels.collect() })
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

/// A column of numbers, as far as it has been read.
struct NumberColumn {
    index: usize,
    values: Vec<f64>,
    notations: Notations,
}

impl NumberColumn {
    fn new(index: usize) -> Self {
        Self { index, values: Vec::new(), notations: Notations::default() }
    }

    fn push(&mut self, text: Text<'_>, cell: &str) -> Result<(), Diagnostic> {
        match cells::read(cell) {
            Some(found) => {
                self.notations.note(found.notation, || text.span_of(cell));
                self.values.push(found.value);
            }
            None if is_missing(cell) => self.values.push(f64::NAN),
            None => return Err(not_a_number(text, cell)),
        }
        Ok(())
    }
}

fn not_a_number(text: Text<'_>, cell: &str) -> Diagnostic {
    let looks_like_date = cell.matches(['/', '.']).count() >= 2;
    let help = if looks_like_date {
        "days and months could be either way round; write a date as 2024-03-01"
    } else {
        "a cell holds a finite number, an ISO date or a clock time, or is empty"
    };
    Diagnostic::error(format!("expected a number, found {}", quoted(cell)))
        .at(text.span_of(cell))
        .help(help)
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
