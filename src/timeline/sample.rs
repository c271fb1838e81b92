//! The state of a timeline at one time.

use std::mem;

use index_vec::{IndexVec, index_vec};

use super::graph::{ClipId, SolverId};
use super::performance::Performed;
use super::{Graph, Motion, Reference, Step, StepList, Timeline, TrackId, Variable};
use crate::formula::Formula;
use crate::frames::Frame;
use crate::math::{Transform, Value};
use crate::rig::{BoneId, BonePose, ik};

/// Reused from frame to frame to save allocating, but nothing in it carries over.
#[derive(Debug)]
pub struct Sample<'a> {
    timeline: &'a Timeline,
    pub(super) graph: &'a Graph,
    pub(super) time: f64,
    /// Whether a hold that starts at this very time is left out.
    pub(super) is_before_grabs: bool,
    pub(super) values: IndexVec<TrackId, Value>,
    pub(super) performed: IndexVec<ClipId, Performed>,
    pub(super) poses: IndexVec<BoneId, BonePose>,
    /// From each bone to the world before any IK. Kept up only if something is retargeted.
    pub(super) keyed_worlds: IndexVec<BoneId, Transform>,
    pub(super) worlds: IndexVec<BoneId, Transform>,
    /// For each bone, whether a limit changed its keyed rotation.
    pub(super) clamped: IndexVec<BoneId, bool>,
    /// For each solver, how far it fell short in world units: 0 for a hit, NaN for bad input.
    pub(super) misses: IndexVec<SolverId, f64>,
    pub(super) solver: ik::ChainSolver,
    stack: Vec<Value>,
    /// For time-shifted references.
    at_other_time: Option<Box<Sample<'a>>>,
}

impl<'a> Sample<'a> {
    pub fn new(timeline: &'a Timeline) -> Self {
        let graph = &timeline.graph;
        let bones = graph.bones.len();
        let constant = |track| graph.constant_of(track).unwrap_or(Value::ZERO);
        Self {
            timeline,
            graph,
            time: 1.0,
            is_before_grabs: false,
            values: graph.tracks.indices().map(constant).collect(),
            performed: index_vec![Performed::default(); graph.clips.len()],
            poses: index_vec![BonePose::REST; bones],
            keyed_worlds: index_vec![Transform::IDENTITY; bones],
            worlds: index_vec![Transform::IDENTITY; bones],
            clamped: index_vec![false; bones],
            misses: index_vec![0.0; graph.solvers.len()],
            solver: ik::ChainSolver::default(),
            stack: Vec::new(),
            at_other_time: None,
        }
    }

    pub fn go_to_frame(&mut self, frame: Frame, steps: &StepList) {
        self.go_to(self.timeline.timing.time_of(frame), steps);
    }

    /// Brings what `steps` covers up to `time`, in the script's frames.
    pub fn go_to(&mut self, time: f64, steps: &StepList) {
        let graph = self.graph;
        self.time = time;
        for &step in &steps.0 {
            match step {
                Step::Track(track) => {
                    self.values[track] = match &graph.tracks[track].motion {
                        Motion::Curve(curve) => curve.at(time),
                        Motion::Formula(formula) => self.evaluate(formula),
                    };
                }
                Step::Clip(clip) => graph.clips[clip].sample(time, &mut self.performed[clip]),
                Step::Pose(bone) => self.pose(bone),
                Step::Solve(solver) => self.solve(solver),
                Step::Place(bone) => {
                    self.follow_holds(bone);
                    self.worlds[bone] = self.parent_world(bone).after(&self.local(bone));
                }
            }
        }
    }

    pub(super) fn evaluate(&mut self, formula: &Formula<Reference>) -> Value {
        let mut stack = mem::take(&mut self.stack);
        let value = formula.run(&mut stack, |reference, time| self.follow(reference, time));
        self.stack = stack;
        value
    }

    fn follow(&mut self, reference: Reference, time: Option<f64>) -> Value {
        let (timeline, timing) = (self.timeline, &self.timeline.timing);
        match reference {
            Reference::Now(probe) => self.read(probe),
            Reference::Pinned(_, pin) => self.graph.pins[pin].value,
            Reference::Shifted(probe, shift) => {
                let Some(time) = time.filter(|time| time.is_finite()) else {
                    return Value::number(f64::NAN);
                };
                let at_other_time =
                    self.at_other_time.get_or_insert_with(|| Box::new(Sample::new(timeline)));
                at_other_time.go_to(time, &timeline.schedule.shifts[shift]);
                at_other_time.read(probe)
            }
            Reference::Variable(variable) => Value::number(match variable {
                Variable::Frame => self.time,
                Variable::Frames => f64::from(timing.script_frames),
                Variable::Fps => timing.script_fps,
                Variable::Time => timing.seconds_at(self.time),
                Variable::Clock => timing.clock_at(self.time),
            }),
        }
    }
}
