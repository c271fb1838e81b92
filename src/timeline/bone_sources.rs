//! How a bone takes its pose from a recording, a model, a PLAY or a RETARGET.

use glam::{DQuat, DVec3};

use super::ids::{ClipId, RetargetId};
use super::reference::Reference;
use crate::bake::KeyHasher;
use crate::formula::Formula;
use crate::rig::BoneId;
use crate::skeleton::JointPose;
use crate::skeleton::retarget::JointLink;

/// A bone's part in a MOTION or a MODEL.
#[derive(Clone, Copy, Debug)]
pub enum Recorded {
    /// The bone has the figure's own name, and carries the figure's roots.
    Carrier,
    /// The bone is one of the figure's joints.
    Joint {
        clip: ClipId,
        joint: usize,
        /// The length at which the mannequin draws it, in the scene's units.
        rest_length: f64,
    },
}

/// The part of one of the script's own bones in a figure that plays clips.
#[derive(Clone, Copy, Debug)]
pub struct PlayedJoint {
    pub clip: ClipId,
    pub joint: usize,
    /// The joint's rest pose in that figure. Only the change from this is added to the bone.
    pub rest: JointPose,
}

/// The recording or the clips that pose a bone, if any.
pub fn clip_of(recorded: Option<&Recorded>, played: Option<&PlayedJoint>) -> Option<ClipId> {
    match recorded {
        Some(&Recorded::Joint { clip, .. }) => Some(clip),
        _ => played.map(|played| played.clip),
    }
}

/// All of the RETARGET lines of one recording. The bones that follow it are called its rig.
#[derive(Debug)]
pub struct Retarget {
    /// The bone that carries the recording.
    pub carrier: BoneId,
    pub placement: RetargetPlacement,
    pub weight: Option<Formula<Reference>>,
}

impl Retarget {
    /// Hashes all of it but the formula of its weight, which belongs to the step that runs it.
    pub fn hash_inputs(&self, hasher: &mut KeyHasher) {
        let Self { carrier, placement, weight } = self;
        hasher.debug(&(carrier, placement, weight.is_some()));
    }
}

/// What puts a retargeted rig in its place in the world.
#[derive(Clone, Copy, Debug)]
pub enum RetargetPlacement {
    /// The rig hangs from no bone, so only the recording's carrier places it.
    Recording,
    /// The rig and the recording hang from the same bone, which must count only once.
    SharedParent,
    /// The rig hangs from a bone of its own, whose turn adds to the carrier's.
    OwnParent {
        parent: BoneId,
        /// The parent's rotation to world space, times this, is its turn without its tilt at rest.
        untilt: DQuat,
    },
}

/// One bone's link to a recorded joint.
#[derive(Clone, Copy, Debug)]
pub struct Follow {
    pub retarget: RetargetId,
    pub source: BoneId,
    pub link: JointLink,
    /// `None` for any bone but the top one of a rig.
    pub travel: Option<Travel>,
}

/// How the top bone of a rig follows the recording's root across the ground.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    /// The recording's root.
    pub root: BoneId,
    /// The root's first position, in the carrier's joint space.
    pub start: DVec3,
    /// The rig's size against the recording's.
    pub scale: f64,
}
