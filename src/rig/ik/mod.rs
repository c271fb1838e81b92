//! Inverse kinematics: turning a chain of bones so that its tip meets a target.
//!
//! Everything here is in the frame of the chain's parent, with the chain's first joint at the
//! origin. A solve starts from the keyed pose and takes up to four steps, each only if needed:
//!
//! 1. Bend the chain until its tip is as far from the root as the target is.
//! 2. Swing the root to the target, and twist it toward the pole.
//! 3. Where a hinge or a limit got in the way, descend on the remaining error.
//! 4. If that is trapped, descend from other starting poses, always the same ones, until one
//!    does as well as a map of the chain's reach says that any can.
//!
//! The first three are continuous in the target, which is what keeps motion free of flips.

mod bend;
mod descent;
mod detour;
mod guess;
mod link;
mod reach;

use bend::{Bend, Side};
use descent::Descent;
pub use detour::{Solution, detours};
use glam::DVec3;
use guess::{Fit, face_pole, guess, swing};
pub use link::Link;
use reach::ReachMaps;

/// A miss smaller than this share of the chain's length counts as a hit.
pub const TOLERANCE: f64 = 1e-6;

const RESTARTS: u64 = 64;
/// A target that seems to be out of reach by less than this share of the chain gets every restart.
const IN_DOUBT: f64 = 0.005;

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub target: DVec3,
    pub pole: Option<DVec3>,
}

/// Working space, kept between frames only to save allocating it.
#[derive(Clone, Debug, Default)]
pub struct ChainSolver {
    /// The chain, root first: its keyed pose before a solve, and the result after.
    pub links: Vec<Link>,
    /// The last solution before any blending, for a chain that could have chosen another.
    pub solution: Option<Solution>,
    keyed: Vec<Link>,
    best: Vec<Link>,
    bend: Bend,
    descent: Descent,
    reach_maps: ReachMaps,
}

fn tip(links: &[Link]) -> DVec3 {
    links.iter().rev().fold(DVec3::ZERO, |beyond, link| link.rotation * (link.offset + beyond))
}

impl ChainSolver {
    pub fn chain_length(&self) -> f64 {
        self.links.iter().map(|link| link.offset.length()).sum()
    }

    /// Solves the chain, blends by `weight`, and returns how far the full solution missed.
    pub fn reach(&mut self, goal: &Goal, weight: f64) -> f64 {
        self.keyed.clone_from(&self.links);
        let miss = self.search(goal);
        if let Some(pole) = goal.pole.filter(|_| !self.has_closed_form()) {
            face_pole(&mut self.bend, &mut self.links, pole);
        }
        self.solution =
            (!self.has_closed_form()).then(|| Solution { goal: *goal, links: self.links.clone() });
        self.blend(weight);
        miss
    }

    /// As [`Self::reach`], but starting from a pose that all but meets the goal.
    pub fn resume(&mut self, near: &[Link], goal: &Goal, weight: f64) -> f64 {
        self.keyed.clone_from(&self.links);
        self.links.iter_mut().zip(near).for_each(|(link, near)| link.move_toward(near, 1.0));
        let enough = 1e-10 * self.chain_length();
        let miss = self.descent.run(&mut self.links, goal.target, enough);
        self.blend(weight);
        miss
    }

    /// Points a lone link's offset at `target`, with its own `top` as near to `up` as can be.
    pub fn aim(&mut self, target: DVec3, top: DVec3, up: Option<DVec3>, weight: f64) {
        self.keyed.clone_from(&self.links);
        self.links[0].offset = self.links[0].offset.normalize_or_zero() * target.length();
        let pole = up.map(|up| (self.links[0].rotation * top, up));
        let (pointing, tie_axis) = (tip(&self.links), self.links[0].rotation * top);
        swing(&mut self.links[0], [pointing, pointing, target], tie_axis, pole);
        self.descent.run(&mut self.links, target, 1e-10 * target.length());
        self.blend(weight);
    }

    fn blend(&mut self, weight: f64) {
        if weight < 1.0 {
            for (link, keyed) in self.links.iter_mut().zip(&self.keyed) {
                link.move_toward(keyed, 1.0 - weight);
            }
        }
    }

    fn has_closed_form(&self) -> bool {
        matches!(&self.links[..], [root, elbow] if root.is_ball() && !elbow.is_limited())
    }

    fn search(&mut self, goal: &Goal) -> f64 {
        let (length, distance) = (self.chain_length(), goal.target.length());
        let longest = self.links.iter().map(|link| link.offset.length()).fold(0.0, f64::max);
        // No pose can do better than this, whatever its limits.
        let least_miss = (distance - length).max(2.0 * longest - length - distance).max(0.0);
        let exact = least_miss + 1e-10 * length;
        let met = least_miss + 0.1 * TOLERANCE * length;
        // Near-ties must not be decided by rounding, which would flip the pose between frames.
        let improves = |miss: f64, best: f64| miss <= met || miss < best - 1e-4 * length;
        let closed_form = self.has_closed_form();

        let mut best_miss = f64::INFINITY;
        let sides = self.preferred_sides(goal);
        for side in sides {
            self.guess(goal, side);
            let miss = if closed_form {
                tip(&self.links).distance(goal.target)
            } else {
                self.descend_past_ties(goal.target, exact, met)
            };
            if miss <= met || miss.is_nan() {
                return miss;
            }
            if improves(miss, best_miss) {
                best_miss = miss;
                self.best.clone_from(&self.links);
            }
        }
        let mapped = (!closed_form).then(|| {
            self.reach_maps.least_miss(&mut self.links, goal.target, &mut self.descent, exact)
        });
        let is_best = |miss: f64| {
            mapped.is_none_or(|least| {
                least > least_miss + IN_DOUBT * length && !improves(least, miss)
            })
        };
        for attempt in 0..RESTARTS {
            if is_best(best_miss) {
                break;
            }
            for (index, link) in (0..).zip(&mut self.links) {
                link.scatter(attempt << 32 | index);
            }
            let miss = self.descent.run(&mut self.links, goal.target, exact);
            if improves(miss, best_miss) {
                best_miss = miss;
                self.best.clone_from(&self.links);
            }
            if best_miss <= met {
                self.guess(goal, sides[0]);
                self.descent.settle(&mut self.best, &self.links, goal.target, exact);
                break;
            }
        }
        self.links.clone_from(&self.best);
        tip(&self.links).distance(goal.target)
    }

    /// A symmetric pose can be level in every direction without being the best. A small push,
    /// always the same way, settles the tie alike on every frame.
    fn descend_past_ties(&mut self, target: DVec3, exact: f64, met: f64) -> f64 {
        let miss = self.descent.run(&mut self.links, target, exact);
        if miss <= met {
            return miss;
        }
        self.links.iter_mut().for_each(|link| link.nudge(DVec3::splat(0.5)));
        self.descent.run(&mut self.links, target, exact)
    }

    /// A root that cannot twist may still face the pole if the chain bends the other way.
    fn preferred_sides(&mut self, goal: &Goal) -> [Side; 2] {
        if goal.pole.is_some()
            && !self.links[0].is_ball()
            && let natural = self.guess(goal, Side::Natural)
            && !natural.faces_pole
            && let flipped = self.guess(goal, Side::Flipped)
            && flipped.faces_pole
            && flipped.span_error <= natural.span_error + TOLERANCE * self.chain_length()
        {
            return [Side::Flipped, Side::Natural];
        }
        [Side::Natural, Side::Flipped]
    }

    fn guess(&mut self, goal: &Goal, side: Side) -> Fit {
        self.links.clone_from(&self.keyed);
        guess(&mut self.bend, &mut self.links, goal, side)
    }
}
