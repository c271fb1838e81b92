//! The first pose to try, which for most chains is already the answer.

use glam::{DQuat, DVec3};

use super::bend::{Bend, Side};
use super::{Goal, Link, tip};
use crate::math::{arc, rotation_about, square_to, turn_angle};

/// How well a guess suits its goal.
pub struct Fit {
    /// How far the tip's distance from the root is from the target's.
    pub span_error: f64,
    pub faces_pole: bool,
}

/// Poses `links`, which start in their keyed pose.
pub fn guess(bend: &mut Bend, links: &mut [Link], goal: &Goal, side: Side) -> Fit {
    let Some(axis) = links[0].turntable_axis().filter(|_| links.len() > 1) else {
        return bend_and_swing(bend, links, goal, side);
    };
    // A turntable faces the target with the side that the arm leans or bends to. Following the bent
    // tip instead would spin it round whenever the tip passed overhead.
    bend.survey(links, Side::Natural);
    let keyed_tip = tip(links);
    let leans = square_to(keyed_tip, axis).length() > 1e-6 * keyed_tip.length();
    let front = if leans { keyed_tip } else { bend.normal(links).cross(keyed_tip) };
    links[0].swing_hinge(front, goal.target);
    let base = links[0];
    let inside = |point: DVec3| base.rotation.conjugate() * point - base.offset;
    let goal = Goal { target: inside(goal.target), pole: goal.pole.map(inside) };
    bend_and_swing(bend, &mut links[1..], &goal, side)
}

fn bend_and_swing(bend: &mut Bend, links: &mut [Link], goal: &Goal, side: Side) -> Fit {
    let (keyed_tip, line) = (tip(links), goal.target.normalize_or_zero());
    // If the root may be unable to twist toward the pole, free joints bend toward it themselves.
    let chooses =
        side == Side::Natural && !links[0].is_ball() && !links[1..].iter().any(Link::is_hinge);
    let normal = goal.pole.and_then(|pole| pole.cross(line).try_normalize()).filter(|_| chooses);
    let side = normal.map_or(side, |normal| Side::About(arc(line, keyed_tip, normal) * normal));

    bend.span_distance(links, goal.target.length(), side);
    let pole = goal.pole.map(|pole| (bend.bulge(links), pole));
    let (bent_tip, normal) = (tip(links), bend.normal(links));
    swing(&mut links[0], [bent_tip, keyed_tip, goal.target], normal, pole);
    Fit {
        span_error: (tip(links).length() - goal.target.length()).abs(),
        faces_pole: goal
            .pole
            .is_none_or(|pole| square_to(bend.bulge(links), line).dot(pole) >= 0.0),
    }
}

/// Twists the chain toward the pole at its first free joint, which leaves the tip where it is.
pub fn face_pole(bend: &mut Bend, links: &mut [Link], mut pole: DVec3) {
    let Some(first) = links[..links.len() - 1].iter().position(Link::is_ball) else { return };
    for link in &links[..first] {
        pole = link.rotation.conjugate() * pole - link.offset;
    }
    let links = &mut links[first..];
    bend.survey(links, Side::Natural);
    let (tip, bulge) = (tip(links), bend.bulge(links));
    swing(&mut links[0], [tip; 3], DVec3::Z, Some((bulge, pole)));
}

/// Turns the root so that `tip` points at `target`, then twists one vector of `pole` to the other.
///
/// Some direction must be ambiguous for any such rule. Going by way of the `keyed` direction makes
/// that the one straight behind the keyed pose, however far the chain is bent.
pub fn swing(
    root: &mut Link,
    [tip, keyed, target]: [DVec3; 3],
    tie_axis: DVec3,
    pole: Option<(DVec3, DVec3)>,
) {
    if root.is_hinge() {
        return root.swing_hinge(tip, target);
    }
    let back =
        if pole.is_some() && root.is_ball() { DQuat::IDENTITY } else { arc(tip, keyed, tie_axis) };
    let mut turn = arc(back * tip, target, tie_axis) * back;
    if let (Some((bulge, pole)), Some(line)) = (pole, target.try_normalize()) {
        let mut twist = turn_angle(turn * bulge, pole, line);
        if root.has_little_twist() {
            // It gives up on a pole far behind it, or it would snap from one stop to the other.
            let most = 2.0 * (180.0 - twist.abs());
            // `clamp` would panic on a pose that is not finite, which the audit has yet to report.
            twist = twist.max(-most).min(most);
        }
        turn = rotation_about(line, twist) * turn;
    }
    root.approach(turn * root.rotation);
}
