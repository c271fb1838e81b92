//! Finds, before anything is written, the problems that show only on certain frames.
//!
//! It samples just the steps that can go wrong, so a script of plain curves costs nothing here.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::graph::SolverId;
use super::{Graph, Probe, Reference, Sample, Step, StepList, Timeline, TrackId};
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::Formula;
use crate::frames::{Frame, FrameSet, Moment};
use crate::math::{Precision, Value};
use crate::rig::{BoneId, Channel};

/// Gives the moments that a frame shows, in order.
pub type MomentsOf<'a> = dyn Fn(Frame) -> Vec<Moment> + Sync + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    TrackNotFinite(TrackId),
    BoneNotFinite(BoneId),
    SolverNotFinite(SolverId),
    Clamped(BoneId),
    BoneShrunk(BoneId),
    Missed(SolverId),
    /// One of the caller's formulas has a part that is zero.
    Zero(usize),
}

/// The frames on which a fault shows, and its greatest size with the frame of that.
#[derive(Default)]
struct Occurrences {
    frames: FrameSet,
    worst: Option<(f64, Frame)>,
}

#[derive(Default)]
struct Findings(BTreeMap<Fault, Occurrences>);

impl Occurrences {
    fn weigh(&mut self, other: Option<(f64, Frame)>) {
        if other.map(|(size, _)| size) > self.worst.map(|(size, _)| size) {
            self.worst = other;
        }
    }
}

impl Findings {
    fn note(&mut self, fault: Fault, frame: Frame, size: f64) {
        let occurrences = self.0.entry(fault).or_default();
        occurrences.frames.push(frame);
        occurrences.weigh(Some((size, frame)));
    }

    fn followed_by(mut self, later: Self) -> Self {
        for (fault, later) in later.0 {
            let occurrences = self.0.entry(fault).or_default();
            occurrences.frames.append(later.frames);
            occurrences.weigh(later.worst);
        }
        self
    }

    fn inspect(&mut self, sample: &Sample<'_>, steps: &StepList, frame: Frame) {
        for &step in &steps.0 {
            let broken = match step {
                Step::Track(track) => {
                    (!sample.values[track].is_writable()).then_some(Fault::TrackNotFinite(track))
                }
                Step::Clip(_) => None,
                Step::Pose(bone) => {
                    if sample.clamped[bone] {
                        self.note(Fault::Clamped(bone), frame, 0.0);
                    }
                    if sample.poses[bone].scale == 0.0 {
                        self.note(Fault::BoneShrunk(bone), frame, 0.0);
                    }
                    (!sample.poses[bone].rotation.is_finite()).then_some(Fault::BoneNotFinite(bone))
                }
                Step::Solve(solver) => {
                    if sample.misses[solver] > 0.0 {
                        self.note(Fault::Missed(solver), frame, sample.misses[solver]);
                    }
                    sample.misses[solver].is_nan().then_some(Fault::SolverNotFinite(solver))
                }
                Step::Place(bone) => {
                    let world = &sample.worlds[bone];
                    let numbers =
                        Value::from_parts(&world.translation.extend(world.scale).to_array());
                    (!numbers.is_writable()).then_some(Fault::BoneNotFinite(bone))
                }
            };
            if let Some(fault) = broken {
                // Whatever else fails on this frame may only be following suit.
                return self.note(fault, frame, 0.0);
            }
        }
    }
}

impl Timeline {
    /// Reports what goes wrong on `frames`, which must be in order. For each of `watched`, returns
    /// the frames on which a part of it is zero.
    pub fn audit(
        &self,
        frames: &[Frame],
        moments_of: &MomentsOf<'_>,
        watched: &[&Formula<Probe>],
        problems: &mut Problems,
    ) -> Vec<FrameSet> {
        let graph = &self.graph;
        let mut steps = graph.fallible_steps();
        steps.extend(
            watched
                .iter()
                .flat_map(|formula| formula.references())
                .flat_map(|probe| graph.needs_of_probe(probe)),
        );
        let steps = graph.step_list(steps, &self.schedule.ranks);
        let frames = if steps.0.is_empty() && watched.is_empty() { &[] } else { frames };

        let inspect = |frames: &[Frame]| {
            let (mut findings, mut sample, mut stack) =
                (Findings::default(), Sample::new(self), Vec::new());
            for Moment { frame, time } in frames.iter().flat_map(|&frame| moments_of(frame)) {
                sample.go_to(time, &steps);
                findings.inspect(&sample, &steps, frame);
                for (index, formula) in watched.iter().enumerate() {
                    if formula.run(&mut stack, |probe, _| sample.read(probe)).parts().contains(&0.0)
                    {
                        findings.note(Fault::Zero(index), frame, 0.0);
                    }
                }
            }
            findings
        };
        let chunk = frames.len().div_ceil(64).max(1);
        let findings =
            frames.par_chunks(chunk).map(inspect).reduce(Findings::default, Findings::followed_by);

        let mut zeros = vec![FrameSet::default(); watched.len()];
        for (fault, occurrences) in findings.0 {
            match graph.describe(fault, &occurrences) {
                Ok(diagnostic) => problems.push(diagnostic),
                Err(index) => zeros[index] = occurrences.frames,
            }
        }
        zeros
    }
}

impl Graph {
    fn fallible_steps(&self) -> Vec<Step> {
        let is_fallible = |step: &Step| match *step {
            Step::Track(track) => self.tracks[track].is_fallible,
            Step::Clip(_) => false,
            Step::Pose(bone) => {
                !self.bones[bone].bone.limits.is_free() || !self.formulas_of(*step).is_empty()
            }
            Step::Solve(_) => true,
            // Scales multiply down a chain, and can overflow.
            Step::Place(bone) => self.bones[bone].track(Channel::Scale).is_some(),
        };
        self.steps().into_iter().filter(is_fallible).collect()
    }

    /// The message for a fault, or else the index of the caller's formula that it concerns.
    fn describe(
        &self,
        fault: Fault,
        Occurrences { frames, worst }: &Occurrences,
    ) -> Result<Diagnostic, usize> {
        let not_finite = |what: String| {
            Diagnostic::error(format!("{what} is not finite at {frames}")).help(
                "look for a division by zero, the root or logarithm of a negative number, or a \
                 result beyond 1e100",
            )
        };
        let bone_name = |bone: BoneId| &self.bones[bone].bone.name;
        let solver_name =
            |solver: SolverId| self.solvers[solver].chain.last().map_or("", |&tip| bone_name(tip));
        Ok(match fault {
            Fault::Zero(index) => return Err(index),
            Fault::TrackNotFinite(track) => {
                not_finite(format!("`{}`", self.tracks[track].name)).at(self.tracks[track].span)
            }
            Fault::BoneNotFinite(bone) => {
                let weight: Option<&Formula<Reference>> = self.formulas_of(Step::Pose(bone)).pop();
                not_finite(format!("the pose of `{}`", bone_name(bone)))
                    .at(weight.map_or(self.bones[bone].span, |weight| weight.span))
            }
            Fault::SolverNotFinite(solver) => {
                not_finite(format!("the goal of `{}`", solver_name(solver)))
                    .at(self.solvers[solver].span)
            }
            Fault::Clamped(bone) => Diagnostic::warning(format!(
                "`{}` is clamped to its limits at {frames}",
                bone_name(bone)
            ))
            .at(self.bones[bone].span)
            .help("key it within its limits, or widen them"),
            Fault::BoneShrunk(bone) => {
                Diagnostic::warning(format!("`{}.scale` is zero at {frames}", bone_name(bone)))
                    .at(self.bones[bone].span)
                    .help("POV-Ray reads `scale 0` as `scale 1`; use a small number such as 0.001")
            }
            Fault::Missed(solver) => {
                let worst = worst.map_or(String::new(), |(miss, frame)| {
                    format!(
                        "the worst miss is {}, at frame {frame}",
                        Precision::DISPLAY.to_string(miss)
                    )
                });
                Diagnostic::warning(format!(
                    "`{}` cannot reach its target at {frames}",
                    solver_name(solver)
                ))
                .label(self.solvers[solver].span, worst)
                .help("it gets as near as its lengths, hinges and limits allow")
            }
        })
    }
}
