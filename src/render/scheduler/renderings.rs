//! Takes in what the runner has rendered: checks the files that it read, and stores it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::file_check::{FileCheck, check_reported_files};
use super::states::{ProductState, ProductStates};
use crate::dependencies::FrameDependencies;
use crate::frames::Moment;
use crate::project::ShotSourceId;
use crate::render::observer::Observer;
use crate::render::product::{Location, Purpose, Recipe};
use crate::render::recipes;
use crate::render::runner::Rendering;
use crate::render::store::stamp::{Record, SingleRun};
use crate::render::store::{Content, Store};

/// Returns what each rendering read, or fails if a file has changed under any of them.
pub fn check_files(
    store: &Store,
    states: &ProductStates,
    files: &mut FileCheck,
    renderings: &[Rendering],
) -> Result<Vec<FrameDependencies>> {
    // All the writes are noted first, so that none is taken for a save of the user's.
    let mut all_reads = Vec::new();
    for rendering in renderings {
        let source = Rendered::of(store, rendering).source;
        let reads = files.reads_of(store.plan.setup_for(rendering.product), rendering, |path| {
            will_be_replaced(store, states, source, path)
        });
        all_reads.push(reads?);
    }

    let mut checked = HashSet::new();
    for (rendering, reads) in renderings.iter().zip(&all_reads) {
        let setup = store.plan.setup_for(rendering.product);
        if checked.insert(Arc::as_ptr(setup)) {
            files.check_unchanged(setup)?;
        }
        check_reported_files(setup, reads, rendering.started)?;
    }
    Ok(all_reads)
}

/// Passes on what a scene printed with `#debug`, under the name of its frame or its moment.
pub fn show_debug(store: &Store, rendering: &Rendering, observer: &dyn Observer) {
    let Rendered { moment, purpose, .. } = Rendered::of(store, rendering);
    if rendering.debug.is_empty() || purpose.gathers_light() {
        return;
    }
    let heading = match store.plan.products[rendering.product].images().next() {
        Some(image) => store.plan.film().describe([image]),
        None => format!("at {}", moment.time),
    };
    observer.detail(&format!("{heading}:\n{}", rendering.debug));
}

/// Stores a rendering that has an image, with the record of what it `reads`.
pub fn store_rendering(
    store: &Store,
    states: &ProductStates,
    files: &mut FileCheck,
    rendering: Rendering,
    reads: FrameDependencies,
) -> Result<()> {
    let id = rendering.product;
    let product = &store.plan.products[id];
    let purpose = Rendered::of(store, &rendering).purpose;
    let setup = store.plan.setup_for(id);

    let mut record = match reads.incomplete_reason {
        None => Record::of_reads(&reads.files, setup.project.finder()),
        Some(reason) => {
            let blurred = states.dependents(id).iter().map(|&id| &store.plan.products[id]);
            let images = product.images().chain(blurred.flat_map(|product| product.images()));
            files.note_uncacheable(&reason, images.collect());
            let only_for = Some(SingleRun { run_id: store.plan.run_id, reason });
            Record { only_for, ..Record::default() }
        }
    };
    record.has_checked_light = setup.settings.reuses_light;
    let bytes = recipes::product_of_rendering(store, purpose, rendering)?;
    let mut locations = product.outputs.clone();
    locations.retain(wanted_locations(store, states));
    store.put(product, &locations, &Content { bytes, record })?;

    if setup.effects.passes_state() {
        for image in product.images() {
            files.note_written(&store.image_path(image));
        }
    }
    Ok(())
}

/// What a rendering was of.
struct Rendered {
    source: ShotSourceId,
    moment: Moment,
    purpose: Purpose,
}

impl Rendered {
    fn of(store: &Store, rendering: &Rendering) -> Self {
        match store.plan.products[rendering.product].recipe {
            Recipe::Render { source, moment, purpose, .. } => Self { source, moment, purpose },
            _ => unreachable!("only a render is given to the runner"),
        }
    }
}

/// A blur sample is wanted only for the frames that are waiting for it. All else always is.
pub fn wanted_locations(
    store: &Store,
    states: &ProductStates,
) -> impl Fn(&Location) -> bool + Sync {
    move |location| match *location {
        Location::BlurSample(image) => {
            store.plan.product_of(image).is_some_and(|id| states.get(id) == ProductState::Pending)
        }
        _ => true,
    }
}

/// Whether a file that a scene of `reader` has read is one of its own images, and one that this
/// run makes anew. A scene that kf did not know to read those may have raced with them.
fn will_be_replaced(
    store: &Store,
    states: &ProductStates,
    reader: ShotSourceId,
    path: &Path,
) -> bool {
    let Some(image) = store.image_at(reader, path) else { return false };
    let state = store.plan.product_of(image).map(|id| states.get(id));
    matches!(state, Some(ProductState::Pending | ProductState::Made))
}
