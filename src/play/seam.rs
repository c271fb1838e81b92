//! Eases the end of a loop into its start.

use glam::{DQuat, DVec3};

use super::fade::fade;
use crate::math::slerp;
use crate::skeleton::{JointPose, Pose};

/// The most seconds over which the end of a loop is eased into its start.
const LONGEST_SEAM: f64 = 0.3;

/// What a loop's last pose lacks to be the first pose of the next cycle.
#[derive(Debug)]
pub struct LoopSeam {
    /// Differences to add to each translation, scale and morph weight. Each rotation is one to
    /// apply first, in joint space.
    gap: Pose,
    /// The seconds in one cycle.
    period: f64,
}

impl LoopSeam {
    pub fn new(last: &Pose, next_first: &Pose, period: f64) -> Self {
        let mut gap = Pose::default();
        for (from, to) in last.joints.iter().zip(&next_first.joints) {
            gap.joints.push(JointPose {
                translation: to.translation - from.translation,
                rotation: from.rotation.conjugate() * to.rotation,
                scale: to.scale - from.scale,
                tail: DVec3::ZERO,
            });
        }
        for (from, to) in last.morph_weights.iter().zip(&next_first.morph_weights) {
            gap.morph_weights.push(to - from);
        }
        Self { gap, period }
    }

    /// Closes as much of the gap as is due for a pose that is so many seconds into a cycle.
    pub fn close(&self, pose: &mut Pose, seconds: f64) {
        let length = LONGEST_SEAM.min(self.period / 4.0);
        let share = fade(seconds - (self.period - length), length);
        for (joint, gap) in pose.joints.iter_mut().zip(&self.gap.joints) {
            joint.translation += gap.translation * share;
            joint.rotation *= slerp(DQuat::IDENTITY, gap.rotation, share);
            joint.scale += gap.scale * share;
        }
        for (weight, gap) in pose.morph_weights.iter_mut().zip(&self.gap.morph_weights) {
            *weight += gap * share;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_weight(weight: f64) -> Pose {
        Pose { joints: Vec::new(), morph_weights: vec![weight] }
    }

    #[test]
    fn the_gap_closes_over_the_last_quarter_of_a_short_cycle() {
        let seam = LoopSeam::new(&with_weight(8.0), &with_weight(0.0), 1.0);
        for (seconds, expected) in [(0.75, 8.0), (0.875, 4.0), (1.0, 0.0)] {
            let mut pose = with_weight(8.0);
            seam.close(&mut pose, seconds);
            assert_eq!(pose.morph_weights, [expected]);
        }
    }
}
