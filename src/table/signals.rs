//! Turns columns into signals: rows are put in order, split by their labels, and gaps left out.

use std::sync::Arc;

use super::Measurements;
use super::cells::{self, Notation};
use super::columns::Columns;
use super::layout::Layout;
use crate::curve::Signal;
use crate::diagnostic::{Diagnostic, plural};
use crate::source::{Span, Text};

/// The places of a request's columns.
pub struct Places {
    pub clock: Option<usize>,
    pub values: Vec<usize>,
    pub by: Option<usize>,
}

pub struct Table<'a> {
    pub text: Text<'a>,
    pub layout: Layout<'a>,
    pub columns: Columns,
}

impl<'a> Table<'a> {
    /// Rows keep no places, so a message reads them again.
    fn cell(&self, row: usize, column: usize) -> &'a str {
        let (mut rows, mut cells) = (self.layout.rows.clone(), Vec::new());
        (0..=row).for_each(|_| _ = rows.read(&mut cells));
        cells.get(column).copied().unwrap_or(cells[0])
    }

    fn place(&self, row: usize, column: usize) -> Span {
        self.text.span_of(self.cell(row, column))
    }

    /// The one warning for all the missing cells.
    pub fn gaps(&self) -> Option<Diagnostic> {
        let missing = self.columns.numbers.iter().flat_map(|(&column, numbers)| {
            (0..numbers.len()).filter(|&row| numbers[row].is_nan()).map(move |row| (row, column))
        });
        let (row, column) = missing.clone().min()?;
        let warning =
            Diagnostic::warning(format!("the table lacks {}", plural(missing.count(), "value")));
        Some(
            warning
                .label(self.place(row, column), "the first")
                .help("each gap is bridged from the rows on either side"),
        )
    }

    fn check_midnight(&self, times: &[f64], column: usize) -> Result<(), Diagnostic> {
        let is_clock = || {
            cells::read(self.cell(0, column))
                .is_some_and(|(_, notation)| notation == Notation::Clock)
        };
        match times
            .array_windows()
            .position(|[before, after]| before - after > 12.0 * 3600.0)
            .filter(|_| is_clock())
        {
            Some(row) => {
                Err(Diagnostic::error("this row could be out of order, or on the next day")
                    .at(self.place(row + 1, column))
                    .help("give dates too, as in 2024-03-01 23:59:00"))
            }
            None => Ok(()),
        }
    }

    pub fn measurements(&self, places: &Places) -> Result<Measurements, Diagnostic> {
        let values: Vec<&Arc<Vec<f64>>> =
            places.values.iter().map(|place| &self.columns.numbers[place]).collect();
        let labels = places.by.map(|place| &self.columns.labels[&place]);
        let times = match places.clock {
            Some(place) => Arc::clone(&self.columns.numbers[&place]),
            None => Arc::new(row_numbers(self.columns.rows, labels)),
        };
        places.clock.map_or(Ok(()), |place| self.check_midnight(&times, place))?;
        let extent =
            [f64::min, f64::max].map(|pick| times.iter().copied().reduce(pick).unwrap_or_default());

        // Most tables need no copy.
        let is_whole = |column: &[f64]| !column.iter().any(|number| number.is_nan());
        if labels.is_none()
            && is_whole(&times)
            && times.is_sorted_by(|a, b| a < b)
            && values.iter().all(|column| is_whole(column))
        {
            let signal = |column: &Arc<Vec<f64>>| Signal {
                times: Arc::clone(&times),
                values: Arc::clone(column),
            };
            return Ok(Measurements {
                members: vec![values.into_iter().map(signal).collect()],
                extent,
            });
        }
        let mut members =
            vec![
                Vec::new();
                labels.and_then(|labels| labels.iter().max()).map_or(1, |&last| last as usize + 1)
            ];
        for row in 0..times.len() {
            members[labels.map_or(0, |labels| labels[row] as usize)].push(row as u32);
        }
        let members = members.into_iter().map(|rows| self.member(rows, &times, places));
        Ok(Measurements { members: members.collect::<Result<_, _>>()?, extent })
    }

    fn member(
        &self,
        mut rows: Vec<u32>,
        times: &[f64],
        places: &Places,
    ) -> Result<Vec<Signal>, Diagnostic> {
        let (first, time) = (rows[0] as usize, |row: u32| times[row as usize]);
        rows.retain(|&row| !time(row).is_nan());
        rows.sort_by(|&a, &b| time(a).total_cmp(&time(b)));
        let mut signals: Vec<Signal> = Vec::new();
        for &place in &places.values {
            let value = |row: u32| self.columns.numbers[&place][row as usize];
            let mut kept: Vec<u32> =
                rows.iter().copied().filter(|&row| !value(row).is_nan()).collect();
            if let Some(&[earlier, later]) =
                kept.array_windows().find(|&&[a, b]| time(a) == time(b) && value(a) != value(b))
            {
                let at = |row: u32| self.place(row as usize, places.clock.unwrap_or(0));
                let error = Diagnostic::error("two rows give different values at this time")
                    .at(at(later))
                    .label(at(earlier), "the other one");
                return Err(error.help(
                    "if they are about different things, add `by=` and the column that says which",
                ));
            }
            kept.dedup_by_key(|row| time(*row));
            if kept.is_empty() {
                return Err(Diagnostic::error("this column has no value at any time")
                    .at(self.place(first, place)));
            }
            let own: Vec<f64> = kept.iter().copied().map(time).collect();
            let shared =
                signals.last().map(|last| Arc::clone(&last.times)).filter(|shared| **shared == own);
            signals.push(Signal {
                times: shared.unwrap_or_else(|| Arc::new(own)),
                values: Arc::new(kept.into_iter().map(value).collect()),
            });
        }
        Ok(signals)
    }
}

/// For each row, how many rows with its label come before it.
fn row_numbers(rows: usize, labels: Option<&Vec<u32>>) -> Vec<f64> {
    let mut counts = Vec::new();
    let number = |row: usize| {
        let label = labels.map_or(0, |labels| labels[row] as usize);
        counts.resize(counts.len().max(label + 1), -1.0);
        counts[label] += 1.0;
        counts[label]
    };
    (0..rows).map(number).collect()
}
