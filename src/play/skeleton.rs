//! A tree of joints, whatever it came from.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::humanoid::Humanoid;
use crate::model::Model;
use crate::motion::{Format, Playback};
use crate::skeleton::{JointPose, Pose};

#[derive(Clone, Debug)]
pub struct Skeleton {
    pub names: Vec<String>,
    /// Each is an earlier joint.
    pub parents: Vec<Option<usize>>,
    pub rest: Pose,
    /// In each joint's own frame.
    tails: Vec<DVec3>,
    /// False for a node that only holds a mesh or groups others.
    pub is_bone: Vec<bool>,
    /// The scene's units in one of its own.
    pub unit: f64,
    pub(super) human: Option<Humanoid>,
    /// The joint that says where the figure is, such as its hips.
    pub(super) centre: usize,
}

/// A joint in the figure's frame.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub affine: DAffine3,
    /// That of the chain of joints, without their scales.
    pub rotation: DQuat,
}

/// A turn about the vertical, and then a shift.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    pub yaw: f64,
    pub shift: DVec3,
}

impl Placement {
    pub fn point(&self, point: DVec3) -> DVec3 {
        DQuat::from_rotation_y(self.yaw) * point + self.shift
    }

    /// The one that turns by `yaw`, and takes `from` to `to`.
    pub fn taking(from: DVec3, to: DVec3, yaw: f64) -> Self {
        Self { yaw, shift: to - DQuat::from_rotation_y(yaw) * from }
    }
}

pub fn on_ground(point: DVec3) -> DVec3 {
    point.with_y(0.0)
}

pub fn yaw_of(direction: DVec3) -> f64 {
    libm::atan2(direction.x, direction.z)
}

impl Skeleton {
    /// There must be at least one joint.
    fn new(
        names: Vec<String>,
        parents: Vec<Option<usize>>,
        rest: Pose,
        tails: Vec<DVec3>,
        is_bone: Vec<bool>,
        unit: f64,
    ) -> Self {
        let mut skeleton =
            Self { names, parents, rest, tails, is_bone, unit, human: None, centre: 0 };
        let mut children = vec![0; skeleton.names.len()];
        skeleton
            .bones()
            .filter_map(|joint| skeleton.parents[joint])
            .for_each(|parent| children[parent] += 1);
        skeleton.human = Humanoid::recognise(&skeleton);
        let fork = skeleton.bones().find(|&joint| children[joint] > 1);
        let first = skeleton.bones().next();
        skeleton.centre =
            skeleton.human.as_ref().map(|human| human.hips).or(fork).or(first).unwrap_or(0);
        skeleton
    }

    pub fn of_model(model: &Model, unit: f64) -> Self {
        let crate::skeleton::Skeleton { joints, rest, .. } = &model.skeleton;
        let (names, parents) =
            joints.iter().map(|joint| (joint.name.clone(), joint.parent)).unzip();
        let tails = rest.joints.iter().map(|joint| joint.tail).collect();
        let is_bone = joints.iter().map(|joint| joint.is_bone).collect();
        Self::new(names, parents, rest.clone(), tails, is_bone, unit)
    }

    pub fn of_recording(playback: &Playback) -> Self {
        let (names, parents) =
            playback.clip.joints.iter().map(|joint| (joint.name.clone(), joint.parent)).unzip();
        let mut skeleton = Self::of_joints(names, parents, &playback.skeleton().rest.joints);
        // Kinect names a bone after the joint that it ends at, so its `Knee` is the thigh.
        if let Some(human) = skeleton.human.as_mut().filter(|_| playback.clip.format != Format::Bvh)
        {
            for limb in human.arms.iter_mut().chain(&mut human.legs) {
                let [_, upper, lower] = *limb;
                *limb = [
                    upper,
                    lower,
                    skeleton
                        .parents
                        .iter()
                        .position(|&parent| parent == Some(lower))
                        .unwrap_or(lower),
                ];
            }
        }
        skeleton
    }

    /// The tail of each last bone becomes a joint too, after the others, since it may be a wrist.
    pub fn of_joints(
        mut names: Vec<String>,
        mut parents: Vec<Option<usize>>,
        rest: &[JointPose],
    ) -> Self {
        let (mut rest, inner) = (
            rest.to_vec(),
            parents.iter().flatten().copied().collect::<std::collections::HashSet<usize>>(),
        );
        for joint in (0..rest.len()).filter(|joint| !inner.contains(joint)) {
            if rest[joint].tail != DVec3::ZERO {
                names.push(format!("{}_end", names[joint]));
                parents.push(Some(joint));
                rest.push(JointPose { translation: rest[joint].tail, ..JointPose::IDENTITY });
            }
        }
        Self::new(
            names,
            parents,
            pose_of(&rest),
            rest.iter().map(|joint| joint.tail).collect(),
            vec![true; rest.len()],
            1.0,
        )
    }

    /// Adds the joints that a recording has no data for.
    pub(super) fn complete(&self, mut pose: Pose) -> Pose {
        pose.joints.extend_from_slice(&self.rest.joints[pose.joints.len()..]);
        pose
    }

    pub(super) fn bones(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.names.len()).filter(|&joint| self.is_bone[joint])
    }

    /// A joint and those above it, nearest first.
    pub fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(joint), |&joint| self.parents[joint])
    }

    /// For each joint, whether it is `top` or below it.
    pub fn below(&self, top: usize) -> Vec<bool> {
        let mut below: Vec<bool> = Vec::new();
        for (joint, parent) in self.parents.iter().enumerate() {
            below.push(joint == top || parent.is_some_and(|parent| below[parent]));
        }
        below
    }

    /// The place of a joint's parent, given those of the joints before it.
    pub(super) fn above(&self, joint: usize, placed: &[Placed]) -> Placed {
        let base = Placed {
            affine: DAffine3::from_scale(DVec3::splat(self.unit)),
            rotation: DQuat::IDENTITY,
        };
        self.parents[joint].map_or(base, |parent| placed[parent])
    }

    pub(super) fn place(&self, pose: &Pose) -> Vec<Placed> {
        let mut placed = Vec::with_capacity(pose.joints.len());
        for (joint, local) in pose.joints.iter().enumerate() {
            let above = self.above(joint, &placed);
            placed.push(Placed {
                affine: above.affine * local.to_parent(),
                rotation: above.rotation * local.rotation,
            });
        }
        placed
    }

    pub(super) fn positions(&self, pose: &Pose) -> Vec<DVec3> {
        self.place(pose).iter().map(|joint| joint.affine.translation).collect()
    }

    pub(super) fn tail(&self, joint: usize, placed: &[Placed]) -> DVec3 {
        placed[joint].affine.transform_point3(self.tails[joint])
    }

    /// Moves a whole pose. The joints above the centre stay, so that two poses which are moved to
    /// the same place blend without a swing about the origin.
    pub(super) fn carry(&self, pose: &mut Pose, placement: &Placement) {
        if placement.yaw == 0.0 && placement.shift == DVec3::ZERO {
            return;
        }
        let (placed, mut stays) = (self.place(pose), vec![false; pose.joints.len()]);
        self.lineage(self.centre).skip(1).for_each(|joint| stays[joint] = true);
        for joint in (0..stays.len()).filter(|&joint| {
            !stays[joint] && self.parents[joint].is_none_or(|parent| stays[parent])
        }) {
            let above = self.above(joint, &placed);
            let translation = above
                .affine
                .inverse()
                .transform_point3(placement.point(placed[joint].affine.translation));
            if translation.is_finite() {
                pose.joints[joint].translation = translation;
            }
            pose.joints[joint].rotation = above.rotation.conjugate()
                * DQuat::from_rotation_y(placement.yaw)
                * placed[joint].rotation;
        }
    }

    /// A pose as bones of the scene's size, and for each the scale or shear that a bone cannot hold.
    pub fn as_bones(&self, pose: &Pose) -> (Vec<JointPose>, Vec<DMat3>) {
        let placed = self.place(pose);
        let bone = |(joint, own): (usize, &Placed)| {
            let (above, stretch) = (
                self.above(joint, &placed),
                DMat3::from_quat(own.rotation.conjugate()) * own.affine.matrix3,
            );
            let position =
                above.rotation.conjugate() * (own.affine.translation - above.affine.translation);
            (
                JointPose {
                    translation: position,
                    scale: DVec3::ONE,
                    rotation: pose.joints[joint].rotation,
                    tail: stretch * self.tails[joint],
                },
                stretch,
            )
        };
        placed.iter().enumerate().map(bone).unzip()
    }
}

pub(super) fn pose_of(joints: &[JointPose]) -> Pose {
    Pose { joints: joints.to_vec(), morph_weights: Vec::new() }
}
