//! Finds what moves a figure and what can be asked of it, given the bone that carries it.

use super::Graph;
use crate::math::part_index;
use crate::play::Player;
use crate::rig::BoneId;
use crate::timeline::bone_sources::Recorded;
use crate::timeline::ids::ClipId;
use crate::timeline::query::{FigureToken, Probe, Quantity, Query};

impl Graph {
    /// What a suffix such as `position` or `gaze.y` asks of the figure that `carrier` carries.
    pub(super) fn figure_query(&self, carrier: BoneId, suffix: &str) -> Option<Query> {
        let (name, part) = match suffix.split_once('.') {
            Some((name, part)) => (name, Some(part_index(part)?)),
            None => (suffix, None),
        };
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
