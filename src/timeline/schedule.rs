//! The order in which steps run.

use index_vec::IndexVec;

use super::dependencies::{needs_now, step_number, with_all_needs};
use super::graph::Graph;
use super::ids::ShiftId;
use super::step::{Step, StepList};

/// When each step runs.
#[derive(Debug)]
pub struct Schedule {
    pub order: StepOrder,
    /// For each reference to another time, the steps to run at that time.
    pub shifts: IndexVec<ShiftId, StepList>,
}

/// An order of all the steps, in which each comes after those that it needs at any time.
#[derive(Debug)]
pub struct StepOrder {
    /// Each step's position in that order, by the step's number.
    ranks: Vec<usize>,
}

impl StepOrder {
    /// `steps` are all of the graph's, in order.
    pub fn new(steps: &[Step], graph: &Graph) -> Self {
        let mut ranks = vec![0; steps.len()];
        for (rank, &step) in steps.iter().enumerate() {
            ranks[step_number(graph, step)] = rank;
        }
        Self { ranks }
    }

    pub fn rank(&self, step: Step, graph: &Graph) -> usize {
        self.ranks[step_number(graph, step)]
    }

    /// The `wanted` steps and all that they need, in order.
    pub fn step_list(&self, wanted: Vec<Step>, graph: &Graph) -> StepList {
        let mut steps = with_all_needs(wanted, |step| needs_now(graph, step));
        steps.retain(|&step| must_be_listed(step, graph));
        steps.sort_by_key(|&step| self.rank(step, graph));
        StepList(steps)
    }
}

/// A new sample holds the constants already, and a TEXT works out the values in its own texts.
fn must_be_listed(step: Step, graph: &Graph) -> bool {
    let Step::Track(track) = step else { return true };
    let track = &graph.tracks[track];
    track.constant().is_none() && track.shown_by.is_none()
}
