//! Orders the steps, then checks what needs that order: sizes, and the cost of time shifts.

use index_vec::IndexVec;

use super::Compiler;
use super::bones::check_size;
use crate::diagnostic::Diagnostic;
use crate::formula::{Formula, describe_size};
use crate::order::{describe_cycle, order};
use crate::rig::Channel;
use crate::source::Span;
use crate::timeline::graph::ShiftId;
use crate::timeline::{Reference, Schedule, Step, StepList};

/// How many operations a frame may spend on sampling other times.
const MOST_SHIFTED_WORK: usize = 1_000_000;
const DEEPEST_SHIFT: usize = 32;
/// Roughly how many operations one bone of an IK chain is worth.
const LINK_COST: usize = 100;

/// What running a step once involves, counting the steps that it runs at other times.
#[derive(Clone, Copy, Default)]
struct Load {
    work: usize,
    depth: usize,
}

impl Compiler<'_> {
    pub(super) fn schedule(&mut self) -> Option<Schedule> {
        let graph = &self.graph;
        let steps = graph.steps();
        let ordered = order(steps.len(), |index| {
            graph.needs(steps[index], true).into_iter().map(|step| graph.number_of(step))
        });
        for cycle in &ordered.cycles {
            let (names, spans): (Vec<String>, Vec<Span>) =
                cycle.iter().filter_map(|&index| self.describe(steps[index])).unzip();
            let error =
                Diagnostic::error(format!("these depend on each other: {}", describe_cycle(names)));
            let is_carried = cycle.iter().any(|&number| matches!(steps[number], Step::Place(bone) if !graph.bones[bone].holds.is_empty()));
            let hint = is_carried.then(|| "a carrier can aim only at where its load lay at a fixed time, as in `Cup.head(1)`".to_owned());
            self.problems.push(
                error
                    .at(spans[0])
                    .help("nothing may depend on itself, even at another time")
                    .prefer_help(hint),
            );
        }
        let mut ranks = vec![0; steps.len()];
        for (rank, &number) in ordered.order.iter().enumerate() {
            ranks[number] = rank;
        }
        let steps: Vec<Step> = ordered.order.iter().map(|&number| steps[number]).collect();
        self.check_sizes(&steps);
        let shifts = ordered.cycles.is_empty().then(|| self.plan_shifts(&steps, &ranks))?;
        Some(Schedule { shifts: self.problems.note(shifts)?, ranks })
    }

    fn describe(&self, step: Step) -> Option<(String, Span)> {
        let graph = &self.graph;
        Some(match step {
            Step::Track(track) => (graph.tracks[track].name.clone(), graph.tracks[track].span),
            Step::Pose(bone) | Step::Place(bone) => {
                (graph.bones[bone].bone.name.clone(), graph.bones[bone].span)
            }
            Step::Solve(solver) => {
                let tip = &graph.bones[*graph.solvers[solver].chain.last()?].bone.name;
                (format!("the goal of {tip}"), graph.solvers[solver].span)
            }
            Step::Clip(_) => return None,
        })
    }

    /// `None` if it reads something whose own error has been reported.
    fn size_of(&self, formula: &Formula<Reference>) -> Option<Result<usize, Diagnostic>> {
        let probe = |reference| match reference {
            Reference::Now(probe) | Reference::Shifted(probe, _) | Reference::Pinned(probe, _) => {
                Some(probe)
            }
            Reference::Variable(_) => None,
        };
        formula.references().filter_map(probe).all(|probe| self.graph.has_size(probe)).then(|| {
            formula
                .size(|reference| probe(reference).map_or(Ok(1), |probe| self.graph.size_of(probe)))
        })
    }

    fn check_sizes(&mut self, steps: &[Step]) {
        for &step in steps {
            let Step::Track(track) = step else { continue };
            let size = self.graph.formulas_of(step).pop().and_then(|formula| self.size_of(formula));
            if let Some(size) = size.and_then(|size| self.problems.note(size)) {
                self.graph.tracks[track].size = Some(size);
            }
        }

        let graph = &self.graph;
        let driven = graph
            .bones
            .iter()
            .flat_map(|bone| Channel::ALL.map(|channel| (channel, bone.track(channel))));
        let mut results: Vec<Result<(), Diagnostic>> = driven
            .filter_map(|(channel, track)| Some((channel, &graph.tracks[track?])))
            .filter_map(|(channel, track)| Some(check_size(channel, track.size?, track.span)))
            .collect();
        let points =
            graph.solvers.iter().flat_map(|solver| [Some(&solver.target), solver.guide.as_ref()]);
        let weights = graph
            .solvers
            .iter()
            .map(|solver| &solver.weight)
            .chain(graph.retargets.iter().map(|retarget| &retarget.weight));
        for (formula, wanted) in points
            .flatten()
            .map(|formula| (formula, 3))
            .chain(weights.flatten().map(|formula| (formula, 1)))
        {
            results.extend(self.size_of(formula).map(|size| {
                match size? {
                    size if size == wanted => Ok(()),
                    size => Err(Diagnostic::error(format!(
                        "expected {}, found {}",
                        describe_size(wanted),
                        describe_size(size)
                    ))
                    .at(formula.span)),
                }
            }));
        }
        results.into_iter().filter_map(Result::err).for_each(|error| self.problems.push(error));
    }

    /// Each shifted reference samples its dependencies afresh, so chains of them multiply.
    fn plan_shifts(
        &self,
        steps: &[Step],
        ranks: &[usize],
    ) -> Result<IndexVec<ShiftId, StepList>, Diagnostic> {
        let graph = &self.graph;
        let mut plans = index_vec::index_vec![StepList::default(); self.shift_count];
        let mut loads = vec![Load::default(); steps.len()];
        let mut shifted_work = 0;
        for &step in steps {
            let links =
                if let Step::Solve(solver) = step { graph.solvers[solver].chain.len() } else { 0 };
            let mut load = Load { work: 1 + LINK_COST * links, depth: 0 };
            for formula in graph.formulas_of(step) {
                load.work += formula.cost();
                for reference in formula.references() {
                    let Reference::Shifted(probe, shift) = reference else { continue };
                    plans[shift] = graph.step_list(graph.needs_of_probe(probe), ranks);
                    let needed = plans[shift].0.iter().map(|&step| loads[graph.number_of(step)]);
                    let work: usize = needed.clone().map(|load| load.work).sum();
                    load = Load {
                        work: load.work + work,
                        depth: needed.map(|load| load.depth + 1).fold(load.depth, usize::max),
                    };
                    shifted_work += work;
                    if shifted_work > MOST_SHIFTED_WORK || load.depth > DEEPEST_SHIFT {
                        return Err(Diagnostic::error(
                            "references to other times multiply beyond the limit here",
                        )
                        .at(formula.span)
                        .help(format!(
                            "a frame may spend {MOST_SHIFTED_WORK} operations on them, nested \
                             {DEEPEST_SHIFT} deep"
                        )));
                    }
                }
            }
            loads[graph.number_of(step)] = load;
        }
        Ok(plans)
    }
}
