//! A chain of links, root first, and what it reaches for.

use glam::DVec3;

use super::link::Link;

/// A miss that is smaller than this share of the chain's length counts as a hit.
pub const TOLERANCE: f64 = 1e-6;

/// A descent stops at a miss of this share of the chain's length.
pub const CONVERGED: f64 = 1e-10;

/// What a chain reaches for, in chain space.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub target: DVec3,
    /// A point that the joints bend toward.
    pub pole: Option<DVec3>,
}

/// The position of the chain's tip, in chain space.
pub fn tip(links: &[Link]) -> DVec3 {
    let mut tip = DVec3::ZERO;
    for link in links.iter().rev() {
        tip = link.rotation * (link.offset + tip);
    }
    tip
}

/// The length of the chain when it is straight.
pub fn length(links: &[Link]) -> f64 {
    links.iter().map(|link| link.offset.length()).sum()
}

/// Moves each link `share` of the way to its pose in `other`, which is the same chain.
pub fn move_toward(links: &mut [Link], other: &[Link], share: f64) {
    for (link, other) in links.iter_mut().zip(other) {
        link.move_toward(other, share);
    }
}

/// Puts the chain in an arbitrary allowed pose, which depends on `seed` alone.
pub fn scatter(links: &mut [Link], seed: u64) {
    for (index, link) in (0..).zip(links) {
        link.scatter(seed << 32 | index);
    }
}
