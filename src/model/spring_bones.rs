//! The bones of a VRM model that swing by themselves, such as those of its hair and its skirt.

use std::sync::Arc;

use glam::DVec3;

#[derive(Clone, Debug)]
pub struct SpringBone {
    pub node: usize,
    /// The node at its far end. A bone with none goes on the way that it came from its parent.
    pub tail: Option<usize>,
    /// The node whose own motion it does not feel.
    pub center: Option<usize>,
    /// The speed at which it is drawn back to its pose, in the file's units.
    pub stiffness: f64,
    /// The speed at which it is drawn along by its weight, in the same units.
    pub gravity: DVec3,
    /// The share of its speed that it loses at each step.
    pub drag: f64,
    pub radius: f64,
    pub colliders: Arc<[Capsule]>,
}

/// A shape on a node that spring bones cannot enter. It is a sphere if its ends are the same.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    pub node: usize,
    pub ends: [DVec3; 2],
    pub radius: f64,
}
