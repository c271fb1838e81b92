//! A skeleton as a body that stands on the ground.

use glam::{DQuat, DVec3};

use super::humanoid::{Humanoid, Limb};
use super::placement::{Placement, on_ground, yaw_of};
use super::pose::Pose;
use super::tree::{PlacedJoint, Skeleton};
use super::two_bone::TwoBoneChain;

/// A skeleton, with what kf has worked out about its body.
#[derive(Clone, Debug)]
pub struct Figure {
    pub skeleton: Skeleton,
    /// Its parts, if it is a person.
    pub humanoid: Option<Humanoid>,
    /// The joint that says where the figure is: a person's hips, or else the first bone that forks.
    pub centre: usize,
}

impl Figure {
    /// `skeleton` must have at least one joint.
    pub fn new(skeleton: Skeleton) -> Self {
        let humanoid = Humanoid::recognise(&skeleton);
        let centre = match &humanoid {
            Some(humanoid) => humanoid.hips,
            None => first_fork(&skeleton).or(skeleton.bones().next()).unwrap_or(0),
        };
        Self { skeleton, humanoid, centre }
    }

    /// A person's left and right legs. Any other figure has none.
    pub fn legs(&self) -> &[Limb] {
        match &self.humanoid {
            Some(humanoid) => &humanoid.legs,
            None => &[],
        }
    }

    /// The height from its lowest bone to its highest at rest, in figure space.
    pub fn height(&self) -> f64 {
        let positions = self.skeleton.rest_positions();
        let heights: Vec<f64> = self.skeleton.bones().map(|joint| positions[joint].y).collect();
        let lowest = heights.iter().copied().reduce(f64::min).unwrap_or_default();
        let highest = heights.iter().copied().reduce(f64::max).unwrap_or_default();
        highest - lowest
    }

    /// A person's ankles and toes, or else the joints that rest near the ground.
    pub fn feet(&self) -> Vec<usize> {
        if self.humanoid.is_none() {
            return self.joints_near_ground();
        }
        let mut feet = Vec::new();
        for leg in self.legs() {
            feet.push(leg.end);
            if let Some(toe) = self.skeleton.first_child_bone(leg.end) {
                feet.push(toe);
            }
        }
        feet
    }

    fn joints_near_ground(&self) -> Vec<usize> {
        let in_body = self.skeleton.subtree_mask(self.centre);
        let mut joints: Vec<usize> =
            self.skeleton.bones().filter(|&joint| in_body[joint] && joint != self.centre).collect();

        let positions = self.skeleton.rest_positions();
        let lowest = joints.iter().map(|&joint| positions[joint].y).fold(f64::INFINITY, f64::min);
        let ceiling = lowest + 0.15 * self.height();
        joints.retain(|&joint| positions[joint].y <= ceiling);
        joints
    }

    /// Where a pose stands in figure space: the shift is the point on the ground under its centre,
    /// and the yaw is how far it has turned from the rest pose.
    pub fn placement_of(&self, pose: &Pose) -> Placement {
        let rest = self.skeleton.place(&self.skeleton.rest);
        let centre = self.skeleton.place(pose)[self.centre];

        // A figure's side stays level when it bends or lies down, as its front does not.
        let rest_side = match &self.humanoid {
            Some(humanoid) => humanoid.across_hips(|joint| rest[joint].position()),
            None => DVec3::X,
        };
        let side = centre.rotation * rest[self.centre].rotation.conjugate() * rest_side;
        Placement { yaw: yaw_of(side) - yaw_of(rest_side), shift: on_ground(centre.position()) }
    }

    /// Moves a whole pose within figure space.
    ///
    /// The joints above the centre stay, so that two poses which are moved to the same place blend
    /// without a swing about the origin.
    pub fn move_pose(&self, pose: &mut Pose, placement: &Placement) {
        if placement.yaw == 0.0 && placement.shift == DVec3::ZERO {
            return;
        }
        let mut stays = vec![false; pose.joints.len()];
        for joint in self.skeleton.path_to_root(self.centre).skip(1) {
            stays[joint] = true;
        }

        let placed = self.skeleton.place(pose);
        for (joint, local) in pose.joints.iter_mut().enumerate() {
            let parent_moves = self.skeleton.parent(joint).is_some_and(|parent| !stays[parent]);
            if stays[joint] || parent_moves {
                continue;
            }
            let parent = self.skeleton.placed_parent(joint, &placed);
            let position = placement.transform_point(placed[joint].position());
            let translation = parent.transform.inverse().transform_point3(position);
            // A parent that is scaled to nothing has no inverse.
            if translation.is_finite() {
                local.translation = translation;
            }
            let turn = DQuat::from_rotation_y(placement.yaw);
            local.rotation = parent.rotation.conjugate() * turn * placed[joint].rotation;
        }
    }

    /// Moves an ankle by `shift`, in figure space, by bending its leg. The foot stays turned as it
    /// was.
    pub fn move_ankle(&self, pose: &mut Pose, leg: Limb, shift: DVec3) {
        let placed = self.skeleton.place(pose);
        let chain = TwoBoneChain {
            root: placed[leg.root].position(),
            middle: placed[leg.middle].position(),
            tip: placed[leg.end].position(),
        };
        // A straight leg has no bend of its own to follow, so the knee leans a little forward.
        let bend_toward = chain.bend_direction() + self.forward(&placed) * 0.05;
        let Some(turns) = chain.reach(chain.tip + shift, bend_toward) else { return };

        let joints = &mut pose.joints;
        joints[leg.root].rotation = self.turned(leg.root, turns.upper, DQuat::IDENTITY, &placed);
        joints[leg.middle].rotation = self.turned(leg.middle, turns.lower, turns.upper, &placed);
        joints[leg.end].rotation = self.turned(leg.end, DQuat::IDENTITY, turns.lower, &placed);
        self.carry_detached_feet(pose, &placed);
    }

    /// Gives a joint a further `turn`, in figure space.
    pub fn turn_joint(&self, pose: &mut Pose, joint: usize, turn: DQuat) {
        let placed = self.skeleton.place(pose);
        pose.joints[joint].rotation = self.turned(joint, turn, DQuat::IDENTITY, &placed);
        self.carry_detached_feet(pose, &placed);
    }

    pub fn has_detached_feet(&self) -> bool {
        self.humanoid.as_ref().is_some_and(|humanoid| humanoid.detached_feet != [None; 2])
    }

    /// Moves each foot that is no part of its leg as its ankle has moved since `before`.
    pub fn carry_detached_feet(&self, pose: &mut Pose, before: &[PlacedJoint]) {
        let Some(humanoid) = &self.humanoid else { return };
        for (leg, foot) in humanoid.legs.iter().zip(humanoid.detached_feet) {
            let Some(foot) = foot else { continue };
            let placed = self.skeleton.place(pose);
            let turn = placed[leg.end].rotation * before[leg.end].rotation.conjugate();
            let position = placed[leg.end].position()
                + turn * (before[foot].position() - before[leg.end].position());

            let parent = self.skeleton.placed_parent(foot, &placed);
            let translation = parent.transform.inverse().transform_point3(position);
            if translation.is_finite() {
                pose.joints[foot].translation = translation;
            }
            pose.joints[foot].rotation = parent.rotation.conjugate() * turn * before[foot].rotation;
        }
    }

    /// The level unit direction in which it faces at rest. Any figure but a person is taken to
    /// face glTF's front.
    pub fn rest_forward(&self) -> DVec3 {
        self.forward(&self.skeleton.place(&self.skeleton.rest)).normalize_or(DVec3::NEG_Z)
    }

    /// The way that a person's hips face, in figure space. It is as long as the hips are wide.
    fn forward(&self, placed: &[PlacedJoint]) -> DVec3 {
        match &self.humanoid {
            Some(humanoid) => {
                DVec3::Y.cross(humanoid.across_hips(|joint| placed[joint].position()))
            }
            None => DVec3::ZERO,
        }
    }

    /// A joint's rotation in parent space, once it and its parent have each made a turn in figure
    /// space.
    fn turned(
        &self,
        joint: usize,
        turn: DQuat,
        parent_turn: DQuat,
        placed: &[PlacedJoint],
    ) -> DQuat {
        let parent_rotation = parent_turn * self.skeleton.placed_parent(joint, placed).rotation;
        parent_rotation.conjugate() * turn * placed[joint].rotation
    }
}

/// The first bone that has several bones as its children.
fn first_fork(skeleton: &Skeleton) -> Option<usize> {
    let mut child_counts = vec![0; skeleton.joints.len()];
    for parent in skeleton.bones().filter_map(|joint| skeleton.parent(joint)) {
        child_counts[parent] += 1;
    }
    skeleton.bones().find(|&joint| child_counts[joint] > 1)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;
    use crate::skeleton::testing::{assert_near, index_of, person};

    #[test]
    fn a_moved_pose_stands_where_it_was_put() {
        let figure = Figure::new(person());
        let mut pose = figure.skeleton.rest.clone();
        figure.move_pose(&mut pose, &Placement { yaw: FRAC_PI_2, shift: DVec3::X * 3.0 });

        let hand = figure.skeleton.positions(&pose)[index_of(&figure.skeleton, "LeftHand")];
        assert_near(hand, [3.0, 1.4, -0.8]);
        let placement = figure.placement_of(&pose);
        assert_near(placement.shift, [3.0, 0.0, 0.0]);
        assert_near(DQuat::from_rotation_y(placement.yaw) * DVec3::Z, [1.0, 0.0, 0.0]);
    }

    #[test]
    fn a_lifted_ankle_bends_a_straight_knee_forward_and_keeps_the_foot_level() {
        let figure = Figure::new(person());
        let leg = figure.legs()[0];
        let mut pose = figure.skeleton.rest.clone();
        // Two bones of 0.5 that span 0.8 make two triangles with sides of 0.3, 0.4 and 0.5.
        figure.move_ankle(&mut pose, leg, DVec3::Y * 0.2);

        let placed = figure.skeleton.place(&pose);
        assert_near(placed[leg.middle].position(), [0.1, 0.6, -0.3]);
        assert_near(placed[leg.end].position(), [0.1, 0.2, 0.0]);
        assert_near(placed[leg.end].rotation * DVec3::Y, [0.0, 1.0, 0.0]);
    }
}
