//! The times of a recording's rows: warning when they are not the steady ones, and playing by them.

use glam::DVec3;

use crate::diagnostic::Diagnostic;
use crate::math::{Precision, median};
use crate::motion::text::{expected, number};
use crate::source::{Span, Text};
use crate::table::times::{date, time_of_day as clock};

/// The sensors' own rate.
pub const RATE: f64 = 30.0;
const MOST_ROWS: f64 = 500_000.0;
/// Seconds, milliseconds, microseconds, Windows' ticks and nanoseconds.
const UNITS: [f64; 5] = [1.0, 1e-3, 1e-6, 1e-7, 1e-9];

pub struct Stamps {
    /// What to write after `time=`.
    pub column: String,
    /// One for each row, in the file's own unit.
    times: Vec<(f64, Span)>,
}

/// A number, or else a time in seconds. A date that could be read in two ways is passed over.
pub fn stamp(value: &str) -> Option<f64> {
    let after_date = || clock(value.split_once(' ')?.1.trim());
    let seconds = || date(value).or_else(|| clock(value)).or_else(after_date);
    number(value).filter(|number| !number.is_nan()).or_else(seconds)
}

impl Stamps {
    /// Each row has a time, or else the cell that is none. That is an error only if they are `needed`.
    pub fn new(
        text: Text<'_>,
        column: String,
        times: Vec<Result<(f64, Span), &str>>,
        needed: bool,
    ) -> Result<Option<Self>, Diagnostic> {
        match times.into_iter().collect() {
            Ok(times) => Ok(Some(Self { column, times })),
            Err(cell) if needed => Err(expected(text, cell, "a time")),
            Err(_) => Ok(None),
        }
    }

    fn steps(&self) -> impl Iterator<Item = (f64, Span)> {
        self.times.windows(2).map(|pair| (pair[1].0 - pair[0].0, pair[1].1))
    }

    fn usual_step(&self) -> f64 {
        let median = median(self.steps().map(|(step, _)| step));
        // The mean of those near it loses the rounding of the stamps.
        let near = self
            .steps()
            .map(|(step, _)| step)
            .filter(|step| (step - median).abs() <= 0.5 * median.abs());
        let (sum, count) = near.fold((0.0, 0.0), |(sum, count), step| (sum + step, count + 1.0));
        if count > 0.0 { sum / count } else { median }
    }

    /// The seconds in the file's unit: the one that its header names, or else the one that comes
    /// nearest to the sensor's rate. Small whole steps count frames.
    fn unit(&self) -> f64 {
        let (step, header) = (self.usual_step(), self.column.to_lowercase());
        let distance = |unit: &f64| libm::log(step * unit * RATE).abs();
        let has_word = |words: &[&str]| {
            header.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
        };
        let counts_frames = step < 5.0 && self.times.iter().all(|(time, _)| time.fract() == 0.0);
        let known = [
            (has_word(&["s", "sec", "seconds"]), 1.0),
            (has_word(&["ms", "msec", "milliseconds"]), 1e-3),
            (has_word(&["us", "usec", "µs", "microseconds"]), 1e-6),
            (counts_frames, RATE.recip()),
        ];
        let nearest =
            || UNITS.into_iter().min_by(|one, other| distance(one).total_cmp(&distance(other)));
        known
            .into_iter()
            .find_map(|(holds, unit)| holds.then_some(unit))
            .or_else(nearest)
            .unwrap_or(1.0)
    }

    /// Rows a second, made whole if it nearly is.
    pub fn rate(&self) -> f64 {
        let rate = (self.usual_step() * self.unit()).recip();
        if (rate / rate.round() - 1.0).abs() < 0.01 { rate.round() } else { rate }
    }

    /// What is wrong with playing the rows at a steady rate: the sensor's, unless one `is_given`.
    pub fn warning(&self, is_given: bool) -> Option<Diagnostic> {
        let (usual, first) = (self.usual_step(), self.times.get(1)?.1);
        let warning = match self.steps().find(|(step, _)| (step - usual).abs() > 0.5 * usual.abs())
        {
            Some((_, row)) => Diagnostic::warning("the rows are not evenly spaced in time")
                .label(row, "first at this row"),
            None if is_given
                || !(4.0..=250.0).contains(&self.rate())
                || (self.rate() / RATE - 1.0).abs() < 0.05 =>
            {
                return None;
            }
            None => Diagnostic::warning(format!(
                "the stamps give {} rows a second, but they are played at 30",
                Precision::DISPLAY.to_string(self.rate())
            ))
            .at(first),
        };
        Some(
            warning.help(format!(
                "to play by the stamps, add `time={}` to the MOTION line",
                self.column
            )),
        )
    }

    /// Rows of `width` points, at a steady rate that it also returns. A gap is crossed in a straight line.
    pub fn resample(
        &self,
        points: &[DVec3],
        width: usize,
    ) -> Result<(Vec<DVec3>, f64), Diagnostic> {
        if let Some((_, row)) = self.steps().find(|(step, _)| *step < 0.0) {
            return Err(Diagnostic::error("this row's time is before that of the row above")
                .at(row)
                .help("if two people share the file, it needs a `BodyID` column"));
        }
        let [(start, _), .., (end, last_row)] = self.times[..] else {
            return Ok((points.to_vec(), RATE));
        };
        let (rate, unit) = (self.rate(), self.unit());
        let last = ((end - start) * unit * rate).round();
        if !(rate.is_finite() && rate > 0.0 && last <= MOST_ROWS) {
            return Err(
                Diagnostic::error("these times do not rise, or span too long to play").at(last_row)
            );
        }
        // A stamp that is only rounded lands on its row.
        let settled =
            |place: f64| if (place - place.round()).abs() < 0.03 { place.round() } else { place };
        let places: Vec<f64> =
            self.times.iter().map(|(time, _)| settled((time - start) * unit * rate)).collect();
        let row_at = |row: u32| {
            let after =
                places.partition_point(|&place| place <= f64::from(row)).min(places.len() - 1);
            let share = ((f64::from(row) - places[after - 1])
                / (places[after] - places[after - 1]).max(1e-9))
            .min(1.0);
            (0..width).map(move |joint| {
                points[(after - 1) * width + joint].lerp(points[after * width + joint], share)
            })
        };
        Ok(((0..=last as u32).flat_map(row_at).collect(), rate))
    }
}
