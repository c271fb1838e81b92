//! The bones that one SWAY, or one MODEL's `sway`, turns.

use super::ids::{ModelId, SwayId};
use crate::frames::Timing;
use crate::physics::{Spring, SpringBoneSolver, Stepping};
use crate::rig::BoneId;
use crate::script::Name;

#[derive(Debug)]
pub struct Sway {
    pub name: Name,
    /// Each comes after any of the others that carries it.
    pub bones: Vec<BoneId>,
    /// For each of the bones, the index of the nearest that carries it.
    pub parents: Vec<Option<usize>>,
    pub kind: SwayKind,
}

#[derive(Clone, Copy, Debug)]
pub enum SwayKind {
    Trailing(Spring),
    /// The bones are this model's spring bones, in the same order.
    SpringBones(ModelId),
}

impl Sway {
    pub fn stepping(&self, timing: &Timing) -> Stepping {
        match self.kind {
            SwayKind::Trailing(_) => Stepping::on_frames(timing),
            SwayKind::SpringBones(_) => Stepping::at_rate(SpringBoneSolver::RATE, timing),
        }
    }
}

/// A bone's part in a sway.
#[derive(Clone, Copy, Debug)]
pub struct SwayMember {
    pub sway: SwayId,
    /// Its index among the sway's bones.
    pub index: usize,
}
