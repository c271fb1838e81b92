//! What a DATA line asks of a table.

use super::options::TableOptions;
use crate::source::Spanned;

/// A column as a script names it.
#[derive(Clone, Debug, PartialEq)]
pub enum ColumnRef {
    /// The column with this heading.
    Named(String),
    /// The column with this number, counted from 1.
    Numbered(usize),
}

/// The unit of the column that says when a row plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    Seconds,
    Frames,
}

/// The columns that one DATA line wants of a table.
#[derive(Debug)]
pub struct DataRequest {
    /// The column that says when each row plays. Without one, a row is a frame.
    pub clock: Option<(Clock, Spanned<ColumnRef>)>,
    /// The column of each part of the value.
    pub values: Vec<Spanned<ColumnRef>>,
    /// The column of labels that splits the rows into a family of tracks.
    pub by: Option<Spanned<ColumnRef>>,
    pub options: TableOptions,
}

/// All that decides the answer to a request, without its places in the script.
#[derive(Debug, PartialEq)]
pub struct RequestKey {
    clock: Option<(Clock, ColumnRef)>,
    values: Vec<ColumnRef>,
    by: Option<ColumnRef>,
    options: TableOptions,
}

impl DataRequest {
    pub fn key(&self) -> RequestKey {
        RequestKey {
            clock: self.clock.as_ref().map(|(clock, column)| (*clock, column.value.clone())),
            values: self.values.iter().map(|column| column.value.clone()).collect(),
            by: self.by.as_ref().map(|column| column.value.clone()),
            options: self.options,
        }
    }

    /// Whether both requests find the same rows in a table, and the same values in its cells.
    pub(super) fn is_read_like(&self, other: &Self) -> bool {
        self.options == other.options && self.counts_rows() == other.counts_rows()
    }

    /// Whether each row is the next frame, so that even an empty one decides when later rows play.
    pub(super) fn counts_rows(&self) -> bool {
        self.clock.is_none() && self.by.is_none()
    }

    /// The headings by which it asks for columns.
    pub(super) fn headings(&self) -> impl Iterator<Item = &str> {
        let clock = self.clock.as_ref().map(|(_, column)| column);
        self.values.iter().chain(clock).chain(&self.by).filter_map(|column| match &column.value {
            ColumnRef::Named(name) => Some(name.as_str()),
            ColumnRef::Numbered(_) => None,
        })
    }
}
