//! The first pose to try, which for most chains is already the answer.

use glam::{DQuat, DVec3};

use super::bend::{BendPlan, BendSide};
use super::chain::{Goal, tip};
use super::link::Link;
use crate::math::{perpendicular_part, rotation_about, rotation_between, turn_angle};

/// How well a guess suits its goal.
pub struct GuessFit {
    /// How much the tip's distance from the root differs from the target's.
    pub span_error: f64,
    pub faces_pole: bool,
}

/// Poses `links`, which start in their keyed pose.
pub fn guess(plan: &mut BendPlan, links: &mut [Link], goal: &Goal, side: BendSide) -> GuessFit {
    if links.len() > 1
        && let Some(axis) = links[0].turntable_axis()
    {
        spin_turntable(plan, links, axis, goal.target);
        let arm_goal = Goal {
            target: beyond(&links[0], goal.target),
            pole: goal.pole.map(|pole| beyond(&links[0], pole)),
        };
        return bend_and_swing(plan, &mut links[1..], &arm_goal, side);
    }
    bend_and_swing(plan, links, goal, side)
}

/// Takes a point from the space of a chain that starts with `link` to that of the rest of the
/// chain.
fn beyond(link: &Link, point: DVec3) -> DVec3 {
    link.rotation.conjugate() * point - link.offset
}

/// Spins a root that is a turntable, to face the target with the side that its arm leans or bends
/// to. Following the bent tip instead would spin it round whenever the tip passed overhead.
fn spin_turntable(plan: &mut BendPlan, links: &mut [Link], axis: DVec3, target: DVec3) {
    plan.plan(links, BendSide::Natural);
    let keyed_tip = tip(links);
    let leans = perpendicular_part(keyed_tip, axis).length() > 1e-6 * keyed_tip.length();
    let front = if leans { keyed_tip } else { plan.normal(links).cross(keyed_tip) };
    links[0].swing_hinge(front, target);
}

fn bend_and_swing(
    plan: &mut BendPlan,
    links: &mut [Link],
    goal: &Goal,
    side: BendSide,
) -> GuessFit {
    let keyed_tip = tip(links);
    let line = goal.target.normalize_or_zero();

    // If the root may be unable to twist toward the pole, free joints bend toward it themselves.
    let mut side = side;
    if side == BendSide::Natural
        && !links[0].is_ball()
        && !links[1..].iter().any(Link::is_hinge)
        && let Some(pole) = goal.pole
        && let Some(normal) = pole.cross(line).try_normalize()
    {
        side = BendSide::About(rotation_between(line, keyed_tip, normal) * normal);
    }
    plan.bend_to_span(links, goal.target.length(), side);

    let swing = Swing {
        tip: tip(links),
        keyed_tip,
        target: goal.target,
        tie_axis: plan.normal(links),
        twist: goal.pole.map(|pole| Twist { from: plan.bulge(links), toward: pole }),
    };
    swing.apply(&mut links[0]);

    GuessFit {
        span_error: (tip(links).length() - goal.target.length()).abs(),
        faces_pole: goal
            .pole
            .is_none_or(|pole| perpendicular_part(plan.bulge(links), line).dot(pole) >= 0.0),
    }
}

/// Twists the chain toward the pole at its first free joint, which leaves the tip where it is.
pub fn face_pole(plan: &mut BendPlan, links: &mut [Link], mut pole: DVec3) {
    let Some(first_free) = links[..links.len() - 1].iter().position(Link::is_ball) else { return };
    for link in &links[..first_free] {
        pole = beyond(link, pole);
    }

    let links = &mut links[first_free..];
    plan.plan(links, BendSide::Natural);
    let tip = tip(links);
    let twist = Some(Twist { from: plan.bulge(links), toward: pole });
    Swing { tip, keyed_tip: tip, target: tip, tie_axis: DVec3::Z, twist }.apply(&mut links[0]);
}

/// A turn of a chain's root that points its tip at a target. Every vector is in chain space.
///
/// For any such rule, some direction of the target must be ambiguous. Going by way of the keyed tip
/// makes that the one straight behind the keyed pose, however far the chain is bent.
pub struct Swing {
    pub tip: DVec3,
    pub keyed_tip: DVec3,
    pub target: DVec3,
    /// The axis to turn about when two directions are opposite.
    pub tie_axis: DVec3,
    /// The twist that follows the swing.
    pub twist: Option<Twist>,
}

/// A turn about the line to the target, which brings one vector nearest to another.
#[derive(Clone, Copy)]
pub struct Twist {
    /// A vector that turns with the chain, as it is before the swing.
    pub from: DVec3,
    pub toward: DVec3,
}

impl Swing {
    pub fn apply(&self, root: &mut Link) {
        if root.is_hinge() {
            root.swing_hinge(self.tip, self.target);
            return;
        }
        // A free root's twist is settled by the pole alone, so the way there does not matter.
        let to_keyed = if self.twist.is_some() && root.is_ball() {
            DQuat::IDENTITY
        } else {
            rotation_between(self.tip, self.keyed_tip, self.tie_axis)
        };
        let mut turn = rotation_between(to_keyed * self.tip, self.target, self.tie_axis) * to_keyed;

        if let Some(twist) = self.twist
            && let Some(line) = self.target.try_normalize()
        {
            let mut degrees = turn_angle(turn * twist.from, twist.toward, line);
            if root.has_little_twist() {
                degrees = fade_near_half_turn(degrees);
            }
            turn = rotation_about(line, degrees) * turn;
        }
        root.approach(turn * root.rotation);
    }
}

/// Gives up on a twist as it nears half a turn. A root that cannot twist so far would otherwise
/// snap from one stop to the other as the pole passed behind it.
fn fade_near_half_turn(degrees: f64) -> f64 {
    let most = 2.0 * (180.0 - degrees.abs());
    // `clamp` would panic on a pose that is not finite, which the audit has yet to report.
    degrees.max(-most).min(most)
}
