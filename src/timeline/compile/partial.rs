//! The result of compiling, which becomes a timeline only if the script has no errors.

use std::mem;

use glam::DVec3;

use super::camera_settings::CameraSettings;
use super::framing::measured_plan;
use super::name_table::BrokenNames;
use super::overrides::SceneOverride;
use crate::diagnostic::Problems;
use crate::frames::Timing;
use crate::math::bounds;
use crate::script::Lights;
use crate::timeline::baked_tables::BakedTables;
use crate::timeline::model_bounds::model_bounds;
use crate::timeline::period_index::PeriodIndex;
use crate::timeline::schedule::Schedule;
use crate::timeline::{BakeContext, Graph, Query, Timeline, TrackId, bakes, dependencies};

/// A script as far as it could be compiled.
///
/// Its names can be looked up, so that a template's errors are found in the same run as the
/// script's.
#[derive(Debug)]
pub struct PartialTimeline {
    pub graph: Graph,
    pub timing: Timing,
    pub broken: BrokenNames,
    /// What each CAMERA, MOVE and REPLACE line changes in the scene.
    pub overrides: Vec<SceneOverride>,
    pub(super) camera_settings: CameraSettings,
    /// There is no schedule after any error.
    pub(super) schedule: Option<Schedule>,
}

impl PartialTimeline {
    /// Whether the script compiled without an error.
    pub fn is_sound(&self) -> bool {
        self.schedule.is_some()
    }

    /// The tracks that the script writes but that nothing needs, neither one of `queries` nor the
    /// script itself.
    pub fn unused_tracks(&self, queries: impl IntoIterator<Item = Query>) -> Vec<TrackId> {
        dependencies::unused_tracks(&self.graph, queries)
    }

    /// The box around the models over the whole animation, as they move before any bake. It is
    /// empty after an error.
    pub fn model_bounds(&mut self) -> [DVec3; 2] {
        let Some(schedule) = self.schedule.take() else { return bounds([]) };
        // Only a timeline can be sampled, so one borrows the graph and the schedule for a moment.
        let timeline = unbaked_timeline(self.timing, mem::take(&mut self.graph), schedule);
        let found = model_bounds(&timeline);
        self.graph = timeline.graph;
        self.schedule = Some(timeline.schedule);
        found
    }

    /// Completes the plan for the camera, which a scene must be bound with. The options may read what
    /// is baked, so the bakes run here first, and [`Self::finish`] reports their errors.
    pub fn plan_camera(&mut self, context: BakeContext<'_>, problems: &mut Problems) {
        if self.camera_settings.fit.is_none() && self.camera_settings.lights == Lights::Fixed {
            return;
        }
        let Some(schedule) = self.schedule.take() else { return };
        let mut timeline = unbaked_timeline(self.timing, mem::take(&mut self.graph), schedule);
        if bakes::bake_all(&mut timeline, context).is_ok() {
            timeline.graph.camera = measured_plan(&self.camera_settings, &timeline, problems);
        }
        self.graph = timeline.graph;
        self.schedule = Some(timeline.schedule);
    }

    /// Runs the bakes that are not in the cache. The result is `None` if one fails, or if the
    /// script did.
    pub fn finish(self, context: BakeContext<'_>, problems: &mut Problems) -> Option<Timeline> {
        let mut timeline = unbaked_timeline(self.timing, self.graph, self.schedule?);
        problems.note(bakes::bake_all(&mut timeline, context))?;
        bakes::report_on_world(&timeline, problems);
        Some(timeline)
    }
}

fn unbaked_timeline(timing: Timing, graph: Graph, schedule: Schedule) -> Timeline {
    let title_periods = graph.titles.iter().map(|title| title.from..title.until);
    Timeline {
        timing,
        schedule,
        baked: BakedTables::unbaked(&graph),
        title_periods: PeriodIndex::new(title_periods),
        graph,
    }
}
