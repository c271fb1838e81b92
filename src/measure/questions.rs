//! What goes into one run of povray, and what comes out.

use serde::{Deserialize, Serialize};

use super::views::{Detail, Silhouette};

/// The code that one run of povray adds to the copy.
#[derive(Debug, Default)]
pub struct Questions {
    pub at_start: String,
    /// This can read `Kf_Part`, and its number from 0 in `Kf_Part_Number`.
    pub for_each_part: String,
    pub at_end: String,
    /// How closely to look at each cell. With none, nothing is rendered.
    pub cells: Vec<Detail>,
}

/// What one run of povray gave.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub report: String,
    /// The silhouettes of each cell.
    pub silhouettes: Vec<Vec<Silhouette>>,
}
