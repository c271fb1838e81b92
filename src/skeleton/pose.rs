//! Where each joint of a skeleton is at one moment.

use glam::{DAffine3, DQuat, DVec3};

use crate::math::slerp;

/// One joint at one moment.
///
/// Its scale, then its rotation, then its translation take a point from joint space to parent
/// space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointPose {
    /// The joint's position, in parent space.
    pub translation: DVec3,
    /// The rotation from joint space to parent space.
    pub rotation: DQuat,
    /// The scale along each axis of joint space. Only a model's joints scale unevenly.
    pub scale: DVec3,
    /// The vector from the joint to the far end of its bone, in joint space.
    pub tail: DVec3,
}

impl JointPose {
    /// A bone of no length that leaves parent space as it is.
    pub const IDENTITY: Self = Self {
        translation: DVec3::ZERO,
        rotation: DQuat::IDENTITY,
        scale: DVec3::ONE,
        tail: DVec3::ZERO,
    };

    /// The length of the joint's bone, in joint space.
    pub fn length(&self) -> f64 {
        self.tail.length()
    }

    /// The scale of a joint that scales evenly, as every bone of a script does.
    pub fn uniform_scale(&self) -> f64 {
        self.scale.x
    }

    /// The transform from joint space to parent space.
    pub fn to_parent(self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// The pose that lies `share` of the way to `other`, turning along the shortest arc.
    pub fn blend(&self, other: &Self, share: f64) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: slerp(self.rotation, other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
            tail: self.tail.lerp(other.tail, share),
        }
    }
}

/// A whole skeleton at one moment.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    /// The pose of each joint, in the skeleton's order.
    pub joints: Vec<JointPose>,
    /// The weight of each of a model's morph targets. Other skeletons have none.
    pub morph_weights: Vec<f64>,
}

impl Pose {
    /// Moves every joint and every morph weight `share` of the way to `other`.
    pub fn blend(&mut self, other: &Self, share: f64) {
        for (joint, target) in self.joints.iter_mut().zip(&other.joints) {
            *joint = joint.blend(target, share);
        }
        for (weight, target) in self.morph_weights.iter_mut().zip(&other.morph_weights) {
            *weight += (target - *weight) * share;
        }
    }

    /// Moves the joints that `joint_mask` marks `share` of the way to `other`.
    ///
    /// A clip that is limited to some joints leaves the face alone, so the morph weights stay.
    pub fn blend_joints(&mut self, other: &Self, share: f64, joint_mask: &[bool]) {
        for (index, joint) in self.joints.iter_mut().enumerate() {
            if joint_mask[index] {
                *joint = joint.blend(&other.joints[index], share);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn two_joints_at(x: f64) -> Pose {
        let joint = JointPose { translation: DVec3::X * x, ..JointPose::IDENTITY };
        Pose { joints: vec![joint; 2], morph_weights: vec![x] }
    }

    #[test]
    fn a_joint_scales_then_rotates_then_translates() {
        let joint = JointPose {
            translation: DVec3::new(10.0, 0.0, 0.0),
            rotation: DQuat::from_rotation_z(std::f64::consts::FRAC_PI_2),
            scale: DVec3::new(2.0, 1.0, 1.0),
            tail: DVec3::ZERO,
        };
        let point = joint.to_parent().transform_point3(DVec3::X);
        assert!(point.abs_diff_eq(DVec3::new(10.0, 2.0, 0.0), 1e-12), "{point}");
    }

    #[test]
    fn a_whole_blend_moves_the_morph_weights_too() {
        let mut pose = two_joints_at(0.0);
        pose.blend(&two_joints_at(4.0), 0.25);
        assert_eq!(pose.joints[0].translation.x, 1.0);
        assert_eq!(pose.morph_weights, [1.0]);
    }

    #[test]
    fn a_masked_blend_leaves_other_joints_and_the_morph_weights_alone() {
        let mut pose = two_joints_at(0.0);
        pose.blend_joints(&two_joints_at(4.0), 0.25, &[false, true]);
        assert_eq!(pose.joints[0].translation.x, 0.0);
        assert_eq!(pose.joints[1].translation.x, 1.0);
        assert_eq!(pose.morph_weights, [0.0]);
    }
}
