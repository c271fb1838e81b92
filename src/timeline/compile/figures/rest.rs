//! Where every bone is when no track drives anything.
//!
//! A recording's or a model's bones rest in the space of the bone that carries the figure. Any
//! other bone rests in world space.

use glam::DVec3;
use index_vec::{IndexVec, index_vec};

use crate::math::Transform;
use crate::rig::BoneId;
use crate::skeleton::retarget::RestBone;
use crate::skeleton::{JointPose, Pose};
use crate::timeline::Graph;
use crate::timeline::bone_sources::Recorded;
use crate::timeline::compile::bone_tree::BoneTree;
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::ids::ClipId;
use crate::timeline::pose_source::PoseSource;

/// Where the bones rest. They are worked out one at a time, each after its parent.
pub struct RestPoses {
    bones: IndexVec<BoneId, RestBone>,
    /// For each bone, the transform from its joint space to the space that it rests in.
    worlds: IndexVec<BoneId, Transform>,
    /// For each bone, its tail in joint space.
    tails: IndexVec<BoneId, DVec3>,
    /// The rest pose of each recording and each model.
    sources: IndexVec<ClipId, Pose>,
}

impl RestPoses {
    /// Starts with no bone worked out.
    pub fn new(builder: &GraphBuilder) -> Self {
        let graph = &builder.graph;
        let count = graph.bones.len();
        Self {
            bones: index_vec![RestBone::ORIGIN; count],
            worlds: index_vec![Transform::IDENTITY; count],
            tails: index_vec![DVec3::ZERO; count],
            sources: graph.clips.iter().map(PoseSource::rest_pose).collect(),
        }
    }

    pub fn of_every_bone(tree: &BoneTree, builder: &GraphBuilder) -> Self {
        let mut rests = Self::new(builder);
        for &bone in &tree.order {
            rests.add(bone, tree, builder);
        }
        rests
    }

    /// Works out one bone, whose parent must have been added.
    pub fn add(&mut self, id: BoneId, tree: &BoneTree, builder: &GraphBuilder) {
        let bone = &builder.graph.bones[id].bone;
        let Some(pose) = self.local_pose(id, tree, &builder.graph) else { return };
        let parent = bone.parent.map_or(RestBone::ORIGIN, |parent| self.bones[parent]);
        let parent_world = bone.parent.map_or(Transform::IDENTITY, |parent| self.worlds[parent]);

        let world = parent_world.after(&bone.local(&pose));
        let head = parent_world.point(pose.translation);
        self.worlds[id] = world;
        self.tails[id] = bone.tail(&pose);
        self.bones[id] = RestBone {
            parent: bone.parent.map(BoneId::index),
            rotation: world.rotation,
            head,
            tail: world.point(self.tails[id]),
            path_length: parent.path_length_to(head),
        };
    }

    /// A bone's rest pose in parent space. A figure's carrier has none, and stays at the origin.
    fn local_pose(&self, id: BoneId, tree: &BoneTree, graph: &Graph) -> Option<JointPose> {
        let rigged = &graph.bones[id];
        match rigged.recorded {
            Some(Recorded::Carrier) => None,
            Some(Recorded::Joint { clip, joint, .. }) => Some(self.sources[clip].joints[joint]),
            None => {
                let parent_tail =
                    rigged.bone.parent.map_or(DVec3::ZERO, |parent| self.tails[parent]);
                Some(rigged.bone.pose(parent_tail, |channel| tree.written_value(id, channel)).pose)
            }
        }
    }

    /// The transform from a bone's joint space to the space that it rests in.
    pub fn world(&self, bone: BoneId) -> Transform {
        self.worlds[bone]
    }

    /// Every bone, at the index of its id.
    pub fn bones(&self) -> &[RestBone] {
        &self.bones.raw
    }

    /// A bone's rest pose in parent space, in the scene's units and with no pivot or scale.
    pub fn rigid_pose(&self, id: BoneId) -> JointPose {
        let bone = self.bones[id];
        let parent = bone.parent.map_or(RestBone::ORIGIN, |parent| self.bones[parent]);
        let into_parent = parent.rotation.conjugate();
        JointPose {
            translation: into_parent * (bone.head - parent.head),
            rotation: into_parent * bone.rotation,
            scale: DVec3::ONE,
            tail: bone.rotation.conjugate() * (bone.tail - bone.head),
        }
    }
}
