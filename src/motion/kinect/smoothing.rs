//! The Kinect SDK's Holt double-exponential filter.

use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Smoothing {
    pub smoothing: f64,
    pub correction: f64,
    /// In rows.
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
    /// Filters rows of `joints` positions each. The first row starts the filter, and is kept.
    pub(super) fn apply(&self, positions: &mut [DVec3], inferred: &[bool], joints: usize) {
        for joint in 0..joints {
            let (mut filtered, mut trend) = (positions[joint], DVec3::ZERO);
            for cell in (joints + joint..positions.len()).step_by(joints) {
                let (raw, previous) = (positions[cell], filtered);
                let doubt = if inferred[cell] { 2.0 } else { 1.0 };
                let (distance, jitter) = (raw.distance(previous), self.jitter * doubt);
                let steadied =
                    if distance < jitter { previous.lerp(raw, distance / jitter) } else { raw };
                filtered = steadied.lerp(previous + trend, self.smoothing);
                trend = trend.lerp(filtered - previous, self.correction);
                let predicted = filtered + trend * self.prediction;
                positions[cell] = raw + (predicted - raw).clamp_length_max(self.deviation * doubt);
            }
        }
    }
}
