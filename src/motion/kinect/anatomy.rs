//! What each kind of bone does in a human body: how it lies at rest, and what decides its twist.
//!
//! A bone is named after the joint that it ends at, and lies along its own +y.

use glam::{DMat3, DQuat, DVec3};

use super::sensor::{
    ANKLE_LEFT, ANKLE_RIGHT, CHEST, CLAVICLE_LEFT, CLAVICLE_RIGHT, ELBOW_LEFT, ELBOW_RIGHT,
    FOOT_LEFT, FOOT_RIGHT, HEAD, HIP_LEFT, HIP_RIGHT, HIPS, KNEE_LEFT, KNEE_RIGHT, NECK, NOSE,
    SHOULDER_LEFT, SHOULDER_RIGHT, SPINE, is_left,
};
use crate::math::perpendicular_part;

/// Says where a bone's x should point, which the positions of its ends leave open.
#[derive(Clone, Copy, PartialEq)]
pub enum TwistRule {
    /// The bone's x runs from the right hip to the left.
    AcrossHips,
    /// The bone's x runs from the right shoulder to the left.
    AcrossShoulders,
    /// The bone turns about its parent's z.
    AboutParentZ,
    /// The bone's x is the axis of the joint at its tail. `sign` says which way that bends about it.
    Hinge { sign: f64 },
    /// The bone keeps its parent's x.
    FollowParent,
}

pub fn twist_rule(joint: usize) -> TwistRule {
    match joint {
        HIPS => TwistRule::AcrossHips,
        SPINE | CHEST | NECK | HEAD => TwistRule::AcrossShoulders,
        SHOULDER_LEFT | SHOULDER_RIGHT | HIP_LEFT | HIP_RIGHT | CLAVICLE_LEFT | CLAVICLE_RIGHT => {
            TwistRule::AboutParentZ
        }
        ELBOW_LEFT | ELBOW_RIGHT => TwistRule::Hinge { sign: 1.0 },
        KNEE_LEFT | KNEE_RIGHT => TwistRule::Hinge { sign: -1.0 },
        _ => TwistRule::FollowParent,
    }
}

/// A bone's absolute rotation in a figure that stands facing the sensor, with its arms out.
pub fn rest_rotation(joint: usize) -> DQuat {
    let y = rest_direction(joint);
    let z = perpendicular_part(DVec3::NEG_Z, y).normalize();
    DQuat::from_mat3(&DMat3::from_cols(y.cross(z), y, z))
}

fn rest_direction(joint: usize) -> DVec3 {
    match joint {
        HIPS | SPINE | CHEST | NECK | HEAD => DVec3::Y,
        KNEE_LEFT | KNEE_RIGHT | ANKLE_LEFT | ANKLE_RIGHT => DVec3::NEG_Y,
        FOOT_LEFT | FOOT_RIGHT => DVec3::new(0.0, -0.6, -0.8),
        NOSE => DVec3::new(0.0, 0.28, -0.96),
        _ if is_left(joint) => DVec3::NEG_X,
        _ => DVec3::X,
    }
}
