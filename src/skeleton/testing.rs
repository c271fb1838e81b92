//! Small skeletons for unit tests.

use glam::DVec3;

use super::pose::JointPose;
use super::tree::{Joint, Skeleton};

/// A skeleton with no rotations at rest. Each row is a joint's name, its parent's name, and its
/// position in figure space.
pub fn skeleton_of(rows: &[(&str, &str, [f64; 3])]) -> Skeleton {
    let mut skeleton = Skeleton::default();
    for &(name, parent_name, position) in rows {
        let parent = skeleton.names().position(|name| name == parent_name);
        let parent_position = parent.map_or([0.0; 3], |parent| rows[parent].2);
        let translation = DVec3::from(position) - DVec3::from(parent_position);
        let joint = Joint { name: name.to_owned(), parent, is_bone: true };
        skeleton.push(joint, JointPose { translation, ..JointPose::IDENTITY });
    }
    skeleton
}

/// A person in a T pose who faces -z, with legs that are 1 long.
pub fn person() -> Skeleton {
    skeleton_of(&[
        ("Hips", "", [0.0, 1.0, 0.0]),
        ("Spine", "Hips", [0.0, 1.3, 0.0]),
        ("Head", "Spine", [0.0, 1.6, 0.0]),
        ("LeftArm", "Spine", [0.2, 1.4, 0.0]),
        ("LeftForeArm", "LeftArm", [0.5, 1.4, 0.0]),
        ("LeftHand", "LeftForeArm", [0.8, 1.4, 0.0]),
        ("RightArm", "Spine", [-0.2, 1.4, 0.0]),
        ("RightForeArm", "RightArm", [-0.5, 1.4, 0.0]),
        ("RightHand", "RightForeArm", [-0.8, 1.4, 0.0]),
        ("LeftUpLeg", "Hips", [0.1, 1.0, 0.0]),
        ("LeftLeg", "LeftUpLeg", [0.1, 0.5, 0.0]),
        ("LeftFoot", "LeftLeg", [0.1, 0.0, 0.0]),
        ("RightUpLeg", "Hips", [-0.1, 1.0, 0.0]),
        ("RightLeg", "RightUpLeg", [-0.1, 0.5, 0.0]),
        ("RightFoot", "RightLeg", [-0.1, 0.0, 0.0]),
    ])
}

pub fn index_of(skeleton: &Skeleton, name: &str) -> usize {
    skeleton.names().position(|own| own == name).unwrap()
}

#[track_caller]
pub fn assert_near(actual: DVec3, expected: [f64; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-9), "{actual} is not {expected:?}");
}
