//! Puts the steps in an order in which each comes after those that it needs, and reports cycles.

use super::builder::GraphBuilder;
use super::shifts::plan_shifts;
use super::sizes::{check_channels, check_goals, infer_sizes};
use crate::diagnostic::{Diagnostic, Problems};
use crate::order::{dependency_order, describe_cycle};
use crate::script::Name;
use crate::timeline::Graph;
use crate::timeline::dependencies::{all_steps, needs_at_any_time, step_number};
use crate::timeline::schedule::{Schedule, StepOrder};
use crate::timeline::step::Step;

/// Orders the steps, and then works out what needs that order: the size of each value, and the
/// steps behind each reference to another time.
pub fn schedule(builder: &mut GraphBuilder, problems: &mut Problems) -> Option<Schedule> {
    let graph = &mut builder.graph;
    let numbered = all_steps(graph);
    let ordered = dependency_order(numbered.len(), |number| {
        needs_at_any_time(graph, numbered[number]).into_iter().map(|step| step_number(graph, step))
    });
    for cycle in &ordered.cycles {
        let steps: Vec<Step> = cycle.iter().map(|&number| numbered[number]).collect();
        problems.push(cycle_error(&steps, graph));
    }

    let steps: Vec<Step> = ordered.order.iter().map(|&number| numbered[number]).collect();
    infer_sizes(&steps, graph, problems);
    check_channels(graph, problems);
    check_goals(graph, problems);
    if !ordered.cycles.is_empty() {
        return None;
    }

    let order = StepOrder::new(&steps, graph);
    let shifts = problems.note(plan_shifts(&steps, &order, graph))?;
    Some(Schedule { order, shifts })
}

fn cycle_error(cycle: &[Step], graph: &Graph) -> Diagnostic {
    let names: Vec<Name> = cycle.iter().filter_map(|&step| name_of_step(step, graph)).collect();
    let span = names[0].span;
    let chain = describe_cycle(names.into_iter().map(|name| name.value).collect());

    let has_attached_bone = cycle
        .iter()
        .any(|&step| matches!(step, Step::Place(bone) if graph.bones[bone].is_attached()));
    let hint = if has_attached_bone {
        "a carrier can aim only at where its load lay at a fixed time, as in `Cup.head(1)`"
    } else {
        "nothing may depend on itself, even at another time"
    };
    Diagnostic::error(format!("these depend on each other: {chain}")).at(span).help(hint)
}

/// How a message names a step. A clip needs nothing, so it is never in a cycle and has no name.
fn name_of_step(step: Step, graph: &Graph) -> Option<Name> {
    match step {
        Step::Track(track) => {
            let track = &graph.tracks[track];
            Some(track.span.holding(track.name.clone()))
        }
        Step::Pose(bone) | Step::Place(bone) => {
            let rigged = &graph.bones[bone];
            Some(rigged.span.holding(rigged.bone.name.clone()))
        }
        Step::Solve(solver) => {
            let name = format!("the goal of {}", graph.tip_name(solver));
            Some(graph.solvers[solver].span.holding(name))
        }
        Step::Clip(_) => None,
    }
}
