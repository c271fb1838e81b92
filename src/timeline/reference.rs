//! What the names in a script's expressions stand for.

use super::ids::{FixedValueId, ShiftId};
use super::query::Probe;
use crate::frames::Timing;
use crate::source::Spanned;

/// What one name in an expression stands for.
#[derive(Clone, Copy, Debug)]
pub enum Reference {
    Variable(Variable),
    /// A value at the time that is being sampled.
    Now(Probe),
    /// A value at a time that the expression gives, as in `Lead(frame - 5)`.
    Shifted(Probe, ShiftId),
    /// A value that has been baked. See [`FixedTimeValue`].
    Fixed(Probe, FixedValueId),
}

impl Reference {
    pub fn probe(self) -> Option<Probe> {
        match self {
            Self::Now(probe) | Self::Shifted(probe, _) | Self::Fixed(probe, _) => Some(probe),
            Self::Variable(_) => None,
        }
    }
}

/// A built-in name whose value depends only on the time and the timing.
#[derive(Clone, Copy, Debug)]
pub enum Variable {
    Frame,
    Frames,
    Fps,
    Time,
    Clock,
}

impl Variable {
    pub fn value_at(self, time: f64, timing: &Timing) -> f64 {
        match self {
            Self::Frame => time,
            Self::Frames => f64::from(timing.script_frames),
            Self::Fps => timing.script_fps,
            Self::Time => timing.seconds_at(time),
            Self::Clock => timing.clock_at(time),
        }
    }
}

/// The place of a carried bone at a fixed time, as in `Cup.head(1)`.
///
/// It is baked and so needs no step, which lets the bone's own carrier depend on it.
#[derive(Debug)]
pub struct FixedTimeValue {
    pub probe: Probe,
    pub time: Spanned<f64>,
}
