//! What a DATA line may state about its table, so that kf need not guess it.

/// Each option that is `None` is worked out from the table, or draws a message if it is in doubt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TableOptions {
    pub decimal: Option<DecimalMark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}
