//! The key to a quantity that the picture shows as colours.

/// A [`ColourScale`](crate::picture::ColourScale) that is drawn over the video, with its range.
#[derive(Clone, Debug, PartialEq)]
pub struct ColourBar {
    /// The name of the quantity.
    pub label: String,
    /// The value at the scale's start.
    pub low: f64,
    /// The value at its end.
    pub high: f64,
}
