//! What a script defines, and how those things refer to each other.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DQuat, DVec3};
use index_vec::IndexVec;

use super::performance::{Costume, ModelId, Performance};
use super::steps::Step;
use super::{Entity, Probe};
use crate::curve::Curve;
use crate::formula::Formula;
use crate::math::{Transform, Value};
use crate::motion::JointPose;
use crate::rig::ik::Link;
use crate::rig::{Bone, BoneId, Channel};
use crate::source::{Span, Spanned};

index_vec::define_index_type! { pub struct TrackId = u32; }
index_vec::define_index_type! { pub struct ClipId = u32; }
index_vec::define_index_type! { pub struct SolverId = u32; }
index_vec::define_index_type! { pub struct RetargetId = u32; }
index_vec::define_index_type! { pub struct PinId = u32; }
index_vec::define_index_type! {
    /// One reference to a value at another time.
    pub struct ShiftId = u32;
}

/// Names can be looked up in any graph, but only one that is part of a timeline can be sampled.
#[derive(Debug, Default)]
pub struct Graph {
    pub tracks: IndexVec<TrackId, Track>,
    pub bones: IndexVec<BoneId, RiggedBone>,
    pub names: HashMap<String, Entity>,
    pub families: BTreeMap<String, Family>,
    /// Each MARK's name and time.
    pub marks: Vec<(String, f64)>,
    pub titles: Vec<super::Title>,
    pub(super) pins: IndexVec<PinId, Pin>,
    pub(super) clips: IndexVec<ClipId, Performance>,
    pub models: IndexVec<ModelId, Costume>,
    /// The paths that figures walk along.
    pub(super) walked: HashSet<String>,
    pub(super) solvers: IndexVec<SolverId, Solver>,
    pub(super) retargets: IndexVec<RetargetId, Retarget>,
}

#[derive(Debug)]
pub struct Track {
    pub name: String,
    pub span: Span,
    pub origin: Origin,
    /// 1 for a number, and `None` if its definition failed.
    pub(super) size: Option<usize>,
    pub(super) motion: Motion,
    /// Whether its value could fail to be finite.
    pub(super) is_fallible: bool,
    /// What its formula read before `--set` replaced it. Those tracks still count as used.
    pub(super) former_needs: Vec<Step>,
    /// A TEXT's texts. Its curve says which is shown.
    pub(super) texts: Vec<Vec<Phrase>>,
}

#[derive(Debug)]
pub(super) enum Phrase {
    Words(String),
    Value { track: TrackId, decimals: Option<usize> },
}

/// Tracks or bones whose names differ only in their indices.
#[derive(Debug)]
pub struct Family {
    pub span: Span,
    /// One more than the greatest of each index.
    pub sizes: Vec<usize>,
    /// What follows the family's name in each member's, such as `[2][0]`.
    pub members: Vec<String>,
}

/// A value of a carried bone at a fixed time. It is found once, so its carrier may depend on it.
#[derive(Debug)]
pub(super) struct Pin {
    pub(super) probe: Probe,
    pub(super) time: Spanned<f64>,
    pub(super) value: Value,
}

/// A spell in which one bone carries another.
#[derive(Debug)]
pub(super) struct Hold {
    pub(super) carrier: BoneId,
    pub(super) from: f64,
    /// Infinite if it is never let go.
    pub(super) until: f64,
    pub(super) snaps: bool,
    /// From the carried bone to the carrier.
    pub(super) grip: Transform,
    /// From the carried bone to the world, once it is let go.
    pub(super) left: Transform,
}

/// How a track came to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Written,
    /// One channel of a POSEKEYS.
    Posed,
    /// The `.direction` of this other track.
    Heading(TrackId),
    /// Its `.length` or `.distance`.
    Measure(TrackId),
    Constant,
    /// A `--set` of a name that only the scene has.
    Set,
    /// A channel's value on a BONE line.
    BoneOption,
    /// An option of a CAMERA, MOVE or REPLACE, or a value in a TEXT.
    Handle,
}

#[derive(Debug)]
pub(super) enum Motion {
    Curve(Curve),
    Formula(Formula<Reference>),
}

/// What a name in an expression stands for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reference {
    Variable(Variable),
    Now(Probe),
    Shifted(Probe, ShiftId),
    Pinned(Probe, PinId),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Variable {
    Frame,
    Frames,
    Fps,
    Time,
    Clock,
}

/// A bone, and everything that moves it.
#[derive(Debug)]
pub struct RiggedBone {
    pub bone: Bone,
    pub(super) span: Span,
    /// From the bone to the world, when no track drives anything.
    pub(super) rest: Transform,
    pub(super) children: Vec<BoneId>,
    /// The track behind each channel that the script mentions.
    pub(super) channels: [Option<TrackId>; Channel::ALL.len()],
    pub(super) recorded: Option<Recorded>,
    /// For one of the script's own that a PLAY moves: its joint in that, and its pose there at rest.
    pub(super) played: Option<(ClipId, usize, JointPose)>,
    /// The IK or AIM that turns it.
    pub(super) solver: Option<SolverId>,
    /// The recorded joints that it follows, in the script's order.
    pub(super) follows: Vec<Follow>,
    /// In order of time.
    pub(super) holds: Vec<Hold>,
}

/// A bone's part in a clip.
#[derive(Clone, Copy, Debug)]
pub(super) enum Recorded {
    /// The bone named after the clip, which carries its roots.
    Carrier,
    Joint {
        clip: ClipId,
        joint: usize,
        rest_length: f64,
    },
}

#[derive(Debug)]
pub(super) struct Solver {
    pub(super) span: Span,
    /// From the root to the tip.
    pub(super) chain: Vec<BoneId>,
    pub(super) is_aim: bool,
    /// Poses to start from in place of a search that would jump, by frames counted from 0.
    pub(super) detours: BTreeMap<usize, Vec<Link>>,
    pub(super) target: Formula<Reference>,
    /// The pole, or an AIM's up.
    pub(super) guide: Option<Formula<Reference>>,
    pub(super) weight: Option<Formula<Reference>>,
}

#[derive(Debug)]
pub(super) struct Retarget {
    pub(super) carrier: BoneId,
    /// The bone that the whole rig hangs from, unless the clip does too, and what to take from its
    /// rotation to leave how it has turned the rig.
    pub(super) stage: Option<(BoneId, DQuat)>,
    /// Whether the rig moves with the clip's place already.
    pub(super) shares_parent: bool,
    pub(super) weight: Option<Formula<Reference>>,
}

/// One bone's link to a recorded joint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Follow {
    pub(super) retarget: RetargetId,
    pub(super) source: BoneId,
    /// From the bone's frame to the joint's.
    pub(super) alignment: DQuat,
    pub(super) travel: Option<Travel>,
}

/// How the top bone of a figure follows the clip's root across the ground.
#[derive(Clone, Copy, Debug)]
pub(super) struct Travel {
    pub(super) root: BoneId,
    /// The root's first position, in the carrier's frame.
    pub(super) start: DVec3,
    pub(super) scale: f64,
}

impl Track {
    pub fn is_text(&self) -> bool {
        !self.texts.is_empty()
    }

    pub fn curve(&self) -> Option<&Curve> {
        match &self.motion {
            Motion::Curve(curve) => Some(curve),
            Motion::Formula(_) => None,
        }
    }

    /// The times of its keys, before any looping.
    pub fn key_times(&self) -> Vec<f64> {
        self.curve().map(Curve::key_times).unwrap_or_default()
    }
}

impl RiggedBone {
    pub(super) fn track(&self, channel: Channel) -> Option<TrackId> {
        self.channels[channel.index()]
    }
}

impl Solver {
    pub(super) fn formulas(&self) -> impl Iterator<Item = &Formula<Reference>> {
        [&self.target].into_iter().chain(&self.guide).chain(&self.weight)
    }
}

impl Graph {
    pub fn bone_names(&self) -> impl Iterator<Item = &str> {
        self.bones.iter().map(|rigged| rigged.bone.name.as_str())
    }

    /// A bone and all below it, each after its parent.
    pub fn subtree(&self, root: BoneId) -> Vec<BoneId> {
        let mut bones = vec![root];
        let mut next = 0;
        while let Some(&bone) = bones.get(next) {
            bones.extend(&self.bones[bone].children);
            next += 1;
        }
        bones
    }

    /// The bones above one, nearest first.
    pub(super) fn ancestors(&self, bone: BoneId) -> impl Iterator<Item = BoneId> {
        std::iter::successors(self.bones[bone].bone.parent, |&above| self.bones[above].bone.parent)
    }
}
