//! How a bone takes its pose from a recording, a model, a PLAY or a RETARGET.

use glam::{DQuat, DVec3};

use super::ids::{ClipId, RetargetId};
use super::reference::Reference;
use crate::formula::Formula;
use crate::rig::BoneId;
use crate::skeleton::JointPose;

/// The clips that move one of the script's own bones, its joint in them, and its pose at rest.
pub type PlayedJoint = (ClipId, usize, JointPose);

/// The recording or the clips that pose a bone, if any.
pub fn clip_of(recorded: Option<&Recorded>, played: Option<&PlayedJoint>) -> Option<ClipId> {
    match recorded {
        Some(&Recorded::Joint { clip, .. }) => Some(clip),
        _ => played.map(|&(clip, ..)| clip),
    }
}

/// A bone's part in a clip.
#[derive(Clone, Copy, Debug)]
pub enum Recorded {
    /// The bone named after the clip, which carries its roots.
    Carrier,
    Joint {
        clip: ClipId,
        joint: usize,
        rest_length: f64,
    },
}

#[derive(Debug)]
pub struct Retarget {
    pub carrier: BoneId,
    /// The bone that the whole rig hangs from, unless the clip does too, and what to take from its
    /// rotation to leave how it has turned the rig.
    pub stage: Option<(BoneId, DQuat)>,
    /// Whether the rig moves with the clip's place already.
    pub shares_parent: bool,
    pub weight: Option<Formula<Reference>>,
}

/// One bone's link to a recorded joint.
#[derive(Clone, Copy, Debug)]
pub struct Follow {
    pub retarget: RetargetId,
    pub source: BoneId,
    /// From the bone's frame to the joint's.
    pub alignment: DQuat,
    pub travel: Option<Travel>,
}

/// How the top bone of a figure follows the clip's root across the ground.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    pub root: BoneId,
    /// The root's first position, in the carrier's frame.
    pub start: DVec3,
    pub scale: f64,
}
