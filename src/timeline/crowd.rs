//! The figures that share a few poses of one model, and those poses.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec3};

use super::graph::Graph;
use super::ids::ModelId;
use crate::bake::BakeKey;
use crate::math::Transform;

/// The MODEL lines that have the same file, hidden nodes and number of `poses`.
#[derive(Debug)]
pub struct Crowd {
    /// The first of them, after which all that they share is named.
    pub first_member: ModelId,
    pub(super) poses_in_a_loop: u32,
    pub(super) loops: Vec<CrowdLoop>,
}

/// A loop that some of a crowd play.
#[derive(Debug)]
pub(super) struct CrowdLoop {
    pub key: BakeKey,
    /// The first figure to play it, and the clip's number there.
    pub player: ModelId,
    pub number: usize,
}

/// One figure's part in a crowd.
#[derive(Debug)]
pub struct Membership {
    /// The index of the crowd in the graph.
    pub crowd: usize,
    /// The index among the crowd's loops of each of the figure's own, by its number.
    pub(super) loops: BTreeMap<usize, usize>,
}

/// A pose that a crowd shares, in the file's units.
pub struct CrowdPose {
    pub node_transforms: Vec<DAffine3>,
    pub morph_weights: Vec<f64>,
}

/// Where a figure shows one of its crowd's poses.
pub struct PoseInstance {
    /// The pose's index in [`Graph::poses_of`].
    pub index: usize,
    pub to_world: DAffine3,
}

impl Graph {
    pub fn crowd_of(&self, model: ModelId) -> Option<&Crowd> {
        Some(&self.crowds[self.models[model].membership.as_ref()?.crowd])
    }

    /// Every pose of every loop of a crowd.
    pub fn poses_of(&self, crowd: &Crowd) -> Vec<CrowdPose> {
        let mut poses = Vec::new();
        for played in &crowd.loops {
            let instance = &self.models[played.player];
            let player = self.clips[instance.clip].player().expect("every model has a player");
            let to_file_units = DAffine3::from_scale(DVec3::splat(instance.unit.recip()));
            for index in 0..crowd.poses_in_a_loop {
                let pose =
                    player.sampled_pose(played.number, index).expect("the loop is this player's");
                let placed = player.figure.skeleton.place(&pose);
                let node_transforms =
                    placed.iter().map(|joint| to_file_units * joint.transform).collect();
                poses.push(CrowdPose { node_transforms, morph_weights: pose.morph_weights });
            }
        }
        poses
    }

    /// The crowd's pose that a model has at a time, if it has one. `carrier` places the figure.
    pub(super) fn pose_instance(
        &self,
        model: ModelId,
        time: f64,
        carrier: Transform,
    ) -> Option<PoseInstance> {
        let instance = &self.models[model];
        let membership = instance.membership.as_ref()?;
        let (number, sample) = self.clips[instance.clip].player()?.loop_sample(time)?;
        let first_pose =
            membership.loops.get(&number)? * self.crowds[membership.crowd].poses_in_a_loop as usize;

        let rotation = DQuat::from_rotation_y(sample.placement.yaw);
        let to_figure =
            Transform { scale: instance.unit, rotation, translation: sample.placement.shift };
        let [x, y, z, origin] = carrier.after(&to_figure).rows();
        Some(PoseInstance {
            index: first_pose + sample.index as usize,
            to_world: DAffine3::from_cols(x, y, z, origin),
        })
    }
}
