//! The even steps in which a simulation goes through a script's time.

use serde::{Deserialize, Serialize};

use crate::frames::Timing;
use crate::math::snap_to_whole;

/// The most states that one kind of simulation may record: its moving things times its steps.
pub const MOST_STATES: f64 = 2e7;

/// The steps in a second, unless a script asks for another rate.
pub const USUAL_RATE: f64 = 240.0;

/// Step 0 is the state on the first frame. The steps depend on the script alone, and not on `--fps`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stepping {
    steps_in_a_frame: f64,
    /// The length of one step.
    pub seconds: f64,
    pub last_step: usize,
}

/// A time, as the step at or before it and the share of the way to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StepPoint {
    pub step: usize,
    pub share: f64,
}

impl Stepping {
    /// Steps that go one frame beyond the last, which motion blur may reach into.
    pub fn at_rate(rate: f64, timing: &Timing) -> Self {
        let steps_in_a_frame = snap_to_whole(rate / timing.script_fps);
        let last_step = (f64::from(timing.script_frames) * steps_in_a_frame).ceil() as usize;
        Self { steps_in_a_frame, seconds: rate.recip(), last_step }
    }

    /// Steps at the usual rate or a little above, so that every frame falls on one.
    pub fn on_frames(timing: &Timing) -> Self {
        let fps = timing.script_fps;
        Self::at_rate((USUAL_RATE / fps).ceil() * fps, timing)
    }

    /// The time of a step, which may be fractional, in the script's frames.
    pub fn time_of(&self, step: f64) -> f64 {
        snap_to_whole(1.0 + step / self.steps_in_a_frame)
    }

    /// A time before the first step or after the last counts as that step.
    pub fn point_at(&self, time: f64) -> StepPoint {
        let steps = snap_to_whole((time - 1.0) * self.steps_in_a_frame);
        let steps = steps.clamp(0.0, self.last_step as f64);
        StepPoint { step: steps as usize, share: steps.fract() }
    }
}
