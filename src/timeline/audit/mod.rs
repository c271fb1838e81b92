//! Finds the problems that show only on certain frames, before anything is written.
//!
//! An audit samples just the steps that can go wrong, so a script of plain curves costs nothing.

mod faults;
mod findings;

use rayon::prelude::*;

use super::Timeline;
use super::dependencies::{all_steps, formulas_of, needs_of_probe};
use super::graph::Graph;
use super::query::Probe;
use super::sample::Sample;
use super::step::{Step, StepList};
use crate::diagnostic::Problems;
use crate::formula::Formula;
use crate::frames::{Frame, FrameSet, Moment};
use crate::rig::Channel;
use findings::Findings;

/// The frames are shared among threads in at most this many runs.
const MOST_CHUNKS: usize = 64;

/// Gives the moments that a frame shows, in order.
pub type MomentsOf<'a> = dyn Fn(Frame) -> Vec<Moment> + Sync + 'a;

/// See [`Timeline::audit`].
pub fn audit(
    timeline: &Timeline,
    frames: &[Frame],
    moments_of: &MomentsOf<'_>,
    watched: &[&Formula<Probe>],
    problems: &mut Problems,
) -> Vec<FrameSet> {
    let audit = Audit::new(timeline, watched);
    if audit.is_empty() {
        return Vec::new();
    }

    let chunk_length = frames.len().div_ceil(MOST_CHUNKS).max(1);
    let findings = frames
        .par_chunks(chunk_length)
        .map(|chunk| audit.inspect(chunk, moments_of))
        .reduce(|| Findings::new(watched.len()), Findings::followed_by);
    findings.report(&timeline.graph, problems)
}

/// What to sample on each frame.
struct Audit<'a> {
    timeline: &'a Timeline,
    watched: &'a [&'a Formula<Probe>],
    steps: StepList,
}

impl<'a> Audit<'a> {
    fn new(timeline: &'a Timeline, watched: &'a [&'a Formula<Probe>]) -> Self {
        let graph = &timeline.graph;
        let mut wanted = fallible_steps(graph);
        for probe in watched.iter().flat_map(|formula| formula.references()) {
            wanted.extend(needs_of_probe(graph, probe));
        }
        Self { timeline, watched, steps: timeline.schedule.order.step_list(wanted, graph) }
    }

    fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.watched.is_empty()
    }

    fn inspect(&self, frames: &[Frame], moments_of: &MomentsOf<'_>) -> Findings {
        let mut findings = Findings::new(self.watched.len());
        let mut sample = Sample::new(self.timeline);
        let mut stack = Vec::new();
        for Moment { frame, time } in frames.iter().flat_map(|&frame| moments_of(frame)) {
            sample.go_to(time, &self.steps);
            findings.inspect(&sample, &self.steps, frame);

            for (index, formula) in self.watched.iter().enumerate() {
                let value = formula.run(&mut stack, |probe, _| sample.read(probe));
                if value.parts().contains(&0.0) {
                    findings.note_zero(index, frame);
                }
            }
        }
        findings
    }
}

/// The steps that must be sampled to see every fault.
fn fallible_steps(graph: &Graph) -> Vec<Step> {
    let mut steps = all_steps(graph);
    steps.retain(|&step| is_fallible(step, graph));
    // A value in a text is worked out by the step of its TEXT.
    for step in &mut steps {
        if let Step::Track(track) = step
            && let Some(text) = graph.tracks[*track].shown_by
        {
            *track = text;
        }
    }
    steps
}

/// Whether a step could give an error or a warning, even if all that it needs is sound.
fn is_fallible(step: Step, graph: &Graph) -> bool {
    match step {
        Step::Track(track) => graph.tracks[track].is_fallible,
        Step::Clip(_) => false,
        Step::Pose(bone) => {
            !graph.bones[bone].bone.limits.is_free() || !formulas_of(graph, step).is_empty()
        }
        Step::Solve(_) => true,
        // Scales multiply down a chain, and can overflow.
        Step::Place(bone) => graph.bones[bone].track(Channel::Scale).is_some(),
    }
}
