//! A tree of joints with its rest pose, whichever file or script it came from.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec3};

use super::pose::{JointPose, Pose};

/// What never changes about one joint.
#[derive(Clone, Debug)]
pub struct Joint {
    /// A POV-Ray identifier.
    pub name: String,
    /// The index of its parent, which is always an earlier joint.
    pub parent: Option<usize>,
    /// False for a model's node that only holds a mesh or groups other nodes.
    pub is_bone: bool,
}

/// A tree of joints, in which each comes after its parent.
#[derive(Clone, Debug)]
pub struct Skeleton {
    pub joints: Vec<Joint>,
    /// The pose when nothing animates it. It has an entry for each joint.
    pub rest: Pose,
    /// The length in figure space of one unit of the roots' parent space.
    pub unit: f64,
    /// The joints that have a second name, in another alphabet, by that name.
    pub aliases: BTreeMap<String, usize>,
    /// The joint that plays each part of a person, if the file says. The parts have VRM's names.
    pub roles: BTreeMap<String, usize>,
}

/// One joint of a pose, in figure space.
#[derive(Clone, Copy, Debug)]
pub struct PlacedJoint {
    /// The transform from joint space to figure space.
    pub transform: DAffine3,
    /// The rotation from joint space to figure space, leaving out every scale on the way.
    pub rotation: DQuat,
}

impl PlacedJoint {
    /// The joint's position, in figure space.
    pub fn position(&self) -> DVec3 {
        self.transform.translation
    }
}

impl Default for Skeleton {
    fn default() -> Self {
        Self {
            joints: Vec::new(),
            rest: Pose::default(),
            unit: 1.0,
            aliases: BTreeMap::new(),
            roles: BTreeMap::new(),
        }
    }
}

impl Skeleton {
    /// Adds a joint, whose parent must be there already.
    pub fn push(&mut self, joint: Joint, rest: JointPose) {
        self.joints.push(joint);
        self.rest.joints.push(rest);
    }

    /// Adds a joint at the tail of each bone that has no children, since that may be a wrist or an
    /// ankle. The new joints come after all the others.
    pub fn add_end_joints(&mut self) {
        let mut has_children = vec![false; self.joints.len()];
        for parent in self.joints.iter().filter_map(|joint| joint.parent) {
            has_children[parent] = true;
        }

        for (index, has_children) in has_children.into_iter().enumerate() {
            let tail = self.rest.joints[index].tail;
            if !has_children && tail != DVec3::ZERO {
                let name = format!("{}_end", self.joints[index].name);
                let joint = Joint { name, parent: Some(index), is_bone: true };
                self.push(joint, JointPose { translation: tail, ..JointPose::IDENTITY });
            }
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.joints.iter().map(|joint| joint.name.as_str())
    }

    /// The joint that has this name or this alias.
    pub fn joint_named(&self, name: &str) -> Option<usize> {
        self.names().position(|own| own == name).or(self.aliases.get(name).copied())
    }

    pub fn parent(&self, joint: usize) -> Option<usize> {
        self.joints[joint].parent
    }

    /// The indices of the joints that are bones, in order.
    pub fn bones(&self) -> impl Iterator<Item = usize> {
        (0..self.joints.len()).filter(|&joint| self.joints[joint].is_bone)
    }

    /// The first bone whose parent is `joint`.
    pub fn first_child_bone(&self, joint: usize) -> Option<usize> {
        self.bones().find(|&child| self.parent(child) == Some(joint))
    }

    /// A joint and those above it, nearest first.
    pub fn path_to_root(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| self.parent(joint))
    }

    /// Whether `joint` is `top` or lies below it.
    pub fn is_in_subtree(&self, joint: usize, top: usize) -> bool {
        self.path_to_root(joint).any(|above| above == top)
    }

    /// The lowest joint whose subtree holds both joints.
    pub fn common_ancestor(&self, one: usize, other: usize) -> Option<usize> {
        self.path_to_root(one).find(|&above| self.is_in_subtree(other, above))
    }

    /// For each joint, whether it is `top` or lies below it.
    pub fn subtree_mask(&self, top: usize) -> Vec<bool> {
        let mut mask: Vec<bool> = Vec::with_capacity(self.joints.len());
        for (index, joint) in self.joints.iter().enumerate() {
            mask.push(index == top || joint.parent.is_some_and(|parent| mask[parent]));
        }
        mask
    }

    /// Takes each joint of a pose from parent space to figure space.
    pub fn place(&self, pose: &Pose) -> Vec<PlacedJoint> {
        let mut placed = Vec::with_capacity(pose.joints.len());
        for (joint, local) in pose.joints.iter().enumerate() {
            let parent = self.placed_parent(joint, &placed);
            placed.push(PlacedJoint {
                transform: parent.transform * local.to_parent(),
                rotation: parent.rotation * local.rotation,
            });
        }
        placed
    }

    /// The transform from a joint's parent space to figure space. `placed` must hold the joints
    /// before it.
    pub fn placed_parent(&self, joint: usize, placed: &[PlacedJoint]) -> PlacedJoint {
        match self.parent(joint) {
            Some(parent) => placed[parent],
            None => PlacedJoint {
                transform: DAffine3::from_scale(DVec3::splat(self.unit)),
                rotation: DQuat::IDENTITY,
            },
        }
    }

    /// The position of each joint of a pose, in figure space.
    pub fn positions(&self, pose: &Pose) -> Vec<DVec3> {
        self.place(pose).iter().map(PlacedJoint::position).collect()
    }

    /// The position of each joint at rest, in figure space.
    pub fn rest_positions(&self) -> Vec<DVec3> {
        self.positions(&self.rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skeleton::testing::skeleton_of;

    fn fork() -> Skeleton {
        skeleton_of(&[
            ("Root", "", [0.0, 1.0, 0.0]),
            ("Left", "Root", [1.0, 1.0, 0.0]),
            ("Tip", "Left", [3.0, 1.0, 0.0]),
            ("Right", "Root", [-1.0, 1.0, 0.0]),
        ])
    }

    #[test]
    fn a_joint_is_placed_by_its_ancestors_and_the_unit() {
        let skeleton = Skeleton { unit: 2.0, ..fork() };
        let mut pose = skeleton.rest.clone();
        pose.joints[1].rotation = DQuat::from_rotation_z(std::f64::consts::FRAC_PI_2);
        let tip = skeleton.positions(&pose)[2];
        assert!(tip.abs_diff_eq(DVec3::new(2.0, 6.0, 0.0), 1e-12), "{tip}");
    }

    #[test]
    fn subtrees_and_common_ancestors_follow_the_parents() {
        let skeleton = fork();
        assert_eq!(skeleton.subtree_mask(1), [false, true, true, false]);
        assert_eq!(skeleton.common_ancestor(2, 3), Some(0));
        assert_eq!(skeleton.common_ancestor(2, 1), Some(1));
    }

    #[test]
    fn only_a_childless_bone_with_a_length_gains_an_end_joint() {
        let mut skeleton = fork();
        skeleton.rest.joints[1].tail = DVec3::X;
        skeleton.rest.joints[2].tail = DVec3::Y;
        skeleton.add_end_joints();
        assert_eq!(skeleton.names().skip(4).collect::<Vec<_>>(), ["Tip_end"]);
        assert_eq!(skeleton.rest_positions()[4], DVec3::new(3.0, 2.0, 0.0));
    }
}
