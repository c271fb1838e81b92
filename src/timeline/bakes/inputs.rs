//! Hashes the part of a timeline that a bake samples.
//!
//! Tracks and bones are hashed by name, never by id, and no place in the script is hashed. So the
//! key stays the same when lines that the bake does not need are added, changed or moved.

use crate::bake::KeyHasher;
use crate::curve::{Curve, Series, Shape};
use crate::formula::Formula;
use crate::rig::{Bone, BoneId, Channel};
use crate::timeline::Timeline;
use crate::timeline::dependencies::{formulas_of, sampled_needs, with_all_needs};
use crate::timeline::graph::Graph;
use crate::timeline::ids::{BodyId, SolverId, TrajectoryId};
use crate::timeline::query::{BodyToken, Probe, Quantity};
use crate::timeline::reference::{Reference, Variable};
use crate::timeline::step::Step;

/// Writes parts of a timeline to a key. The tables that are baked so far count as parts too.
pub struct InputHasher<'a> {
    timeline: &'a Timeline,
    graph: &'a Graph,
    hasher: &'a mut KeyHasher,
}

impl<'a> InputHasher<'a> {
    pub fn new(timeline: &'a Timeline, hasher: &'a mut KeyHasher) -> Self {
        Self { timeline, graph: &timeline.graph, hasher }
    }

    /// Hashes the `wanted` steps, and all that they read at any time.
    pub fn steps(&mut self, wanted: Vec<Step>) {
        let steps = with_all_needs(wanted, |step| sampled_needs(self.graph, step));
        self.hasher.count(steps.len());
        for step in steps {
            self.step(step);
        }
    }

    fn step(&mut self, step: Step) {
        let graph = self.graph;
        match step {
            Step::Track(track) => {
                self.hasher.text("track");
                self.hasher.text(&graph.tracks[track].name);
                if let Some(curve) = graph.tracks[track].curve() {
                    hash_curve(curve, self.hasher);
                }
                if let Some(spring) = graph.tracks[track].spring()
                    && let Some(motion) = &self.timeline.baked.springs[spring]
                {
                    for numbers in &motion.parts {
                        self.hasher.numbers(numbers);
                    }
                }
            }
            Step::Clip(clip) => {
                self.hasher.text("clip");
                self.hasher.count(clip.index());
                graph.clips[clip].hash_inputs(self.hasher);
            }
            Step::Pose(bone) => {
                self.hasher.text("pose");
                self.bone(bone);
                self.sway(bone);
            }
            Step::Solve(solver) => {
                self.hasher.text("solve");
                self.solver(solver);
            }
            Step::Place(bone) => {
                self.hasher.text("place");
                self.attachments(bone);
                if let Some(body) = graph.bones[bone].body {
                    self.body(body);
                }
            }
        }

        let formulas = formulas_of(graph, step);
        self.hasher.count(formulas.len());
        for formula in formulas {
            self.formula(formula);
        }
    }

    pub fn bone_name(&mut self, bone: BoneId) {
        self.hasher.text(&self.graph.bones[bone].bone.name);
    }

    /// Hashes a bone's shape, and the names of all that poses it.
    fn bone(&mut self, bone: BoneId) {
        let graph = self.graph;
        let rigged = &graph.bones[bone];
        self.hasher.debug(&Bone { parent: None, ..rigged.bone.clone() });
        self.hasher.debug(&graph.parent(bone).map(|parent| &graph.bones[parent].bone.name));
        // The track of a channel is named after the bone and the channel.
        self.hasher.debug(&Channel::ALL.map(|channel| rigged.track(channel).is_some()));
        self.hasher.debug(&rigged.solver.is_some());
        self.hasher.debug(&rigged.is_attached());
        self.hasher.debug(&rigged.recorded);
        self.hasher.debug(&rigged.played);

        self.hasher.debug(&rigged.follows);
        for follow in &rigged.follows {
            self.bone_name(follow.source);
            graph.retargets[follow.retarget].hash_inputs(self.hasher);
        }
    }

    fn sway(&mut self, bone: BoneId) {
        if let Some(member) = self.graph.bones[bone].sway
            && let Some(motion) = &self.timeline.baked.sways[member.sway]
        {
            for turn in &motion.turns[member.index] {
                self.hasher.numbers(&turn.to_array());
            }
        }
    }

    fn solver(&mut self, id: SolverId) {
        let solver = &self.graph.solvers[id];
        self.hasher.count(solver.chain.len());
        for &bone in &solver.chain {
            self.bone_name(bone);
        }
        self.hasher.debug(&solver.kind);
        self.hasher.debug(&solver.guide.is_some());
        self.hasher.debug(&self.timeline.baked.detours[id]);
    }

    fn attachments(&mut self, bone: BoneId) {
        self.bone_name(bone);
        let attachments = &self.graph.bones[bone].attachments;
        self.hasher.count(attachments.len());
        for &id in attachments {
            let attachment = &self.graph.attachments[id];
            self.bone_name(attachment.carrier);
            self.hasher.numbers(&[attachment.from, attachment.until]);
            self.hasher.debug(&attachment.snaps);
            self.hasher.debug(&self.timeline.baked.attachments.grips[id]);
        }
    }

    fn body(&mut self, id: BodyId) {
        let body = &self.graph.bodies[id];
        let movement = &body.movement;
        self.hasher.debug(&(movement.placement, movement.middle, body.center, body.walks));
        for track in movement.tracks() {
            self.hasher.debug(&track.map(|track| &self.graph.tracks[track].name));
        }
        self.hasher.debug(
            &movement
                .carrier
                .map(|bone| (&self.graph.bones[bone].bone.name, self.graph.bones[bone].rest)),
        );
        self.hasher.debug(&self.graph.bones[body.bone].rest);
        if body.walks
            && let Some(player) = self.graph.player_carried_by(body.bone)
        {
            player.hash_inputs(self.hasher);
        }
        self.hasher.debug(&self.timeline.baked.world.as_ref().map(|world| world.key));
    }

    fn formula(&mut self, formula: &Formula<Reference>) {
        formula.hash_operations(self.hasher);
        for reference in formula.references() {
            match reference {
                Reference::Variable(variable) => self.variable(variable),
                Reference::Now(probe) | Reference::Shifted(probe, _) => self.probe(probe),
                Reference::Fixed(probe, id) => {
                    self.hasher.text("fixed");
                    self.probe(probe);
                    self.hasher.numbers(self.timeline.baked.attachments.fixed_values[id].parts());
                }
            }
        }
    }

    /// Hashes a variable with only as much of the timing as it depends on.
    fn variable(&mut self, variable: Variable) {
        // Every variable is linear in time, so its values at two times define it.
        let values = [1.0, 2.0].map(|time| variable.value_at(time, &self.timeline.timing));
        self.hasher.debug(&variable);
        self.hasher.numbers(&values);
    }

    /// Hashes what a probe reads. It may read a bone's shape without needing any step of that bone.
    pub fn probe(&mut self, probe: Probe) {
        match probe.quantity {
            Quantity::Track(track) => {
                self.hasher.text("track");
                self.hasher.text(&self.graph.tracks[track].name);
            }
            Quantity::Channel(bone, channel) => self.bone_token(bone, channel.name()),
            Quantity::Head(bone) => self.bone_token(bone, "head"),
            Quantity::Tail(bone) => self.bone_token(bone, "tail"),
            Quantity::Figure(carrier, token) => self.bone_token(carrier, token.name()),
            Quantity::Body(body, token) => {
                self.bone_token(self.graph.bodies[body].bone, token.name());
                if token == BodyToken::Impact {
                    self.hasher.numbers(&[self.timeline.timing.fps]);
                }
            }
            Quantity::Atom(id, atom) => self.atom(id, atom, "position"),
            Quantity::Presence(id, atom) => self.atom(id, atom, "present"),
            Quantity::Quat(bone, space) => {
                self.bone_token(bone, "quat");
                self.hasher.debug(&space);
            }
        }
        self.hasher.debug(&probe.part);
    }

    fn atom(&mut self, id: TrajectoryId, atom: u64, token: &str) {
        let instance = &self.graph.trajectories[id];
        self.bone_token(instance.carrier, token);
        self.hasher.debug(&atom);
        self.hasher.text(&instance.signature());
        for step in 0..instance.trajectory.step_count() {
            self.hasher.bytes(&instance.trajectory.fingerprint(step).to_le_bytes());
        }
    }

    fn bone_token(&mut self, bone: BoneId, token: &str) {
        self.hasher.text(token);
        self.bone(bone);
    }
}

fn hash_curve(curve: &Curve, hasher: &mut KeyHasher) {
    let Shape::Series(series) = &curve.shape else { return hasher.debug(curve) };

    // A table may hold millions of numbers, which are too slow to hash as text.
    let mut without_numbers = curve.clone();
    without_numbers.shape = Shape::Series(Series { parts: Vec::new(), ..series.clone() });
    hasher.debug(&without_numbers);
    hasher.count(series.parts.len());
    for signal in &series.parts {
        hasher.numbers(&signal.times);
        hasher.numbers(&signal.values);
    }
}
