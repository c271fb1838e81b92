//! One pass over a table's rows, which reads every column that anything wants.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::cells::{self, Notation, is_missing};
use super::layout::Layout;
use crate::diagnostic::{Diagnostic, plural, quoted};
use crate::source::{Span, Text};

/// How many members `by` may give a family.
const MOST_MEMBERS: usize = 100_000;

pub struct Columns {
    pub rows: usize,
    /// NaN stands for a missing cell.
    pub numbers: BTreeMap<usize, Arc<Vec<f64>>>,
    /// For each row, the number of its label in order of first appearance.
    pub labels: BTreeMap<usize, Vec<u32>>,
}

/// The first cell in each notation.
#[derive(Default)]
struct Notations([Option<Span>; 6]);

impl Notations {
    fn of(&self, notation: Notation) -> Option<Span> {
        self.0[notation as usize]
    }

    fn check_kinds(&self) -> Result<(), Diagnostic> {
        let number = self.0[..Notation::Clock as usize].iter().flatten().min().copied();
        let mut kinds: Vec<Span> = [number, self.of(Notation::Clock), self.of(Notation::Date)]
            .into_iter()
            .flatten()
            .collect();
        kinds.sort();
        match kinds[..] {
            [first, other, ..] => {
                Err(Diagnostic::error("this column mixes numbers, clock times or dates")
                    .at(other)
                    .label(first, "it starts with this"))
            }
            _ => Ok(()),
        }
    }
}

fn check_decimals(columns: &[Notations], separator: u8) -> Result<(), Diagnostic> {
    let first = |notation| columns.iter().filter_map(|column| column.of(notation)).min();
    let hint = "save the table with one kind of decimal mark, and nothing between thousands";
    let commas = first(Notation::Comma);
    if let Some((comma, point)) =
        commas.or(first(Notation::CommaOrThousands)).zip(first(Notation::Point))
    {
        return Err(Diagnostic::error("the table has both commas and points in its numbers")
            .at(comma.max(point))
            .label(comma.min(point), "unlike this")
            .help(hint));
    }
    // Spreadsheets separate by semicolons just where they write decimal commas.
    match first(Notation::CommaOrThousands).filter(|_| commas.is_none() && separator != b';') {
        Some(cell) => Err(Diagnostic::error("this comma could mark decimals or thousands")
            .at(cell)
            .help(hint)),
        None => Ok(()),
    }
}

fn unreadable(cell: &str, place: Span) -> Diagnostic {
    let hint = match cell.matches(['/', '.']).count() {
        2.. => "days and months could be either way round; write a date as 2024-03-01",
        _ => "a cell holds a finite number, an ISO date or a clock time, or is empty",
    };
    Diagnostic::error(format!("expected a number, found {}", quoted(cell))).at(place).help(hint)
}

pub fn read(
    text: Text<'_>,
    layout: &Layout<'_>,
    numbered: &BTreeSet<usize>,
    labelled: &BTreeSet<usize>,
) -> Result<Columns, Diagnostic> {
    let mut numbers: Vec<Vec<f64>> = vec![Vec::new(); numbered.len()];
    let mut notations: Vec<Notations> = numbered.iter().map(|_| Notations::default()).collect();
    let mut labels: Vec<(Vec<u32>, HashMap<&str, u32>)> = vec![Default::default(); labelled.len()];
    let places: Vec<usize> = numbered.iter().copied().collect();
    let (mut rows, mut row, mut count) = (layout.rows.clone(), Vec::new(), 0);
    while rows.read(&mut row) {
        if let Some(extra) =
            row.iter().skip(layout.width).find(|cell| !cell.is_empty() && !cell.starts_with('#'))
        {
            let error = Diagnostic::error(format!(
                "this row has more than the table's {}",
                plural(layout.width, "column")
            ));
            return Err(error
                .at(text.span_of(extra))
                .help("a cell with the separator in it, such as a decimal comma, needs quotes"));
        }
        if row.len() < layout.width && rows.separator == b' ' {
            let error = Diagnostic::error(
                "this row is short, and blanks do not show which cell is missing",
            );
            return Err(error.at(text.span_of(row[0])).help("write `NaN` in its place"));
        }
        let cell_at = |place: usize| row.get(place).copied().unwrap_or(&row[0][..0]);
        for ((&place, column), notations) in places.iter().zip(&mut numbers).zip(&mut notations) {
            let cell = cell_at(place);
            column.push(match cells::read(cell) {
                Some((number, notation)) => {
                    notations.0[notation as usize].get_or_insert_with(|| text.span_of(cell));
                    number
                }
                None if is_missing(cell) => f64::NAN,
                None => return Err(unreadable(cell, text.span_of(cell))),
            });
        }
        for (&place, (column, known)) in labelled.iter().zip(&mut labels) {
            let (cell, next) = (cell_at(place), known.len());
            if cell.is_empty() || (next == MOST_MEMBERS && !known.contains_key(cell)) {
                let message = if cell.is_empty() {
                    "this row does not say whose it is".into()
                } else {
                    format!("`by` gives more than the limit of {MOST_MEMBERS} tracks")
                };
                return Err(Diagnostic::error(message).at(text.span_of(cell)));
            }
            column.push(*known.entry(cell).or_insert(next as u32));
        }
        count += 1;
    }
    notations.iter().try_for_each(Notations::check_kinds)?;
    check_decimals(&notations, rows.separator)?;
    Ok(Columns {
        rows: count,
        numbers: places.into_iter().zip(numbers.into_iter().map(Arc::new)).collect(),
        labels: labelled
            .iter()
            .copied()
            .zip(labels.into_iter().map(|(column, _)| column))
            .collect(),
    })
}
