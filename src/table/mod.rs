//! Tables of measurements, as spreadsheets and simulations save them.

mod cells;
mod columns;
mod layout;
mod rows;
mod signals;
mod summary;
pub mod times;

use crate::curve::Signal;
use crate::diagnostic::Problems;
use crate::source::{Spanned, Text};
use layout::Layout;
use signals::{Places, Table};
pub use summary::Summary;

#[derive(Clone, Debug)]
pub enum Column {
    Named(String),
    /// Counted from 1.
    Numbered(usize),
}

/// The unit of the column that says when a row plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    Seconds,
    Frames,
}

/// What one DATA line wants of a table.
#[derive(Debug)]
pub struct Request {
    pub clock: Option<(Clock, Spanned<Column>)>,
    pub values: Vec<Spanned<Column>>,
    pub by: Option<Spanned<Column>>,
}

#[derive(Clone, Debug)]
pub struct Measurements {
    /// The parts of each track.
    pub members: Vec<Vec<Signal>>,
    /// The first and the last time of any of them.
    pub extent: [f64; 2],
}

/// Answers each request, in one pass over the text. `None` comes with an error.
pub fn read(
    text: Text<'_>,
    requests: &[&Request],
    problems: &mut Problems,
) -> Vec<Option<Measurements>> {
    let Some(layout) = problems.note(Layout::of(text)) else { return vec![None; requests.len()] };
    let locate = |request: &Request| {
        Ok(Places {
            clock: request.clock.as_ref().map(|(_, column)| layout.find(column)).transpose()?,
            values: layout.find_all(&request.values)?,
            by: request.by.as_ref().map(|column| layout.find(column)).transpose()?,
        })
    };
    let places: Vec<Option<Places>> =
        requests.iter().map(|request| problems.note(locate(request))).collect();
    let numbered = places
        .iter()
        .flatten()
        .flat_map(|places| places.values.iter().copied().chain(places.clock))
        .collect();
    let labelled = places.iter().flatten().filter_map(|places| places.by).collect();
    let Some(columns) = problems.note(columns::read(text, &layout, &numbered, &labelled)) else {
        return vec![None; requests.len()];
    };

    let table = Table { text, layout, columns };
    problems.extend(table.gaps());
    places.iter().map(|places| problems.note(table.measurements(places.as_ref()?))).collect()
}
