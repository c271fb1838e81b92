//! Works out a bone's orientation from joint positions, in the file's axes.
//!
//! The positions of a bone's ends fix all but its twist, which its [`TwistRule`] decides.

use glam::{DQuat, DVec3};

use super::anatomy::{TwistRule, twist_rule};
use super::sensor::{
    HEAD, HIP_LEFT, HIP_RIGHT, HIPS, Posture, SHOULDER_LEFT, SHOULDER_RIGHT, SPINE, Sensor,
};
use crate::math::{median, perpendicular_part, rotation_about, rotation_between, turn_angle};
use crate::rig::Limit;

/// The most degrees that a limb twists in one row. Anything faster is the sensor's guesswork.
const MAX_TWIST_PER_ROW: f64 = 40.0;
/// A limb that is bent by fewer degrees than this says nothing of its twist.
const MIN_HINGE_BEND: f64 = 4.0;
/// A limb that is bent by this many degrees shows its twist for certain.
const SURE_HINGE_BEND: f64 = 10.0;
/// A limb that seems to have twisted right round, but is bent less than this, is over-extended.
const MAX_OVER_EXTENSION: f64 = 25.0;

/// The tree of bones of the person in one recording.
pub struct TrackedFigure<'a> {
    pub sensor: &'a Sensor,
    pub posture: Posture,
    /// Whether the hips hang far enough below the root to say which way is up.
    hips_show_up: bool,
}

/// The absolute rotations that are known before a bone is oriented.
pub struct KnownRotations {
    pub parent: DQuat,
    /// Where the parent has carried the bone since the row before.
    pub carried: DQuat,
    /// The bone's own rotation in the row before.
    pub previous: Option<DQuat>,
}

impl<'a> TrackedFigure<'a> {
    /// `positions` has those of all the sensor's joints, row after row.
    pub fn new(sensor: &'a Sensor, posture: Posture, positions: &[DVec3]) -> Self {
        let rows = positions.chunks(sensor.joint_count());
        let spare_drop = median(rows.map(|row| {
            let up_the_spine = (row[sensor.chest] - row[HIPS]).normalize_or_zero();
            let drop = (row[HIPS] - row[HIP_LEFT].midpoint(row[HIP_RIGHT])).dot(up_the_spine);
            drop - 0.15 * row[HIP_LEFT].distance(row[HIP_RIGHT])
        }));
        Self { sensor, posture, hips_show_up: spare_drop > 0.0 }
    }

    /// A joint's parent. The chest of a seated figure is a root.
    pub fn parent(&self, joint: usize) -> Option<usize> {
        if self.posture == Posture::Seated && joint == self.sensor.chest {
            return None;
        }
        self.sensor.parent(joint)
    }

    /// Where a bone starts. Roots and bones that are left out have no length, and sit at their own
    /// joints.
    pub fn head(&self, joint: usize, row: &[DVec3]) -> DVec3 {
        match self.parent(joint) {
            Some(parent) if !self.posture.leaves_out(joint) => row[parent],
            _ => row[joint],
        }
    }

    /// A bone's absolute rotation in one row.
    pub fn orient(&self, joint: usize, row: &[DVec3], known: &KnownRotations) -> DQuat {
        let swung = swing_to(known.carried, self.direction(joint, row));
        let y = swung * DVec3::Y;

        let twist = match twist_rule(joint) {
            TwistRule::AcrossHips => twist_toward(swung, row[HIP_LEFT] - row[HIP_RIGHT]),
            TwistRule::AcrossShoulders => {
                twist_toward(swung, row[SHOULDER_LEFT] - row[SHOULDER_RIGHT])
            }
            TwistRule::AboutParentZ => twist_toward(swung, y.cross(known.parent * DVec3::Z)),
            TwistRule::FollowParent => {
                let twist = twist_toward(swung, swing_to(known.parent, y) * DVec3::X);
                limit_twist_speed(swung, twist, known.previous)
            }
            TwistRule::Hinge { sign } => {
                let twist = hinge_twist(swung, row[joint + 1] - row[joint], sign);
                limit_twist_speed(swung, twist, known.previous)
            }
        };
        (rotation_about(y, twist) * swung).normalize()
    }

    /// A vector along a bone. A root has no length, and points up from the hips or the shoulders.
    fn direction(&self, joint: usize, row: &[DVec3]) -> DVec3 {
        if let Some(parent) = self.parent(joint) {
            return row[joint] - row[parent];
        }
        let left = row[if joint == HIPS { HIP_LEFT } else { SHOULDER_LEFT }];
        let right = row[if joint == HIPS { HIP_RIGHT } else { SHOULDER_RIGHT }];
        let up = match joint {
            HIPS if self.hips_show_up => row[HIPS] - left.midpoint(right),
            HIPS => row[SPINE] - row[HIPS],
            _ => row[HEAD] - left.midpoint(right),
        };
        perpendicular_part(up, (left - right).normalize_or_zero())
    }
}

/// Turns a bone by the shortest arc until it lies along `direction`.
fn swing_to(rotation: DQuat, direction: DVec3) -> DQuat {
    rotation_between(rotation * DVec3::Y, direction, rotation * DVec3::X) * rotation
}

/// The twist, in degrees, that brings a bone's x nearest to `target`.
fn twist_toward(rotation: DQuat, target: DVec3) -> f64 {
    turn_angle(rotation * DVec3::X, target, rotation * DVec3::Y)
}

/// The twist that lays an upper limb's x along the axis of the hinge to its `lower` limb. It fades
/// to nothing as the limb straightens.
fn hinge_twist(upper: DQuat, lower: DVec3, sign: f64) -> f64 {
    let y = upper * DVec3::Y;
    let hinge_axis = y.cross(lower.normalize_or(y));
    let bend = libm::asin(hinge_axis.length().min(1.0)).to_degrees();

    let mut twist = twist_toward(upper, hinge_axis * sign);
    if twist.abs() > 90.0 && bend < MAX_OVER_EXTENSION {
        twist -= 180.0 * twist.signum();
    }
    let certainty = (bend - MIN_HINGE_BEND) / (SURE_HINGE_BEND - MIN_HINGE_BEND);
    twist * certainty.clamp(0.0, 1.0)
}

/// Keeps a twist near to the one that the bone had in the `previous` row.
fn limit_twist_speed(rotation: DQuat, twist: f64, previous: Option<DQuat>) -> f64 {
    let Some(previous) = previous else {
        return twist;
    };
    let unchanged = twist_toward(rotation, swing_to(previous, rotation * DVec3::Y) * DVec3::X);
    let allowed = Limit { min: unchanged - MAX_TWIST_PER_ROW, max: unchanged + MAX_TWIST_PER_ROW };
    allowed.clamp(allowed.unwind(twist))
}
