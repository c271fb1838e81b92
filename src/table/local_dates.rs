//! Dates that cannot be read without being told their order, such as `01/02/2024` and `20240201`.

use super::options::Dates;
use super::times::date;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// A date with no marks in it has four digits for its year, and two each for its month and its day.
const DATE_DIGITS: usize = 8;
/// The years in which a number is suspected of being a date.
const LIKELY_YEARS: std::ops::Range<&str> = "1800".."2200";

/// Seconds since 1970, from a date in the given order. A time of day may follow it.
pub fn read(cell: &str, order: Dates) -> Option<f64> {
    let (day, time) = split_day_and_time(cell);
    let [year, month, day] = match (order, fields_of(day, order)?) {
        (Dates::YearMonthDay, fields) => fields,
        (Dates::DayMonthYear, [day, month, year]) | (Dates::MonthDayYear, [month, day, year]) => {
            [year, month, day]
        }
        (Dates::None, _) => return None,
    };
    date(&format!("{year}-{month}-{day}T{}", with_colons(time)))
}

fn split_day_and_time(cell: &str) -> (&str, &str) {
    if is_digits(cell) && cell.len() > DATE_DIGITS {
        return cell.split_at(DATE_DIGITS);
    }
    match cell.split_once(['T', ' ']) {
        Some((day, time)) => (day.trim_end_matches(','), time),
        None => (cell, "0:00"),
    }
}

/// The three numbers of a date, in the order in which they are written.
fn fields_of(day: &str, order: Dates) -> Option<[&str; 3]> {
    if !is_digits(day) {
        let fields: Vec<&str> = day.split(['-', '/', '.']).collect();
        return fields.try_into().ok();
    }
    if day.len() != DATE_DIGITS {
        return None;
    }
    let (first, rest) = day.split_at(if order == Dates::YearMonthDay { 4 } else { 2 });
    let (second, third) = rest.split_at(2);
    Some([first, second, third])
}

/// Turns `1405` into `14:05`, and `140530Z` into `14:05:30Z`.
fn with_colons(time: &str) -> String {
    match time.bytes().take_while(u8::is_ascii_digit).count() {
        4 => format!("{}:{}", &time[..2], &time[2..]),
        6 => format!("{}:{}:{}", &time[..2], &time[2..4], &time[4..]),
        _ => time.to_owned(),
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Doubts a column of seconds in which every number is also a date. That is an error unless they
/// are days of one month, which are evenly spaced in either reading.
pub fn check_seconds(seconds: &[f64], first_cell: Span) -> Result<Option<Diagnostic>, Diagnostic> {
    let mut first_month = None;
    let mut is_within_month = true;
    for number in seconds.iter().filter(|number| !number.is_nan()) {
        let digits = number.to_string();
        if !is_likely_date(&digits) {
            return Ok(None);
        }
        let month = (number / 100.0).floor();
        is_within_month &=
            digits.len() == DATE_DIGITS && *first_month.get_or_insert(month) == month;
    }

    let help = "write `dates=ymd` if they are dates, or `dates=none` if they are seconds";
    if is_within_month {
        let message = "these times are read as seconds, but look like dates";
        return Ok(Some(Diagnostic::warning(message).at(first_cell).help(help)));
    }
    Err(Diagnostic::error("these times could be seconds or dates").at(first_cell).help(help))
}

fn is_likely_date(digits: &str) -> bool {
    is_digits(digits)
        && LIKELY_YEARS.contains(&digits)
        && read(digits, Dates::YearMonthDay).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_moment_is_read_in_each_order() {
        for (cell, order) in [
            ("20010909T014640Z", Dates::YearMonthDay),
            ("20010909014640", Dates::YearMonthDay),
            ("2001.09.09 01:46:40", Dates::YearMonthDay),
            ("08.09.2001, 23:46:40-02", Dates::DayMonthYear),
            ("9/9/2001 1:46:40 AM", Dates::MonthDayYear),
        ] {
            assert_eq!(read(cell, order), Some(1e9), "{cell}");
        }
        assert_eq!(read("02011970", Dates::DayMonthYear), Some(86_400.0));
        assert_eq!(read("02/01/1970", Dates::MonthDayYear), Some(31.0 * 86_400.0));
    }

    #[test]
    fn a_day_that_does_not_exist_or_lacks_its_century_is_no_date() {
        for cell in ["30/02/2024", "01/02/24", "1/2", "", "12"] {
            assert_eq!(read(cell, Dates::DayMonthYear), None, "{cell}");
        }
    }

    #[test]
    fn unix_times_are_not_suspected() {
        assert!(matches!(check_seconds(&[1_801_010_112.0], Span::default()), Ok(None)));
        assert!(matches!(check_seconds(&[20_240_131.0, 20_240_132.0], Span::default()), Ok(None)));
    }
}
