//! The units of work that sampling a timeline is made of.

use super::ids::{ClipId, SolverId, TrackId};
use crate::rig::BoneId;

/// One node of the dependency graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Works out a track's value.
    Track(TrackId),
    /// Samples a figure's recording or clips.
    Clip(ClipId),
    /// Poses a bone from its channels and recordings, before any IK.
    Pose(BoneId),
    /// Turns the bones of an IK or an AIM.
    Solve(SolverId),
    /// Places a bone in the world.
    Place(BoneId),
}

/// The steps that some values need, each after those that it needs itself. With it, a frame
/// computes only what it uses.
#[derive(Clone, Debug, Default)]
pub struct StepList(pub(super) Vec<Step>);

impl StepList {
    pub(super) fn iter(&self) -> impl Iterator<Item = Step> {
        self.0.iter().copied()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
