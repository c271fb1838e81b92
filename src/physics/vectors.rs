//! Converts between kf's vectors and rapier's, which come from another release of the same crate.

use glam::{DQuat, DVec3};
use rapier3d_f64::math::{Pose, Rotation, Vector};

pub fn to_rapier(vector: DVec3) -> Vector {
    Vector::from_array(vector.to_array())
}

pub fn from_rapier(vector: Vector) -> DVec3 {
    DVec3::from_array(vector.to_array())
}

pub fn rapier_pose(position: DVec3, rotation: DQuat) -> Pose {
    Pose::from_parts(to_rapier(position), Rotation::from_array(rotation.to_array()))
}

pub fn rotation_of(pose: &Pose) -> DQuat {
    DQuat::from_array(pose.rotation.to_array())
}
