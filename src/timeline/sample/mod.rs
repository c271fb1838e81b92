//! Runs a timeline's steps at one time, and reads the results.

mod bodies;

use std::mem;

use glam::DAffine3;
use index_vec::{IndexVec, index_vec};

use super::Timeline;
use super::baked_tables::BakedTables;
use super::body::BodyReading;
use super::crowd::PoseInstance;
use super::figures::{FigureState, SolverGoal};
use super::ids::{BodyId, ModelId, SolverId, TrackId, TrajectoryId};
use super::query::{Probe, Quantity, Space};
use super::reference::Reference;
use super::step::{Step, StepList};
use super::track::{Phrase, TrackSource};
use crate::formula::Formula;
use crate::frames::Frame;
use crate::math::{Precision, Transform, Value};
use crate::rig::{BoneId, PosedBone};
use crate::trajectory::Playhead;

/// The state of a timeline at one time.
///
/// Only what the last list of steps covers is up to date. A sample is reused from frame to frame to
/// save allocating, but no result depends on where it was before.
#[derive(Debug)]
pub struct Sample<'a> {
    timeline: &'a Timeline,
    time: f64,
    values: IndexVec<TrackId, Value>,
    figures: FigureState<'a>,
    bodies: IndexVec<BodyId, BodyReading>,
    /// Scratch space for running formulas.
    stack: Vec<Value>,
    /// Scratch space for the weights of the RETARGETs that one bone follows.
    follow_weights: Vec<f64>,
    /// The sample that serves references to other times.
    at_other_time: Option<Box<Sample<'a>>>,
}

/// Whether an attachment that starts at exactly the sampled time is in effect.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NewAttachments {
    Applied,
    Ignored,
}

impl<'a> Sample<'a> {
    pub fn new(timeline: &'a Timeline) -> Self {
        let graph = &timeline.graph;
        Self {
            timeline,
            time: 1.0,
            values: graph
                .tracks
                .iter()
                .map(|track| track.constant().unwrap_or(Value::ZERO))
                .collect(),
            figures: FigureState::new(graph),
            bodies: index_vec![BodyReading::default(); graph.bodies.len()],
            stack: Vec::new(),
            follow_weights: Vec::new(),
            at_other_time: None,
        }
    }

    /// Brings what `steps` covers up to an output frame.
    pub fn go_to_frame(&mut self, frame: Frame, steps: &StepList) {
        self.go_to(self.timeline.timing.time_of(frame), steps);
    }

    /// Brings what `steps` covers up to `time`, which is in the script's frames.
    pub fn go_to(&mut self, time: f64, steps: &StepList) {
        self.run(time, steps, &self.timeline.baked, NewAttachments::Applied);
    }

    /// Does what [`Self::go_to`] does, but with tables that a bake is still filling.
    pub(super) fn run(
        &mut self,
        time: f64,
        steps: &StepList,
        tables: &BakedTables,
        new_attachments: NewAttachments,
    ) {
        self.time = time;
        for step in steps.iter() {
            match step {
                Step::Track(track) => self.run_track(track, tables),
                Step::Clip(clip) => self.figures.play(clip, time),
                Step::Pose(bone) => self.pose_bone(bone, tables),
                Step::Solve(solver) => self.solve(solver, tables),
                Step::Place(bone) => self.place(bone, tables, new_attachments),
            }
        }
    }

    fn run_track(&mut self, id: TrackId, tables: &BakedTables) {
        let track = &self.timeline.graph.tracks[id];
        self.values[id] = match &track.source {
            TrackSource::Curve(curve) => curve.at(self.time),
            TrackSource::Formula(formula) => self.evaluate(formula, tables),
            &TrackSource::Spring(spring) => match &tables.springs[spring] {
                Some(motion) => motion.at(self.time),
                None => self.values[self.timeline.graph.springs[spring].target],
            },
        };
        if track.is_text() {
            for value in self.shown_phrases(id).iter().filter_map(Phrase::track) {
                self.run_track(value, tables);
            }
        }
    }

    fn pose_bone(&mut self, bone: BoneId, tables: &BakedTables) {
        let graph = &self.timeline.graph;
        self.follow_weights.clear();
        for follow in &graph.bones[bone].follows {
            let weight =
                self.evaluate_weight(graph.retargets[follow.retarget].weight.as_ref(), tables);
            self.follow_weights.push(weight);
        }
        self.figures.pose(bone, &self.values, &self.follow_weights);
        if let Some(member) = graph.bones[bone].sway
            && let Some(motion) = &tables.sways[member.sway]
        {
            self.figures.turn(bone, motion.turn_at(member.index, self.time));
        }
    }

    fn solve(&mut self, id: SolverId, tables: &BakedTables) {
        let solver = &self.timeline.graph.solvers[id];
        let goal = SolverGoal {
            target: self.evaluate(&solver.target, tables),
            guide: solver.guide.as_ref().map(|guide| self.evaluate(guide, tables)),
            weight: self.evaluate_weight(solver.weight.as_ref(), tables),
        };
        self.figures.solve(id, &goal, tables.detours[id].pose_near(self.time));
    }

    fn place(&mut self, bone: BoneId, tables: &BakedTables, new_attachments: NewAttachments) {
        let mut world = self.attached_world(bone, tables, new_attachments);
        if let Some(body) = self.timeline.graph.bones[bone].body {
            self.read_body(body, tables);
            world = self
                .simulated_world(body, tables)
                .or(world)
                .or_else(|| Some(self.moved_world(body)));
        }
        if let Some(world) = world {
            self.figures.pose_at(bone, &world);
        }
        self.figures.place(bone);
    }

    /// Where a bone's latest attachment puts it in the world, if any has begun.
    fn attached_world(
        &self,
        bone: BoneId,
        tables: &BakedTables,
        new_attachments: NewAttachments,
    ) -> Option<Transform> {
        let graph = &self.timeline.graph;
        let attachments = &graph.bones[bone].attachments;
        let begun = attachments.partition_point(|&id| match new_attachments {
            NewAttachments::Applied => graph.attachments[id].from <= self.time,
            NewAttachments::Ignored => graph.attachments[id].from < self.time,
        });
        let &latest = attachments[..begun].last()?;

        let attachment = &graph.attachments[latest];
        let grip = &tables.attachments.grips[latest];
        if self.time < attachment.until {
            Some(self.figures.world(attachment.carrier).after(&grip.held))
        } else {
            Some(grip.released)
        }
    }

    fn evaluate(&mut self, formula: &Formula<Reference>, tables: &BakedTables) -> Value {
        let mut stack = mem::take(&mut self.stack);
        let value =
            formula.run(&mut stack, |reference, time| self.value_of(reference, time, tables));
        self.stack = stack;
        value
    }

    /// A weight runs from 0 to 1, and is 1 unless it is given.
    fn evaluate_weight(
        &mut self,
        weight: Option<&Formula<Reference>>,
        tables: &BakedTables,
    ) -> f64 {
        match weight {
            Some(weight) => self.evaluate(weight, tables).part(0).clamp(0.0, 1.0),
            None => 1.0,
        }
    }

    /// `other_time` is the time that the expression gives for the reference, if any.
    fn value_of(
        &mut self,
        reference: Reference,
        other_time: Option<f64>,
        tables: &BakedTables,
    ) -> Value {
        let timeline = self.timeline;
        match reference {
            Reference::Variable(variable) => {
                Value::number(variable.value_at(self.time, &timeline.timing))
            }
            Reference::Now(probe) => self.read(probe),
            Reference::Fixed(_, id) => tables.attachments.fixed_values[id],
            Reference::Shifted(probe, shift) => {
                let Some(time) = other_time.filter(|time| time.is_finite()) else {
                    return Value::number(f64::NAN);
                };
                let other =
                    self.at_other_time.get_or_insert_with(|| Box::new(Sample::new(timeline)));
                other.run(time, &timeline.schedule.shifts[shift], tables, NewAttachments::Applied);
                other.read(probe)
            }
        }
    }

    pub fn read(&self, probe: Probe) -> Value {
        let value = match probe.quantity {
            Quantity::Track(track) => self.values[track],
            Quantity::Channel(bone, channel) => self.figures.channel(bone, channel, &self.values),
            Quantity::Head(bone) => Value::from_vec3(self.figures.head(bone, &self.values)),
            Quantity::Tail(bone) => Value::from_vec3(self.figures.tail(bone)),
            Quantity::Figure(carrier, token) => {
                Value::from_vec3(self.figures.figure_vector(carrier, token, self.time))
            }
            Quantity::Body(body, token) => self.body_value(body, token),
            Quantity::Atom(id, atom) => {
                let instance = &self.timeline.graph.trajectories[id];
                let position = instance.position(atom, self.playhead(id));
                Value::from_vec3(self.figures.world(instance.carrier).point(position))
            }
            Quantity::Presence(id, atom) => Value::number(
                self.timeline.graph.trajectories[id].presence(atom, self.playhead(id)),
            ),
            Quantity::Quat(bone, space) => {
                Value::from_rotation(self.transform(bone, space).rotation, 4)
            }
        };
        match probe.part {
            Some(part) => Value::number(value.part(part)),
            None => value,
        }
    }

    /// The point that a solver reaches for, in world space. The solver must have run.
    pub(super) fn solver_target(&mut self, id: SolverId) -> Value {
        let timeline = self.timeline;
        self.evaluate(&timeline.graph.solvers[id].target, &timeline.baked)
    }

    /// A track's value. For a TEXT, that is the index of the text that is shown.
    pub(super) fn track_value(&self, track: TrackId) -> Value {
        self.values[track]
    }

    /// What a TEXT says.
    pub fn text(&self, track: TrackId) -> String {
        let mut text = String::new();
        for phrase in self.shown_phrases(track) {
            match phrase {
                Phrase::Words(words) => text += words,
                Phrase::Value { track, decimals } => {
                    text += &format_value(self.values[*track], *decimals)
                }
            }
        }
        text
    }

    /// The pieces of the text that a track shows. There are none unless it is a TEXT.
    pub(super) fn shown_phrases(&self, track: TrackId) -> &'a [Phrase] {
        let texts = &self.timeline.graph.tracks[track].texts;
        texts.get(self.values[track].part(0) as usize).map_or(&[], Vec::as_slice)
    }

    /// The transform from a bone's own frame to `space`.
    pub fn transform(&self, bone: BoneId, space: Space) -> Transform {
        match space {
            Space::World => self.figures.world(bone),
            Space::Local => self.figures.local(bone),
        }
    }

    /// The transform from where a bone rests in the world to where it is.
    pub fn deformation(&self, bone: BoneId) -> Transform {
        self.figures.world(bone).after(&self.timeline.graph.bones[bone].rest.inverse())
    }

    /// A bone and all the bones below it, in world space.
    pub fn segments(&self, root: BoneId) -> Vec<PosedBone> {
        self.figures.segments(root, &self.values)
    }

    /// The transform from each of a model's nodes to the world, and the weights of its morphs.
    pub fn model_pose(&self, model: ModelId) -> (Vec<DAffine3>, Vec<f64>) {
        self.figures.model_pose(model, &self.values)
    }

    /// The pose of its crowd that a model is in, if it is in one.
    pub fn pose_instance(&self, model: ModelId) -> Option<PoseInstance> {
        let graph = &self.timeline.graph;
        graph.pose_instance(model, self.time, self.figures.world(graph.models[model].carrier))
    }

    /// The moment of a trajectory that is shown.
    pub fn playhead(&self, id: TrajectoryId) -> Playhead {
        let instance = &self.timeline.graph.trajectories[id];
        instance.trajectory.playhead(self.values[instance.index].part(0))
    }

    pub(super) fn figures(&self) -> &FigureState<'a> {
        &self.figures
    }

    pub(super) fn figures_mut(&mut self) -> &mut FigureState<'a> {
        &mut self.figures
    }
}

/// Writes a value as a text shows it.
fn format_value(value: Value, decimals: Option<usize>) -> String {
    if let Some(number) = value.as_number() {
        return format_number(number, decimals);
    }
    let parts: Vec<String> =
        value.parts().iter().map(|&part| format_number(part, decimals)).collect();
    format!("<{}>", parts.join(", "))
}

fn format_number(number: f64, decimals: Option<usize>) -> String {
    let Some(decimals) = decimals else { return Precision::DISPLAY.to_string(number) };
    let rounded: f64 = format!("{number:.decimals$}").parse().unwrap_or(number);
    // Adding zero turns a negative zero into a positive one.
    format!("{:.decimals$}", rounded + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timeline::testing::timeline_of;

    #[test]
    fn a_text_takes_one_step_however_many_keys_it_has() {
        let script = "FRAMES:50\nFOR:i=1..50:TEXT:Label:i=\"{frame * i}\"";
        let timeline = timeline_of(script);
        let query = timeline.graph.token("Label").unwrap().unwrap();
        let steps = timeline.steps_for([query]);
        assert_eq!(steps.iter().count(), 1);

        let mut sample = Sample::new(&timeline);
        sample.go_to(7.5, &steps);
        assert_eq!(sample.text(query.track().unwrap()), "52.5");
    }

    #[test]
    fn a_value_that_rounds_to_zero_has_no_minus_sign() {
        assert_eq!(format_value(Value::from_parts(&[-0.004, -0.006]), Some(2)), "<0.00, -0.01>");
    }
}
