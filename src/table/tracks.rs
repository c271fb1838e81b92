//! Turns columns into tracks: rows are split by their labels and put in order, and gaps left out.

use std::sync::Arc;

use super::cells::{self, Notation};
use super::columns::Columns;
use super::data_rows::DataRows;
use super::layout::TableLayout;
use super::lookup::RequestedColumns;
use crate::curve::Signal;
use crate::diagnostic::{Diagnostic, plural};
use crate::source::{Span, Text};

const HALF_A_DAY: f64 = 12.0 * 3600.0;

/// What one DATA line gets from a table.
#[derive(Clone, Debug)]
pub struct TableData {
    /// One track, or one for each label. A track has a signal for each part of its value.
    pub tracks: Vec<Vec<Signal>>,
    /// The first and the last time of any of the tracks.
    pub extent: [f64; 2],
}

/// A table whose wanted columns have been read.
pub struct LoadedTable<'a> {
    pub text: Text<'a>,
    pub layout: TableLayout<'a>,
    pub columns: Columns,
}

impl<'a> LoadedTable<'a> {
    /// The one warning for all the missing cells.
    pub fn warning_about_gaps(&self) -> Option<Diagnostic> {
        let (row, column) = self.missing_cells().min()?;
        let lacking = plural(self.missing_cells().count(), "value");
        let mut help = String::from("each gap is bridged from the rows on either side");
        if self.columns.has_assumed_gaps {
            help += "; an empty row keeps its frame, unless you add `empty=skip`";
        }
        let warning = Diagnostic::warning(format!("the table lacks {lacking}"))
            .label(self.span_of_cell(row, column), "the first")
            .help(help);
        Some(warning)
    }

    /// The row and the column of each missing cell.
    fn missing_cells(&self) -> impl Iterator<Item = (usize, usize)> {
        self.columns.numbers.iter().flat_map(|(&column, numbers)| {
            let rows = (0..numbers.len()).filter(|&row| numbers[row].is_nan());
            rows.map(move |row| (row, column))
        })
    }

    pub fn data(&self, requested: &RequestedColumns) -> Result<TableData, Diagnostic> {
        let labels = requested.label.map(|column| self.columns.labels[&column].as_slice());
        let times = match (requested.clock, labels) {
            (Some(column), _) => {
                self.check_midnight(column)?;
                Arc::clone(&self.columns.numbers[&column])
            }
            (None, Some(labels)) => Arc::new(row_numbers_within_labels(labels)),
            (None, None) => Arc::new((0..self.columns.row_count).map(|row| row as f64).collect()),
        };
        let earliest = times.iter().copied().reduce(f64::min).unwrap_or_default();
        let latest = times.iter().copied().reduce(f64::max).unwrap_or_default();

        let mut members = Vec::new();
        if let Some(labels) = labels {
            for rows in rows_of_each_label(labels) {
                members.push(self.track_of_rows(rows, &times, requested)?);
            }
        } else if let Some(track) = self.track_sharing_columns(&times, requested) {
            members.push(track);
        } else {
            let rows = (0..times.len() as u32).collect();
            members.push(self.track_of_rows(rows, &times, requested)?);
        }
        Ok(TableData { tracks: members, extent: [earliest, latest] })
    }

    /// Refuses times of day that fall back so far that midnight may have passed.
    fn check_midnight(&self, column: usize) -> Result<(), Diagnostic> {
        let times = &self.columns.numbers[&column];
        let fall = times.array_windows().position(|[before, after]| before - after > HALF_A_DAY);
        if let Some(row_before) = fall
            && let Some(first) = cells::read(self.cell(0, column))
            && first.notation == Notation::TimeOfDay
        {
            return Err(Diagnostic::error("this row could be out of order, or on the next day")
                .at(self.span_of_cell(row_before + 1, column))
                .help("give dates too, as in 2024-03-01 23:59:00"));
        }
        Ok(())
    }

    /// Most tables are in order and have no gaps, so their columns serve as signals with no copy.
    fn track_sharing_columns(
        &self,
        times: &Arc<Vec<f64>>,
        requested: &RequestedColumns,
    ) -> Option<Vec<Signal>> {
        if has_gaps(times) || !times.is_sorted_by(|earlier, later| earlier < later) {
            return None;
        }
        let mut signals = Vec::new();
        for column in &requested.values {
            let values = &self.columns.numbers[column];
            if has_gaps(values) {
                return None;
            }
            signals.push(Signal { times: Arc::clone(times), values: Arc::clone(values) });
        }
        Some(signals)
    }

    /// The track that some of the rows make. There must be at least one.
    fn track_of_rows(
        &self,
        mut rows: Vec<u32>,
        times: &[f64],
        requested: &RequestedColumns,
    ) -> Result<Vec<Signal>, Diagnostic> {
        let first_row = rows[0] as usize;
        rows.retain(|&row| !times[row as usize].is_nan());
        rows.sort_by(|&one, &other| times[one as usize].total_cmp(&times[other as usize]));

        let mut signals: Vec<Signal> = Vec::new();
        for &column in &requested.values {
            let values = &self.columns.numbers[&column];
            let kept = self.rows_with_values(&rows, times, values, requested.clock.unwrap_or(0))?;
            if kept.is_empty() {
                return Err(Diagnostic::error("this column has no value at any time")
                    .at(self.span_of_cell(first_row, column)));
            }

            // Parts with the same gaps share one list of times.
            let kept_times = pick_rows(times, &kept);
            let kept_times = match signals.last() {
                Some(previous) if *previous.times == kept_times => Arc::clone(&previous.times),
                _ => Arc::new(kept_times),
            };
            signals.push(Signal { times: kept_times, values: Arc::new(pick_rows(values, &kept)) });
        }
        Ok(signals)
    }

    /// One row for each time that has a value, from rows that are in order of time.
    fn rows_with_values(
        &self,
        rows: &[u32],
        times: &[f64],
        values: &[f64],
        clock_column: usize,
    ) -> Result<Vec<u32>, Diagnostic> {
        let mut kept = rows.to_vec();
        kept.retain(|&row| !values[row as usize].is_nan());

        for &[earlier, later] in kept.array_windows() {
            let earlier = earlier as usize;
            let later = later as usize;
            if times[earlier] == times[later] && values[earlier] != values[later] {
                let help =
                    "if they are about different things, add `by=` and the column that says which";
                return Err(Diagnostic::error("two rows give different values at this time")
                    .at(self.span_of_cell(later, clock_column))
                    .label(self.span_of_cell(earlier, clock_column), "the other one")
                    .help(help));
            }
        }

        kept.dedup_by_key(|row| times[*row as usize]);
        Ok(kept)
    }

    fn span_of_cell(&self, row: usize, column: usize) -> Span {
        self.text.span_of(self.cell(row, column))
    }

    /// A cell's text, or else that of its row's first. To save memory no cell is kept, so this reads
    /// the rows again.
    fn cell(&self, row: usize, column: usize) -> &'a str {
        let mut rows = DataRows::new(&self.layout, self.columns.counts_rows);
        let mut cells = Vec::new();
        for _ in 0..=row {
            rows.read_row(&mut cells);
        }
        cells.get(column).copied().unwrap_or(cells[0])
    }
}

fn has_gaps(column: &[f64]) -> bool {
    column.iter().any(|number| number.is_nan())
}

fn pick_rows(column: &[f64], rows: &[u32]) -> Vec<f64> {
    rows.iter().map(|&row| column[row as usize]).collect()
}

fn count_labels(labels: &[u32]) -> usize {
    labels.iter().max().map_or(0, |&last| last as usize + 1)
}

fn rows_of_each_label(labels: &[u32]) -> Vec<Vec<u32>> {
    let mut rows = vec![Vec::new(); count_labels(labels)];
    for (row, &label) in labels.iter().enumerate() {
        rows[label as usize].push(row as u32);
    }
    rows
}

/// For each row, how many rows with its label come before it.
fn row_numbers_within_labels(labels: &[u32]) -> Vec<f64> {
    let mut counts = vec![0.0; count_labels(labels)];
    let mut numbers = Vec::with_capacity(labels.len());
    for &label in labels {
        numbers.push(counts[label as usize]);
        counts[label as usize] += 1.0;
    }
    numbers
}
