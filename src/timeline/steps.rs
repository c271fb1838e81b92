//! The steps of sampling, and which of them each needs.

use std::collections::HashSet;

use super::graph::{ClipId, Phrase, SolverId};
use super::{Graph, Motion, Origin, Probe, Quantity, Query, Recorded, Reference, Space, TrackId};
use crate::curve::{Curve, Shape};
use crate::formula::Formula;
use crate::math::{Axis, Value};
use crate::rig::{BoneId, Channel};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Track(TrackId),
    /// Samples a recording.
    Clip(ClipId),
    /// Poses a bone from its channels and recordings, before any IK.
    Pose(BoneId),
    Solve(SolverId),
    /// Places a bone in the world.
    Place(BoneId),
}

/// The steps that some values need, in an order that works.
#[derive(Clone, Debug, Default)]
pub struct StepList(pub(super) Vec<Step>);

impl Graph {
    /// Every step, in the order that [`Self::number_of`] counts them.
    pub(super) fn steps(&self) -> Vec<Step> {
        let tracks = self.tracks.indices().map(Step::Track);
        let bones = self.bones.indices().flat_map(|bone| [Step::Pose(bone), Step::Place(bone)]);
        let clips = self.clips.indices().map(Step::Clip);
        tracks.chain(bones).chain(clips).chain(self.solvers.indices().map(Step::Solve)).collect()
    }

    pub(super) fn number_of(&self, step: Step) -> usize {
        let after_bones = self.tracks.len() + 2 * self.bones.len();
        match step {
            Step::Track(track) => track.index(),
            Step::Pose(bone) => self.tracks.len() + 2 * bone.index(),
            Step::Place(bone) => self.tracks.len() + 2 * bone.index() + 1,
            Step::Clip(clip) => after_bones + clip.index(),
            Step::Solve(solver) => after_bones + self.clips.len() + solver.index(),
        }
    }

    pub(super) fn formulas_of(&self, step: Step) -> Vec<&Formula<Reference>> {
        match step {
            Step::Track(track) => match &self.tracks[track].motion {
                Motion::Formula(formula) => vec![formula],
                Motion::Curve(_) => Vec::new(),
            },
            Step::Pose(bone) => {
                let follows = self.bones[bone].follows.iter();
                follows
                    .filter_map(|follow| self.retargets[follow.retarget].weight.as_ref())
                    .collect()
            }
            Step::Solve(solver) => self.solvers[solver].formulas().collect(),
            Step::Clip(_) | Step::Place(_) => Vec::new(),
        }
    }

    /// The steps that must come before this one; with `any_time`, those at other times too.
    pub(super) fn needs(&self, step: Step, any_time: bool) -> Vec<Step> {
        let parent_of = |bone: BoneId| self.bones[bone].bone.parent;
        let mut needs = Vec::new();
        match step {
            Step::Track(track) => {
                needs.extend(self.tracks[track].former_needs.iter().filter(|_| any_time));
                if let Origin::Heading(path) | Origin::Measure(path) = self.tracks[track].origin {
                    needs.push(Step::Track(path));
                }
                needs.extend(self.tracks[track].texts.iter().flatten().filter_map(|phrase| {
                    match *phrase {
                        Phrase::Value { track, .. } => Some(Step::Track(track)),
                        Phrase::Words(_) => None,
                    }
                }));
            }
            Step::Clip(_) => {}
            Step::Pose(index) => {
                let bone = &self.bones[index];
                needs.extend(bone.channels.into_iter().flatten().map(Step::Track));
                needs.extend(
                    parent_of(index).map(Step::Pose).into_iter().chain(self.clip_step(index)),
                );
                needs.extend(bone.follows.iter().map(|follow| Step::Place(follow.source)));
            }
            Step::Solve(solver) => {
                let chain = &self.solvers[solver].chain;
                needs.extend(parent_of(chain[0]).map(Step::Place));
                needs.extend(chain.iter().copied().map(Step::Pose));
            }
            Step::Place(bone) => {
                let carriers = self.bones[bone].holds.iter().map(|hold| hold.carrier);
                needs.extend(
                    self.posing_steps(bone)
                        .chain(parent_of(bone).into_iter().chain(carriers).map(Step::Place)),
                );
            }
        }
        for reference in self.formulas_of(step).into_iter().flat_map(Formula::references) {
            match reference {
                Reference::Now(probe) => needs.extend(self.needs_of_probe(probe)),
                Reference::Shifted(probe, _) if any_time => {
                    needs.extend(self.needs_of_probe(probe));
                }
                _ => {}
            }
        }
        needs
    }

    fn clip_step(&self, bone: BoneId) -> Option<Step> {
        match self.bones[bone].recorded {
            Some(Recorded::Joint { clip, .. }) => Some(Step::Clip(clip)),
            _ => self.bones[bone].played.map(|(clip, ..)| Step::Clip(clip)),
        }
    }

    fn posing_steps(&self, bone: BoneId) -> impl Iterator<Item = Step> {
        [Step::Pose(bone)].into_iter().chain(self.bones[bone].solver.map(Step::Solve))
    }

    /// The steps after which a bone's pose within its parent is final.
    fn settling_steps(&self, bone: BoneId) -> impl Iterator<Item = Step> {
        self.posing_steps(bone).chain(self.bones[bone].holds.first().map(|_| Step::Place(bone)))
    }

    /// No more than is needed, so that a bone's angle or its IK may depend on its own head.
    pub(super) fn needs_of_probe(&self, probe: Probe) -> Vec<Step> {
        let tracks = |bone: BoneId, channels: &[Channel]| -> Vec<Step> {
            channels
                .iter()
                .filter_map(|&channel| self.bones[bone].track(channel))
                .map(Step::Track)
                .collect()
        };
        match probe.quantity {
            Quantity::Track(track) => vec![Step::Track(track)],
            Quantity::Tail(bone) | Quantity::Quat(bone, Space::World) => vec![Step::Place(bone)],
            Quantity::Quat(bone, Space::Local) => self.settling_steps(bone).collect(),
            Quantity::Head(bone) => {
                let mut needs = tracks(bone, &[Channel::Translate]);
                needs.extend(
                    self.bones[bone]
                        .bone
                        .parent
                        .map(Step::Place)
                        .into_iter()
                        .chain(self.clip_step(bone)),
                );
                needs.extend(self.bones[bone].follows.first().map(|_| Step::Pose(bone)));
                needs.extend(self.bones[bone].played.map(|_| Step::Pose(bone)));
                needs.extend(self.bones[bone].holds.first().map(|_| Step::Place(bone)));
                needs
            }
            Quantity::Channel(bone, Channel::Rotate) => {
                let [x, y, z] = Axis::ALL.map(Channel::RotatePart);
                tracks(bone, &[Channel::Rotate, x, y, z])
            }
            Quantity::Channel(bone, part @ Channel::RotatePart(_)) => {
                tracks(bone, &[part, Channel::Rotate]).into_iter().take(1).collect()
            }
            Quantity::Channel(bone, Channel::Length) => {
                tracks(bone, &[Channel::Length]).into_iter().chain(self.clip_step(bone)).collect()
            }
            Quantity::Channel(bone, channel) => tracks(bone, &[channel]),
        }
    }

    pub(super) fn needs_of_query(&self, query: Query) -> Vec<Step> {
        match query {
            Query::Value(probe) => self.needs_of_probe(probe),
            Query::Model(model) => {
                let costume = &self.models[model];
                costume
                    .bones()
                    .map(Step::Place)
                    .chain(costume.morphs.iter().flatten().copied().map(Step::Track))
                    .collect()
            }
            Query::Text(track) => vec![Step::Track(track)],
            Query::Transform(bone, Space::World)
            | Query::Matrix(bone, Space::World)
            | Query::Deform(bone) => {
                vec![Step::Place(bone)]
            }
            Query::Transform(bone, Space::Local) | Query::Matrix(bone, Space::Local) => {
                self.settling_steps(bone).collect()
            }
            Query::Figure(bone) => self.subtree(bone).into_iter().map(Step::Place).collect(),
        }
    }

    fn closure(&self, mut pending: Vec<Step>, any_time: bool) -> HashSet<Step> {
        let mut reached = HashSet::new();
        while let Some(step) = pending.pop() {
            if reached.insert(step) {
                pending.extend(self.needs(step, any_time));
            }
        }
        reached
    }

    pub(super) fn step_list(&self, wanted: Vec<Step>, ranks: &[usize]) -> StepList {
        // A new sample already holds the constants.
        let changes =
            |step: &Step| !matches!(*step, Step::Track(track) if self.constant_of(track).is_some());
        let mut steps: Vec<Step> =
            self.closure(wanted, false).into_iter().filter(changes).collect();
        steps.sort_by_key(|&step| ranks[self.number_of(step)]);
        StepList(steps)
    }

    pub(super) fn constant_of(&self, track: TrackId) -> Option<Value> {
        match &self.tracks[track].motion {
            Motion::Curve(Curve { shape: Shape::Constant(value), .. }) => Some(*value),
            _ => None,
        }
    }

    /// The tracks written in the script that none of `queries` depends on.
    pub fn unused_tracks(&self, queries: impl IntoIterator<Item = Query>) -> Vec<TrackId> {
        let queries =
            queries.into_iter().chain(self.pins.iter().map(|pin| Query::Value(pin.probe)));
        let queries = queries.chain(self.titles.iter().flat_map(super::Title::queries));
        let used =
            self.closure(queries.flat_map(|query| self.needs_of_query(query)).collect(), true);
        let is_unused = |&track: &TrackId| {
            self.tracks[track].origin == Origin::Written
                && !used.contains(&Step::Track(track))
                && !self.walked.contains(&self.tracks[track].name)
        };
        self.tracks.indices().filter(is_unused).collect()
    }
}
