//! Finds the turn of the whole target, in figure space, that makes it stand and face as its source
//! does at rest.

use glam::{DQuat, DVec3};

use super::rest::{JointPair, RestBone, RestBones};
use crate::math::Order;
use crate::skeleton::figure::Figure;

/// The turn that two people's shoulders and hips show. There is none unless both are people.
pub fn of_people(target: &Figure, source: &Figure) -> DQuat {
    match (orientation_at_rest(target), orientation_at_rest(source)) {
        (Some(target), Some(source)) => source * target.conjugate(),
        _ => DQuat::IDENTITY,
    }
}

fn orientation_at_rest(figure: &Figure) -> Option<DQuat> {
    Some(figure.humanoid.as_ref()?.orientation(&figure.skeleton.rest_positions()))
}

/// The turn that best lays the paired bones over each other.
///
/// It is made of quarter turns of the first bone's own axes, so that neither a difference in build
/// nor the way that a figure was placed in the scene tilts the result.
pub fn by_quarter_turns(rest: RestBones<'_>, pairs: &[JointPair]) -> DQuat {
    let Some(top) = pairs.first() else { return DQuat::IDENTITY };
    let target = normalised_ends(pairs.iter().map(|pair| rest.target[pair.target]));
    let source = normalised_ends(pairs.iter().map(|pair| rest.source[pair.source]));
    let into_top = rest.target[top.target].rotation.conjugate();

    let turns = all_quarter_turns().map(|turn| turn * into_top);
    turns
        .max_by(|&a, &b| score(a, &target, &source).total_cmp(&score(b, &target, &source)))
        .unwrap_or_default()
}

/// The rotations that are made of quarter turns about x, y and z.
pub fn all_quarter_turns() -> impl Iterator<Item = DQuat> {
    (0..64).map(quarter_turns)
}

fn quarter_turns(index: u32) -> DQuat {
    let quarters = [index % 4, index / 4 % 4, index / 16].map(f64::from);
    Order::XYZ.rotation(DVec3::from_array(quarters) * 90.0)
}

/// The heads and tails of some bones, moved to centre on the origin and scaled to a spread of 1.
fn normalised_ends(bones: impl Iterator<Item = RestBone>) -> Vec<DVec3> {
    let points: Vec<DVec3> = bones.flat_map(|bone| [bone.head, bone.tail]).collect();
    let centre = points.iter().sum::<DVec3>() / points.len() as f64;
    let spread = points.iter().map(|point| point.distance_squared(centre)).sum::<f64>().sqrt();
    points.iter().map(|&point| (point - centre) / spread.max(f64::MIN_POSITIVE)).collect()
}

/// How well `turn` lays the target's points over the source's.
fn score(turn: DQuat, target: &[DVec3], source: &[DVec3]) -> f64 {
    let agreement: f64 = target.iter().zip(source).map(|(&a, &b)| (turn * a).dot(b)).sum();
    // A lone spine or leg says nothing about left and right. Then the least turn wins, and after
    // that a turn about the vertical.
    agreement + 0.02 * turn.w * turn.w + 0.001 * turn.y * turn.y
}
