//! What the text of one cell means: a number, a time, or a missing value.

use super::options::DecimalMark;
use super::times::{date, duration, month, time_of_day};
use crate::math::LARGEST;

const TYPESET_MINUS: char = '\u{2212}';
const THOUSANDS_MARKS: [char; 5] = [',', '.', '\'', '\u{a0}', '\u{202f}'];

/// What spreadsheets, R, pandas and databases write in place of a value, in any letter case.
const MISSING_WORDS: [&str; 7] = ["", "na", "n/a", "#n/a", "null", "<na>", "nat"];

/// What a spreadsheet saves for a formula that has failed.
const SPREADSHEET_ERRORS: [&str; 10] = [
    "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
    "#ERROR!",
];

/// How a number was written, which the others in its table must agree with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Whole,
    DecimalPoint,
    DecimalComma,
    /// A number such as `1.234`, whose point is read as decimal but could mark thousands.
    AmbiguousPoint,
    /// A number such as `1,234`, whose comma is read as decimal but could mark thousands.
    AmbiguousComma,
    /// A time of day, whose value is in seconds since midnight.
    TimeOfDay,
    /// A length of time that counts days, whose value is in seconds.
    Duration,
    /// A date, whose value is in seconds since 1970.
    Date,
}

impl Notation {
    pub fn is_time(self) -> bool {
        matches!(self, Self::TimeOfDay | Self::Duration | Self::Date)
    }
}

/// A cell's value, and how it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellValue {
    pub value: f64,
    pub notation: Notation,
}

/// Whether a cell is empty, or says that it has no value.
pub fn is_missing(cell: &str) -> bool {
    MISSING_WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word)) || is_nan(cell)
}

pub fn starts_with_spreadsheet_error(text: &str) -> bool {
    SPREADSHEET_ERRORS
        .iter()
        .any(|error| text.get(..error.len()).is_some_and(|start| start.eq_ignore_ascii_case(error)))
}

/// Whether a cell has no value, but stands where one would. No heading is like that.
pub fn is_placeholder(cell: &str) -> bool {
    let is_too_large = plain_number(cell).is_some_and(|number| number.abs() > LARGEST);
    is_missing(cell) || is_too_large || starts_with_spreadsheet_error(cell) || cell == "None"
}

/// Whether a cell is "not a number" as some C library prints it, such as `-nan(ind)`. Older Windows
/// programs print `-1.#IND` or `1.#QNAN`.
pub fn is_nan(cell: &str) -> bool {
    let unsigned = cell.trim_start_matches(['-', '+']);
    let Some((start, rest)) = unsigned.split_at_checked(3) else {
        return false;
    };
    if start.eq_ignore_ascii_case("nan") {
        // Words such as `nanoseconds` start alike.
        let is_kind_of_nan = ["", "q", "s"].iter().any(|kind| rest.eq_ignore_ascii_case(kind));
        return is_kind_of_nan || rest.starts_with('(') || rest.starts_with("0x");
    }
    matches!(start, "1.#" | "1,#") && rest.starts_with(char::is_alphabetic)
}

/// A number with either decimal mark, but with nothing between its thousands. It may be infinite
/// or NaN.
pub fn plain_number(cell: &str) -> Option<f64> {
    if let Ok(number) = cell.parse() {
        return Some(number);
    }
    if !cell.contains([',', TYPESET_MINUS]) {
        return None;
    }
    cell.replace(',', ".").replace(TYPESET_MINUS, "-").parse().ok()
}

/// The finite number, date or time of day in a cell.
pub fn read(cell: &str) -> Option<CellValue> {
    let found = match plain_number(cell) {
        Some(value) => CellValue { value, notation: notation_of_plain_number(cell) },
        None => grouped_number(cell).or_else(|| time(cell))?,
    };
    if found.value.abs() <= LARGEST { Some(found) } else { None }
}

/// As [`read`], in a table whose decimal mark is known. The other mark can only part thousands.
pub fn read_with_mark(cell: &str, mark: DecimalMark) -> Option<CellValue> {
    let found = read(cell)?;
    match (mark, found.notation) {
        (DecimalMark::Point, Notation::AmbiguousComma)
        | (DecimalMark::Comma, Notation::AmbiguousPoint) => read(&cell.replace([',', '.'], "")),
        (DecimalMark::Point, Notation::DecimalComma)
        | (DecimalMark::Comma, Notation::DecimalPoint) => None,
        _ => Some(found),
    }
}

/// Whether [`read`] finds a value in a cell.
pub fn has_value(cell: &str) -> bool {
    read(cell).is_some()
}

fn notation_of_plain_number(cell: &str) -> Notation {
    let Some(mark) = cell.bytes().position(|byte| matches!(byte, b'.' | b',')) else {
        return Notation::Whole;
    };
    let fraction = &cell[mark + 1..];
    let may_mark_thousands = fraction.len() == 3
        && fraction.bytes().all(|byte| byte.is_ascii_digit())
        && may_be_first_group(cell[..mark].trim_start_matches(['-', '+', TYPESET_MINUS]));
    match (cell.as_bytes()[mark], may_mark_thousands) {
        (b'.', true) => Notation::AmbiguousPoint,
        (b'.', false) => Notation::DecimalPoint,
        (_, true) => Notation::AmbiguousComma,
        (_, false) => Notation::DecimalComma,
    }
}

/// Whether these digits could stand before the first mark between thousands.
fn may_be_first_group(digits: &str) -> bool {
    (1..=3).contains(&digits.len()) && !digits.starts_with('0')
}

/// A number with marks between its thousands, such as `1.234,5` or `1'234`.
fn grouped_number(cell: &str) -> Option<CellValue> {
    let cell = cell.replace(TYPESET_MINUS, "-");

    // The last mark is the decimal one, unless it is repeated.
    let last_mark = cell.chars().rfind(|mark| matches!(mark, ',' | '.'));
    let decimal_mark = match last_mark {
        Some(mark) if cell.matches(mark).count() == 1 => mark,
        Some('.') => ',',
        _ => '.',
    };
    let (whole, fraction) = cell.split_once(decimal_mark).unwrap_or((&cell, ""));

    let groups: Vec<&str> = whole.trim_start_matches(['-', '+']).split(THOUSANDS_MARKS).collect();
    let is_well_grouped =
        may_be_first_group(groups[0]) && groups[1..].iter().all(|group| group.len() == 3);
    if !is_well_grouped {
        return None;
    }

    let sign = if whole.starts_with('-') { "-" } else { "" };
    let value = format!("{sign}{}.{fraction}", groups.concat()).parse().ok()?;
    let notation = match (decimal_mark, last_mark) {
        (',', _) => Notation::DecimalComma,
        (_, Some(_)) => Notation::DecimalPoint,
        (_, None) => Notation::Whole,
    };
    Some(CellValue { value, notation })
}

fn time(cell: &str) -> Option<CellValue> {
    if let Some(value) = date(cell).or_else(|| month(cell)) {
        return Some(CellValue { value, notation: Notation::Date });
    }
    if let Some(value) = duration(cell) {
        return Some(CellValue { value, notation: Notation::Duration });
    }
    Some(CellValue { value: time_of_day(cell)?, notation: Notation::TimeOfDay })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_each_local_spelling() {
        for (cell, value, notation) in [
            ("-12", -12.0, Notation::Whole),
            ("\u{2212}1e3", -1000.0, Notation::Whole),
            ("1'234", 1234.0, Notation::Whole),
            ("1.5", 1.5, Notation::DecimalPoint),
            ("1,234.5", 1234.5, Notation::DecimalPoint),
            ("1,234,567", 1_234_567.0, Notation::DecimalPoint),
            ("0,125", 0.125, Notation::DecimalComma),
            ("-1.234,5", -1234.5, Notation::DecimalComma),
            ("-1,125", -1.125, Notation::AmbiguousComma),
            ("01:30", 5400.0, Notation::TimeOfDay),
            ("1970-01-02", 86_400.0, Notation::Date),
        ] {
            assert_eq!(read(cell), Some(CellValue { value, notation }), "{cell}");
        }
    }

    #[test]
    fn what_is_not_a_finite_number_has_no_value() {
        for cell in ["", "inf", "NaN", "1e200", "12,34.5", "1.2.3", "5 m", "-"] {
            assert_eq!(read(cell), None, "{cell}");
        }
    }

    #[test]
    fn every_programs_word_for_no_value_is_missing() {
        let from_c = ["NaN", "-nan", "-nan(ind)", "NaNQ", "-1.#IND", "1.#QNAN0", "-1,#IND"];
        for cell in from_c.into_iter().chain(["", "NA", "n/a", "#N/A", "NULL"]) {
            assert!(is_missing(cell), "{cell}");
        }
        for cell in ["0", "1.5", "nanoseconds", "Nancy", "née", "#7", "1.#5"] {
            assert!(!is_missing(cell), "{cell}");
        }
    }
}
