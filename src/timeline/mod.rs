//! A compiled script. It never changes, and sampling it is a pure function of time.

mod audit;
mod compile;
mod detours;
mod graph;
mod holding;
mod jumps;
mod names;
mod performance;
mod posing;
mod reading;
mod sample;
mod steps;
mod titles;

use index_vec::IndexVec;

use crate::frames::Timing;
use crate::source::Span;
pub use audit::MomentsOf;
pub use compile::{BrokenNames, ClipFile, Draft, Handle, Inputs, compile};
pub use graph::{Family, Graph, Origin, Track, TrackId};
use graph::{
    Follow, Motion, Recorded, Reference, Retarget, RiggedBone, ShiftId, Solver, Travel, Variable,
};
pub use jumps::JumpFinder;
pub use names::{BONE_TOKENS, Entity, Probe, Quantity, Query, Space};
use performance::Performance;
pub use performance::{Costume, ModelId};
pub use sample::Sample;
use steps::Step;
pub use steps::StepList;
pub use titles::Title;

/// A script that compiled without an error: every name resolves, and nothing depends on itself.
#[derive(Debug)]
pub struct Timeline {
    pub timing: Timing,
    pub graph: Graph,
    schedule: Schedule,
}

/// When each step runs.
#[derive(Debug)]
struct Schedule {
    /// Each step's place in an order that works for all of them.
    ranks: Vec<usize>,
    /// For each reference to another time, the steps to run at that time.
    shifts: IndexVec<ShiftId, StepList>,
}

impl Timeline {
    /// The first hundred marks, each with its output frame, which may be fractional.
    pub fn marks(&self) -> Vec<(&str, f64)> {
        self.graph
            .marks
            .iter()
            .take(100)
            .map(|(name, time)| (name.as_str(), self.timing.frame_at(*time)))
            .collect()
    }

    /// When each recording and each PLAY's clip plays, with its place in the script if it is a PLAY.
    pub fn clip_times(&self) -> Vec<(Option<Span>, [f64; 2])> {
        let times = |performance: &Performance| match performance {
            Performance::Recorded(playback) => {
                let cycle = [playback.start, playback.end()];
                vec![(
                    None,
                    [cycle[0], playback.looping.map_or(cycle[1], |looping| looping.end(cycle))],
                )]
            }
            Performance::Played(player) => {
                player.spells().map(|(span, times)| (Some(span), times)).collect()
            }
        };
        self.graph.clips.iter().flat_map(times).collect()
    }

    /// The steps that `queries` need.
    pub fn steps_for(&self, queries: impl IntoIterator<Item = Query>) -> StepList {
        let wanted = queries.into_iter().flat_map(|query| self.graph.needs_of_query(query));
        self.graph.step_list(wanted.collect(), &self.schedule.ranks)
    }
}
