//! Times of day and dates, as a cell may have them.

/// The days from the 1st of March in the year 0 to the start of 1970.
const DAYS_BEFORE_1970: f64 = 719_468.0;
const SECONDS_PER_DAY: f64 = 86_400.0;

/// Seconds since midnight, from `14:05`, `2:05:30.5 PM`, `14:05:30:500` or a stopwatch's `05:30.5`.
pub fn time_of_day(cell: &str) -> Option<f64> {
    let time = normalized(cell);
    let (digits, half_day_start) = split_am_or_pm(&time);

    let fields: Vec<&str> = digits.split(':').collect();
    let [hours, minutes, seconds] = match fields[..] {
        [minutes, seconds] if seconds.contains('.') => ["0", minutes, seconds],
        [hours, minutes] => [hours, minutes, "0"],
        [hours, minutes, seconds] => [hours, minutes, seconds],
        _ => return None,
    };

    let hours = match half_day_start {
        Some(start) => whole_below(hours, 13)? % 12.0 + start,
        None => whole_below(hours, 100_000)?,
    };
    let minutes = whole_below(minutes, 60)?;
    let seconds: f64 = seconds.parse().ok().filter(|seconds| (0.0..61.0).contains(seconds))?;
    Some((hours * 60.0 + minutes) * 60.0 + seconds)
}

/// A time in lower case, with a point before any fraction of a second.
fn normalized(cell: &str) -> String {
    let mut time = cell.to_ascii_lowercase().replace(',', ".");
    // Some loggers write milliseconds after a third colon.
    if let Some((colon, _)) = time.match_indices(':').nth(2)
        && time[colon + 1..].bytes().take_while(u8::is_ascii_digit).count() == 3
    {
        time.replace_range(colon..=colon, ".");
    }
    time
}

/// A time without its `am` or `pm`, and the hour at which that half of the day starts.
fn split_am_or_pm(time: &str) -> (&str, Option<f64>) {
    if let Some(digits) = time.strip_suffix("am") {
        (digits.trim_end(), Some(0.0))
    } else if let Some(digits) = time.strip_suffix("pm") {
        (digits.trim_end(), Some(12.0))
    } else {
        (time, None)
    }
}

/// Seconds since 1970, from `2024-03-01`, perhaps with a time of day and a zone.
pub fn date(cell: &str) -> Option<f64> {
    let (day, time) = cell.split_once(['T', ' ']).unwrap_or((cell, "0:00"));
    let days = days_since_1970(day)?;

    let time = time.trim_end_matches('Z').trim_end_matches("UTC");
    let (time, zone) = time.split_at(time.find(['+', '-']).unwrap_or(time.len()));
    Some(days * SECONDS_PER_DAY - zone_offset(zone)? + time_of_day(time.trim())?)
}

/// Seconds since 1970 at the start of a month such as `2024-03`.
pub fn month(cell: &str) -> Option<f64> {
    let (_, month) = cell.split_once('-')?;
    if month.len() != 2 {
        return None;
    }
    Some(days_since_1970(&format!("{cell}-01"))? * SECONDS_PER_DAY)
}

/// The seconds in a timedelta, which pandas writes as `2 days` or `-1 days +23:59:59.5`, and Python
/// as `1 day, 0:00:05`. The sign belongs to the days alone.
pub fn duration(cell: &str) -> Option<f64> {
    let (days, rest) = cell.split_once(" day")?;
    let days: i32 = days.parse().ok()?;
    let clock = rest.strip_prefix('s').unwrap_or(rest).trim_start_matches([',', ' ', '+']);
    let seconds = if clock.is_empty() { 0.0 } else { time_of_day(clock)? };
    Some(f64::from(days) * SECONDS_PER_DAY + seconds)
}

/// Reads `2024-03-01` or `2024/03/01`, and refuses a day that its month does not have.
fn days_since_1970(date: &str) -> Option<f64> {
    let fields: Vec<&str> = date.split(['-', '/']).collect();
    let [year, month, day] = fields[..] else {
        return None;
    };
    if year.len() != 4 {
        return None;
    }
    let year = whole_below(year, 10_000)?;
    let month = whole_below(month, 13)?;
    let day = whole_below(day, 32)?;

    let days = first_of_month(year, month) + day - 1.0;
    let exists = month >= 1.0 && day >= 1.0 && days < first_of_month(year, month + 1.0);
    if exists { Some(days) } else { None }
}

/// The days from the start of 1970 to the first of a month. Month 13 is the next January.
fn first_of_month(year: f64, month: f64) -> f64 {
    // Years are counted from March, so that a leap day comes at the end of one.
    let is_before_march = month < 3.0;
    let years = if is_before_march { year - 1.0 } else { year };
    let months = if is_before_march { month + 9.0 } else { month - 3.0 };

    let leap_days = (years / 4.0).floor() - (years / 100.0).floor() + (years / 400.0).floor();
    let days_in_months = ((153.0 * months + 2.0) / 5.0).floor();
    365.0 * years + leap_days + days_in_months - DAYS_BEFORE_1970
}

/// The seconds by which a zone such as `+01:00` or `-05` is ahead of UTC. No zone means UTC.
fn zone_offset(zone: &str) -> Option<f64> {
    if zone.is_empty() {
        return Some(0.0);
    }
    let digits = zone.replace(':', "");
    let (signed_hours, minutes) = digits.split_at_checked(3)?;

    let hours = whole_below(&signed_hours[1..], 24)?;
    let minutes = if minutes.is_empty() { 0.0 } else { whole_below(minutes, 60)? };
    let seconds = (hours * 60.0 + minutes) * 60.0;
    Some(if signed_hours.starts_with('-') { -seconds } else { seconds })
}

/// A whole number with no sign, if it is less than `limit`.
fn whole_below(digits: &str, limit: u32) -> Option<f64> {
    let number: u32 = digits.parse().ok()?;
    if number < limit && !digits.starts_with('+') { Some(number.into()) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_of_day_counts_seconds_from_midnight() {
        assert_eq!(time_of_day("14:05"), Some(50_700.0));
        assert_eq!(time_of_day("2:05:30,5 PM"), Some(50_730.5));
        assert_eq!(time_of_day("14:05:30:500"), Some(50_730.5));
        assert_eq!(time_of_day("12:00 am"), Some(0.0));
        assert_eq!(time_of_day("05:30.5"), Some(330.5));
        assert_eq!(time_of_day("13:00 PM"), None);
    }

    #[test]
    fn a_date_is_a_unix_time() {
        assert_eq!(date("2001-09-09T01:46:40Z"), Some(1e9));
        assert_eq!(date("2001/09/08 20:16:40-05:30"), Some(1e9));
        assert_eq!(date("2000-02-29"), Some(951_782_400.0));
        assert_eq!(date("1900-02-29"), None);
        assert_eq!(date("01/02/2024"), None);
    }

    #[test]
    fn a_month_stands_for_its_first_day() {
        assert_eq!(month("1970-02"), Some(31.0 * 86_400.0));
        for cell in ["2024-13", "2024-1", "24-01", "2024-01-01"] {
            assert_eq!(month(cell), None, "{cell}");
        }
    }

    #[test]
    fn a_timedelta_counts_days_and_then_a_clock() {
        assert_eq!(duration("0 days 00:00:01.500000"), Some(1.5));
        assert_eq!(duration("-1 days +23:59:59"), Some(-1.0));
        assert_eq!(duration("1 day, 0:00:05"), Some(86_405.0));
        assert_eq!(duration("2 days"), Some(172_800.0));
        assert_eq!(duration("2 days later"), None);
    }
}
