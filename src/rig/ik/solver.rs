//! Solves one chain for one frame.

use glam::DVec3;

use super::bend::{BendPlan, BendSide};
use super::chain::{self, CONVERGED, Goal, TOLERANCE, tip};
use super::descent::Descent;
use super::detour::Solution;
use super::guess::{self, GuessFit, Swing, Twist};
use super::link::Link;
use super::reach::ReachMaps;

/// The most starting poses that a trapped search tries.
const RESTARTS: u64 = 64;

/// A target that seems to be out of reach by less than this share of the chain gets every restart.
const IN_DOUBT: f64 = 0.005;

/// A chain, and the working space to solve it in. That is kept between frames only to save
/// allocating it.
#[derive(Clone, Debug, Default)]
pub struct ChainSolver {
    /// The chain, root first: its keyed pose before a solve, and the result after.
    pub links: Vec<Link>,
    /// The last solution before any blending, for a chain that could have chosen another.
    pub solution: Option<Solution>,
    keyed: Vec<Link>,
    /// The best pose that the search has found so far.
    best: Vec<Link>,
    bend_plan: BendPlan,
    descent: Descent,
    reach_maps: ReachMaps,
}

/// The sizes of miss that matter in one search.
#[derive(Clone, Copy)]
struct MissThresholds {
    chain_length: f64,
    /// No pose can do better than this, whatever its limits.
    unavoidable: f64,
    /// A descent stops at this miss.
    converged: f64,
    /// The search stops at this miss.
    good_enough: f64,
}

impl MissThresholds {
    fn new(links: &[Link], target: DVec3) -> Self {
        let chain_length = chain::length(links);
        let longest_link = links.iter().map(|link| link.offset.length()).fold(0.0, f64::max);
        let too_far = target.length() - chain_length;
        let too_near = 2.0 * longest_link - chain_length - target.length();
        let unavoidable = too_far.max(too_near).max(0.0);
        Self {
            chain_length,
            unavoidable,
            converged: unavoidable + CONVERGED * chain_length,
            good_enough: unavoidable + 0.1 * TOLERANCE * chain_length,
        }
    }

    /// Whether `miss` is clearly better than `best`. Rounding must not decide a near tie, which
    /// would flip the pose between frames.
    fn improves(&self, miss: f64, best: f64) -> bool {
        miss <= self.good_enough || miss < best - 1e-4 * self.chain_length
    }

    /// Whether no restart could beat `best`, given the least miss that the map of the reach found.
    fn is_unbeatable(&self, best: f64, mapped: f64) -> bool {
        let is_out_of_reach = mapped > self.unavoidable + IN_DOUBT * self.chain_length;
        is_out_of_reach && !self.improves(mapped, best)
    }
}

impl ChainSolver {
    pub fn chain_length(&self) -> f64 {
        chain::length(&self.links)
    }

    /// Solves the chain, blends from its keyed pose by `weight`, and returns how far the full
    /// solution missed.
    pub fn reach(&mut self, goal: &Goal, weight: f64) -> f64 {
        self.keyed.clone_from(&self.links);
        let miss = self.search(goal);

        self.solution = None;
        if !self.has_closed_form() {
            if let Some(pole) = goal.pole {
                guess::face_pole(&mut self.bend_plan, &mut self.links, pole);
            }
            self.solution = Some(Solution { goal: *goal, links: self.links.clone() });
        }
        self.blend_with_keyed(weight);
        miss
    }

    /// Works as [`Self::reach`] does, but starts from `near`, a pose that all but meets the goal.
    pub fn resume(&mut self, near: &[Link], goal: &Goal, weight: f64) -> f64 {
        self.keyed.clone_from(&self.links);
        chain::move_toward(&mut self.links, near, 1.0);
        let converged = CONVERGED * self.chain_length();
        let miss = self.descent.run(&mut self.links, goal.target, converged);
        self.blend_with_keyed(weight);
        miss
    }

    /// Points a lone link's offset at `target`, with `top` as near to the direction `up` as can be.
    /// `top` is in the link's joint space.
    pub fn aim(&mut self, target: DVec3, top: DVec3, up: Option<DVec3>, weight: f64) {
        self.keyed.clone_from(&self.links);
        self.links[0].offset = self.links[0].offset.normalize_or_zero() * target.length();

        let keyed_tip = tip(&self.links);
        let keyed_top = self.links[0].rotation * top;
        let twist = up.map(|up| Twist { from: keyed_top, toward: up });
        let swing = Swing { tip: keyed_tip, keyed_tip, target, tie_axis: keyed_top, twist };
        swing.apply(&mut self.links[0]);

        self.descent.run(&mut self.links, target, CONVERGED * target.length());
        self.blend_with_keyed(weight);
    }

    fn blend_with_keyed(&mut self, weight: f64) {
        if weight < 1.0 {
            chain::move_toward(&mut self.links, &self.keyed, 1.0 - weight);
        }
    }

    /// Whether the first guess is as good as any pose can be.
    fn has_closed_form(&self) -> bool {
        matches!(&self.links[..], [root, elbow] if root.is_ball() && !elbow.is_limited())
    }

    /// Leaves the chain in the best pose that can be found, and returns its miss.
    fn search(&mut self, goal: &Goal) -> f64 {
        let thresholds = MissThresholds::new(&self.links, goal.target);
        let sides = self.sides_to_try(goal);
        let mut best_miss = f64::INFINITY;
        for side in sides {
            self.guess(goal, side);
            let miss = if self.has_closed_form() {
                tip(&self.links).distance(goal.target)
            } else {
                self.descend_past_ties(goal.target, thresholds)
            };
            if miss <= thresholds.good_enough || miss.is_nan() {
                return miss;
            }
            if thresholds.improves(miss, best_miss) {
                best_miss = miss;
                self.best.clone_from(&self.links);
            }
        }

        if !self.has_closed_form() {
            self.restart(goal, sides[0], best_miss, thresholds);
        }
        self.links.clone_from(&self.best);
        tip(&self.links).distance(goal.target)
    }

    /// Tries to better the best pose so far, which misses by `best_miss`, from other starting
    /// poses.
    fn restart(
        &mut self,
        goal: &Goal,
        side: BendSide,
        mut best_miss: f64,
        thresholds: MissThresholds,
    ) {
        let converged = thresholds.converged;
        let mapped =
            self.reach_maps.least_miss(&mut self.links, goal.target, &mut self.descent, converged);
        for attempt in 0..RESTARTS {
            if thresholds.is_unbeatable(best_miss, mapped) {
                return;
            }
            chain::scatter(&mut self.links, attempt);
            let miss = self.descent.run(&mut self.links, goal.target, converged);
            if thresholds.improves(miss, best_miss) {
                best_miss = miss;
                self.best.clone_from(&self.links);
            }
            if best_miss <= thresholds.good_enough {
                self.guess(goal, side);
                self.descent.draw_toward(&mut self.best, &self.links, goal.target, converged);
                return;
            }
        }
    }

    /// A symmetric pose can be level in every direction without being the best. A small push,
    /// always the same way, settles the tie alike on every frame.
    fn descend_past_ties(&mut self, target: DVec3, thresholds: MissThresholds) -> f64 {
        let miss = self.descent.run(&mut self.links, target, thresholds.converged);
        if miss <= thresholds.good_enough {
            return miss;
        }
        for link in &mut self.links {
            link.nudge(DVec3::splat(0.5));
        }
        self.descent.run(&mut self.links, target, thresholds.converged)
    }

    /// Both sides to bend to, the better first. A root that cannot twist may still face the pole if
    /// the chain bends the other way.
    fn sides_to_try(&mut self, goal: &Goal) -> [BendSide; 2] {
        if goal.pole.is_some() && !self.links[0].is_ball() && self.only_flipped_faces_pole(goal) {
            [BendSide::Flipped, BendSide::Natural]
        } else {
            [BendSide::Natural, BendSide::Flipped]
        }
    }

    /// Whether the chain faces the pole only when it is flipped, and reaches as well that way.
    fn only_flipped_faces_pole(&mut self, goal: &Goal) -> bool {
        let natural = self.guess(goal, BendSide::Natural);
        if natural.faces_pole {
            return false;
        }
        let flipped = self.guess(goal, BendSide::Flipped);
        flipped.faces_pole
            && flipped.span_error <= natural.span_error + TOLERANCE * self.chain_length()
    }

    fn guess(&mut self, goal: &Goal, side: BendSide) -> GuessFit {
        self.links.clone_from(&self.keyed);
        guess::guess(&mut self.bend_plan, &mut self.links, goal, side)
    }
}
