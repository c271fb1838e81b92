//! Works out a table's separator from its first rows.

use super::cells::{has_value, is_missing};
use super::rows::Rows;
use super::separator::Separator;

/// How many rows a table's separator and layout are judged from.
pub const SAMPLED_ROWS: usize = 200;

/// What a cell says about the separator that cut it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    /// The cell holds what the table is expected to hold, which speaks for the separator.
    Value,
    /// The cell says nothing either way.
    Missing,
    /// The cell holds something else, which speaks against the separator.
    Other,
}

/// The separator that fits a table best.
#[derive(Clone, Copy, Debug)]
pub struct SeparatorGuess {
    pub separator: Separator,
    /// The sum, over the rows, of the share of their filled cells that are values.
    pub score: f64,
}

/// The candidate under which the most cells are values, or the earlier of two that do as well.
///
/// `sample_with` gives the rows that a candidate cuts wide enough to be data. There is no guess if
/// no candidate gives any.
pub fn guess_separator<'a>(
    candidates: &[Separator],
    sample_with: impl Fn(Separator) -> Vec<Vec<&'a str>>,
    kind_of: fn(&str) -> CellKind,
) -> Option<SeparatorGuess> {
    let mut best: Option<SeparatorGuess> = None;
    for &separator in candidates {
        let rows = sample_with(separator);
        if rows.is_empty() {
            continue;
        }
        let score = rows.iter().map(|cells| share_of_values(cells, kind_of)).sum();
        if best.is_none_or(|best| score > best.score) {
            best = Some(SeparatorGuess { separator, score });
        }
    }
    best
}

fn share_of_values(cells: &[&str], kind_of: fn(&str) -> CellKind) -> f64 {
    let mut values = 0;
    let mut others = 0;
    for cell in cells {
        match kind_of(cell) {
            CellKind::Value => values += 1,
            CellKind::Other => others += 1,
            CellKind::Missing => {}
        }
    }
    f64::from(values) / f64::from((values + others).max(1))
}

/// The cells of the rows that a table is judged from.
pub fn first_rows(mut rows: Rows<'_>) -> Vec<Vec<&str>> {
    let mut sample = Vec::new();
    let mut cells = Vec::new();
    while sample.len() < SAMPLED_ROWS && rows.read_row(&mut cells) {
        // A moving average starts with many rows of NaN, which must not crowd out the numbers.
        if sample.len() < SAMPLED_ROWS / 2 || !cells.iter().all(|cell| is_missing(cell)) {
            sample.push(cells.clone());
        }
    }
    sample
}

/// The separator of a table that has one number or time in each cell. A table of one column is
/// given semicolons, which leave its decimal commas whole.
pub fn separator_of_measurements<'a>(rows_with: impl Fn(Separator) -> Rows<'a>) -> Separator {
    let guess = guess_separator(
        &Separator::USUAL,
        |separator| split_rows(rows_with(separator)),
        kind_of_measurement,
    );
    let whole_lines = rows_with(Separator::SEMICOLON);
    match guess {
        Some(guess) if guess.score > 0.0 && !splits_only_column(whole_lines, guess.separator) => {
            guess.separator
        }
        _ => Separator::SEMICOLON,
    }
}

/// Those of the first rows that are cut into several cells.
fn split_rows(rows: Rows<'_>) -> Vec<Vec<&str>> {
    let mut sample = first_rows(rows);
    sample.retain(|cells| cells.len() > 1);
    sample
}

fn kind_of_measurement(cell: &str) -> CellKind {
    if is_missing(cell) {
        CellKind::Missing
    } else if has_value(cell) {
        CellKind::Value
    } else {
        CellKind::Other
    }
}

/// Whether the table has one column, whose values `separator` would cut in two. Under a header of
/// one cell, `1,5` is one number.
fn splits_only_column(whole_lines: Rows<'_>, separator: Separator) -> bool {
    if !matches!(separator, Separator::COMMA | Separator::BLANKS) {
        return false;
    }
    let rows = first_rows(whole_lines);
    let column: Vec<&str> = rows.iter().map(|cells| cells[0]).collect();
    let Some(first_value) = column.iter().position(|cell| has_value(cell)) else {
        return false;
    };

    let (above, values) = column.split_at(first_value);
    above.last().is_some_and(|header| !header.contains(char::from(separator.0)))
        && values.iter().all(|cell| has_value(cell) || is_missing(cell))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_separator_is_the_one_that_leaves_numbers() {
        for (text, expected) in [
            ("t,v\n0,1.5\n", Separator::COMMA),
            ("t, v\n0, 1.5\n", Separator::COMMA),
            ("t;v\n0,5;1,5\n", Separator::SEMICOLON),
            ("t v\n0,5 1,5\n", Separator::BLANKS),
            ("t\tv\n0\t1\n", Separator::TAB),
            ("height\n1,5\n2,5\n", Separator::SEMICOLON),
        ] {
            assert_eq!(
                separator_of_measurements(|separator| Rows::new(text, separator)),
                expected,
                "{text}"
            );
        }
    }
}
