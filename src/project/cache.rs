//! What one load of a script keeps for the next.

use super::figures::ModelCache;
use super::recordings::RecordingCache;
use super::simulations::RecentWorlds;
use super::tables::TableCache;
use super::trajectories::TrajectoryCache;
use crate::bake::BakeCache;

/// The slow results of earlier loads, for a program that loads the same script again and again.
#[derive(Debug, Default)]
pub struct LoadCache {
    pub(super) models: ModelCache,
    pub(super) trajectories: TrajectoryCache,
    pub(super) recordings: RecordingCache,
    pub(super) tables: TableCache,
    pub(super) bakes: BakeCache,
    pub(super) worlds: RecentWorlds,
    /// Even one load keeps these, since it may compile its script several times.
    pub(super) analyses: BakeCache,
}

impl LoadCache {
    /// A cache for one load. The shots of a film still share their models through it.
    pub(super) fn for_one_load() -> Self {
        Self { bakes: BakeCache::disabled(), ..Self::default() }
    }
}
