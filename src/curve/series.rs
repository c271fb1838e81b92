//! A curve through measurements. It keeps only the numbers, which several tracks may share.

use std::sync::Arc;

use super::interval::Interval;
use super::monotone::{Secant, hermite, speed_between};
use crate::math::{Value, mix};

/// How a series gets from one measurement to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joining {
    Straight,
    /// It follows a cubic that never overshoots.
    Smooth,
    /// It keeps each value until the next one.
    Hold,
}

/// The measurements of one number, at rising times. It is never empty.
#[derive(Clone, Debug)]
pub struct Signal {
    pub times: Arc<Vec<f64>>,
    pub values: Arc<Vec<f64>>,
}

impl Signal {
    /// The value at `time`. A time within `tolerance` of a measurement gives that one exactly.
    fn at(&self, time: f64, tolerance: f64, joining: Joining) -> f64 {
        let passed = self.times.partition_point(|&measured| measured <= time + tolerance);
        let index = passed.saturating_sub(1);
        let elapsed = time - self.times[index];
        let is_last = index + 1 == self.times.len();
        if is_last || elapsed <= tolerance || joining == Joining::Hold {
            return self.values[index];
        }

        let t = elapsed / (self.times[index + 1] - self.times[index]);
        let progress = if joining == Joining::Smooth { self.smooth_progress(index, t) } else { t };
        mix(self.values[index], self.values[index + 1], progress)
    }

    /// The progress along a monotone cubic from measurement `index` to the next.
    fn smooth_progress(&self, index: usize, t: f64) -> f64 {
        let own = self.secant(index);
        if own.speed == 0.0 {
            return t;
        }

        // At its two ends, the signal moves at the mean speed.
        let mut start_slope = 1.0;
        let mut end_slope = 1.0;
        if index > 0 {
            start_slope = speed_between(own, self.secant(index - 1)) / own.speed;
        }
        if index + 2 < self.times.len() {
            end_slope = speed_between(own, self.secant(index + 1)) / own.speed;
        }
        hermite(t, start_slope, end_slope)
    }

    /// The line from measurement `index` to the next.
    fn secant(&self, index: usize) -> Secant {
        let duration = self.times[index + 1] - self.times[index];
        Secant { speed: (self.values[index + 1] - self.values[index]) / duration, duration }
    }
}

/// A number or a vector that follows measurements, placed on the script's frames.
#[derive(Clone, Debug)]
pub struct Series {
    /// One signal for each part of the value.
    pub parts: Vec<Signal>,
    pub joining: Joining,
    /// The first and the last time of the measurements, in their own unit.
    pub measured: [f64; 2],
    /// The frame at which the first measurement plays.
    pub start: f64,
    /// How much of the measurements' time passes in one frame.
    pub units_per_frame: f64,
}

impl Series {
    /// The frames from the first measurement to the last.
    pub fn interval(&self) -> Interval {
        let [first, last] = self.measured;
        let mut frames = (last - first) / self.units_per_frame;
        if (frames - frames.round()).abs() * self.units_per_frame <= self.tolerance() {
            frames = frames.round();
        }
        Interval { first: self.start, last: self.start + frames }
    }

    pub(super) fn at(&self, frame: f64) -> Value {
        let [first, _] = self.measured;
        let time = first + (frame - self.start) * self.units_per_frame;
        let tolerance = self.tolerance();
        Value::from_fn(self.parts.len(), |part| self.parts[part].at(time, tolerance, self.joining))
    }

    /// How far apart two times may be and count as one. Timestamps are large, so their
    /// differences are rough.
    fn tolerance(&self) -> f64 {
        let [first, last] = self.measured;
        1e-9 * self.units_per_frame + 2.0 * f64::EPSILON * first.abs().max(last.abs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signal(times: &[f64], values: &[f64]) -> Signal {
        Signal { times: Arc::new(times.to_vec()), values: Arc::new(values.to_vec()) }
    }

    #[test]
    fn each_joining_has_its_own_value_between_two_squares() {
        let squares = signal(&[1.0, 2.0, 3.0, 4.0], &[1.0, 4.0, 9.0, 16.0]);
        assert_eq!(squares.at(2.5, 0.0, Joining::Hold), 4.0);
        assert_eq!(squares.at(2.5, 0.0, Joining::Straight), 6.5);
        assert!((squares.at(2.5, 0.0, Joining::Smooth) - 6.25).abs() < 1e-12);
    }

    #[test]
    fn rough_timestamps_still_fall_on_whole_frames() {
        let times = [1_700_000_000.1, 1_700_000_000.2, 1_700_000_000.3];
        let series = Series {
            parts: vec![signal(&times, &[5.0, 7.0, 11.0])],
            joining: Joining::Straight,
            measured: [times[0], times[2]],
            start: 1.0,
            units_per_frame: 0.1,
        };
        assert_eq!(series.interval(), Interval { first: 1.0, last: 3.0 });
        assert_eq!(series.at(2.0), Value::number(7.0));
    }
}
