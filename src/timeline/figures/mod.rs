//! Poses bones: from their keys, then from recordings, then by IK. It evaluates no formulas.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use index_vec::{IndexVec, index_vec};

use super::bone_sources::{Follow, Recorded};
use super::graph::Graph;
use super::ids::{ClipId, ModelId, SolverId, TrackId};
use super::performance::Performed;
use crate::math::{Transform, Value, arc, slerp};
use crate::rig::ik::{self, Goal, Link, TOLERANCE};
use crate::rig::{BodyPart, BoneId, BonePose, Channel, Segment, rotate_angles};
use crate::skeleton::JointPose;

type TrackValues = IndexVec<TrackId, Value>;

/// The values of a solver's formulas at one time.
#[derive(Clone, Copy)]
pub struct SolverGoal {
    pub target: Value,
    pub guide: Option<Value>,
    pub weight: f64,
}

/// The poses of a graph's bones at one time.
#[derive(Debug)]
pub struct FigureState<'a> {
    graph: &'a Graph,
    performed: IndexVec<ClipId, Performed>,
    poses: IndexVec<BoneId, BonePose>,
    /// From each bone to the world before any IK. Kept up only if something is retargeted.
    keyed_worlds: IndexVec<BoneId, Transform>,
    worlds: IndexVec<BoneId, Transform>,
    clamped: IndexVec<BoneId, bool>,
    misses: IndexVec<SolverId, f64>,
    solver: ik::ChainSolver,
}

impl<'a> FigureState<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let bones = graph.bones.len();
        Self {
            graph,
            performed: index_vec![Performed::default(); graph.clips.len()],
            poses: index_vec![BonePose::REST; bones],
            keyed_worlds: index_vec![Transform::IDENTITY; bones],
            worlds: index_vec![Transform::IDENTITY; bones],
            clamped: index_vec![false; bones],
            misses: index_vec![0.0; graph.solvers.len()],
            solver: ik::ChainSolver::default(),
        }
    }

    /// Samples one figure's recording or clips.
    pub fn play(&mut self, clip: ClipId, time: f64) {
        self.graph.clips[clip].sample(time, &mut self.performed[clip]);
    }

    /// Poses a bone so that placing it puts it at `world`. Its parent must have been placed.
    pub fn pose_at(&mut self, bone: BoneId, world: &Transform) {
        let local = self.parent_world(bone).inverse().after(world);
        let pose = &mut self.poses[bone];
        pose.joint = local.point(self.graph.bones[bone].bone.pivot);
        pose.rotation = local.rotation;
        pose.scale = local.scale;
        pose.angles = None;
    }

    /// Works out a posed bone's transform to the world. Its parent must have been placed.
    pub fn place(&mut self, bone: BoneId) {
        self.worlds[bone] = self.parent_world(bone).after(&self.local(bone));
    }

    /// The transform from a bone to the world.
    pub fn world(&self, bone: BoneId) -> Transform {
        self.worlds[bone]
    }

    /// A bone's tail, in its own frame.
    pub fn own_tail(&self, bone: BoneId) -> DVec3 {
        self.graph.bones[bone].bone.tail(&self.poses[bone])
    }

    /// Whether a limit changed a bone's keyed rotation.
    pub fn is_clamped(&self, bone: BoneId) -> bool {
        self.clamped[bone]
    }

    pub fn has_zero_scale(&self, bone: BoneId) -> bool {
        self.poses[bone].scale == 0.0
    }

    pub fn has_finite_rotation(&self, bone: BoneId) -> bool {
        self.poses[bone].rotation.is_finite()
    }

    /// How far a solver fell short, in world units: 0 for a hit, and NaN for a goal that is not
    /// finite.
    pub fn miss(&self, solver: SolverId) -> f64 {
        self.misses[solver]
    }

    /// The solution of the solver that ran last, if it searched for one.
    pub fn take_latest_solution(&mut self) -> Option<ik::Solution> {
        self.solver.solution.take()
    }

    fn keyed(&self, bone: BoneId, channel: Channel, values: &TrackValues) -> Option<Value> {
        self.graph.bones[bone].track(channel).map(|track| values[track])
    }

    fn recorded(&self, bone: BoneId) -> Option<&JointPose> {
        match self.graph.bones[bone].recorded? {
            Recorded::Joint { clip, joint, .. } => Some(&self.performed[clip].pose.joints[joint]),
            Recorded::Carrier => None,
        }
    }

    /// The tail of a bone's parent, in the parent's frame.
    fn parent_tail(&self, bone: BoneId) -> DVec3 {
        let bones = &self.graph.bones;
        bones[bone]
            .bone
            .parent
            .map_or(DVec3::ZERO, |parent| bones[parent].bone.tail(&self.poses[parent]))
    }

    fn parent_world(&self, bone: BoneId) -> Transform {
        self.graph.bones[bone].bone.parent.map_or(Transform::IDENTITY, |parent| self.worlds[parent])
    }

    /// The transform from a bone to its parent.
    pub fn local(&self, bone: BoneId) -> Transform {
        self.graph.bones[bone].bone.local(&self.poses[bone])
    }

    /// Poses a bone before any IK. `follow_weights` has the weight of each joint that it follows.
    pub fn pose(&mut self, index: BoneId, values: &TrackValues, follow_weights: &[f64]) {
        let bone = &self.graph.bones[index].bone;
        let (mut pose, clamped) =
            bone.pose(self.parent_tail(index), |channel| self.keyed(index, channel, values));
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
            self.retarget(index, &mut pose, &parent, follow_weights);
            self.keyed_worlds[index] = parent.after(&bone.local(&pose));
        }
        (self.poses[index], self.clamped[index]) = (pose, clamped);
    }

    /// The last clip takes its weight, each earlier one takes its own out of what is left, and the
    /// keyed pose has the rest. So `Fade` over 1 and `Fade` over `1 - Fade` both cross-fade.
    fn retarget(
        &mut self,
        index: BoneId,
        pose: &mut BonePose,
        parent: &Transform,
        weights: &[f64],
    ) {
        let graph = self.graph;
        let (mut blended, mut taken) = (pose.rotation, 0.0);
        for (follow, weight) in graph.bones[index].follows.iter().zip(weights).rev() {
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

    /// Turns a solver's bones toward a goal. An IK starts from the pose `detour`, if one is given.
    pub fn solve(&mut self, index: SolverId, goal: &SolverGoal, detour: Option<&[Link]>) {
        let graph = self.graph;
        let solver = &graph.solvers[index];
        self.solver.solution = None;
        let SolverGoal { target, guide, weight } = *goal;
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
            let miss = match detour {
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

    /// Worked out from the parent, since the bone's own pose may be waiting on this very value.
    pub fn head(&self, index: BoneId, values: &TrackValues) -> DVec3 {
        let rigged = &self.graph.bones[index];
        let joint = if rigged.follows.is_empty() && !rigged.is_attached() && rigged.played.is_none()
        {
            let keyed = rigged
                .bone
                .joint(self.parent_tail(index), self.keyed(index, Channel::Translate, values));
            keyed + self.recorded(index).map_or(DVec3::ZERO, |recorded| recorded.translation)
        } else {
            self.poses[index].joint
        };
        self.parent_world(index).point(joint)
    }

    pub fn tail(&self, bone: BoneId) -> DVec3 {
        self.worlds[bone].point(self.graph.bones[bone].bone.tail(&self.poses[bone]))
    }

    /// A channel's keyed value, within the limits where it alone turns the bone.
    pub fn channel(&self, index: BoneId, channel: Channel, values: &TrackValues) -> Value {
        let (rigged, bone) = (&self.graph.bones[index], &self.graph.bones[index].bone);
        let keyed = |channel| self.keyed(index, channel, values);
        let rotate = || {
            let angles = rotate_angles(keyed).unwrap_or_default();
            let is_alone = rigged.track(Channel::Angle).or(rigged.track(Channel::Orient)).is_none();
            if is_alone { bone.limits.clamp(bone.limits.unwind(angles)) } else { angles }
        };
        // Only a bone's length needs its recording, which may not have been sampled otherwise.
        if channel == Channel::Length
            && let Some(recorded) = self.recorded(index)
        {
            return Value::number(recorded.tail.length());
        }
        match (channel, keyed(channel)) {
            (Channel::Rotate, ..) => Value::from_vec3(rotate()),
            (Channel::RotatePart(axis), ..) => Value::number(rotate()[axis.index()]),
            (Channel::Angle, Some(angle))
                if rotate_angles(keyed).is_none() && keyed(Channel::Orient).is_none() =>
            {
                angle.map(|angle| bone.limits.about(bone.hinge).clamp(angle))
            }
            (_, value) => value.unwrap_or(channel.neutral()),
        }
    }

    /// A bone and all below it, in world space.
    pub fn segments(&self, root: BoneId, values: &TrackValues) -> Vec<Segment> {
        let bones = self.graph.subtree(root);
        let places: HashMap<BoneId, usize> = bones.iter().copied().zip(0..).collect();
        let segment = |&index: &BoneId| {
            let rigged = &self.graph.bones[index];
            let name = rigged.bone.name.rsplit('.').next().unwrap_or_default();
            let (length, role) = match rigged.recorded {
                Some(Recorded::Carrier) => (0.0, BodyPart::Hidden),
                Some(Recorded::Joint { clip, joint, .. })
                    if self.graph.clips[clip].hides(joint) =>
                {
                    (0.0, BodyPart::Hidden)
                }
                Some(Recorded::Joint { rest_length, .. }) => {
                    (rest_length, BodyPart::from_name(name))
                }
                None => (self.poses[index].reach.length(), BodyPart::from_name(name)),
            };
            Segment {
                head: self.head(index, values),
                tail: self.tail(index),
                length: length * self.worlds[index].scale.abs(),
                parent: rigged.bone.parent.and_then(|parent| places.get(&parent).copied()),
                role,
            }
        };
        bones.iter().map(segment).collect()
    }

    /// From each of a model's nodes to the world, and the weights of its morphs.
    pub fn model_pose(&self, model: ModelId, values: &TrackValues) -> (Vec<DAffine3>, Vec<f64>) {
        let instance = &self.graph.models[model];
        let performed = &self.performed[instance.clip];
        let world = |(bone, stretch): (BoneId, &DMat3)| {
            let [x, y, z, origin] = self.worlds[bone].rows();
            DAffine3::from_cols(x, y, z, origin) * DAffine3::from_mat3(*stretch)
        };
        let weights = instance
            .morphs
            .iter()
            .zip(&performed.pose.morph_weights)
            .map(|(track, &own)| track.map_or(own, |track| values[track].part(0)));
        (instance.bones().zip(&performed.stretches).map(world).collect(), weights.collect())
    }
}
