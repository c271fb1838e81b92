//! The times of a recording's rows: a warning when they are not the steady ones, and playing by them.

use glam::DVec3;

use super::options::ReadOptions;
use super::table::KinectRow;
use crate::diagnostic::Diagnostic;
use crate::math::{Precision, median};
use crate::motion::text::{expected, number};
use crate::source::{Span, Text};
use crate::table::times::{date, time_of_day};

/// The rate at which every Kinect records, in rows a second.
pub const SENSOR_RATE: f64 = 30.0;
const MAX_RESAMPLED_ROWS: f64 = 500_000.0;

/// The lengths of a second, a millisecond, a microsecond, Windows' tick and a nanosecond.
const UNITS: [f64; 5] = [1.0, 1e-3, 1e-6, 1e-7, 1e-9];

/// A number in any unit, or else a time in seconds. A date that could be read in two ways is passed
/// over, and only the time of day after it counts.
pub fn parse_time(value: &str) -> Option<f64> {
    if let Some(number) = number(value)
        && !number.is_nan()
    {
        return Some(number);
    }
    date(value)
        .or_else(|| time_of_day(value))
        .or_else(|| time_of_day(value.split_once(' ')?.1.trim()))
}

/// A column that may hold times, as far as it has been read.
pub struct TimeColumn<'a> {
    text: Text<'a>,
    index: usize,
    timestamps: Timestamps,
    first_unreadable: Option<&'a str>,
}

impl<'a> TimeColumn<'a> {
    pub fn new(text: Text<'a>, index: usize, column_name: String) -> Self {
        let timestamps = Timestamps { column_name, stamps: Vec::new() };
        Self { text, index, timestamps, first_unreadable: None }
    }

    pub fn read(&mut self, row: &KinectRow<'a>) {
        let cell = row.cell(self.index);
        if let Some(time) = parse_time(cell) {
            self.timestamps.stamps.push(Timestamp { time, row: self.text.span_of(row.line) });
        } else if self.first_unreadable.is_none() {
            self.first_unreadable = Some(cell);
        }
    }

    /// The times, if every row has one. A row without is an error only if `time=` asks for them.
    pub fn finish(self, options: &ReadOptions) -> Result<Option<Timestamps>, Diagnostic> {
        match self.first_unreadable {
            None => Ok(Some(self.timestamps)),
            Some(cell) if options.time.is_some() => Err(expected(self.text, cell, "a time")),
            Some(_) => Ok(None),
        }
    }
}

/// The time of each row of a recording.
pub struct Timestamps {
    /// What to write after `time=`: the column's heading, or its number if it has none.
    pub column_name: String,
    stamps: Vec<Timestamp>,
}

struct Timestamp {
    /// The time, in the file's own unit.
    time: f64,
    row: Span,
}

/// The time from one row to the next, in the file's own unit.
struct RowInterval {
    length: f64,
    later_row: Span,
}

impl Timestamps {
    /// What is wrong with playing the rows at a steady rate: the script's, or else the sensor's.
    pub fn warning_about_steady_rate(&self, options: &ReadOptions) -> Option<Diagnostic> {
        let second_row = self.stamps.get(1)?.row;
        let help =
            format!("to play by the stamps, add `time={}` to the MOTION line", self.column_name);

        let usual = self.usual_interval();
        let uneven =
            self.intervals().find(|interval| (interval.length - usual).abs() > 0.5 * usual.abs());
        if let Some(interval) = uneven {
            let warning = Diagnostic::warning("the rows are not evenly spaced in time");
            return Some(warning.label(interval.later_row, "first at this row").help(help));
        }

        let rate = self.rate();
        let is_believable = (4.0..=250.0).contains(&rate);
        let is_sensor_rate = (rate / SENSOR_RATE - 1.0).abs() < 0.05;
        if options.has_rate || !is_believable || is_sensor_rate {
            return None;
        }
        let rate = Precision::DISPLAY.to_string(rate);
        let message = format!("the stamps give {rate} rows a second, but they are played at 30");
        Some(Diagnostic::warning(message).at(second_row).help(help))
    }

    /// Turns rows of `width` positions into rows at a steady rate, and returns those and the rate.
    /// A gap is crossed in a straight line.
    pub fn resample(
        &self,
        positions: &[DVec3],
        width: usize,
    ) -> Result<(Vec<DVec3>, f64), Diagnostic> {
        if let Some(interval) = self.intervals().find(|interval| interval.length < 0.0) {
            return Err(Diagnostic::error("this row's time is before that of the row above")
                .at(interval.later_row)
                .help("if two people share the file, it needs a `BodyID` column"));
        }
        let [first, .., last] = &self.stamps[..] else {
            return Ok((positions.to_vec(), SENSOR_RATE));
        };

        let rate = self.rate();
        let unit = self.seconds_per_unit();
        let last_row = ((last.time - first.time) * unit * rate).round();
        if !(rate.is_finite() && rate > 0.0 && last_row <= MAX_RESAMPLED_ROWS) {
            let error = Diagnostic::error("these times do not rise, or span too long to play");
            return Err(error.at(last.row));
        }

        // This is where each recorded row falls among the new ones.
        let places: Vec<f64> = self
            .stamps
            .iter()
            .map(|stamp| snap_to_row((stamp.time - first.time) * unit * rate))
            .collect();

        let mut resampled = Vec::new();
        for row in (0..=last_row as u32).map(f64::from) {
            let after = places.partition_point(|&place| place <= row).min(places.len() - 1);
            let before = after - 1;
            let gap = (places[after] - places[before]).max(1e-9);
            let progress = ((row - places[before]) / gap).min(1.0);
            for joint in 0..width {
                let from = positions[before * width + joint];
                resampled.push(from.lerp(positions[after * width + joint], progress));
            }
        }
        Ok((resampled, rate))
    }

    /// Rows a second, made whole if it nearly is.
    fn rate(&self) -> f64 {
        let rate = (self.usual_interval() * self.seconds_per_unit()).recip();
        if (rate / rate.round() - 1.0).abs() < 0.01 { rate.round() } else { rate }
    }

    /// The length of the file's unit: the one that its heading names, or else the one that comes
    /// nearest to the sensor's rate. Small whole steps count frames.
    fn seconds_per_unit(&self) -> f64 {
        if let Some(unit) = unit_named_in(&self.column_name) {
            return unit;
        }
        let interval = self.usual_interval();
        if interval < 5.0 && self.stamps.iter().all(|stamp| stamp.time.fract() == 0.0) {
            return SENSOR_RATE.recip();
        }
        let nearest = UNITS.into_iter().min_by(|one, other| {
            distance_from_sensor_rate(interval * one)
                .total_cmp(&distance_from_sensor_rate(interval * other))
        });
        nearest.unwrap_or(1.0)
    }

    /// The mean of the intervals near the median, which loses the rounding of the stamps.
    fn usual_interval(&self) -> f64 {
        let median = median(self.intervals().map(|interval| interval.length));
        let mut sum = 0.0;
        let mut count = 0.0;
        for interval in self.intervals() {
            if (interval.length - median).abs() <= 0.5 * median.abs() {
                sum += interval.length;
                count += 1.0;
            }
        }
        if count > 0.0 { sum / count } else { median }
    }

    fn intervals(&self) -> impl Iterator<Item = RowInterval> {
        self.stamps.array_windows().map(|[earlier, later]| RowInterval {
            length: later.time - earlier.time,
            later_row: later.row,
        })
    }
}

/// The seconds in the unit that a heading such as `Time (ms)` names.
fn unit_named_in(heading: &str) -> Option<f64> {
    const NAMED_UNITS: [(&[&str], f64); 3] = [
        (&["s", "sec", "seconds"], 1.0),
        (&["ms", "msec", "milliseconds"], 1e-3),
        (&["us", "usec", "µs", "microseconds"], 1e-6),
    ];
    let heading = heading.to_lowercase();
    for (names, seconds) in NAMED_UNITS {
        if heading.split(|c: char| !c.is_alphabetic()).any(|word| names.contains(&word)) {
            return Some(seconds);
        }
    }
    None
}

/// How far an interval is from the sensor's, as the logarithm of their ratio.
fn distance_from_sensor_rate(seconds: f64) -> f64 {
    libm::log(seconds * SENSOR_RATE).abs()
}

/// A stamp that is only rounded lands on its row.
fn snap_to_row(place: f64) -> f64 {
    if (place - place.round()).abs() < 0.03 { place.round() } else { place }
}
