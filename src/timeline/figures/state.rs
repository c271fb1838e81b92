//! Runs the steps that pose bones, and reads their results.

use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec3};
use index_vec::{IndexVec, index_vec};

use super::bone_poses::BonePoses;
use super::channels::{BoneChannels, TrackValues};
use super::retargeting::{follow_sources, keep_limits};
use super::solving::{self, SolverGoal};
use crate::math::{Transform, Value};
use crate::rig::ik::{ChainSolver, Link, Solution};
use crate::rig::{BodyPart, BoneId, Channel, KeyedPose, PosedBone};
use crate::skeleton::{JointPose, RigidPose};
use crate::timeline::bone_sources::Recorded;
use crate::timeline::graph::Graph;
use crate::timeline::ids::{ClipId, ModelId, SolverId};
use crate::timeline::query::FigureToken;

/// The poses of a graph's bones at one time.
#[derive(Debug)]
pub struct FigureState<'a> {
    graph: &'a Graph,
    /// The pose that each recording or player gives.
    sampled: IndexVec<ClipId, RigidPose>,
    bones: BonePoses<'a>,
    /// For each bone, whether a limit changed its keyed rotation.
    clamped: IndexVec<BoneId, bool>,
    misses: IndexVec<SolverId, f64>,
    chain_solver: ChainSolver,
}

impl<'a> FigureState<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            sampled: index_vec![RigidPose::default(); graph.clips.len()],
            bones: BonePoses::new(graph),
            clamped: index_vec![false; graph.bones.len()],
            misses: index_vec![0.0; graph.solvers.len()],
            chain_solver: ChainSolver::default(),
        }
    }

    /// Samples one figure's recording or clips.
    pub fn play(&mut self, clip: ClipId, time: f64) {
        self.graph.clips[clip].sample(time, &mut self.sampled[clip]);
    }

    /// Poses a bone before any IK. `follow_weights` has the weight of each joint that it follows.
    pub fn pose(&mut self, id: BoneId, values: &TrackValues, follow_weights: &[f64]) {
        let bone = self.bones.bone(id);
        let channels = self.channels(id, values);
        let KeyedPose { mut pose, mut angles, is_clamped } =
            bone.pose(self.bones.parent_tail(id), |channel| channels.keyed(channel));

        if self.add_sampled_pose(id, &mut pose) {
            angles = None;
        }
        if !self.graph.retargets.is_empty() {
            if follow_sources(id, follow_weights, &self.bones, &mut pose) {
                keep_limits(bone, &mut pose, &mut self.chain_solver);
                angles = None;
            }
            let parent = self.bones.parent_world_before_ik(id);
            self.bones.world_before_ik[id] = parent.after(&bone.local(&pose));
        }

        self.bones.local[id] = pose;
        self.bones.angles[id] = angles;
        self.clamped[id] = is_clamped;
    }

    /// Adds what a recording or a player gives to a bone's keyed pose. Returns whether any does.
    fn add_sampled_pose(&self, id: BoneId, pose: &mut JointPose) -> bool {
        if let Some(recorded) = self.recorded(id) {
            pose.translation += recorded.translation;
            pose.rotation = recorded.rotation * pose.rotation;
            pose.tail = recorded.tail;
            return true;
        }
        if let Some(played) = &self.graph.bones[id].played {
            let sampled = &self.sampled[played.clip].pose.joints[played.joint];
            pose.translation += sampled.translation - played.rest.translation;
            pose.rotation = sampled.rotation * played.rest.rotation.conjugate() * pose.rotation;
            return true;
        }
        false
    }

    /// Turns a posed bone further, in its own joint space.
    pub fn turn(&mut self, id: BoneId, turn: DQuat) {
        self.bones.local[id].rotation *= turn;
    }

    /// Turns a solver's bones toward a goal. An IK starts from the pose `detour`, if one is given.
    pub fn solve(&mut self, id: SolverId, goal: &SolverGoal, detour: Option<&[Link]>) {
        let solver = &self.graph.solvers[id];
        self.misses[id] =
            solving::solve(solver, goal, detour, &mut self.chain_solver, &mut self.bones);
    }

    /// Poses a bone so that placing it gives `world`. Its parent must have been placed.
    pub fn pose_at(&mut self, id: BoneId, world: &Transform) {
        let to_parent = self.bones.parent_world(id).inverse().after(world);
        self.bones.bone(id).pose_from_local(&mut self.bones.local[id], to_parent);
    }

    /// Works out where a posed bone is in the world. Its parent must have been placed.
    pub fn place(&mut self, id: BoneId) {
        self.bones.world[id] = self.bones.parent_world(id).after(&self.bones.to_parent(id));
    }

    /// The transform from a bone's joint space to world space.
    pub fn world(&self, id: BoneId) -> Transform {
        self.bones.world[id]
    }

    /// The transform from a bone's joint space to parent space.
    pub fn local(&self, id: BoneId) -> Transform {
        self.bones.to_parent(id)
    }

    /// The position of a bone's joint, in world space.
    ///
    /// Where it can, this works from the parent, since the bone's own pose may be waiting on this
    /// very value.
    pub fn head(&self, id: BoneId, values: &TrackValues) -> DVec3 {
        let rigged = &self.graph.bones[id];
        let needs_own_pose = !rigged.follows.is_empty()
            || rigged.is_placed_from_outside()
            || rigged.played.is_some();
        let joint = if needs_own_pose {
            self.bones.local[id].translation
        } else {
            let translate = self.channels(id, values).keyed(Channel::Translate);
            let recorded = self.recorded(id).map_or(DVec3::ZERO, |recorded| recorded.translation);
            rigged.bone.joint(self.bones.parent_tail(id), translate) + recorded
        };
        self.bones.parent_world(id).point(joint)
    }

    /// The position of a bone's tail, in world space.
    pub fn tail(&self, id: BoneId) -> DVec3 {
        self.bones.world[id].point(self.bones.tail(id))
    }

    /// The position of a bone's tail, in joint space.
    pub fn own_tail(&self, id: BoneId) -> DVec3 {
        self.bones.tail(id)
    }

    /// A vector of the figure that `carrier` carries, in world space. One with no head looks the way
    /// that it heads.
    pub fn figure_vector(&self, carrier: BoneId, token: FigureToken, time: f64) -> DVec3 {
        let player = self.graph.player_carried_by(carrier).expect("only a player has these tokens");
        let to_world = self.bones.world[carrier];
        match (token, &player.face) {
            (FigureToken::Position, _) => to_world.point(player.position(time)),
            (FigureToken::Gaze, Some(face)) => {
                let joint = face.gazing_joint();
                self.bones.world[carrier + 1 + joint].rotation * player.figure.forward_in(joint)
            }
            (FigureToken::Heading | FigureToken::Gaze, _) => {
                to_world.rotation * player.heading(time)
            }
        }
    }

    /// A channel's keyed value, within the limits where it alone turns the bone.
    pub fn channel(&self, id: BoneId, channel: Channel, values: &TrackValues) -> Value {
        // Only a bone's length needs its recording, which may not have been sampled otherwise.
        if channel == Channel::Length
            && let Some(recorded) = self.recorded(id)
        {
            return Value::number(recorded.length());
        }
        self.channels(id, values).shown(channel)
    }

    /// Whether a limit changed a bone's keyed rotation.
    pub fn is_clamped(&self, id: BoneId) -> bool {
        self.clamped[id]
    }

    pub fn has_zero_scale(&self, id: BoneId) -> bool {
        self.bones.local[id].uniform_scale() == 0.0
    }

    pub fn has_finite_rotation(&self, id: BoneId) -> bool {
        self.bones.local[id].rotation.is_finite()
    }

    /// How far a solver fell short, in world units: 0 for a hit, and NaN for a goal that is not
    /// finite.
    pub fn miss(&self, solver: SolverId) -> f64 {
        self.misses[solver]
    }

    /// The solution of the solver that ran last, if it searched for one.
    pub fn take_latest_solution(&mut self) -> Option<Solution> {
        self.chain_solver.solution.take()
    }

    /// A bone and all the bones below it, as a mannequin draws them.
    pub fn segments(&self, root: BoneId, values: &TrackValues) -> Vec<PosedBone> {
        let subtree = self.graph.subtree(root);
        let index_of: HashMap<BoneId, usize> = subtree.iter().copied().zip(0..).collect();
        let mut posed = Vec::with_capacity(subtree.len());
        for id in subtree {
            let bone = self.bones.bone(id);
            let length = self.drawn_length(id);
            let own_name = bone.name.rsplit('.').next().unwrap_or_default();
            posed.push(PosedBone {
                head: self.head(id, values),
                tail: self.tail(id),
                length: length.unwrap_or(0.0) * self.bones.world[id].scale.abs(),
                parent: bone.parent.and_then(|parent| index_of.get(&parent).copied()),
                role: if length.is_some() {
                    BodyPart::from_name(own_name)
                } else {
                    BodyPart::Hidden
                },
            });
        }
        posed
    }

    /// The length at which the mannequin draws a bone, in joint space, or `None` if it is left out.
    fn drawn_length(&self, id: BoneId) -> Option<f64> {
        match self.graph.bones[id].recorded {
            None => Some(self.bones.local[id].length()),
            Some(Recorded::Carrier) => None,
            Some(Recorded::Joint { clip, joint, .. }) if self.graph.clips[clip].hides(joint) => {
                None
            }
            Some(Recorded::Joint { rest_length, .. }) => Some(rest_length),
        }
    }

    /// The transform from the joint space of each of a model's nodes to world space, and the weight
    /// of each of its morphs.
    pub fn model_pose(&self, model: ModelId, values: &TrackValues) -> (Vec<DAffine3>, Vec<f64>) {
        let instance = &self.graph.models[model];
        let sampled = &self.sampled[instance.clip];

        let mut worlds = Vec::with_capacity(sampled.stretches.len());
        for (bone, &stretch) in instance.bones().zip(&sampled.stretches) {
            let [x, y, z, origin] = self.bones.world[bone].rows();
            worlds.push(DAffine3::from_cols(x, y, z, origin) * DAffine3::from_mat3(stretch));
        }

        let mut weights = Vec::with_capacity(instance.morphs.len());
        for (track, &played) in instance.morphs.iter().zip(&sampled.pose.morph_weights) {
            weights.push(track.map_or(played, |track| values[track].part(0)));
        }
        (worlds, weights)
    }

    fn channels<'v>(&self, id: BoneId, values: &'v TrackValues) -> BoneChannels<'v>
    where
        'a: 'v,
    {
        BoneChannels { rigged: &self.graph.bones[id], values }
    }

    /// The sampled pose of a bone that is a joint of a MOTION or a MODEL.
    fn recorded(&self, id: BoneId) -> Option<&JointPose> {
        match self.graph.bones[id].recorded? {
            Recorded::Joint { clip, joint, .. } => Some(&self.sampled[clip].pose.joints[joint]),
            Recorded::Carrier => None,
        }
    }
}
