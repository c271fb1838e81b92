//! The two skeletons of a retargeting, at rest.

use glam::{DQuat, DVec3};

use crate::skeleton::tree::Skeleton;

/// A joint of the target, and the joint of the source that it follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JointPair {
    pub target: usize,
    pub source: usize,
}

/// One bone at rest, in figure space.
#[derive(Clone, Copy, Debug)]
pub struct RestBone {
    pub parent: Option<usize>,
    /// The rotation from joint space to figure space.
    pub rotation: DQuat,
    pub head: DVec3,
    pub tail: DVec3,
    /// The distance to its head from the origin, by way of every joint above it.
    pub path_length: f64,
}

impl RestBone {
    /// A root of no length at the origin.
    pub const ORIGIN: Self = Self {
        parent: None,
        rotation: DQuat::IDENTITY,
        head: DVec3::ZERO,
        tail: DVec3::ZERO,
        path_length: 0.0,
    };

    /// The bone of each joint of a skeleton.
    pub fn list(skeleton: &Skeleton) -> Vec<Self> {
        let mut bones: Vec<Self> = Vec::new();
        for (joint, placed) in skeleton.place(&skeleton.rest).into_iter().enumerate() {
            let parent = skeleton.parent(joint);
            let above = parent.map_or(Self::ORIGIN, |parent| bones[parent]);
            bones.push(Self {
                parent,
                rotation: placed.rotation,
                head: placed.position(),
                tail: placed.transform.transform_point3(skeleton.rest.joints[joint].tail),
                path_length: above.path_length_to(placed.position()),
            });
        }
        bones
    }

    /// The distance to `point` from the origin, by way of this bone's head.
    pub fn path_length_to(&self, point: DVec3) -> f64 {
        self.path_length + point.distance(self.head)
    }

    /// The distance to this bone's tail from the head of `top`, along the bones between. No rest
    /// pose changes that, so it is a measure of a figure's size.
    pub fn reach_from(&self, top: &Self) -> f64 {
        (self.path_length_to(self.tail) - top.path_length).abs()
    }

    /// The vector from its head to its tail.
    pub(super) fn vector(&self) -> DVec3 {
        self.tail - self.head
    }

    /// The unit direction from its head to its tail, or zero if it has no length.
    pub(super) fn direction(&self) -> DVec3 {
        self.vector().normalize_or_zero()
    }
}

/// The bones of both skeletons, which a [`JointPair`] indexes.
#[derive(Clone, Copy)]
pub struct RestBones<'a> {
    pub target: &'a [RestBone],
    pub source: &'a [RestBone],
}
