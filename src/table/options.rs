//! What a DATA line may state about its table, so that kf need not guess it.

/// Each option that is `None` is worked out from the table, or draws a message if it is in doubt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TableOptions {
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
