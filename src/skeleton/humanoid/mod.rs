//! Finds a person's limbs in a skeleton: by the file's own table, by the usual names, or by its shape.

mod by_name;
mod by_role;
mod by_shape;
mod limb;

use glam::{DMat3, DQuat, DVec3};

pub use by_name::{is_eye, is_head};
pub use limb::Limb;
use limb::{LEFT, Limbs, RIGHT};

use super::tree::Skeleton;

/// A skeleton with more joints than this is no person, and searching it would be slow.
const MOST_JOINTS: usize = 2000;

/// The joints that play each part of a person.
#[derive(Clone, Debug)]
pub struct Humanoid {
    pub hips: usize,
    /// The joints above the hips, up to the one that the arms hang from.
    pub spine: Vec<usize>,
    pub head: Option<usize>,
    /// The left arm, then the right.
    pub arms: [Limb; 2],
    /// The left leg, then the right.
    pub legs: [Limb; 2],
    /// For each leg, its foot if that hangs from some other joint.
    pub detached_feet: [Option<usize>; 2],
}

impl Humanoid {
    /// The parts of a person in `skeleton`, if it is one.
    pub fn recognise(skeleton: &Skeleton) -> Option<Self> {
        if skeleton.joints.len() > MOST_JOINTS {
            return None;
        }
        let Limbs { arms, legs } = by_role::find_limbs(skeleton)
            .or_else(|| by_name::find_limbs(skeleton))
            .or_else(|| by_shape::find_limbs(skeleton))?;

        let chest = skeleton.common_ancestor(arms[LEFT].root, arms[RIGHT].root)?;
        let pelvis = skeleton.common_ancestor(legs[LEFT].root, legs[RIGHT].root)?;
        let hips = skeleton.common_ancestor(pelvis, chest)?;
        let mut spine: Vec<usize> =
            skeleton.path_to_root(chest).take_while(|&joint| joint != hips).collect();
        spine.reverse();

        let head = skeleton.roles.get("head").copied().or_else(|| find_head(skeleton, chest, arms));
        let detached_feet =
            [LEFT, RIGHT].map(|side| by_name::find_detached_foot(skeleton, side, legs[side]));
        Some(Self { hips, spine, head, arms, legs, detached_feet })
    }

    /// Moves each limb one joint outward, for a skeleton that names each bone after the joint that
    /// it ends at. There, the joint called `Knee` turns the thigh.
    pub fn shift_limbs_outward(&mut self, skeleton: &Skeleton) {
        for limb in self.arms.iter_mut().chain(&mut self.legs) {
            let end = skeleton.first_child_bone(limb.end).unwrap_or(limb.end);
            *limb = Limb { root: limb.middle, middle: limb.end, end };
        }
    }

    /// The rotation from a person who stands upright, with the left side along x, to this one.
    /// `positions` are those of the joints, in figure space.
    pub fn orientation(&self, positions: &[DVec3]) -> DQuat {
        let [left_shoulder, right_shoulder] = self.arms.map(|arm| positions[arm.root]);
        let [left_hip, right_hip] = self.legs.map(|leg| positions[leg.root]);

        let up = (left_shoulder + right_shoulder - left_hip - right_hip).normalize_or(DVec3::Y);
        let up = snap_to_axis(up);
        let left = (left_shoulder - right_shoulder + left_hip - right_hip)
            .reject_from_normalized(up)
            .normalize_or(up.any_orthonormal_vector());
        DQuat::from_mat3(&DMat3::from_cols(left, up, left.cross(up)))
    }

    /// The vector from the right hip joint to the left one, given the positions of the joints.
    pub fn across_hips(&self, position_of: impl Fn(usize) -> DVec3) -> DVec3 {
        position_of(self.legs[LEFT].root) - position_of(self.legs[RIGHT].root)
    }

    /// The vector from between the ankles to between the shoulders.
    pub fn body_axis(&self, positions: &[DVec3]) -> DVec3 {
        let [left_ankle, right_ankle] = self.legs.map(|leg| positions[leg.end]);
        self.between_shoulders(positions) - left_ankle.midpoint(right_ankle)
    }

    /// The unit direction from between the hip joints to between the shoulders.
    pub fn trunk_direction(&self, positions: &[DVec3]) -> DVec3 {
        let [left_hip, right_hip] = self.legs.map(|leg| positions[leg.root]);
        (self.between_shoulders(positions) - left_hip.midpoint(right_hip)).normalize_or_zero()
    }

    fn between_shoulders(&self, positions: &[DVec3]) -> DVec3 {
        positions[self.arms[LEFT].root].midpoint(positions[self.arms[RIGHT].root])
    }

    /// The length of both legs together, given the positions of the joints.
    pub fn leg_length(&self, positions: &[DVec3]) -> f64 {
        self.legs.iter().map(|leg| leg.length(positions)).sum()
    }
}

/// The axis that `direction` nearly lies along, if any. A lean of a few degrees is only the
/// figure's build.
fn snap_to_axis(direction: DVec3) -> DVec3 {
    for axis in DVec3::AXES {
        for signed_axis in [axis, -axis] {
            if signed_axis.dot(direction) > 0.95 {
                return signed_axis;
            }
        }
    }
    direction
}

/// Among the bones above the chest that are no part of an arm, the one called head. Failing
/// that, it is the highest, unless that is hair or an ear on a bone that has several such.
fn find_head(skeleton: &Skeleton, chest: usize, arms: [Limb; 2]) -> Option<usize> {
    let in_chest = skeleton.subtree_mask(chest);
    let mut candidates: Vec<usize> = skeleton.bones().filter(|&joint| in_chest[joint]).collect();
    for arm in arms {
        let in_arm = skeleton.subtree_mask(arm.root);
        candidates.retain(|&joint| !in_arm[joint] && !skeleton.is_in_subtree(arm.root, joint));
    }

    for &joint in &candidates {
        if is_head(&skeleton.joints[joint].name) {
            return Some(joint);
        }
    }
    let positions = skeleton.rest_positions();
    let highest =
        *candidates.iter().max_by(|&&a, &&b| positions[a].y.total_cmp(&positions[b].y))?;
    let mut head = highest;
    for joint in skeleton.path_to_root(highest).take_while(|joint| candidates.contains(joint)) {
        if candidates.iter().filter(|&&child| skeleton.parent(child) == Some(joint)).count() > 1 {
            head = joint;
        }
    }
    Some(head)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skeleton::testing::{index_of, person, skeleton_of};

    fn assert_finds_the_parts(skeleton: &Skeleton) {
        let named = person();
        let humanoid = Humanoid::recognise(skeleton).unwrap();
        let left_arm = humanoid.arms[LEFT];
        let right_leg = humanoid.legs[RIGHT];
        assert_eq!(humanoid.hips, index_of(&named, "Hips"));
        assert_eq!(humanoid.spine, [index_of(&named, "Spine")]);
        assert_eq!(humanoid.head, Some(index_of(&named, "Head")));
        assert_eq!(left_arm.root, index_of(&named, "LeftArm"));
        assert_eq!(left_arm.end, index_of(&named, "LeftHand"));
        assert_eq!(right_leg.middle, index_of(&named, "RightLeg"));
    }

    #[test]
    fn a_person_is_found_by_the_usual_names() {
        assert_finds_the_parts(&person());
    }

    #[test]
    fn a_person_with_no_usual_names_is_found_by_shape() {
        let mut skeleton = person();
        for (index, joint) in skeleton.joints.iter_mut().enumerate() {
            joint.name = format!("Node{index}");
        }
        assert_finds_the_parts(&skeleton);
    }

    #[test]
    fn a_stick_is_no_person() {
        let stick = skeleton_of(&[("A", "", [0.0; 3]), ("B", "A", [0.0, 1.0, 0.0])]);
        assert!(Humanoid::recognise(&stick).is_none());
    }
}
