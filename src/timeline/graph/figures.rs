//! Finds what moves a figure, given the bone that carries it.

use super::Graph;
use crate::play::Player;
use crate::rig::BoneId;
use crate::timeline::bone_sources::Recorded;
use crate::timeline::ids::ClipId;

impl Graph {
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
