//! The steps of sampling that pose bones: keys, then recordings, then IK.

use glam::{DQuat, DVec3};

use super::graph::SolverId;
use super::{Follow, Recorded, Reference, Sample};
use crate::formula::Formula;
use crate::math::{Transform, Value, arc, slerp};
use crate::rig::ik::{Goal, Link, TOLERANCE};
use crate::rig::{BoneId, BonePose, Channel};
use crate::skeleton::JointPose;

impl Sample<'_> {
    pub(super) fn channel(&self, bone: BoneId, channel: Channel) -> Option<Value> {
        self.graph.bones[bone].track(channel).map(|track| self.values[track])
    }

    pub(super) fn recorded(&self, bone: BoneId) -> Option<&JointPose> {
        match self.graph.bones[bone].recorded? {
            Recorded::Joint { clip, joint, .. } => Some(&self.performed[clip].pose.joints[joint]),
            Recorded::Carrier => None,
        }
    }

    /// The tail of a bone's parent, in the parent's frame.
    pub(super) fn parent_tail(&self, bone: BoneId) -> DVec3 {
        let bones = &self.graph.bones;
        bones[bone]
            .bone
            .parent
            .map_or(DVec3::ZERO, |parent| bones[parent].bone.tail(&self.poses[parent]))
    }

    pub(super) fn parent_world(&self, bone: BoneId) -> Transform {
        self.graph.bones[bone].bone.parent.map_or(Transform::IDENTITY, |parent| self.worlds[parent])
    }

    pub(super) fn local(&self, bone: BoneId) -> Transform {
        self.graph.bones[bone].bone.local(&self.poses[bone])
    }

    pub(super) fn pose(&mut self, index: BoneId) {
        let bone = &self.graph.bones[index].bone;
        let (mut pose, clamped) =
            bone.pose(self.parent_tail(index), |channel| self.channel(index, channel));
        if let Some(recorded) = self.recorded(index) {
            pose.joint += recorded.translation;
            pose.rotation = recorded.rotation * pose.rotation;
            (pose.reach, pose.angles) = (recorded.tail, None);
        }
        if let Some((clip, joint, rest)) = self.graph.bones[index].played {
            let played = &self.performed[clip].pose.joints[joint];
            pose.joint += played.translation - rest.translation;
            (pose.rotation, pose.angles) =
                (played.rotation * rest.rotation.conjugate() * pose.rotation, None);
        }
        if !self.graph.retargets.is_empty() {
            let parent =
                bone.parent.map_or(Transform::IDENTITY, |parent| self.keyed_worlds[parent]);
            self.retarget(index, &mut pose, &parent);
            self.keyed_worlds[index] = parent.after(&bone.local(&pose));
        }
        (self.poses[index], self.clamped[index]) = (pose, clamped);
    }

    fn weight(&mut self, weight: Option<&Formula<Reference>>) -> f64 {
        weight.map_or(1.0, |weight| self.evaluate(weight).part(0).clamp(0.0, 1.0))
    }

    /// The last clip takes its weight, each earlier one takes its own out of what is left, and the
    /// keyed pose has the rest. So `Fade` over 1 and `Fade` over `1 - Fade` both cross-fade.
    fn retarget(&mut self, index: BoneId, pose: &mut BonePose, parent: &Transform) {
        let graph = self.graph;
        let (mut blended, mut taken) = (pose.rotation, 0.0);
        for follow in graph.bones[index].follows.iter().rev() {
            let weight = self.weight(graph.retargets[follow.retarget].weight.as_ref());
            let share = weight.clamp(0.0, 1.0 - taken);
            if share != 0.0 {
                taken = (taken + share).min(1.0);
                let local =
                    parent.rotation.conjugate() * self.followed_rotation(follow, pose.reach);
                blended = slerp(blended, local, share / taken);
                pose.joint += parent.inverse_vector(self.travel(follow)) * share;
            }
        }
        if taken != 0.0 {
            (pose.rotation, pose.angles) = (slerp(pose.rotation, blended, taken).normalize(), None);
            let (bone, direction) = (&graph.bones[index].bone, pose.rotation * pose.reach);
            if bone.limits.constrain(&mut pose.rotation) && direction != DVec3::ZERO {
                // Clamping the twist also swings the bone, and the limits may well let it swing
                // back.
                self.solver.links.clear();
                self.solver.links.push(Link::new(bone, pose, pose.reach));
                self.solver.aim(direction, DVec3::Z, None, 1.0);
                pose.rotation = self.solver.links[0].rotation;
            }
        }
    }

    /// The world rotation that points `reach` where the source points, with the source's twist.
    fn followed_rotation(&self, follow: &Follow, reach: DVec3) -> DQuat {
        let pointed = arc(follow.alignment * reach, self.poses[follow.source].reach, DVec3::Z);
        let followed = self.worlds[follow.source].rotation * pointed * follow.alignment;
        self.stage_turn(follow).map_or(followed, |turn| turn * followed)
    }

    fn stage_turn(&self, follow: &Follow) -> Option<DQuat> {
        self.graph.retargets[follow.retarget]
            .stage
            .map(|(stage, tilt)| self.keyed_worlds[stage].rotation * tilt)
    }

    /// In world space.
    fn travel(&self, follow: &Follow) -> DVec3 {
        follow.travel.map_or(DVec3::ZERO, |travel| {
            let retarget = &self.graph.retargets[follow.retarget];
            let carrier = &self.worlds[retarget.carrier];
            let placed = if retarget.shares_parent {
                self.parent_world(retarget.carrier).rotation * self.poses[retarget.carrier].joint
            } else {
                carrier.translation
            };
            let travel =
                carrier.rotation * (self.poses[travel.root].joint - travel.start) * travel.scale
                    + placed;
            self.stage_turn(follow).map_or(travel, |turn| turn * travel)
        })
    }

    pub(super) fn solve(&mut self, index: SolverId) {
        let graph = self.graph;
        let solver = &graph.solvers[index];
        self.solver.solution = None;
        let target = self.evaluate(&solver.target);
        let guide = solver.guide.as_ref().map(|guide| self.evaluate(guide));
        let weight = self.weight(solver.weight.as_ref());
        let is_sound = target.is_writable()
            && guide.is_none_or(|guide| guide.is_writable())
            && !weight.is_nan();
        self.misses[index] = if is_sound { 0.0 } else { f64::NAN };
        if !is_sound || weight == 0.0 {
            return;
        }

        self.link_up(&solver.chain);
        let (parent, root) = (self.parent_world(solver.chain[0]), self.poses[solver.chain[0]]);
        let from_root = |point: Value| parent.inverse_point(point.to_vec3()) - root.joint;
        if solver.is_aim {
            let axis = graph.bones[solver.chain[0]].bone.axis;
            let pointing = root.reach.normalize_or(axis);
            let top = if pointing.y.abs() > 0.7 { DVec3::Z } else { DVec3::Y };
            let up = guide.map(|up| parent.inverse_vector(up.to_vec3()));
            self.solver.links[0].offset = pointing;
            self.solver.aim(from_root(target), top, up, weight);
        } else {
            let goal = Goal { target: from_root(target), pole: guide.map(from_root) };
            let miss = match solver.detours.get(&((self.time - 1.0).round() as usize)) {
                Some(near) => self.solver.resume(near, &goal, weight),
                None => self.solver.reach(&goal, weight),
            };
            if miss.is_nan() || miss > TOLERANCE * self.solver.chain_length() {
                self.misses[index] = miss * parent.scale.abs();
            }
        }
        for (&bone, link) in solver.chain.iter().zip(&self.solver.links) {
            self.poses[bone].rotation = link.rotation;
        }
    }

    fn link_up(&mut self, chain: &[BoneId]) {
        self.solver.links.clear();
        let mut scale = 1.0;
        for (place, &index) in chain.iter().enumerate() {
            let (bone, pose) = (&self.graph.bones[index].bone, &self.poses[index]);
            let offset = chain
                .get(place + 1)
                .map_or(pose.reach, |&next| self.poses[next].joint - bone.pivot);
            scale *= pose.scale;
            self.solver.links.push(Link::new(bone, pose, offset * scale));
        }
    }
}
