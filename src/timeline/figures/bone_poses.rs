//! Where each bone is at one time.

use glam::DVec3;
use index_vec::{IndexVec, index_vec};

use crate::math::Transform;
use crate::rig::{Bone, BoneId};
use crate::skeleton::JointPose;
use crate::timeline::graph::Graph;

/// The pose and the place of each bone. Only those whose steps have run are up to date.
#[derive(Debug)]
pub struct BonePoses<'a> {
    pub graph: &'a Graph,
    /// Each bone's pose, in parent space.
    pub local: IndexVec<BoneId, JointPose>,
    /// Each bone's rotation before IK as angles, if the script gave it that way.
    pub angles: IndexVec<BoneId, Option<DVec3>>,
    /// The transform from each bone's joint space to world space, before any IK. It is kept up only
    /// if something is retargeted.
    pub world_before_ik: IndexVec<BoneId, Transform>,
    /// The transform from each bone's joint space to world space.
    pub world: IndexVec<BoneId, Transform>,
}

impl<'a> BonePoses<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let count = graph.bones.len();
        Self {
            graph,
            local: index_vec![JointPose::IDENTITY; count],
            angles: index_vec![None; count],
            world_before_ik: index_vec![Transform::IDENTITY; count],
            world: index_vec![Transform::IDENTITY; count],
        }
    }

    pub fn bone(&self, id: BoneId) -> &'a Bone {
        &self.graph.bones[id].bone
    }

    /// The transform from a bone's joint space to parent space.
    pub fn to_parent(&self, id: BoneId) -> Transform {
        self.bone(id).local(&self.local[id])
    }

    /// The position of a bone's tail, in joint space.
    pub fn tail(&self, id: BoneId) -> DVec3 {
        self.bone(id).tail(&self.local[id])
    }

    /// The position of the tail of a bone's parent, in parent space.
    pub fn parent_tail(&self, id: BoneId) -> DVec3 {
        self.bone(id).parent.map_or(DVec3::ZERO, |parent| self.tail(parent))
    }

    /// The transform from a bone's parent space to world space.
    pub fn parent_world(&self, id: BoneId) -> Transform {
        self.bone(id).parent.map_or(Transform::IDENTITY, |parent| self.world[parent])
    }

    /// The transform from a bone's parent space to world space, before any IK.
    pub fn parent_world_before_ik(&self, id: BoneId) -> Transform {
        self.bone(id).parent.map_or(Transform::IDENTITY, |parent| self.world_before_ik[parent])
    }
}
