//! A compiled script. It never changes, and sampling it is a pure function of time.

mod audit;
mod compile;
mod graph;
mod names;
mod posing;
mod reading;
mod sample;

use std::collections::{HashMap, HashSet};

pub use compile::{Inputs, compile};
use glam::{DQuat, DVec3};
pub use graph::StepList;
pub use names::{Entity, Probe, Quantity, Query, Space};
pub use sample::Sample;

use crate::curve::Curve;
use crate::formula::Formula;
use crate::frames::Timing;
use crate::motion::Playback;
use crate::rig::{Bone, Channel};
use crate::source::Span;

/// The size of a track whose definition failed, or has not been worked out yet.
const UNKNOWN_SIZE: usize = 0;

#[derive(Debug)]
pub struct Timeline {
    pub timing: Timing,
    pub tracks: Vec<Track>,
    pub bones: Vec<RiggedBone>,
    pub names: HashMap<String, Entity>,
    clips: Vec<Playback>,
    solvers: Vec<Solver>,
    retargets: Vec<Retarget>,
    /// Each step's place in an order that works for all of them.
    ranks: Vec<usize>,
    /// For each time-shifted reference, the steps to run at that other time.
    shifts: Vec<StepList>,
    /// Names whose definitions failed, and so deserve no second error.
    broken: HashSet<String>,
}

#[derive(Debug)]
pub struct Track {
    pub name: String,
    pub span: Span,
    pub origin: Origin,
    /// 1 for a number.
    size: usize,
    motion: Motion,
    /// Whether its value could fail to be finite.
    is_fallible: bool,
    /// What its formula read before `--set` replaced it. Those tracks still count as used.
    former_needs: Vec<graph::Step>,
}

/// How a track came to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Written,
    /// One channel of a POSEKEYS.
    Posed,
    /// The `.direction` of this other track.
    Heading(usize),
    /// A channel's value on a BONE line.
    BoneOption,
}

#[derive(Debug)]
enum Motion {
    Curve(Curve),
    Formula(Formula<Reference>),
}

/// What a name in an expression stands for.
#[derive(Clone, Copy, Debug)]
enum Reference {
    Variable(Variable),
    Now(Probe),
    /// With an index into the timeline's `shifts`.
    Shifted(Probe, usize),
}

#[derive(Clone, Copy, Debug)]
enum Variable {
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
    span: Span,
    children: Vec<usize>,
    /// The track behind each channel that the script mentions.
    channels: [Option<usize>; Channel::ALL.len()],
    recorded: Option<Recorded>,
    /// The IK or AIM that turns it.
    solver: Option<usize>,
    /// The recorded joints that it follows, in the script's order.
    follows: Vec<Follow>,
}

/// A bone's part in a clip.
#[derive(Clone, Copy, Debug)]
enum Recorded {
    /// The bone named after the clip, which carries its roots.
    Carrier,
    Joint {
        clip: usize,
        joint: usize,
        rest_length: f64,
    },
}

#[derive(Debug)]
struct Solver {
    span: Span,
    /// From the root to the tip.
    chain: Vec<usize>,
    is_aim: bool,
    target: Formula<Reference>,
    /// The pole, or an AIM's up.
    guide: Option<Formula<Reference>>,
    weight: Option<Formula<Reference>>,
}

#[derive(Debug)]
struct Retarget {
    carrier: usize,
    weight: Option<Formula<Reference>>,
}

/// One bone's link to a recorded joint.
#[derive(Clone, Copy, Debug)]
struct Follow {
    retarget: usize,
    source: usize,
    /// From the bone's frame to the joint's.
    alignment: DQuat,
    travel: Option<Travel>,
}

/// How the top bone of a figure follows the clip's root across the ground.
#[derive(Clone, Copy, Debug)]
struct Travel {
    root: usize,
    /// The root's first position, in the carrier's frame.
    start: DVec3,
    scale: f64,
}

impl Track {
    /// The times of its keys, before any looping.
    pub fn key_times(&self) -> Vec<f64> {
        match &self.motion {
            Motion::Curve(curve) => curve.key_times(),
            Motion::Formula(_) => Vec::new(),
        }
    }
}

impl RiggedBone {
    fn track(&self, channel: Channel) -> Option<usize> {
        self.channels[channel.index()]
    }
}

impl Solver {
    fn formulas(&self) -> impl Iterator<Item = &Formula<Reference>> {
        [&self.target].into_iter().chain(&self.guide).chain(&self.weight)
    }
}

impl Timeline {
    /// A bone and all below it, each after its parent.
    fn subtree(&self, root: usize) -> Vec<usize> {
        let mut bones = vec![root];
        let mut next = 0;
        while let Some(&bone) = bones.get(next) {
            bones.extend(&self.bones[bone].children);
            next += 1;
        }
        bones
    }

    /// The bones above one, nearest first.
    fn ancestors(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.bones[bone].bone.parent, |&above| self.bones[above].bone.parent)
    }
}
