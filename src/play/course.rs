//! Where a clip takes its figure and which way it faces, without the sway of its steps.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::smoothing::{Ends, smoothed};
use super::trimmed_clip::TrimmedClip;
use crate::skeleton::{Figure, Placement, on_ground};

const SAMPLES_IN_A_SECOND: f64 = 30.0;
const MOST_STEPS: usize = 100_000;

/// A loop of up to this many seconds is taken as one stride, whose sway is removed whole.
const LONGEST_STRIDE: f64 = 2.5;

/// The seconds over which any other clip is smoothed, to either side.
const SMOOTHING: f64 = 0.8;

/// A clip's smoothed way over the ground, where its file has it.
#[derive(Debug)]
pub struct Course {
    /// At even times through one cycle, the place on the ground, with the yaw in place of its y.
    samples: Vec<DVec3>,
    period: f64,
    repeats: bool,
}

impl Course {
    pub fn of(clip: &TrimmedClip, figure: &Figure) -> Self {
        let period = clip.period();
        let steps = ((period * SAMPLES_IN_A_SECOND).ceil() as usize).clamp(1, MOST_STEPS);
        let mut samples: Vec<DVec3> = Vec::new();
        for step in 0..=steps {
            let pose = clip.pose(figure, period * step as f64 / steps as f64);
            let Placement { yaw, shift } = figure.placement_of(&pose);
            let last_yaw = samples.last().map_or(0.0, |sample| sample.y);
            samples.push(shift.with_y(last_yaw + short_turn(last_yaw, yaw)));
        }

        let repeats = clip.repeats();
        let is_stride = repeats && period <= LONGEST_STRIDE;
        let radius = if is_stride { steps } else { (SMOOTHING / period * steps as f64) as usize };
        let ends = if repeats { Ends::Repeat } else { Ends::Continue };
        Self { samples: smoothed(&samples, radius, ends), period, repeats }
    }

    /// The figure's place so many seconds after the clip's start, and its turn from the rest pose.
    pub fn at(&self, elapsed: f64) -> Placement {
        let steps = self.samples.len() - 1;
        let cycles = if self.period > 0.0 { elapsed / self.period } else { 0.0 };
        let whole_cycles = if self.repeats { cycles.floor() } else { 0.0 };
        let step = (cycles - whole_cycles).min(1.0) * steps as f64;

        let in_cycle =
            self.samples[step as usize].lerp(self.samples[step.ceil() as usize], step.fract());
        let sample = in_cycle + (self.samples[steps] - self.samples[0]) * whole_cycles;
        Placement { yaw: sample.y, shift: on_ground(sample) }
    }
}

/// The radians of the shorter turn from one yaw to another.
pub fn short_turn(from: f64, to: f64) -> f64 {
    (to - from + PI).rem_euclid(TAU) - PI
}
