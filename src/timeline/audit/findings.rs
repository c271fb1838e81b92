//! Looks at samples, and collects the faults of many frames.

use std::collections::BTreeMap;

use super::faults::{Fault, Occurrences};
use crate::diagnostic::Problems;
use crate::frames::{Frame, FrameSet};
use crate::math::Value;
use crate::timeline::graph::Graph;
use crate::timeline::sample::Sample;
use crate::timeline::step::{Step, StepList};
use crate::timeline::track::Phrase;

/// What an audit has found on a run of frames.
pub struct Findings {
    faults: BTreeMap<Fault, Occurrences>,
    /// For each watched formula, the frames on which a part of its value is zero.
    zeros: Vec<FrameSet>,
}

impl Findings {
    pub fn new(watched_formulas: usize) -> Self {
        Self { faults: BTreeMap::new(), zeros: vec![FrameSet::default(); watched_formulas] }
    }

    pub fn note_zero(&mut self, formula: usize, frame: Frame) {
        self.zeros[formula].push(frame);
    }

    /// Notes the faults of `steps`, which the sample has just run. Returns whether all of their
    /// results are finite.
    pub fn inspect(&mut self, sample: &Sample<'_>, steps: &StepList, frame: Frame) -> bool {
        for step in steps.iter() {
            self.note_warnings(sample, step, frame);
            if let Some(fault) = non_finite_result(sample, step) {
                // Any later step that fails may do so only because of this one.
                self.note(fault, frame);
                return false;
            }
        }
        true
    }

    fn note_warnings(&mut self, sample: &Sample<'_>, step: Step, frame: Frame) {
        let figures = sample.figures();
        match step {
            Step::Pose(bone) => {
                if figures.is_clamped(bone) {
                    self.note(Fault::Clamped(bone), frame);
                }
                if figures.has_zero_scale(bone) {
                    self.note(Fault::ZeroScale(bone), frame);
                }
            }
            Step::Solve(solver) => {
                let distance = figures.miss(solver);
                if distance > 0.0 {
                    self.faults.entry(Fault::Missed(solver)).or_default().add_miss(frame, distance);
                }
            }
            Step::Track(_) | Step::Clip(_) | Step::Place(_) => {}
        }
    }

    fn note(&mut self, fault: Fault, frame: Frame) {
        self.faults.entry(fault).or_default().frames.push(frame);
    }

    /// Joins these findings to those of later frames.
    pub fn followed_by(mut self, later: Self) -> Self {
        for (fault, occurrences) in later.faults {
            self.faults.entry(fault).or_default().append(occurrences);
        }
        for (frames, later_frames) in self.zeros.iter_mut().zip(later.zeros) {
            frames.append(later_frames);
        }
        self
    }

    /// Reports the faults, and returns the frames on which each watched formula has a zero.
    pub fn report(self, graph: &Graph, problems: &mut Problems) -> Vec<FrameSet> {
        for (fault, occurrences) in &self.faults {
            problems.push(fault.describe(occurrences, graph));
        }
        self.zeros
    }
}

/// The fault of a step whose result POV-Ray could not be given.
fn non_finite_result(sample: &Sample<'_>, step: Step) -> Option<Fault> {
    let figures = sample.figures();
    match step {
        Step::Track(track) => {
            let shown_values = sample.shown_phrases(track).iter().filter_map(Phrase::track);
            let mut tracks = shown_values.chain([track]);
            tracks
                .find(|&track| !sample.track_value(track).is_writable())
                .map(Fault::TrackNotFinite)
        }
        Step::Pose(bone) if !figures.has_finite_rotation(bone) => Some(Fault::BoneNotFinite(bone)),
        Step::Solve(solver) if figures.miss(solver).is_nan() => {
            Some(Fault::SolverNotFinite(solver))
        }
        Step::Place(bone) => {
            let world = figures.world(bone);
            let numbers = Value::from_parts(&world.translation.extend(world.scale).to_array());
            if numbers.is_writable() { None } else { Some(Fault::BoneNotFinite(bone)) }
        }
        _ => None,
    }
}
