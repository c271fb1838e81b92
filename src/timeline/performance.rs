//! What moves a skeleton: one recording, or a chain of clips. And the models that such skeletons wear.

use std::sync::Arc;

use glam::{DAffine3, DMat3};

use super::graph::ClipId;
use super::{Sample, TrackId};
use crate::model::Model;
use crate::motion::Playback;
use crate::play::Player;
use crate::rig::BoneId;
use crate::skeleton::{JointPose, Pose};
use crate::source::Span;

index_vec::define_index_type! { pub struct ModelId = u32; }

#[derive(Debug)]
pub(super) enum Performance {
    Recorded(Playback),
    Played(Player),
}

/// A skeleton at one moment.
#[derive(Clone, Debug, Default)]
pub(super) struct Performed {
    pub pose: Pose,
    /// For each joint, whatever scale or shear its bone leaves out.
    stretches: Vec<DMat3>,
}

/// A MODEL.
#[derive(Debug)]
pub struct Costume {
    pub span: Span,
    pub model: Arc<Model>,
    /// For each node.
    pub hidden: Vec<bool>,
    /// The longest side of its box, in the scene's units.
    pub size: f64,
    /// The scene's units in one of the file's.
    pub unit: f64,
    /// The bones of its nodes follow this one, in order.
    pub carrier: BoneId,
    pub(super) clip: ClipId,
    /// For each of a pose's weights, the track that overrules it.
    pub(super) morphs: Vec<Option<TrackId>>,
}

impl Costume {
    pub fn bones(&self) -> impl Iterator<Item = BoneId> + use<> {
        let first = self.carrier + 1;
        (0..self.model.nodes.len()).map(move |node| first + node)
    }
}

impl Performance {
    pub fn sample(&self, time: f64, performed: &mut Performed) {
        match self {
            Self::Recorded(playback) => playback.sample(time, &mut performed.pose),
            Self::Played(player) => {
                let pose = player.pose(time);
                (performed.pose.joints, performed.stretches) = player.skeleton.as_bones(&pose);
                performed.pose.morph_weights = pose.morph_weights;
            }
        }
    }

    pub fn rest_poses(&self) -> Vec<JointPose> {
        match self {
            Self::Recorded(playback) => playback.skeleton().rest.joints,
            Self::Played(player) => player.skeleton.as_bones(&player.skeleton.rest).0,
        }
    }

    pub fn first_poses(&self) -> Vec<JointPose> {
        let mut performed = Performed::default();
        self.sample(
            if let Self::Recorded(playback) = self { playback.start } else { 1.0 },
            &mut performed,
        );
        performed.pose.joints
    }

    /// The time by which it has played through, if it plays anything.
    pub fn end(&self) -> Option<f64> {
        match self {
            Self::Recorded(playback) => Some(playback.end()),
            // Files keep times as single floats, so 2 seconds may be a hair short.
            Self::Played(player) => player.end().map(|end| end + 1e-3),
        }
    }

    /// Whether the mannequin leaves a joint out.
    pub fn hides(&self, joint: usize) -> bool {
        match self {
            Self::Recorded(playback) => playback.clip.joints[joint].is_still,
            Self::Played(player) => !player.skeleton.is_bone[joint],
        }
    }
}

impl Sample<'_> {
    /// From each of a model's nodes to the world, and the weights of its morphs.
    pub fn model_pose(&self, model: ModelId) -> (Vec<DAffine3>, Vec<f64>) {
        let costume = &self.graph.models[model];
        let performed = &self.performed[costume.clip];
        let world = |(bone, stretch): (BoneId, &DMat3)| {
            let [x, y, z, origin] = self.worlds[bone].rows();
            DAffine3::from_cols(x, y, z, origin) * DAffine3::from_mat3(*stretch)
        };
        let weights = costume
            .morphs
            .iter()
            .zip(&performed.pose.morph_weights)
            .map(|(track, &own)| track.map_or(own, |track| self.values[track].part(0)));
        (costume.bones().zip(&performed.stretches).map(world).collect(), weights.collect())
    }
}
