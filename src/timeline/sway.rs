//! The bones that one SWAY turns.

use super::ids::SwayId;
use crate::physics::Spring;
use crate::rig::BoneId;
use crate::script::Name;

#[derive(Debug)]
pub struct Sway {
    pub name: Name,
    /// Each comes after any of the others that carries it.
    pub bones: Vec<BoneId>,
    /// For each of the bones, the index of the nearest that carries it.
    pub parents: Vec<Option<usize>>,
    pub spring: Spring,
}

/// A bone's part in a sway.
#[derive(Clone, Copy, Debug)]
pub struct SwayMember {
    pub sway: SwayId,
    /// Its index among the sway's bones.
    pub index: usize,
}
