//! What moves a skeleton: one recording, or a chain of clips. And the models that such skeletons wear.

use std::sync::Arc;

use glam::DMat3;

use super::ids::{ClipId, TrackId};
use crate::model::Model;
use crate::motion::Playback;
use crate::play::Player;
use crate::rig::BoneId;
use crate::skeleton::{JointPose, Pose};
use crate::source::Span;

#[deprecated(note = "use PoseSource")]
pub(super) type Performance = PoseSource;

#[derive(Debug)]
pub(super) enum PoseSource {
    Recorded(Playback),
    Played(Player),
}

/// A skeleton at one moment.
#[derive(Clone, Debug, Default)]
pub(super) struct Performed {
    pub pose: Pose,
    /// For each joint, whatever scale or shear its bone leaves out.
    pub stretches: Vec<DMat3>,
}

/// A MODEL.
#[derive(Debug)]
pub struct ModelInstance {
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

impl ModelInstance {
    pub fn bones(&self) -> impl Iterator<Item = BoneId> + use<> {
        let first = self.carrier + 1;
        (0..self.model.nodes.len()).map(move |node| first + node)
    }
}

impl PoseSource {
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

    /// The start and the end of the recording or of each clip, with the place of a clip's PLAY.
    pub fn clip_times(&self) -> Vec<(Option<Span>, [f64; 2])> {
        match self {
            Self::Recorded(playback) => {
                let cycle = [playback.start, playback.end()];
                let end = playback.looping.map_or(cycle[1], |looping| looping.end(cycle));
                vec![(None, [cycle[0], end])]
            }
            Self::Played(player) => {
                player.spells().map(|(span, times)| (Some(span), times)).collect()
            }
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
