//! Lists the steps behind each reference to another time, such as `Lead(frame - 5)`.
//!
//! Each such reference samples what it needs afresh, so the cost of a chain of them multiplies. A
//! script that would take too long for each frame is refused here.

use index_vec::{IndexVec, index_vec};

use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::timeline::dependencies::{formulas_of, needs_of_probe, step_number};
use crate::timeline::ids::ShiftId;
use crate::timeline::reference::Reference;
use crate::timeline::schedule::StepOrder;
use crate::timeline::step::Step;
use crate::timeline::{Graph, StepList};

/// How many operations a frame may spend on sampling other times.
const MOST_SHIFTED_WORK: usize = 1_000_000;
/// How deeply references to other times may nest.
const DEEPEST_SHIFT: usize = 32;
/// Roughly how many operations one bone of an IK chain is worth.
const LINK_COST: usize = 100;

/// What it takes to run a step once, counting the steps that it runs at other times.
#[derive(Clone, Copy, Default)]
struct Cost {
    operations: usize,
    /// How deeply its references to other times nest.
    depth: usize,
}

/// `steps` are all of the graph's, in dependency order.
pub fn plan_shifts(
    steps: &[Step],
    order: &StepOrder,
    graph: &Graph,
) -> Result<IndexVec<ShiftId, StepList>, Diagnostic> {
    let mut plans = index_vec![StepList::default(); graph.shifts.len()];
    let mut costs = vec![Cost::default(); steps.len()];
    let mut shifted_work = 0;
    for &step in steps {
        let mut cost = Cost { operations: operations_without_formulas(step, graph), depth: 0 };
        for formula in formulas_of(graph, step) {
            cost.operations += formula.cost();
            for reference in formula.references() {
                let Reference::Shifted(probe, shift) = reference else { continue };
                plans[shift] = order.step_list(needs_of_probe(graph, probe), graph);

                let shifted = cost_of_shift(&plans[shift], &costs, graph);
                cost.operations += shifted.operations;
                cost.depth = cost.depth.max(shifted.depth);
                shifted_work += shifted.operations;
                if shifted_work > MOST_SHIFTED_WORK || cost.depth > DEEPEST_SHIFT {
                    return Err(too_much_work(formula.span));
                }
            }
        }
        costs[step_number(graph, step)] = cost;
    }
    Ok(plans)
}

fn operations_without_formulas(step: Step, graph: &Graph) -> usize {
    match step {
        Step::Solve(solver) => 1 + LINK_COST * graph.solvers[solver].chain.len(),
        _ => 1,
    }
}

/// The cost of running `plan` at another time. `costs` has that of each step, by its number.
fn cost_of_shift(plan: &StepList, costs: &[Cost], graph: &Graph) -> Cost {
    let mut total = Cost::default();
    for step in plan.iter() {
        let cost = costs[step_number(graph, step)];
        total.operations += cost.operations;
        total.depth = total.depth.max(cost.depth + 1);
    }
    total
}

fn too_much_work(span: Span) -> Diagnostic {
    let hint = format!(
        "a frame may spend {MOST_SHIFTED_WORK} operations on them, nested {DEEPEST_SHIFT} deep"
    );
    Diagnostic::error("references to other times multiply beyond the limit here")
        .at(span)
        .help(hint)
}
