//! Looks over every frame of each limited IK chain, once, for jumps that can be mended.

use rayon::prelude::*;

use super::graph::SolverId;
use super::{Sample, Step, Timeline};
use crate::rig::ik;

/// The most frames, times bones in the chain, that are worth the time at every load.
const MOST_WORK: usize = 200_000;

impl Timeline {
    /// Returns whether any frame has changed.
    pub(super) fn find_detours(&mut self) -> bool {
        let mut solvers: Vec<SolverId> =
            self.graph.solvers.indices().filter(|&solver| self.may_jump(solver)).collect();
        solvers
            .sort_by_key(|&solver| self.schedule.ranks[self.graph.number_of(Step::Solve(solver))]);
        for solver in solvers {
            // It comes last in this list, so the solution that is left over is its own.
            let steps = self.graph.step_list(vec![Step::Solve(solver)], &self.schedule.ranks);
            let solve = |sample: &mut Sample<'_>, frame: u32| {
                sample.go_to(frame.into(), &steps);
                sample.solver.solution.take()
            };
            let solutions = (1..=self.timing.script_frames)
                .into_par_iter()
                .map_init(|| Sample::new(self), solve)
                .collect();
            self.graph.solvers[solver].detours = ik::detours(solutions);
        }
        self.graph.solvers.iter().any(|solver| !solver.detours.is_empty())
    }

    fn may_jump(&self, solver: SolverId) -> bool {
        let solver = &self.graph.solvers[solver];
        let bones = || solver.chain.iter().map(|&bone| &self.graph.bones[bone].bone);
        // A free joint and a hinge have a closed form, which is continuous.
        let is_simple = solver.chain.len() == 2
            && bones().zip([false, true]).all(|(bone, is_hinged)| {
                bone.is_hinged == is_hinged && (is_hinged || bone.limits.is_free())
            });
        let work = self.timing.script_frames as usize * solver.chain.len();
        !solver.is_aim
            && !is_simple
            && work <= MOST_WORK
            && bones().any(|bone| !bone.limits.is_free())
    }
}
