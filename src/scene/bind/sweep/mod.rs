//! Finds the parts of a scene that move, and makes a copy of it with a *stand-in* for each.
//!
//! A stand-in is a box around all the space that its part sweeps in some moments. Any ray that
//! touches it, even a shadow ray, leaves its pixel with no finite colour. Every other pixel is the
//! same at all of those moments. Whatever is in doubt counts as reaching more than a part.

mod obstacle;
mod reach;
mod stand_ins;

use std::collections::BTreeMap;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use crate::dependencies::SceneDependencies;
use crate::frames::Moment;
use crate::scene::files::{MaskedSources, SceneFiles};
use crate::scene::fill::{Fill, FillId};
use crate::scene::side_effects::SideEffects;
use crate::scene::{Filler, Scene};
use crate::timeline::{Query, Timeline};
use obstacle::Obstacle;
use reach::{Reach, ReachFinder};
pub use stand_ins::SWEEP_FILE;

/// The parts of a scene that move at some moments, and the values that may change more than those.
pub struct MovingParts {
    /// The fills that change only the parts.
    confined: Vec<FillId>,
    /// The other fills that change, each with the reason why it may change any pixel.
    unconfined: BTreeMap<FillId, Obstacle>,
    /// The copy with stand-ins. It includes [`SWEEP_FILE`] from the folder of its side files.
    pub stand_in_scene: Scene,
}

impl MovingParts {
    /// Returns `None` if the scene may run code that kf cannot read.
    pub fn find(
        scene: &Scene,
        dependencies: &SceneDependencies,
        timeline: &Timeline,
        moments: &[Moment],
    ) -> Option<Self> {
        if dependencies.has_unseen_code
            || dependencies.uncacheable_reason.is_some()
            || dependencies.code.builds_words()
            || dependencies.references.iter().any(|reference| reference.writes())
        {
            return None;
        }

        let edits = &scene.edits;
        let files = SceneFiles::new(Arc::clone(&edits.main), Arc::clone(&dependencies.finder));
        let masked = MaskedSources::new(&files, edits);
        let mut with_macros = Vec::new();
        for outline in dependencies.code.files.iter().filter(|file| !file.macros.is_empty()) {
            with_macros.push(edits.masked_source(&files.source(outline.file)));
        }
        let side_effects = SideEffects::inside_object(&with_macros);
        let mut finder =
            ReachFinder::new(&timeline.graph, &masked, edits, dependencies, &side_effects);

        let mut confined = Vec::new();
        let mut unconfined = BTreeMap::new();
        let mut whole_reach = Reach::default();
        for fill in changing_fills(scene, timeline, moments) {
            match finder.reach_of(fill) {
                Ok(reach) => {
                    whole_reach.add(reach);
                    confined.push(fill);
                }
                Err(obstacle) => {
                    unconfined.insert(fill, obstacle);
                }
            }
        }

        let with_stand_ins = stand_ins::edit(edits, &files, &confined, &whole_reach);
        let linked = Scene::link(with_stand_ins, Some(dependencies), scene.precision);
        Some(Self {
            confined,
            unconfined,
            stand_in_scene: linked.with_reports(dependencies, false),
        })
    }

    /// Moments with the same hash differ only in their moving parts.
    pub fn hash_of_the_rest(&self, filler: &Filler<'_>) -> u128 {
        let mut hasher = Xxh3Default::new();
        for (_, text) in self.unconfined.keys().filter_map(|&fill| filler.value(fill)) {
            hasher.update(text);
            hasher.update(b"\n");
        }
        hasher.digest128()
    }

    /// A value that differs between two moments in more than a part, with words that say so of it.
    pub fn obstacle_between(
        &self,
        one: &Filler<'_>,
        other: &Filler<'_>,
    ) -> Option<(Query, &'static str)> {
        for (&fill, obstacle) in &self.unconfined {
            if one.value(fill) != other.value(fill) {
                let (query, _) = one.value(fill)?;
                return Some((query, obstacle.predicate()));
            }
        }
        None
    }

    /// The text of [`SWEEP_FILE`] for stand-ins that cover `moments`. With no moments, the parts are
    /// left out. `filler` must be one of the scene itself, and at a moment with the same rest.
    pub fn sweep_code(&self, filler: &mut Filler<'_>, moments: &[Moment]) -> String {
        stand_ins::sweep_code(&self.confined, filler, moments)
    }
}

/// The fills in the scene's code whose text is not the same at all of the `moments`.
fn changing_fills(scene: &Scene, timeline: &Timeline, moments: &[Moment]) -> Vec<FillId> {
    let Some((&first, others)) = moments.split_first() else { return Vec::new() };
    let mut at_first = Filler::new(scene, timeline, "");
    at_first.go_to(first);

    // A fill counts as constant until some moment shows otherwise.
    let mut constant = Vec::new();
    for (id, fill) in scene.edits.fills.iter_enumerated() {
        if fill.query().is_some() && !matches!(fill, Fill::ValueInComment(_)) {
            constant.push(id);
        }
    }
    let mut changing = Vec::new();
    let mut filler = Filler::new(scene, timeline, "");
    for &moment in others {
        filler.go_to(moment);
        changing.extend(constant.extract_if(.., |&mut id| filler.value(id) != at_first.value(id)));
    }
    changing.sort();
    changing
}
