//! The Kinect SDK's Holt double-exponential filter.

use glam::DVec3;

/// The filter's parameters, which have the SDK's names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Smoothing {
    /// The share of each position that comes from the rows before it.
    pub smoothing: f64,
    /// The share of the trend that comes from the latest move.
    pub correction: f64,
    /// How many rows ahead the output follows the trend.
    pub prediction: f64,
    /// Moves shorter than this many metres are damped.
    pub jitter: f64,
    /// The output stays within this many metres of the recording.
    pub deviation: f64,
}

impl Default for Smoothing {
    fn default() -> Self {
        Self { smoothing: 0.5, correction: 0.5, prediction: 0.5, jitter: 0.05, deviation: 0.04 }
    }
}

impl Smoothing {
    /// Filters rows of `width` positions each. The first row starts the filter, and is kept.
    /// `inferred` says which positions the sensor only guessed at.
    pub(super) fn apply(&self, positions: &mut [DVec3], inferred: &[bool], width: usize) {
        for joint in 0..width {
            let mut filtered = positions[joint];
            let mut trend = DVec3::ZERO;
            for index in (width + joint..positions.len()).step_by(width) {
                let raw = positions[index];
                let previous = filtered;

                // An inferred position is trusted half as much.
                let doubt = if inferred[index] { 2.0 } else { 1.0 };
                let jitter = self.jitter * doubt;
                let distance = raw.distance(previous);
                let damped =
                    if distance < jitter { previous.lerp(raw, distance / jitter) } else { raw };

                filtered = damped.lerp(previous + trend, self.smoothing);
                trend = trend.lerp(filtered - previous, self.correction);

                let predicted = filtered + trend * self.prediction;
                positions[index] = raw + (predicted - raw).clamp_length_max(self.deviation * doubt);
            }
        }
    }
}
