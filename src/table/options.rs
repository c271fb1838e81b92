//! What a DATA line may state about its table, so that kf need not guess it.

use super::separator::Separator;

/// Each option that is `None` is worked out from the table, or draws a message if it is in doubt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TableOptions {
    pub header: Option<HeaderPlace>,
    pub separator: Option<Separator>,
    pub empty: Option<EmptyRows>,
    pub comments: Option<Comments>,
    pub decimal: Option<DecimalMark>,
    pub dates: Option<Dates>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// How the dates in a column of times are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dates {
    YearMonthDay,
    DayMonthYear,
    MonthDayYear,
    /// The column holds seconds, however much they look like dates.
    None,
}

/// Where a table's header is. Its data starts just below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderPlace {
    None,
    /// The header takes these lines, counted from 1. The first has the columns' names.
    Lines {
        first: usize,
        last: usize,
    },
}

/// What becomes of a row with nothing in it, where a row is a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmptyRows {
    /// It keeps its frame, and its values are missing.
    Gap,
    Skip,
}

/// What becomes of the lines that start as comments do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comments {
    Skip,
    /// They are rows like any others.
    None,
}
