//! What the text of one cell means.

use super::times::{clock, date};
use crate::math::LARGEST;

/// How a number was written, which the others in its table must agree with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Whole,
    Point,
    Comma,
    /// As in `1,234`, where the comma may as well mark thousands.
    CommaOrThousands,
    /// Seconds since midnight.
    Clock,
    /// Seconds since 1970.
    Date,
}

pub fn is_missing(cell: &str) -> bool {
    ["", "nan", "-nan", "na", "n/a", "#n/a", "null"]
        .iter()
        .any(|word| cell.eq_ignore_ascii_case(word))
}

pub fn read(cell: &str) -> Option<(f64, Notation)> {
    let found = match cell.parse::<f64>() {
        Ok(number) => {
            Some((number, if cell.contains('.') { Notation::Point } else { Notation::Whole }))
        }
        Err(_) => local_number(cell)
            .or_else(|| date(cell).map(|seconds| (seconds, Notation::Date)))
            .or_else(|| Some((clock(cell)?, Notation::Clock))),
    };
    found.filter(|(number, _)| number.abs() <= LARGEST)
}

/// A number with a decimal comma, marks between thousands, or a typeset minus sign.
fn local_number(cell: &str) -> Option<(f64, Notation)> {
    let mut plain = cell.replace('\u{2212}', "-");
    let last = plain.rfind([',', '.']).map(|at| char::from(plain.as_bytes()[at]));
    let decimal = match last {
        Some(mark) if plain.matches(mark).count() == 1 => mark,
        Some('.') => ',',
        _ => '.',
    };
    let (whole, fraction) = plain.split_once(decimal).unwrap_or((&plain, ""));
    let groups: Vec<&str> = whole
        .trim_start_matches(['-', '+'])
        .split([',', '.', '\'', '\u{a0}', '\u{202f}'])
        .collect();
    let may_lead = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    if groups.len() > 1 && !(may_lead && groups[1..].iter().all(|group| group.len() == 3)) {
        return None;
    }
    let notation = match decimal {
        ',' if groups.len() == 1 && may_lead && fraction.len() == 3 => Notation::CommaOrThousands,
        ',' => Notation::Comma,
        _ if last.is_some() => Notation::Point,
        _ => Notation::Whole,
    };
    plain =
        format!("{}{}.{fraction}", if whole.starts_with('-') { "-" } else { "" }, groups.concat());
    Some((plain.parse().ok()?, notation))
}
