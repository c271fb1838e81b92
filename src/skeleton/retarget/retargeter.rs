//! Pairs the joints of two skeletons, and turns the target's after the source's.

use std::collections::BTreeMap;

use glam::DQuat;

use super::facing;
use super::link::JointLink;
use super::overlay::RestOverlay;
use super::rest::{JointPair, RestBone, RestBones};
use crate::skeleton::figure::Figure;
use crate::skeleton::pose::Pose;
use crate::skeleton::tree::{PlacedJoint, Skeleton};

/// The links from some joints of a target skeleton to those of a source.
#[derive(Debug)]
pub struct Retargeter {
    /// Each link, by the index of its target joint.
    links: BTreeMap<usize, JointLink>,
}

impl Retargeter {
    /// Links exactly these pairs, which must come parents first. Their positions at rest tell which
    /// way the two figures face.
    pub fn from_pairs(rest: RestBones<'_>, pairs: &[JointPair]) -> Self {
        let mut overlay = RestOverlay::new(rest, facing::by_quarter_turns(rest, pairs));
        overlay.link_chains(pairs);
        Self { links: overlay.into_links() }
    }

    /// Links the parts of two people, and the namesakes of two skeletons that share nearly all of
    /// their names. A pair in `given` overrules both. Returns `None` if nothing can be linked.
    pub fn between(target: &Figure, source: &Figure, given: &[JointPair]) -> Option<Self> {
        let target_rest = RestBone::list(&target.skeleton);
        let source_rest = RestBone::list(&source.skeleton);
        let rest = RestBones { target: &target_rest, source: &source_rest };
        let mut overlay = RestOverlay::new(rest, facing::of_people(target, source));

        if let (Some(target), Some(source)) = (&target.humanoid, &source.humanoid) {
            overlay.link_people(target, source);
        }
        // Every VRM rests in the same T, down to its fingers.
        for (role, &joint) in &target.skeleton.roles {
            if let Some(&source_joint) = source.skeleton.roles.get(role)
                && overlay.source_of(joint).is_none()
            {
                overlay.link_upright(joint, source_joint);
            }
        }
        for pair in namesakes(&target.skeleton, &source.skeleton) {
            if overlay.source_of(pair.target).is_none() {
                overlay.link_bone(pair);
            }
        }
        for &pair in given {
            if overlay.source_of(pair.target) != Some(pair.source) {
                overlay.link_bone(pair);
            }
        }

        let links = overlay.into_links();
        if links.is_empty() { None } else { Some(Self { links }) }
    }

    /// The link of one of the target's joints, if it follows the source.
    pub fn link(&self, target: usize) -> Option<&JointLink> {
        self.links.get(&target)
    }

    /// Each linked joint with its source, in the target's order.
    pub fn pairs(&self) -> Vec<JointPair> {
        self.links.iter().map(|(&target, link)| JointPair { target, source: link.source }).collect()
    }

    /// The target's rest pose, with each linked joint turned after `source`, which is a pose of the
    /// source in figure space. A `RootMotion` then moves it across the ground.
    pub fn turn_joints(&self, target: &Skeleton, source: &[PlacedJoint]) -> Pose {
        let mut pose = target.rest.clone();
        // These are the rotations from joint space to figure space.
        let mut rotations = Vec::with_capacity(pose.joints.len());
        for (joint, local) in pose.joints.iter_mut().enumerate() {
            let parent = target.parent(joint).map_or(DQuat::IDENTITY, |above| rotations[above]);
            if let Some(link) = self.link(joint) {
                let source_rotation = source[link.source].rotation;
                let aim = link.limb_aim(source);
                local.rotation = link.follow(source_rotation, aim, parent.conjugate()).normalize();
            }
            rotations.push(parent * local.rotation);
        }
        pose
    }
}

/// The bones of `target` that have a namesake in `source`, if nine in ten do. Fewer would be
/// chance, and no sign that the two are one rig.
fn namesakes(target: &Skeleton, source: &Skeleton) -> Vec<JointPair> {
    let source_joints: BTreeMap<&str, usize> = source.names().zip(0..).collect();
    let mut pairs = Vec::new();
    for joint in target.bones() {
        if let Some(&namesake) = source_joints.get(target.joints[joint].name.as_str()) {
            pairs.push(JointPair { target: joint, source: namesake });
        }
    }
    if pairs.len() * 10 < target.bones().count() * 9 {
        pairs.clear();
    }
    pairs
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{FRAC_PI_2, PI};

    use glam::DVec3;

    use super::*;
    use crate::skeleton::retarget::RootMotion;
    use crate::skeleton::testing::{assert_near, index_of, person, skeleton_of};

    fn direction(skeleton: &Skeleton, pose: &Pose, from: &str, to: &str) -> DVec3 {
        let positions = skeleton.positions(pose);
        (positions[index_of(skeleton, to)] - positions[index_of(skeleton, from)]).normalize()
    }

    #[test]
    fn an_arm_follows_its_source_whatever_their_rest_poses() {
        let source = Figure::new(person());
        let arm = index_of(&source.skeleton, "LeftArm");
        let mut hanging_arm = person();
        hanging_arm.rest.joints[arm].rotation = DQuat::from_rotation_z(-1.0);
        let target = Figure::new(hanging_arm);

        let mut raised = source.skeleton.rest.clone();
        raised.joints[arm].rotation = DQuat::from_rotation_z(FRAC_PI_2);
        let retargeter = Retargeter::between(&target, &source, &[]).unwrap();
        let pose = retargeter.turn_joints(&target.skeleton, &source.skeleton.place(&raised));
        assert_near(direction(&target.skeleton, &pose, "LeftArm", "LeftHand"), [0.0, 1.0, 0.0]);
    }

    #[test]
    fn both_ways_of_pairing_turn_round_a_figure_that_faces_backward() {
        let source = Figure::new(person());
        let mut backward = person();
        backward.rest.joints[0].rotation = DQuat::from_rotation_y(PI);
        let target = Figure::new(backward);

        let target_rest = RestBone::list(&target.skeleton);
        let source_rest = RestBone::list(&source.skeleton);
        let rest = RestBones { target: &target_rest, source: &source_rest };
        let pairs: Vec<JointPair> = (0..target_rest.len())
            .map(|joint| JointPair { target: joint, source: joint })
            .collect();

        let recognised = Retargeter::between(&target, &source, &[]).unwrap();
        for retargeter in [recognised, Retargeter::from_pairs(rest, &pairs)] {
            let placed = source.skeleton.place(&source.skeleton.rest);
            let pose = retargeter.turn_joints(&target.skeleton, &placed);
            assert_near(direction(&target.skeleton, &pose, "RightArm", "LeftArm"), [1.0, 0.0, 0.0]);
        }
    }

    #[test]
    fn a_stick_is_linked_to_a_person_only_by_a_given_pair() {
        let stick = Figure::new(skeleton_of(&[("Stick", "", [0.0; 3])]));
        let source = Figure::new(person());
        assert!(Retargeter::between(&stick, &source, &[]).is_none());

        let given = [JointPair { target: 0, source: 3 }];
        assert_eq!(Retargeter::between(&stick, &source, &given).unwrap().pairs(), given);
    }

    #[test]
    fn a_figure_of_twice_the_size_goes_twice_as_far_and_stays_on_the_floor() {
        let source = Figure::new(person());
        let target = Figure::new(Skeleton { unit: 2.0, ..person() });
        // The source's floor is 5 above its origin.
        let mut walked = source.skeleton.rest.clone();
        walked.joints[0].translation += DVec3::new(0.0, 5.0, -3.0);

        let retargeter = Retargeter::between(&target, &source, &[]).unwrap();
        let root_motion = RootMotion::new(&retargeter, &target, &source, &[walked.clone()]);
        let placed = source.skeleton.place(&walked);
        let mut pose = retargeter.turn_joints(&target.skeleton, &placed);
        root_motion.apply(&target, &placed, &mut pose);
        assert_near(target.skeleton.positions(&pose)[0], [0.0, 2.0, -6.0]);
    }
}
