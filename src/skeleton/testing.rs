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
