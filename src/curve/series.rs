//! A curve through measurements. It keeps only the numbers, which several tracks may share.

use std::sync::Arc;

use super::keys::{hermite, monotone_speed};
use crate::math::{Value, mix};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joining {
    Straight,
    Smooth,
    Hold,
}

/// One number against rising times. It is never empty.
#[derive(Clone, Debug)]
pub struct Signal {
    pub times: Arc<Vec<f64>>,
    pub values: Arc<Vec<f64>>,
}

#[derive(Clone, Debug)]
pub struct Series {
    pub parts: Vec<Signal>,
    pub joining: Joining,
    /// The first and the last time of the measurements, in their own unit.
    pub measured: [f64; 2],
    /// The frame at which the first plays.
    pub start: f64,
    pub units_per_frame: f64,
}

impl Signal {
    /// Times within `tolerance` of a measurement's give that one exactly.
    fn at(&self, time: f64, tolerance: f64, joining: Joining) -> f64 {
        let (times, values) = (&self.times[..], &self.values[..]);
        let index = times.partition_point(|&other| other <= time + tolerance).saturating_sub(1);
        if index + 1 == times.len() || time - times[index] <= tolerance || joining == Joining::Hold
        {
            return values[index];
        }
        let duration = |stretch: usize| times[stretch + 1] - times[stretch];
        let speed = |stretch: usize| (values[stretch + 1] - values[stretch]) / duration(stretch);
        let mut progress = (time - times[index]) / duration(index);
        if joining == Joining::Smooth && speed(index) != 0.0 {
            let beside =
                [index.checked_sub(1), Some(index + 1).filter(|next| next + 1 < times.len())];
            let [start, end] = beside.map(|other| {
                other.map_or(1.0, |other| {
                    monotone_speed([speed(index), speed(other)], [duration(index), duration(other)])
                        / speed(index)
                })
            });
            progress = hermite(progress, start, end);
        }
        mix(values[index], values[index + 1], progress)
    }
}

impl Series {
    pub fn extent(&self) -> [f64; 2] {
        let frames = (self.measured[1] - self.measured[0]) / self.units_per_frame;
        // Timestamps are large, so their differences are rough.
        let is_whole = (frames - frames.round()).abs() * self.units_per_frame <= self.tolerance();
        [self.start, self.start + if is_whole { frames.round() } else { frames }]
    }

    fn tolerance(&self) -> f64 {
        1e-9 * self.units_per_frame
            + 2.0 * f64::EPSILON * self.measured[0].abs().max(self.measured[1].abs())
    }

    pub(super) fn at(&self, frame: f64) -> Value {
        let (time, tolerance) =
            (self.measured[0] + (frame - self.start) * self.units_per_frame, self.tolerance());
        Value::from_fn(self.parts.len(), |part| self.parts[part].at(time, tolerance, self.joining))
    }
}
