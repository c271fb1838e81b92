//! Cuts a table into cells, whichever separator it uses.

use crate::motion::text::{lines, number};
use crate::source::{Span, Text};

pub struct Table<'a> {
    pub text: Text<'a>,
    /// `None` where blanks alone separate.
    pub separator: Option<char>,
}

impl<'a> Table<'a> {
    pub fn new(text: Text<'a>) -> Self {
        // The busiest of the first lines is a row of data, not a title or a header.
        let digits = |line: &&str| line.bytes().filter(u8::is_ascii_digit).count();
        let row = lines(&text).take(30).max_by_key(digits).unwrap_or_default();
        let commas_are_decimal = || {
            !row.contains('.')
                && row.split_whitespace().all(|word| !word.ends_with(',') && number(word).is_some())
        };
        let separator = [';', '\t', ',', '|']
            .into_iter()
            .find(|&separator| row.matches(separator).count() >= 9)
            .filter(|&separator| separator != ',' || !commas_are_decimal());
        Self { text, separator }
    }

    /// The rows that hold anything, each with its cells, less any empty ones at its end.
    pub fn rows(&self) -> impl Iterator<Item = (Span, Vec<&'a str>)> {
        let rows = lines(self.text.whole).map(|line| (self.text.span_of(line), self.cells(line)));
        let is_comment =
            |row: &Span, cells: usize| self.text[row.start..].starts_with('#') && cells < 20;
        rows.filter(move |(row, cells)| !cells.is_empty() && !is_comment(row, cells.len()))
    }

    fn cells(&self, line: &'a str) -> Vec<&'a str> {
        let line = line.trim_start_matches('#').trim_end().trim_end_matches(';');
        let mut in_quotes = false;
        let separates = |c: char| {
            in_quotes ^= c == '"';
            !in_quotes && self.separator.map_or(c.is_whitespace(), |separator| c == separator)
        };
        let mut cells: Vec<&str> =
            line.split(separates).map(|cell| cell.trim().trim_matches('"').trim()).collect();
        if self.separator.is_none() {
            cells.retain(|cell| !cell.is_empty());
        }
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        cells
    }
}

/// A spreadsheet may write a negative number as `(7)`, so that is left to be refused.
fn without_brackets(value: &str) -> &str {
    if value.starts_with('(') && value.ends_with(')') {
        return value;
    }
    value.trim_matches(['(', ')', '[', ']', '<', '>', ' '])
}

/// The values in a cell, which may be `x y z` or `(x, y, z)`. An empty cell counts as one.
pub fn values(cell: &str) -> impl Iterator<Item = &str> {
    let commas_separate =
        cell.contains('.') || (cell.matches(',').count() > 1 && !cell.contains(' '));
    let words = cell.split(move |c: char| c.is_whitespace() || (commas_separate && c == ','));
    words
        .map(without_brackets)
        .filter(|word| !word.is_empty())
        .chain(cell.is_empty().then_some(cell))
}

/// A coordinate or a state. One that was left blank is NaN.
pub fn measurement(value: &str) -> Option<f64> {
    let value = without_brackets(value);
    match value {
        "" | "NA" | "N/A" | "n/a" | "null" | "NULL" => Some(f64::NAN),
        "NotTracked" => Some(0.0),
        "Inferred" => Some(1.0),
        "Tracked" => Some(2.0),
        _ => number(value),
    }
}
