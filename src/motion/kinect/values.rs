//! The values in a Kinect table's cells. Unlike other tables, it may have several in one cell.

use crate::motion::text::number;
use crate::table::cells::is_missing;

/// The values in a cell, which may be `x y z` or `(x, y, z)`. An empty cell counts as one.
pub fn values_in(cell: &str) -> impl Iterator<Item = &str> {
    let commas_separate =
        cell.contains('.') || (cell.matches(',').count() > 1 && !cell.contains(' '));
    cell.split(move |c: char| c.is_whitespace() || (commas_separate && c == ','))
        .map(|value| without_brackets(value.trim_end_matches(',')))
        .filter(move |value| !value.is_empty() || cell.is_empty())
}

/// A coordinate or a tracking state. One that is missing is NaN.
pub fn measurement(value: &str) -> Option<f64> {
    let value = without_brackets(value);
    if let Some(number) = number(value) {
        return Some(number);
    }
    match value {
        "NotTracked" => Some(0.0),
        "Inferred" => Some(1.0),
        "Tracked" => Some(2.0),
        _ if is_missing(value) => Some(f64::NAN),
        _ => None,
    }
}

/// Whether a value is a word for "missing", such as `#N/A`. A title has empty cells too, but only
/// a row of data has such words.
pub fn is_marked_missing(value: &str) -> bool {
    !value.is_empty() && is_missing(value)
}

/// Strips the bracket that opens or closes a joint's values. A spreadsheet may write a negative
/// number as `(7)`, so that is left to be refused.
fn without_brackets(value: &str) -> &str {
    if value.starts_with('(') && value.ends_with(')') {
        return value;
    }
    value.trim_matches(['(', ')', '[', ']', '<', '>', ' '])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_may_hold_a_whole_joint() {
        for cell in ["0.5 -1 2", "(0.5, -1, 2)", "<0.5,-1,2>", "0,5 -1,0 2,0"] {
            let values: Vec<_> = values_in(cell).map(measurement).collect();
            assert_eq!(values, [0.5, -1.0, 2.0].map(Some), "{cell}");
        }
        assert_eq!(values_in("").count(), 1);
        assert_eq!(values_in("(NaN, NA, 0)").collect::<Vec<_>>(), ["NaN", "NA", "0"]);
    }

    #[test]
    fn a_mangled_or_bracketed_number_is_refused() {
        assert_eq!(measurement("2.907.105"), None);
        assert_eq!(measurement("(7)"), None);
    }
}
