//! Moves a retargeted pose across the ground as its source moves, and keeps its feet on the floor.

use glam::DVec3;

use super::rest::JointPair;
use super::retargeter::Retargeter;
use crate::skeleton::figure::Figure;
use crate::skeleton::placement::{Placement, on_ground};
use crate::skeleton::pose::Pose;
use crate::skeleton::tree::PlacedJoint;

/// A foot that is within this share of a leg's length from the floor may be on it.
const FLOOR_MARGIN: f64 = 0.2;

/// Feet that stay more than this many legs' lengths up are taken to have a floor of their own.
const HIGHEST_FLIGHT: f64 = 4.0;

/// How the target's centre follows the source's.
#[derive(Debug)]
pub struct RootMotion {
    /// The source's joint that the target's centre is linked to. With none, the target stays put.
    source_centre: Option<usize>,
    /// The target's size against the source's.
    scale: f64,
    /// Both lists of feet are empty unless both figures are people.
    target_feet: Vec<Foot>,
    source_feet: Vec<Foot>,
}

#[derive(Debug)]
struct Foot {
    joint: usize,
    /// The joint's height in figure space when the foot is on the floor.
    standing_height: f64,
}

impl RootMotion {
    /// `samples` are poses from all through the source's clip, which show where its floor is.
    pub fn new(
        retargeter: &Retargeter,
        target: &Figure,
        source: &Figure,
        samples: &[Pose],
    ) -> Self {
        let mut root_motion = Self {
            source_centre: retargeter.link(target.centre).map(|link| link.source),
            scale: size_ratio(&retargeter.pairs(), target, source),
            target_feet: Vec::new(),
            source_feet: Vec::new(),
        };
        if target.humanoid.is_some() && source.humanoid.is_some() {
            root_motion.target_feet = feet_at_rest(target);
            root_motion.source_feet = source_feet(source, samples);
        }
        root_motion
    }

    /// Moves `pose`, which is the target's, after `source`, which is in figure space.
    pub fn apply(&self, target: &Figure, source: &[PlacedJoint], pose: &mut Pose) {
        let Some(source_centre) = self.source_centre else { return };
        let placed = target.skeleton.place(pose);
        let mut shift =
            source[source_centre].position() * self.scale - placed[target.centre].position();

        if let Some(present) = clearance(&self.target_feet, &placed)
            && let Some(wanted) = clearance(&self.source_feet, source)
        {
            shift = on_ground(shift) + DVec3::Y * (wanted.max(0.0) * self.scale - present);
        }
        target.move_pose(pose, &Placement::from_shift(shift));
    }
}

/// How far the lowest of some feet is above the floor.
fn clearance(feet: &[Foot], placed: &[PlacedJoint]) -> Option<f64> {
    feet.iter().map(|foot| placed[foot.joint].position().y - foot.standing_height).reduce(f64::min)
}

fn feet_at_rest(figure: &Figure) -> Vec<Foot> {
    let positions = figure.skeleton.rest_positions();
    let mut feet = Vec::new();
    for joint in figure.feet() {
        feet.push(Foot { joint, standing_height: positions[joint].y });
    }
    feet
}

/// The feet as the clip has them, unless its rest pose shows a floor that they seldom come down to.
fn source_feet(figure: &Figure, samples: &[Pose]) -> Vec<Foot> {
    let as_played = feet_as_played(figure, samples);
    let Some(humanoid) = &figure.humanoid else { return as_played };
    let at_rest = feet_at_rest(figure);
    let positions = figure.skeleton.rest_positions();
    let leg_length = humanoid.leg_length(&positions) / 2.0;
    let margin = FLOOR_MARGIN * leg_length;

    let stands_on_floor =
        lowest_height(&at_rest).abs() < margin && positions[humanoid.hips].y > leg_length / 2.0;
    let clearance = lowest_height(&as_played) - lowest_height(&at_rest);
    let is_airborne = (margin..HIGHEST_FLIGHT * leg_length).contains(&clearance);
    if stands_on_floor && is_airborne { at_rest } else { as_played }
}

fn lowest_height(feet: &[Foot]) -> f64 {
    feet.iter().map(|foot| foot.standing_height).fold(f64::INFINITY, f64::min)
}

/// A recording's rest pose need not stand on its floor. So each foot is taken to stand at the
/// height that it is below for a fifth of the time.
fn feet_as_played(figure: &Figure, samples: &[Pose]) -> Vec<Foot> {
    let samples: Vec<Vec<DVec3>> =
        samples.iter().map(|pose| figure.skeleton.positions(pose)).collect();
    let mut feet = Vec::new();
    for joint in figure.feet() {
        let mut heights: Vec<f64> = samples.iter().map(|positions| positions[joint].y).collect();
        heights.sort_by(f64::total_cmp);
        let standing_height = heights.get(heights.len() / 5).copied().unwrap_or_default();
        feet.push(Foot { joint, standing_height });
    }
    feet
}

/// The target's size against the source's: by their legs if both are people, and otherwise by how
/// far their linked joints are spread. It is 1 if that cannot be told.
fn size_ratio(pairs: &[JointPair], target: &Figure, source: &Figure) -> f64 {
    let target_positions = target.skeleton.rest_positions();
    let source_positions = source.skeleton.rest_positions();
    let ratio = match (&target.humanoid, &source.humanoid) {
        (Some(target), Some(source)) => {
            target.leg_length(&target_positions) / source.leg_length(&source_positions)
        }
        _ => {
            let target_spread = spread(pairs.iter().map(|pair| target_positions[pair.target]));
            let source_spread = spread(pairs.iter().map(|pair| source_positions[pair.source]));
            target_spread / source_spread
        }
    };
    if ratio.is_normal() { ratio } else { 1.0 }
}

/// The sum of the distances from the first point to each of the others.
fn spread(mut points: impl Iterator<Item = DVec3>) -> f64 {
    let first = points.next().unwrap_or_default();
    points.map(|point| point.distance(first)).sum()
}
