//! Finds the problems that show only on certain frames, before anything is written.
//!
//! An audit samples just the steps that can go wrong, so a script of plain curves costs nothing.

mod faults;
mod findings;

use std::collections::HashSet;

use rayon::prelude::*;

use super::Timeline;
use super::dependencies::{all_steps, formulas_of, needs_of_probe};
use super::graph::Graph;
use super::query::{Probe, Query};
use super::sample::Sample;
use super::step::{Step, StepList};
use super::title::Title;
use super::track::TrackOrigin;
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
    /// The steps to run on every frame.
    steps: StepList,
    /// For each title, the further steps to run on the frames that show it.
    title_steps: Vec<StepList>,
}

impl<'a> Audit<'a> {
    fn new(timeline: &'a Timeline, watched: &'a [&'a Formula<Probe>]) -> Self {
        let graph = &timeline.graph;
        let mut wanted = fallible_steps(graph);
        for probe in watched.iter().flat_map(|formula| formula.references()) {
            wanted.extend(needs_of_probe(graph, probe));
        }
        let mut steps = timeline.schedule.order.step_list(wanted, graph);

        // Each title's own steps move to its list. What they need stays in that of every frame.
        let mut of_every_frame: HashSet<Step> = steps.iter().collect();
        let mut title_steps = Vec::new();
        for title in &graph.titles {
            let mut own = own_steps(title, graph);
            own.retain(|step| of_every_frame.remove(step));
            title_steps.push(StepList(own));
        }
        steps.0.retain(|step| of_every_frame.contains(step));
        Self { timeline, watched, steps, title_steps }
    }

    fn is_empty(&self) -> bool {
        self.steps.is_empty()
            && self.watched.is_empty()
            && self.title_steps.iter().all(StepList::is_empty)
    }

    fn inspect(&self, frames: &[Frame], moments_of: &MomentsOf<'_>) -> Findings {
        let mut findings = Findings::new(self.watched.len());
        let mut sample = Sample::new(self.timeline);
        let mut stack = Vec::new();
        for Moment { frame, time } in frames.iter().flat_map(|&frame| moments_of(frame)) {
            sample.go_to(time, &self.steps);
            if findings.inspect(&sample, &self.steps, frame) {
                self.inspect_titles(&mut sample, Moment { frame, time }, &mut findings);
            }

            for (index, formula) in self.watched.iter().enumerate() {
                let value = formula.run(&mut stack, |probe, _| sample.read(probe));
                if value.parts().contains(&0.0) {
                    findings.note_zero(index, frame);
                }
            }
        }
        findings
    }

    /// The sample must have run the steps of every frame for this moment already.
    fn inspect_titles(&self, sample: &mut Sample<'_>, moment: Moment, findings: &mut Findings) {
        for title in self.timeline.title_periods.holding(moment.time) {
            let steps = &self.title_steps[title];
            sample.go_to(moment.time, steps);
            if !findings.inspect(sample, steps, moment.frame) {
                return;
            }
        }
    }
}

/// The steps of the tracks that a TITLE line makes for itself. Nothing else can need them.
fn own_steps(title: &Title, graph: &Graph) -> Vec<Step> {
    let mut tracks: Vec<_> = title.queries().filter_map(Query::track).collect();
    tracks.retain(|&track| graph.tracks[track].origin == TrackOrigin::Embedded);
    tracks.sort();
    tracks.into_iter().map(Step::Track).collect()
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Report;
    use crate::source::{FileId, Sources};
    use crate::timeline::testing::timeline_of;

    /// The titles of the messages from auditing every frame of a script.
    fn messages_of(script: &str) -> Vec<String> {
        let timeline = timeline_of(script);
        let frames: Vec<Frame> = timeline.timing.all_frames().collect();
        let mut problems = Problems::default();
        timeline.audit(&frames, &|frame| vec![timeline.timing.moment(frame)], &[], &mut problems);

        let sources = Sources::default();
        sources.add_bytes("Script.kfs".as_ref(), script.into());
        let mut report = Report::default();
        report.add(&sources, FileId::new(0), problems);
        report.messages().iter().map(|message| message.title.clone()).collect()
    }

    #[test]
    fn titles_add_no_steps_to_the_frames_that_do_not_show_them() {
        let script = "FRAMES:50\nFOR:i=1..50:TITLE:\"{time}\":from=i:until=i+1:opacity=clock";
        let timeline = timeline_of(script);
        let audit = Audit::new(&timeline, &[]);
        assert!(audit.steps.is_empty());
        assert_eq!(audit.title_steps[7].iter().count(), 2);
    }

    #[test]
    fn a_title_is_checked_on_the_frames_that_show_it() {
        let script = "FRAMES:9\nTITLE:\"Hi\":from=3:until=8:opacity=sqrt(frame - 6)";
        assert_eq!(messages_of(script), ["`TITLE:opacity` is not finite at frames 3-5"]);
    }

    #[test]
    fn a_value_in_a_text_is_checked_on_the_frames_that_show_it() {
        let script = "FRAMES:9\nTEXT:Label:1=\"a\":3=\"{sqrt(frame - 6)}\"";
        assert_eq!(messages_of(script), ["`Label` is not finite at frames 3-5"]);
    }
}
