//! Finds what moves a figure and what can be asked of it, given the bone that carries it.

use super::Graph;
use crate::play::{Player, ScheduledClip};
use crate::rig::BoneId;
use crate::timeline::bone_sources::{PlayedJoint, Recorded};
use crate::timeline::ids::ClipId;
use crate::timeline::pose_source::RECORDING_NAME;
use crate::timeline::query::{FigureToken, Probe, Quantity, Query, split_part};

/// A clip, and who plays it.
pub struct PlayedClip<'a> {
    pub figure: &'a str,
    pub clip: ScheduledClip,
}

impl PlayedClip<'_> {
    /// Whether it is a MOTION's own recording, which has no name but its figure's.
    pub fn is_own_recording(&self) -> bool {
        self.clip.name == RECORDING_NAME
    }
}

impl Graph {
    pub(in crate::timeline) fn played_clips(&self) -> Vec<PlayedClip<'_>> {
        let mut played = Vec::new();
        for (bone, rigged) in self.bones.iter_enumerated() {
            let Some(source) = self.clip_of_figure(bone) else { continue };
            for clip in self.clips[source].schedule(rigged.span) {
                played.push(PlayedClip { figure: &rigged.bone.name, clip });
            }
        }
        played
    }

    /// If `bone` has a figure's name, the source of that figure's poses. Such a bone carries a MOTION or
    /// a MODEL, or is the top one of the script's bones that a PLAY moves.
    pub(in crate::timeline) fn clip_of_figure(&self, bone: BoneId) -> Option<ClipId> {
        match self.bones[bone].played {
            Some(PlayedJoint { clip, joint: 0, .. }) => Some(clip),
            _ => self.clip_carried_by(bone),
        }
    }

    /// What a suffix such as `position` or `gaze.y` asks of the figure that `carrier` carries.
    pub(super) fn figure_query(&self, carrier: BoneId, suffix: &str) -> Option<Query> {
        let (name, part) = split_part(suffix)?;
        let token = FigureToken::ALL.into_iter().find(|token| token.name() == name)?;
        self.player_carried_by(carrier)?;
        Some(Query::Value(Probe { quantity: Quantity::Figure(carrier, token), part }))
    }

    /// The bone that shows where a figure looks, if kf can find its head.
    pub(in crate::timeline) fn gazing_bone(&self, carrier: BoneId) -> Option<BoneId> {
        Some(carrier + 1 + self.player_carried_by(carrier)?.face.as_ref()?.gazing_joint())
    }

    /// If `bone` carries a MOTION or a MODEL, the source of that figure's poses.
    pub(in crate::timeline) fn clip_carried_by(&self, bone: BoneId) -> Option<ClipId> {
        let first_joint = self.bones.get(bone + 1)?;
        match (self.bones[bone].recorded?, first_joint.recorded?) {
            (Recorded::Carrier, Recorded::Joint { clip, .. }) => Some(clip),
            _ => None,
        }
    }

    /// If `bone` carries a MODEL, or a MOTION that has a PLAY, that figure's player.
    pub(in crate::timeline) fn player_carried_by(&self, bone: BoneId) -> Option<&Player> {
        self.clips[self.clip_carried_by(bone)?].player()
    }
}
