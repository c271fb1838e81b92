//! How one joint follows its source.

use glam::{DQuat, DVec3};

use crate::math::rotation_between;
use crate::skeleton::tree::PlacedJoint;

/// What ties a joint of the target to a joint of the source.
#[derive(Clone, Copy, Debug)]
pub struct JointLink {
    /// The index of the source's joint.
    pub source: usize,
    /// The rotation from the target's joint space to the source's.
    pub(super) alignment: DQuat,
    pub(super) limb_bone: Option<LimbBone>,
}

/// A bone of a person's arm or leg, which points at the limb's next joint.
#[derive(Clone, Copy, Debug)]
pub(super) struct LimbBone {
    /// The vector to the target's next joint, in the target's joint space.
    pub vector: DVec3,
    /// The index of the source's next joint.
    pub source_next: usize,
}

/// Where a bone must point. A source may move its joints as well as turn them, and then its
/// rotation alone does not say where its bone points. Each `bone` is in the target's joint space.
#[derive(Clone, Copy, Debug)]
pub enum Aim {
    /// The joint only turns with its source.
    Free,
    /// `bone` lies along `tail`, which is in the source's joint space.
    AlongTail { bone: DVec3, tail: DVec3 },
    /// `bone` lies along `direction`, which is in the space that the source's rotation leads to.
    AlongDirection { bone: DVec3, direction: DVec3 },
}

impl JointLink {
    /// The rotation from the target's joint space that points it as `aim` says, with the source's
    /// twist.
    ///
    /// `source_rotation` leads from the source's joint space to some outer space, and `to_result`
    /// from there to the space that the result is wanted in.
    pub fn follow(&self, source_rotation: DQuat, aim: Aim, to_result: DQuat) -> DQuat {
        match aim {
            Aim::Free => to_result * (source_rotation * self.alignment),
            Aim::AlongTail { bone, tail } => {
                let swing = rotation_between(self.alignment * bone, tail, DVec3::Z);
                to_result * (source_rotation * swing * self.alignment)
            }
            Aim::AlongDirection { bone, direction } => {
                let turned = source_rotation * self.alignment;
                let swing = rotation_between(turned * bone, direction, DVec3::Z);
                to_result * swing * turned
            }
        }
    }

    /// The aim of a limb's bone at the source's next joint, given the source in figure space.
    pub(super) fn limb_aim(&self, source: &[PlacedJoint]) -> Aim {
        match self.limb_bone {
            Some(LimbBone { vector, source_next }) => Aim::AlongDirection {
                bone: vector,
                direction: source[source_next].position() - source[self.source].position(),
            },
            None => Aim::Free,
        }
    }
}
