//! What a table holds, and a guess at how to play it.

use super::Clock;
use super::cells::{self, Notation, is_missing};
use super::layout::Layout;
use crate::diagnostic::Diagnostic;
use crate::source::Text;

pub struct Summary<'a> {
    pub separator: u8,
    pub rows: usize,
    pub columns: Vec<ColumnSummary<'a>>,
}

#[derive(Clone, Default)]
pub struct ColumnSummary<'a> {
    pub header: &'a str,
    /// Its least and its greatest number, each with its text.
    pub range: Option<[(f64, &'a str); 2]>,
    pub missing: usize,
    pub words: usize,
    is_time: bool,
    /// Whether two rows running have the same number, or it falls.
    repeats: bool,
}

impl<'a> ColumnSummary<'a> {
    fn add(&mut self, cell: &'a str) {
        let Some((number, notation)) = cells::read(cell) else {
            *(if is_missing(cell) { &mut self.missing } else { &mut self.words }) += 1;
            return;
        };
        self.is_time |= matches!(notation, Notation::Clock | Notation::Date);
        self.repeats |= self.range.is_some_and(|range| range.iter().any(|(end, _)| *end == number));
        let [low, high] = self.range.get_or_insert([(number, cell); 2]);
        if number < low.0 {
            *low = (number, cell);
        } else if number > high.0 {
            *high = (number, cell);
        }
    }

    fn is_called(&self, names: &[&str]) -> bool {
        let first_word =
            self.header.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        names.iter().any(|name| first_word.eq_ignore_ascii_case(name))
    }
}

impl<'a> Summary<'a> {
    pub fn of(text: Text<'a>) -> Result<Self, Diagnostic> {
        let layout = Layout::of(text)?;
        let column = |place: usize| ColumnSummary {
            header: layout.header().get(place).unwrap_or(&""),
            ..ColumnSummary::default()
        };
        let mut summary = Self {
            separator: layout.rows.separator,
            rows: 0,
            columns: (0..layout.width).map(column).collect(),
        };
        let (mut rows, mut cells) = (layout.rows, Vec::new());
        while rows.read(&mut cells) {
            summary.rows += 1;
            summary.columns.iter_mut().zip(&cells).for_each(|(column, cell)| column.add(cell));
        }
        Ok(summary)
    }

    pub fn clock(&self) -> Option<(Clock, usize)> {
        let find = |wanted: fn(&ColumnSummary<'_>) -> bool| {
            self.columns.iter().position(|column| column.words == 0 && wanted(column))
        };
        let seconds = find(|column| {
            column.is_time || column.is_called(&["t", "time", "seconds", "timestamp"])
        });
        seconds
            .map(|place| (Clock::Seconds, place))
            .or_else(|| Some((Clock::Frames, find(|column| column.is_called(&["frame", "step"]))?)))
    }

    /// The column that tells apart rows of one time.
    pub fn label(&self) -> Option<usize> {
        let (_, clock) = self.clock().filter(|&(_, clock)| self.columns[clock].repeats)?;
        (0..self.columns.len()).find(|&place| {
            place != clock
                && (self.columns[place].words > 0
                    || self.columns[place].is_called(&["id", "name", "body", "particle"]))
        })
    }

    /// The columns x, y and z if there are such, or else the first of numbers.
    pub fn values(&self) -> Vec<usize> {
        let taken = [self.clock().map(|(_, place)| place), self.label()];
        let free = (0..self.columns.len()).filter(|&place| {
            !taken.contains(&Some(place))
                && self.columns[place].words == 0
                && self.columns[place].range.is_some()
        });
        let axis = |name: &str| {
            free.clone().find(|&place| {
                self.columns[place].is_called(&[name])
                    || self.columns[place].header.ends_with(&format!(".{name}"))
            })
        };
        let axes: Vec<usize> = ["x", "y", "z"].into_iter().map_while(axis).collect();
        if axes.len() > 1 { axes } else { free.take(1).collect() }
    }
}
