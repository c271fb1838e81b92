//! Times of day and dates, as a cell may have them.

fn whole_below(text: &str, limit: u32) -> Option<f64> {
    text.parse()
        .ok()
        .filter(|&number: &u32| number < limit && !text.starts_with('+'))
        .map(f64::from)
}

/// Seconds since midnight, from `14:05`, `2:05:30.5 PM`, `14:05:30:500` or a stopwatch's `05:30.5`.
pub fn clock(cell: &str) -> Option<f64> {
    let mut lower = cell.to_ascii_lowercase().replace(',', ".");
    // Some loggers write milliseconds after a third colon.
    if let Some((colon, _)) = lower.match_indices(':').nth(2)
        && lower[colon + 1..].bytes().take_while(u8::is_ascii_digit).count() == 3
    {
        lower.replace_range(colon..=colon, ".");
    }
    let half = [("am", 0.0), ("pm", 12.0)]
        .into_iter()
        .find_map(|(mark, hours)| Some((lower.strip_suffix(mark)?.trim_end(), hours)));
    let (hours, minutes, seconds) =
        match half.map_or(&*lower, |(rest, _)| rest).split(':').collect::<Vec<_>>()[..] {
            [minutes, seconds] if seconds.contains('.') => ("0", minutes, seconds),
            [hours, minutes] => (hours, minutes, "0"),
            [hours, minutes, seconds] => (hours, minutes, seconds),
            _ => return None,
        };
    let hours = match half {
        Some((_, later)) => whole_below(hours, 13)? % 12.0 + later,
        None => whole_below(hours, 100_000)?,
    };
    let seconds: f64 = seconds.parse().ok().filter(|seconds| (0.0..61.0).contains(seconds))?;
    Some((hours * 60.0 + whole_below(minutes, 60)?) * 60.0 + seconds)
}

/// Seconds since 1970, from `2024-03-01`, perhaps with a time of day and a zone.
pub fn date(cell: &str) -> Option<f64> {
    let (day, time) = cell.split_once(['T', ' ']).unwrap_or((cell, "0:00"));
    let [year, month, day] = day.split(['-', '/']).collect::<Vec<_>>()[..] else { return None };
    let (year, month, day) = (
        whole_below(year, 10_000).filter(|_| year.len() == 4)?,
        whole_below(month, 13)?,
        whole_below(day, 32)?,
    );
    let first_of = |month: f64| {
        // With March first, a leap day comes at the end of its year.
        let (year, month) =
            if month < 3.0 { (year - 1.0, month + 9.0) } else { (year, month - 3.0) };
        let leap_days = (year / 4.0).floor() - (year / 100.0).floor() + (year / 400.0).floor();
        365.0 * year + leap_days + ((153.0 * month + 2.0) / 5.0).floor() - 719_468.0
    };
    let days = Some(first_of(month) + day - 1.0)
        .filter(|&days| month >= 1.0 && day >= 1.0 && days < first_of(month + 1.0))?;

    let time = time.trim_end_matches('Z').trim_end_matches("UTC");
    let (time, zone) = time.split_at(time.find(['+', '-']).unwrap_or(time.len()));
    let offset = match zone.replace(':', "").split_at_checked(3) {
        Some((hours, minutes)) => {
            let size = whole_below(&hours[1..], 24)? * 60.0
                + if minutes.is_empty() { 0.0 } else { whole_below(minutes, 60)? };
            size * if hours.starts_with('-') { -60.0 } else { 60.0 }
        }
        None => zone.is_empty().then_some(0.0)?,
    };
    Some(days * 86_400.0 - offset + clock(time.trim())?)
}
