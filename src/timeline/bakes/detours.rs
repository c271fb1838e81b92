//! Solves a limited IK chain on every frame, to find the jumps between frames that can be mended.

use rayon::prelude::*;

use super::inputs::InputHasher;
use crate::bake::{Bake, KeyHasher};
use crate::rig::{Bone, ik};
use crate::timeline::Timeline;
use crate::timeline::baked_tables::DetourTable;
use crate::timeline::bone::SolverKind;
use crate::timeline::ids::SolverId;
use crate::timeline::sample::Sample;
use crate::timeline::step::Step;

/// The most frames, times bones in the chain, that are worth the time at every load.
const MOST_WORK: usize = 200_000;

/// The bake of one IK chain's detours.
pub struct DetourBake<'a> {
    pub timeline: &'a Timeline,
    pub solver: SolverId,
}

impl Bake for DetourBake<'_> {
    type Table = DetourTable;
    const KIND: &'static str = "IK detours";

    fn hash_inputs(&self, hasher: &mut KeyHasher) {
        hasher.count(self.timeline.timing.script_frames as usize);
        InputHasher::new(self.timeline, hasher).steps(vec![Step::Solve(self.solver)]);
    }

    fn run(&self) -> DetourTable {
        let timeline = self.timeline;
        let steps =
            timeline.schedule.order.step_list(vec![Step::Solve(self.solver)], &timeline.graph);
        let solutions = (1..=timeline.timing.script_frames)
            .into_par_iter()
            .map_init(
                || Sample::new(timeline),
                |sample, frame| {
                    // This solver is the last of the steps, so the latest solution is its own.
                    sample.go_to(frame.into(), &steps);
                    sample.figures_mut().take_latest_solution()
                },
            )
            .collect();
        DetourTable { poses: ik::detours(solutions) }
    }

    fn size_of(table: &DetourTable) -> usize {
        table.poses.values().map(|pose| size_of_val(&pose[..])).sum()
    }
}

/// The solvers that need a bake, each after any that it depends on.
pub fn solvers_that_may_jump(timeline: &Timeline) -> Vec<SolverId> {
    let graph = &timeline.graph;
    let mut solvers: Vec<SolverId> =
        graph.solvers.indices().filter(|&id| may_jump(id, timeline)).collect();
    solvers.sort_by_key(|&id| timeline.schedule.order.rank(Step::Solve(id), graph));
    solvers
}

fn may_jump(id: SolverId, timeline: &Timeline) -> bool {
    let graph = &timeline.graph;
    let solver = &graph.solvers[id];
    let bones: Vec<&Bone> = solver.chain.iter().map(|&bone| &graph.bones[bone].bone).collect();
    let is_limited = bones.iter().any(|bone| !bone.limits.is_free());
    let work = timeline.timing.script_frames as usize * bones.len();
    matches!(solver.kind, SolverKind::Reach)
        && is_limited
        && !has_closed_form(&bones)
        && work <= MOST_WORK
}

/// A free joint followed by a hinge is solved by a formula, which is continuous.
fn has_closed_form(chain: &[&Bone]) -> bool {
    let [upper, lower] = chain else { return false };
    !upper.is_hinged && upper.limits.is_free() && lower.is_hinged
}
