//! A bone in the graph, and the attachments and solvers that move it.

use glam::{DQuat, DVec3};

use super::bone_sources::{Follow, PlayedJoint, Recorded, clip_of};
use super::ids::{AttachmentId, BodyId, ClipId, SolverId, TrackId};
use super::reference::Reference;
use super::sway::SwayMember;
use crate::formula::Formula;
use crate::math::Transform;
use crate::rig::{Bone, BoneId, Channel};
use crate::source::Span;

/// A bone, and everything that moves it.
#[derive(Debug)]
pub struct RiggedBone {
    pub bone: Bone,
    pub(super) span: Span,
    /// The transform from the bone to the world, when no track drives anything.
    pub(super) rest: Transform,
    pub(super) children: Vec<BoneId>,
    /// The track behind each channel that the script mentions.
    pub(super) channels: [Option<TrackId>; Channel::ALL.len()],
    /// The bone's part in a MOTION or a MODEL. This is `None` for one of the script's own bones.
    pub(super) recorded: Option<Recorded>,
    /// The part in a PLAY of one of the script's own bones.
    pub(super) played: Option<PlayedJoint>,
    /// The IK or AIM that turns the bone.
    pub(super) solver: Option<SolverId>,
    pub(super) sway: Option<SwayMember>,
    pub body: Option<BodyId>,
    /// The recorded joints that the bone follows, in the script's order.
    pub(super) follows: Vec<Follow>,
    /// The periods in which other bones carry this one, in order of time.
    pub(super) attachments: Vec<AttachmentId>,
    /// The carriers of those attachments, each once, as a few may take many turns.
    pub(super) carriers: Vec<BoneId>,
}

impl RiggedBone {
    pub(super) fn new(bone: Bone, span: Span, recorded: Option<Recorded>) -> Self {
        Self {
            bone,
            span,
            rest: Transform::IDENTITY,
            children: Vec::new(),
            channels: [None; _],
            recorded,
            played: None,
            solver: None,
            sway: None,
            body: None,
            follows: Vec::new(),
            attachments: Vec::new(),
            carriers: Vec::new(),
        }
    }

    /// The track that drives a channel, if any.
    pub(super) fn track(&self, channel: Channel) -> Option<TrackId> {
        self.channels[channel.index()]
    }

    /// The recording or the clips that pose the bone, if any.
    pub(super) fn clip(&self) -> Option<ClipId> {
        clip_of(self.recorded.as_ref(), self.played.as_ref())
    }

    /// Whether another bone ever carries this one.
    pub(super) fn is_attached(&self) -> bool {
        !self.attachments.is_empty()
    }

    /// Whether placing the bone poses it again, as it does for one that is carried or simulated.
    pub(super) fn is_placed_from_outside(&self) -> bool {
        self.is_attached() || self.body.is_some()
    }

    /// Whether this is the top bone of a MOTION or a MODEL, which is not one of its joints.
    pub(super) fn is_top_of_figure(&self) -> bool {
        matches!(self.recorded, Some(Recorded::Carrier))
    }
}

/// A period in which one bone carries another.
#[derive(Debug)]
pub struct Attachment {
    /// The bone that is carried.
    pub bone: BoneId,
    pub carrier: BoneId,
    pub from: f64,
    /// The time at which the bone is let go, which is infinite if it never is.
    pub until: f64,
    /// Whether the bone jumps to the carrier's tail, or is held wherever it lay.
    pub snaps: bool,
}

/// A clip that turns its figure toward a point.
#[derive(Clone, Copy, Debug)]
pub struct Facing {
    pub clip: ClipId,
    /// The clip's index among those of its figure.
    pub number: usize,
    /// The time at which the clip starts.
    pub time: f64,
    /// The track of the point, in world space.
    pub target: TrackId,
    /// The bone whose joint space is the figure's space, unless that is the world.
    pub carrier: Option<BoneId>,
}

/// An IK, an AIM or a LOOK.
#[derive(Debug)]
pub struct Solver {
    pub span: Span,
    /// The bones that it turns, from the root to the tip. There is at least one.
    pub chain: Vec<BoneId>,
    pub kind: SolverKind,
    pub target: Formula<Reference>,
    /// The pole of an IK, or the up direction of an AIM.
    pub guide: Option<Formula<Reference>>,
    pub weight: Option<Formula<Reference>>,
}

/// What a solver does with its target.
#[derive(Debug)]
pub enum SolverKind {
    /// An IK brings the tip of its chain there.
    Reach,
    /// An AIM points its bone there, or else this axis of joint space.
    Aim { axis: Option<DVec3> },
    /// A LOOK turns a face there.
    Look(LookRig),
}

/// What a LOOK knows of its chain, which has the joints up to the head, and then any eyes.
#[derive(Debug)]
pub struct LookRig {
    /// For each joint up to the head, the share of the head's turn that it has made.
    pub shares: Vec<f64>,
    /// The rotation to the space of the chain's parent from one that has y up and z forward.
    pub body_to_base: DQuat,
    /// The way that the face looks, in the space of the first eye or else of the head.
    pub forward: DVec3,
}

impl Solver {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula<Reference>> {
        [Some(&self.target), self.guide.as_ref(), self.weight.as_ref()].into_iter().flatten()
    }
}
