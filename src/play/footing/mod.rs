//! Fits a figure to uneven ground. It stays upright, and each planted foot lies on the ground.
//!
//! Where a foot will land decides how it swings, so the whole animation is planned at once:
//!
//! 1. `level` samples the figure as its clips move it on level ground.
//! 2. `footfalls` finds when each foot is planted, and `sole` finds the `Support` that it lies on.
//! 3. This file raises the body to suit, and keeps the changes as a table.

mod footfalls;
mod level;
mod sole;

use footfalls::FootSamples;
use glam::{DQuat, DVec3};
pub use level::LevelBody;
use level::LevelFoot;
use sole::Support;

use super::smoothing::{Ends, smooth_envelope, smoothed};
use crate::math::{rotation_between, slerp};
use crate::skeleton::{Figure, Placement, Pose, on_ground};

/// The seconds to either side over which the body's height is smoothed.
const BODY_SMOOTHING: f64 = 0.3;

/// The seconds over which the body sinks, to let a foot reach lower ground.
const SINKING_TIME: f64 = 0.15;

/// A foot tilts about the ground below it until it is this many figure heights up. So it rolls on
/// its toes without sliding.
const HIGHEST_PIVOT: f64 = 0.06;

/// Gives the height of the ground above or below a point of the world, if there is any.
pub type Terrain<'a> = dyn Fn(DVec3) -> Option<f64> + 'a;

/// How a figure is changed to suit its ground, at even times from frame 1.
#[derive(Debug)]
pub struct Footing {
    samples_in_a_frame: f64,
    /// The height of the figure's soles at rest, in figure space.
    sole_height: f64,
    fits: Vec<BodyFit>,
}

/// The changes at one moment, in figure space.
#[derive(Debug)]
struct BodyFit {
    /// From the figure's soles on level ground to the smoothed ground under it.
    to_ground: DVec3,
    shift: DVec3,
    feet: Vec<FootFit>,
}

#[derive(Debug)]
struct FootFit {
    /// How far the ankle moves, besides moving with the body.
    shift: DVec3,
    tilt: DQuat,
}

/// The first frame on which there is no ground under a figure.
pub struct OffGround(pub f64);

impl Footing {
    /// `bodies` has `samples_in_a_frame` for each frame, and at least one.
    pub fn plan(
        bodies: &[LevelBody],
        sole_height: f64,
        samples_in_a_frame: f64,
        fps: f64,
        terrain: &Terrain<'_>,
    ) -> Result<Self, OffGround> {
        let mut heights = Vec::with_capacity(bodies.len());
        for (index, body) in bodies.iter().enumerate() {
            heights.push(
                terrain(body.position).ok_or(OffGround(1.0 + index as f64 / samples_in_a_frame))?,
            );
        }

        // Nothing is smoothed across a cut, where the figure is suddenly somewhere else.
        let mut fits = Vec::with_capacity(bodies.len());
        for run in bodies.chunk_by(LevelBody::leads_to) {
            let heights = &heights[fits.len()..][..run.len()];
            fits.extend(fit_run(run, heights, samples_in_a_frame * fps, terrain));
        }
        Ok(Self { samples_in_a_frame, sole_height, fits })
    }

    /// The point of the ground under a figure whose position is `level` without it.
    pub fn position(&self, level: DVec3, frame: f64) -> DVec3 {
        let ([before, after], share) = self.fits_around(frame);
        level.with_y(self.sole_height) + before.to_ground.lerp(after.to_ground, share)
    }

    /// How far the whole body is moved, in figure space.
    pub fn body_shift(&self, frame: f64) -> DVec3 {
        let ([before, after], share) = self.fits_around(frame);
        before.shift.lerp(after.shift, share)
    }

    /// Moves a level pose onto the ground.
    pub fn apply(&self, figure: &Figure, frame: f64, pose: &mut Pose) {
        let ([before, after], share) = self.fits_around(frame);
        figure.move_pose(pose, &Placement::from_shift(self.body_shift(frame)));
        for ((&leg, before), after) in figure.legs().iter().zip(&before.feet).zip(&after.feet) {
            figure.move_ankle(pose, leg, before.shift.lerp(after.shift, share));
            figure.turn_joint(pose, leg.end, slerp(before.tilt, after.tilt, share));
        }
    }

    /// The fits on either side of a frame, and how far it is from one to the other.
    fn fits_around(&self, frame: f64) -> ([&BodyFit; 2], f64) {
        let index =
            ((frame - 1.0) * self.samples_in_a_frame).clamp(0.0, (self.fits.len() - 1) as f64);
        ([&self.fits[index as usize], &self.fits[index.ceil() as usize]], index.fract())
    }
}

/// The fits for some moments that follow on from each other. `heights` are those of the ground under
/// the body.
fn fit_run(
    bodies: &[LevelBody],
    heights: &[f64],
    samples_in_a_second: f64,
    terrain: &Terrain<'_>,
) -> Vec<BodyFit> {
    let heights =
        smoothed(heights, (BODY_SMOOTHING * samples_in_a_second) as usize, Ends::Continue);

    let mut supports = Vec::new();
    for side in 0..bodies[0].feet.len() {
        let feet = bodies.iter().map(|body| &body.feet[side]).collect();
        supports.push(
            FootSamples { feet, body_heights: &heights, samples_in_a_second, terrain }.supports(),
        );
    }

    let mut feet_by_time = Vec::with_capacity(bodies.len());
    let mut sinks = Vec::with_capacity(bodies.len());
    for (index, body) in bodies.iter().enumerate() {
        let mut feet = Vec::new();
        let mut sink: f64 = 0.0;
        for (foot, supports) in body.feet.iter().zip(&supports) {
            let fit = FootFit::in_world(foot, &supports[index], body.position.y);
            sink = sink.max(heights[index] - body.position.y - highest_rise(foot, fit.shift));
            feet.push(fit);
        }
        feet_by_time.push(feet);
        sinks.push(sink);
    }
    let sinks = smooth_envelope(&sinks, (SINKING_TIME * samples_in_a_second).ceil() as usize);

    let mut fits = Vec::with_capacity(bodies.len());
    for (index, feet) in feet_by_time.iter().enumerate() {
        fits.push(BodyFit::new(&bodies[index], heights[index], sinks[index], feet));
    }
    fits
}

impl FootFit {
    /// The whole change to a foot, in world space. `floor` is the height of its level ground.
    fn in_world(foot: &LevelFoot, support: &Support, floor: f64) -> Self {
        let tilt = rotation_between(DVec3::Y, DVec3::Y - support.slope, DVec3::X);
        let excess = (foot.ankle_clearance - HIGHEST_PIVOT * foot.figure_height).max(0.0);
        let from_pivot = DVec3::Y * (foot.ankle.y - floor - excess);
        let rise = DVec3::Y * (support.height - floor);
        Self { shift: support.shift + rise + tilt * from_pivot - from_pivot, tilt }
    }
}

impl BodyFit {
    /// The fit of a body that sinks below the ground's `height`, with `feet` in world space.
    fn new(body: &LevelBody, height: f64, sink: f64, feet: &[FootFit]) -> Self {
        let to_world = &body.to_world;
        let to_ground = DVec3::Y * (height - body.position.y);
        let shift = to_ground - DVec3::Y * sink;
        let feet = feet.iter().map(|foot| FootFit {
            shift: to_world.inverse_vector(foot.shift - shift),
            tilt: to_world.rotation.conjugate() * foot.tilt * to_world.rotation,
        });
        Self {
            to_ground: to_world.inverse_vector(to_ground),
            shift: to_world.inverse_vector(shift),
            feet: feet.collect(),
        }
    }
}

/// The most that a hip can rise, and still reach an ankle that is moved by `shift`.
fn highest_rise(foot: &LevelFoot, shift: DVec3) -> f64 {
    let leg = foot.hip - (foot.ankle + shift);
    (foot.reach * foot.reach - on_ground(leg).length_squared()).max(0.0).sqrt() - leg.y
}
