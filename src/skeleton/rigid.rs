//! A pose with every scale taken out of its joints, so that the timeline's bones can hold it.

use glam::{DMat3, DVec3};

use super::pose::{JointPose, Pose};
use super::tree::Skeleton;

/// A pose in the scene's units, in which no joint scales.
#[derive(Clone, Debug, Default)]
pub struct RigidPose {
    pub pose: Pose,
    /// For each joint, the scale or shear that was taken out, in joint space. A skin needs it back.
    /// The list is empty for a recording, which never scales.
    pub stretches: Vec<DMat3>,
}

impl RigidPose {
    /// The rigid pose whose joints lie where those of `pose` do in figure space.
    pub fn new(skeleton: &Skeleton, mut pose: Pose) -> Self {
        let placed = skeleton.place(&pose);
        let mut stretches = Vec::with_capacity(placed.len());
        for (joint, local) in pose.joints.iter_mut().enumerate() {
            let own = &placed[joint];
            let parent = skeleton.placed_parent(joint, &placed);
            let stretch = DMat3::from_quat(own.rotation.conjugate()) * own.transform.matrix3;
            *local = JointPose {
                translation: parent.rotation.conjugate() * (own.position() - parent.position()),
                rotation: local.rotation,
                scale: DVec3::ONE,
                tail: stretch * skeleton.rest.joints[joint].tail,
            };
            stretches.push(stretch);
        }
        Self { pose, stretches }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skeleton::testing::{assert_near, skeleton_of};

    #[test]
    fn a_parents_scale_moves_into_its_childs_translation_and_stretch() {
        let skeleton = skeleton_of(&[("A", "", [0.0; 3]), ("B", "A", [1.0, 1.0, 0.0])]);
        let mut pose = skeleton.rest.clone();
        pose.joints[0].scale = DVec3::new(2.0, 3.0, 1.0);

        let rigid = RigidPose::new(&skeleton, pose);
        assert_eq!(rigid.pose.joints[0].scale, DVec3::ONE);
        assert_near(rigid.pose.joints[1].translation, [2.0, 3.0, 0.0]);
        assert_near(rigid.stretches[1] * DVec3::ONE, [2.0, 3.0, 1.0]);
    }
}
