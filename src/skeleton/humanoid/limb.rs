//! The joints of arms and legs.

use glam::DVec3;

/// The index of the left one of a pair of limbs.
pub const LEFT: usize = 0;
/// The index of the right one of a pair of limbs.
pub const RIGHT: usize = 1;

/// The three joints of an arm or a leg.
#[derive(Clone, Copy, Debug)]
pub struct Limb {
    /// The shoulder or the hip.
    pub root: usize,
    /// The elbow or the knee.
    pub middle: usize,
    /// The wrist or the ankle.
    pub end: usize,
}

impl Limb {
    /// The length of both of its bones together, given the positions of the joints.
    pub fn length(&self, positions: &[DVec3]) -> f64 {
        positions[self.root].distance(positions[self.middle])
            + positions[self.middle].distance(positions[self.end])
    }

    /// The length of its shorter bone, given the positions of the joints.
    pub fn shorter_bone(&self, positions: &[DVec3]) -> f64 {
        let upper = positions[self.root].distance(positions[self.middle]);
        let lower = positions[self.middle].distance(positions[self.end]);
        upper.min(lower)
    }
}

/// All four limbs of a person. Each pair is the left, then the right.
pub struct Limbs {
    pub arms: [Limb; 2],
    pub legs: [Limb; 2],
}
