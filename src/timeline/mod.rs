//! A compiled script.
//!
//! A timeline never changes, and sampling it is a pure function of time. Whatever depends on more
//! than one time is baked into a table before the timeline is handed out.

mod audit;
mod baked_tables;
mod bakes;
mod body;
mod bone;
mod bone_sources;
mod camera_plan;
mod captions;
mod chart;
mod colour_bar;
mod compile;
mod crowd;
mod dependencies;
mod figures;
mod grading;
mod graph;
mod ids;
mod jumps;
mod model_bounds;
mod model_instance;
mod period_index;
mod pose_source;
mod query;
mod reference;
mod sample;
mod schedule;
mod soft_body;
mod sound_control;
mod step;
mod sway;
#[cfg(test)]
mod testing;
mod title;
mod track;
mod trajectory_instance;
mod world_settings;

use glam::DVec3;

use crate::diagnostic::Problems;
use crate::formula::Formula;
use crate::frames::{Frame, FrameSet, Timing};
use crate::math::Value;
use crate::source::Spanned;

pub use audit::MomentsOf;
use baked_tables::BakedTables;
pub use bakes::{BakeContext, StepWatcher, WorldHost};
pub use body::{Body, BodySubject};
pub use camera_plan::CameraPlan;
pub use captions::Caption;
pub use chart::Chart;
pub use colour_bar::ColourBar;
pub use compile::{
    DataFile, Inputs, Loaded, PartialTimeline, PlaySource, SceneOverride, StepSeries, compile,
    option_given_twice,
};
pub use crowd::{Crowd, CrowdPose};
pub use graph::{Family, Graph, PlayedClip};
pub use ids::{ModelId, TrackId, TrajectoryId};
pub use jumps::JumpFinder;
pub use model_instance::ModelInstance;
use period_index::PeriodIndex;
pub use query::{BONE_TOKENS, BodyToken, Entity, FigureToken, Probe, Quantity, Query, Space};
pub use sample::Sample;
use schedule::Schedule;
pub use sound_control::Hit;
pub use step::StepList;
pub use title::{SubtitleTrack, Title};
pub use track::{Track, TrackOrigin};
pub use trajectory_instance::TrajectoryInstance;

/// More marks than this would crowd a plot or the preview's ruler.
const MOST_MARKS_SHOWN: usize = 100;
/// Blur and slow motion sample between the frames, so the ground must be known there too.
const GROUND_VISITS_IN_A_FRAME: u32 = 4;

/// A script that compiled without an error: every name resolves, and nothing depends on itself.
#[derive(Debug)]
pub struct Timeline {
    pub timing: Timing,
    pub graph: Graph,
    schedule: Schedule,
    baked: BakedTables,
    /// When each title shows.
    title_periods: PeriodIndex,
}

impl Timeline {
    /// The names of the first hundred marks, each with its output frame, which may be fractional.
    pub fn marks(&self) -> Vec<(&str, f64)> {
        let shown = self.graph.marks.iter().take(MOST_MARKS_SHOWN);
        shown.map(|(name, time)| (name.as_str(), self.timing.frame_at(*time))).collect()
    }

    /// The output frame of each beat of the script's sound, which may be fractional.
    pub fn beats(&self) -> Vec<f64> {
        self.graph.beats.iter().map(|&time| self.timing.frame_at(time)).collect()
    }

    /// Each recording and each PLAY's clip, figure by figure.
    pub fn played_clips(&self) -> Vec<PlayedClip<'_>> {
        self.graph.played_clips()
    }

    /// The steps that `queries` need.
    pub fn steps_for(&self, queries: impl IntoIterator<Item = Query>) -> StepList {
        let mut wanted = Vec::new();
        for query in queries {
            wanted.extend(dependencies::needs_of_query(&self.graph, query));
        }
        self.schedule.order.step_list(wanted, &self.graph)
    }

    /// Asks each ground for every height that the script uses, so that it can tell which of its
    /// parts need a finer measurement. The times are the same whatever `--fps` or `--frames` say.
    pub fn visit_grounds(&self) {
        let mut queries = Vec::new();
        for (id, track) in self.graph.tracks.iter_enumerated() {
            if track.reads_ground() {
                queries.push(Query::Value(Quantity::Track(track.shown_by.unwrap_or(id)).into()));
            }
        }
        let steps = self.steps_for(queries);
        let mut sample = Sample::new(self);
        for visit in 0..self.timing.script_frames * GROUND_VISITS_IN_A_FRAME {
            sample.go_to(1.0 + f64::from(visit) / f64::from(GROUND_VISITS_IN_A_FRAME), &steps);
        }
    }

    /// What gives the number of the step that is shown, if SOURCE names numbered steps.
    pub fn shown_step_query(&self) -> Option<Query> {
        Some(Quantity::Track(self.graph.shown_step?).into())
    }

    /// The number of the step that is shown at a time, if SOURCE names numbered steps.
    pub fn shown_step_at(&self, time: f64) -> Option<f64> {
        let track = self.graph.shown_step?;
        let mut sample = Sample::new(self);
        sample.go_to(time, &self.steps_for(self.shown_step_query()));
        Some(sample.track_value(track).part(0))
    }

    /// The target of each IK, AIM and LOOK at a time, with the place of the name on its line.
    pub fn solver_targets(&self, time: f64) -> Vec<Spanned<DVec3>> {
        let solvers = &self.graph.solvers;
        let steps = self.steps_for(
            solvers.iter().map(|solver| Query::Transform(solver.chain[0], Space::World)),
        );
        let mut sample = Sample::new(self);
        sample.go_to(time, &steps);
        let mut targets = Vec::new();
        for (id, solver) in solvers.iter_enumerated() {
            targets.push(solver.span.holding(sample.solver_target(id).to_vec3()));
        }
        targets
    }

    /// One value at one time. To read many, keep a [`Sample`].
    pub fn value_at(&self, probe: Probe, time: f64) -> Value {
        let mut sample = Sample::new(self);
        sample.go_to(time, &self.steps_for([Query::Value(probe)]));
        sample.read(probe)
    }

    /// The titles that can be seen at a time, in the script's order.
    pub fn captions(&self, time: f64) -> Vec<Caption> {
        captions::captions_at(self, time)
    }

    /// Each title, with what it says as it appears, on one line.
    pub fn titles_with_opening_words(&self) -> Vec<(&Title, String)> {
        let mut sample = Sample::new(self);
        let titles = self.graph.titles.iter();
        titles.map(|title| (title, captions::opening_words(title, self, &mut sample))).collect()
    }

    /// All the words that a title may show, with a `0` in place of each value.
    pub fn words_of(&self, title: &Title) -> String {
        captions::all_words(title, self)
    }

    /// Reports what goes wrong on `frames`, which must be in order. For each of the `watched`
    /// formulas, returns the frames on which a part of its value is zero.
    pub fn audit(
        &self,
        frames: &[Frame],
        moments_of: &MomentsOf<'_>,
        watched: &[&Formula<Probe>],
        problems: &mut Problems,
    ) -> Vec<FrameSet> {
        audit::audit(self, frames, moments_of, watched, problems)
    }
}
