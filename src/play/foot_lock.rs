//! Keeps the feet from sliding through a blend.
//!
//! Blending drags each foot from where one clip has it to where the other does. The whole figure is
//! shifted to undo that for the planted foot, and a person's other foot is lifted, so that it steps
//! to its new place.

use glam::DVec3;

use super::fade::fade;
use crate::math::mix;
use crate::skeleton::{Figure, Placement, Pose, on_ground};

/// The number of even steps in which a blend is sampled.
const STEPS: u32 = 32;

/// What keeps the feet from sliding at one moment of a blend, in figure space.
#[derive(Clone, Copy, Debug, Default)]
struct FootCorrection {
    /// The shift of the whole figure that keeps the planted foot still.
    shift: DVec3,
    /// How far to raise the left and the right foot.
    lifts: [f64; 2],
}

/// The poses of the two clips of a blend, at one moment.
pub struct BlendedPoses {
    pub outgoing: Pose,
    pub incoming: Pose,
}

/// The corrections for one blend. The default corrects nothing.
#[derive(Debug, Default)]
pub struct FootLock {
    /// The corrections at even times, from the start of the blend to its end.
    corrections: Vec<FootCorrection>,
    /// How far the incoming clip must be moved from the outgoing one, for the planted foot to stay.
    /// Blending the moved clips brings this in gradually, so the corrections hold only the rest.
    pub total_shift: DVec3,
}

impl FootLock {
    /// Plans a blend that lasts `length` frames from the frame `start`.
    pub fn plan(
        figure: &Figure,
        start: f64,
        length: f64,
        poses_at: impl Fn(f64) -> BlendedPoses,
    ) -> Self {
        if length <= 0.0 {
            return Self::default();
        }
        let mut feet = FootTracker::new(figure);
        let mut corrections = vec![FootCorrection::default()];
        for step in (0..STEPS).map(f64::from) {
            let poses = poses_at(start + length * (step + 0.5) / f64::from(STEPS));
            let before = blended_positions(figure, &poses, step);
            let after = blended_positions(figure, &poses, step + 1.0);
            corrections.push(feet.correct(&before, &after));
        }

        for step in 1..corrections.len() {
            // The weight passes from foot to foot gradually, and both feet are down by the end.
            let landing = (4.0 * (1.0 - step as f64 / f64::from(STEPS))).min(1.0).sqrt();
            let earlier_lifts = corrections[step - 1].lifts;
            for (lift, earlier) in corrections[step].lifts.iter_mut().zip(earlier_lifts) {
                *lift = lift.midpoint(earlier) * landing;
            }
            corrections[step].shift -= feet.shift * share_at(step as f64);
        }
        Self { corrections, total_shift: feet.shift }
    }

    /// Turns the corrections along with the clips of the blend, which `placement` has moved.
    pub fn follow(&mut self, placement: &Placement) {
        for correction in &mut self.corrections {
            correction.shift = placement.transform_point(correction.shift) - placement.shift;
        }
    }

    /// Corrects a blended pose. `progress` goes from 0 to 1 through the blend.
    pub fn apply(&self, figure: &Figure, pose: &mut Pose, progress: f64) {
        let step = progress * (self.corrections.len() as f64 - 1.0);
        let Some([before, after, ..]) = self.corrections.get(step as usize..) else { return };

        let shift = before.shift.lerp(after.shift, step.fract());
        figure.move_pose(pose, &Placement::from_shift(shift));
        for (side, &leg) in figure.legs().iter().enumerate() {
            let lift = mix(before.lifts[side], after.lifts[side], step.fract());
            if lift > 0.0 {
                figure.move_ankle(pose, leg, DVec3::Y * lift);
            }
        }
    }
}

/// The incoming clip's share of the blend after so many steps.
fn share_at(step: f64) -> f64 {
    fade(step, f64::from(STEPS))
}

/// The positions of the joints when `poses` are blended as they are after so many steps.
fn blended_positions(figure: &Figure, poses: &BlendedPoses, step: f64) -> Vec<DVec3> {
    let mut pose = poses.outgoing.clone();
    pose.blend(&poses.incoming, share_at(step));
    figure.skeleton.positions(&pose)
}

/// Follows which foot is planted, from one step of a blend to the next.
struct FootTracker<'a> {
    figure: &'a Figure,
    feet: Vec<usize>,
    rest_positions: Vec<DVec3>,
    height: f64,
    planted: Option<usize>,
    /// The shift that undoes all the drag on the planted feet so far.
    shift: DVec3,
}

impl<'a> FootTracker<'a> {
    fn new(figure: &'a Figure) -> Self {
        Self {
            figure,
            feet: figure.feet(),
            rest_positions: figure.skeleton.rest_positions(),
            height: figure.height(),
            planted: None,
            shift: DVec3::ZERO,
        }
    }

    /// The correction after a step in which blending drags the joints from `before` to `after`.
    fn correct(&mut self, before: &[DVec3], after: &[DVec3]) -> FootCorrection {
        self.planted = self
            .feet
            .iter()
            .copied()
            .min_by(|&a, &b| self.clearance(a, before).total_cmp(&self.clearance(b, before)));
        let planted_drag = match self.planted {
            Some(foot) => on_ground(after[foot] - before[foot]),
            None => DVec3::ZERO,
        };
        self.shift -= planted_drag;

        // The faster that a foot is dragged past the planted one, the higher it is lifted.
        let mut lifts = [0.0; 2];
        for (lift, leg) in lifts.iter_mut().zip(self.figure.legs()) {
            let drag = on_ground(after[leg.end] - before[leg.end]).distance(planted_drag);
            let wanted = 0.3 * f64::from(STEPS) * drag - 0.005 * self.height;
            *lift = wanted.clamp(0.0, 0.04 * self.height);
        }
        FootCorrection { shift: self.shift, lifts }
    }

    /// How far a foot is above its height at rest. The planted one counts as a little lower, so
    /// that it stays planted until another is clearly below it.
    fn clearance(&self, foot: usize, positions: &[DVec3]) -> f64 {
        let bias = if self.planted == Some(foot) { 0.004 * self.height } else { 0.0 };
        positions[foot].y - self.rest_positions[foot].y - bias
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skeleton::testing::{assert_near, person};

    #[test]
    fn the_total_shift_puts_the_incoming_clips_planted_foot_on_the_outgoing_ones() {
        let figure = Figure::new(person());
        let mut incoming = figure.skeleton.rest.clone();
        figure.move_pose(&mut incoming, &Placement::from_shift(DVec3::new(0.5, 0.0, -2.0)));

        let lock = FootLock::plan(&figure, 1.0, 6.0, |_| BlendedPoses {
            outgoing: figure.skeleton.rest.clone(),
            incoming: incoming.clone(),
        });
        assert_near(lock.total_shift, [-0.5, 0.0, 2.0]);
    }
}
