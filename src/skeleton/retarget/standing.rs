//! Gives a person a standing rest pose, where the file's own is none.
//!
//! Some recordings rest with every bone along one axis. Retargeting needs to know how each joint is
//! turned when the person stands, and then only the motion can say.

use glam::{DQuat, DVec3, DVec4};

use super::facing::all_quarter_turns;
use crate::skeleton::figure::Figure;
use crate::skeleton::humanoid::Humanoid;
use crate::skeleton::placement::yaw_of;
use crate::skeleton::pose::Pose;

/// A leg hangs down if the cosine between it and the trunk is below this.
const HANGS_DOWN: f64 = -0.5;

/// One sample in this many is taken to stand upright, or to have a given foot flat.
const CHOSEN_ONE_IN: usize = 4;

/// A joint of the trunk is taken to stand square if it is within these radians of that. The
/// difference is then the actor's posture, which must be kept.
const MOST_STOOP: f64 = 0.4;

/// One pose, turned about the vertical so that the hips always face the same way.
struct AlignedSample {
    positions: Vec<DVec3>,
    /// The rotation from each joint's space to figure space.
    rotations: Vec<DQuat>,
}

/// The figure with a rest pose that stands. `samples` are poses from all through its clip.
pub fn with_standing_rest(figure: &Figure, samples: &[Pose]) -> Figure {
    let mut standing = figure.clone();
    let Some(humanoid) = &figure.humanoid else { return standing };
    if stands(humanoid, &figure.skeleton.rest_positions()) {
        return standing;
    }

    let samples: Vec<AlignedSample> =
        samples.iter().map(|pose| align(figure, humanoid, pose)).collect();
    let rotations = standing_rotations(humanoid, &samples);
    for (joint, rest) in standing.skeleton.rest.joints.iter_mut().enumerate() {
        let parent =
            figure.skeleton.parent(joint).map_or(DQuat::IDENTITY, |parent| rotations[parent]);
        rest.rotation = parent.conjugate() * rotations[joint];
    }
    standing
}

/// Whether both legs point away from the trunk, whichever way that lies.
fn stands(humanoid: &Humanoid, positions: &[DVec3]) -> bool {
    let trunk = humanoid.trunk_direction(positions);
    humanoid.legs.iter().all(|leg| {
        let downward = (positions[leg.end] - positions[leg.root]).normalize_or_zero();
        downward.dot(trunk) < HANGS_DOWN
    })
}

fn align(figure: &Figure, humanoid: &Humanoid, pose: &Pose) -> AlignedSample {
    let placed = figure.skeleton.place(pose);
    let turn =
        DQuat::from_rotation_y(-yaw_of(humanoid.across_hips(|joint| placed[joint].position())));
    AlignedSample {
        positions: placed.iter().map(|joint| turn * joint.position()).collect(),
        rotations: placed.iter().map(|joint| turn * joint.rotation).collect(),
    }
}

/// Each joint's rotation to figure space when the person stands.
fn standing_rotations(humanoid: &Humanoid, samples: &[AlignedSample]) -> Vec<DQuat> {
    let upright = lowest_by(samples, |sample| -humanoid.body_axis(&sample.positions).y);
    let joint_count = samples[0].rotations.len();
    let mut rotations: Vec<DQuat> =
        (0..joint_count).map(|joint| mean_rotation(&upright, joint)).collect();

    for &joint in [humanoid.hips].iter().chain(&humanoid.spine).chain(&humanoid.head) {
        rotations[joint] = squared_up(rotations[joint]);
    }
    for leg in humanoid.legs {
        let planted = lowest_by(samples, |sample| sample.positions[leg.end].y);
        rotations[leg.end] = mean_rotation(&planted, leg.end);
    }
    rotations
}

fn lowest_by(
    samples: &[AlignedSample],
    measure: impl Fn(&AlignedSample) -> f64,
) -> Vec<&AlignedSample> {
    let mut sorted: Vec<&AlignedSample> = samples.iter().collect();
    sorted.sort_by(|a, b| measure(a).total_cmp(&measure(b)));
    sorted.truncate(samples.len().div_ceil(CHOSEN_ONE_IN));
    sorted
}

fn mean_rotation(samples: &[&AlignedSample], joint: usize) -> DQuat {
    let mut sum = DVec4::ZERO;
    for sample in samples {
        // A quaternion and its negative are one rotation, and must not cancel.
        let parts = DVec4::from(sample.rotations[joint]);
        sum += if parts.dot(sum) < 0.0 { -parts } else { parts };
    }
    DQuat::from_vec4(sum.normalize_or(DVec4::W))
}

/// The nearby rotation that keeps every axis along an axis, if there is one.
fn squared_up(rotation: DQuat) -> DQuat {
    all_quarter_turns()
        .find(|square| square.angle_between(rotation) < MOST_STOOP)
        .unwrap_or(rotation)
}
