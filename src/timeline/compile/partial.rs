//! The result of compiling, which becomes a timeline only if the script has no errors.

use super::name_table::BrokenNames;
use super::overrides::SceneOverride;
use crate::bake::BakeCache;
use crate::diagnostic::Problems;
use crate::frames::Timing;
use crate::timeline::baked_tables::BakedTables;
use crate::timeline::period_index::PeriodIndex;
use crate::timeline::schedule::Schedule;
use crate::timeline::{Graph, Query, Timeline, TrackId, bakes, dependencies};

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

    /// Runs the bakes that are not in the cache. The result is `None` if one fails, or if the
    /// script did.
    pub fn finish(self, cache: &BakeCache, problems: &mut Problems) -> Option<Timeline> {
        let title_periods = self.graph.titles.iter().map(|title| title.from..title.until);
        let mut timeline = Timeline {
            timing: self.timing,
            schedule: self.schedule?,
            baked: BakedTables::unbaked(&self.graph),
            title_periods: PeriodIndex::new(title_periods),
            graph: self.graph,
        };
        problems.note(bakes::bake_all(&mut timeline, cache))?;
        Some(timeline)
    }
}
