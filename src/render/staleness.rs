//! Finds the products that must be made, and copies those that are fresh somewhere else.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::key::ProductKey;
use super::light_file;
use super::product::{Location, Product, ProductId, Recipe};
use super::store::stamp::read_stamped;
use super::store::{Content, Staleness, Store, cleanup};
use crate::files::{Access, entries, state_root};
use crate::interrupt;
use crate::project::ShotSourceId;

/// A product that must be made.
pub struct StaleProduct {
    pub id: ProductId,
    /// The locations that lack it, each with the reason.
    pub outputs: Vec<(Location, Staleness)>,
}

/// Whether products that are fresh are made again all the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reuse {
    WhatIsFresh,
    Nothing,
}

/// What was found at a product's locations.
struct Finding {
    id: ProductId,
    fresh: Vec<Location>,
    stale: Vec<(Location, Staleness)>,
}

/// Returns those of `products` that must be made, in order. A product that is fresh anywhere is
/// copied to its other locations instead. Only the locations that `is_wanted` are looked at. A
/// store that is only read gives the same answer, and copies nothing.
pub fn copy_or_find_stale(
    store: &Store,
    products: &[ProductId],
    reuse: Reuse,
    is_wanted: &(dyn Fn(&Location) -> bool + Sync),
) -> Result<Vec<StaleProduct>> {
    let faulty_light = find_faulty_light(store, products)?;
    let findings = products.par_iter().map(|&id| {
        interrupt::check()?;
        let had_faulty_light = loads_any(store, id, &faulty_light);
        Ok(examine(store, id, reuse, had_faulty_light, is_wanted))
    });
    let mut findings: Vec<Finding> = findings.collect::<Result<_>>()?;
    spread_through_state(store, &mut findings);
    findings.retain(|finding| !finding.stale.is_empty());

    let has_stale_images = findings.iter().any(|finding| source_of(store, finding.id).is_some());
    let may_copy_others =
        has_stale_images && reuse == Reuse::WhatIsFresh && faulty_light.is_empty();
    let mut copyable = HashMap::new();
    if may_copy_others {
        copyable = other_images(store);
        copyable.extend(displaced_images(store, &findings));
    }

    let mut stale = Vec::new();
    for finding in findings {
        let product = &store.plan.products[finding.id];
        if let Some(content) = find_copy(store, &finding, &copyable) {
            let locations: Vec<Location> = finding.stale.into_iter().map(|(at, _)| at).collect();
            if store.access == Access::ReadWrite {
                store.put(product, &locations, &content)?;
            }
            continue;
        }
        // A Slurm task is not told to force, so it must find no samples to reuse.
        if reuse == Reuse::Nothing && store.access == Access::ReadWrite {
            for image in product.images() {
                cleanup::remove_blur_samples(store, image);
            }
        }
        stale.push(StaleProduct { id: finding.id, outputs: finding.stale });
    }
    Ok(stale)
}

/// Looks at the locations of a product that `is_wanted`.
fn examine(
    store: &Store,
    id: ProductId,
    reuse: Reuse,
    had_faulty_light: bool,
    is_wanted: &(dyn Fn(&Location) -> bool + Sync),
) -> Finding {
    let product = &store.plan.products[id];
    let locations = product.outputs.par_iter().filter(|location| is_wanted(location));
    let staleness: Vec<(&Location, Option<Staleness>)> = locations
        .map(|location| {
            if reuse == Reuse::Nothing {
                return (location, Some(Staleness::Forced));
            }
            match store.examine(product, location) {
                Ok(content) if had_faulty_light && !content.record.has_checked_light => {
                    (location, Some(Staleness::FaultyLight))
                }
                found => (location, found.err()),
            }
        })
        .collect();

    let mut finding = Finding { id, fresh: Vec::new(), stale: Vec::new() };
    for (location, staleness) in staleness {
        match staleness {
            Some(staleness) => finding.stale.push((location.clone(), staleness)),
            None => finding.fresh.push(location.clone()),
        }
    }
    finding
}

/// The saved light behind `products` of which an older kf stored a faulty file.
///
/// Such light gets a mark on disk. The file itself is soon replaced, and the mark then tells later
/// runs not to trust the other images that were rendered with it.
fn find_faulty_light(store: &Store, products: &[ProductId]) -> Result<HashSet<ProductId>> {
    let mut faulty = HashSet::new();
    if !store.plan.options.settings.reuses_light {
        return Ok(faulty);
    }
    let lights: HashSet<ProductId> =
        products.iter().flat_map(|&id| saved_light_of(store, id)).collect();
    for id in lights {
        let light = &store.plan.products[id];
        let mark = store.path(light, &light.outputs[0]).with_extension("faulty");
        let is_faulty =
            store.examine(light, &light.outputs[0]).is_ok_and(|saved| !is_usable(light, &saved));
        if is_faulty && store.access == Access::ReadWrite {
            fs::write(&mark, "").with_context(|| format!("cannot write {}", mark.display()))?;
        }
        if is_faulty || mark.exists() {
            faulty.insert(id);
        }
    }
    Ok(faulty)
}

fn is_usable(light: &Product, saved: &Content) -> bool {
    if light.is_photons() {
        light_file::is_whole_photon_map(&saved.bytes)
    } else {
        light_file::is_whole_radiosity(&saved.bytes) && light_file::has_enough_digits(&saved.bytes)
    }
}

/// The saved light that a product is, or that it is rendered with.
fn saved_light_of(store: &Store, id: ProductId) -> Vec<ProductId> {
    let product = &store.plan.products[id];
    match product.recipe {
        _ if product.is_saved_light() => vec![id],
        Recipe::AverageSamples { .. } => saved_light_of(store, product.inputs[0]),
        Recipe::Render { purpose, .. } if purpose.is_seen() => {
            let inputs = product.inputs.iter().copied();
            inputs.filter(|&input| store.plan.products[input].is_saved_light()).collect()
        }
        _ => Vec::new(),
    }
}

fn loads_any(store: &Store, id: ProductId, lights: &HashSet<ProductId>) -> bool {
    !lights.is_empty() && saved_light_of(store, id).iter().any(|light| lights.contains(light))
}

/// The source of the first frame that shows a product, if it is an image.
fn source_of(store: &Store, id: ProductId) -> Option<ShotSourceId> {
    store.plan.products[id].images().next().map(|image| image.source)
}

fn passes_state(store: &Store, id: ProductId) -> bool {
    source_of(store, id).is_some_and(|source| store.plan.setup(source).effects.passes_state())
}

/// Where one frame of a scene that passes state must be rendered, so must all the others.
fn spread_through_state(store: &Store, findings: &mut [Finding]) {
    let mut stale_sources = HashSet::new();
    for finding in findings.iter() {
        if !finding.stale.is_empty() && passes_state(store, finding.id) {
            stale_sources.insert(source_of(store, finding.id));
        }
    }
    for finding in findings {
        if stale_sources.contains(&source_of(store, finding.id)) {
            let fresh = finding.fresh.drain(..);
            finding.stale.extend(fresh.map(|location| (location, Staleness::PassesState)));
        }
    }
}

/// The content of a product from wherever else it is fresh.
fn find_copy(
    store: &Store,
    finding: &Finding,
    other_images: &HashMap<ProductKey, PathBuf>,
) -> Option<Content> {
    let product = &store.plan.products[finding.id];
    if let Some(location) = finding.fresh.first() {
        return store.examine(product, location).ok();
    }
    if other_images.is_empty() || passes_state(store, finding.id) {
        return None;
    }
    let image = product.images().next()?;
    store.examine_image_at(other_images.get(&store.plan.key_of(image))?, image).ok()
}

/// The images that a film's plan does not have, by their keys. Earlier cuts, and shots that were
/// rendered alone, may have left useful ones in OUT and in the shots' folders.
fn other_images(store: &Store) -> HashMap<ProductKey, PathBuf> {
    let plan = &store.plan;
    if plan.film().as_plain().is_some() || plan.options.settings.is_preview {
        return HashMap::new();
    }

    let planned: HashSet<PathBuf> =
        plan.production.shot_frames().map(|image| store.image_path(image)).collect();
    let extension = plan.options.settings.format.extension();
    let out = &plan.production.folder;
    let mut paths = Vec::new();
    for folder in entries(out).chain([out.clone()]) {
        if state_root(&folder).is_dir() {
            paths.extend(entries(&folder).filter(|path| {
                path.extension().is_some_and(|own| own == extension) && !planned.contains(path)
            }));
        }
    }
    paths.retain(|path| !store.is_surplus(path));
    paths.into_par_iter().filter_map(|path| Some((read_stamped(&path)?.stamp.key, path))).collect()
}

/// The images of numbered steps that now belong to other frames, as they do once a step has been
/// put in or taken out. Each is linked into the scratch folder, since its own place is to be filled.
fn displaced_images(store: &Store, findings: &[Finding]) -> HashMap<ProductKey, PathBuf> {
    let mut old_paths = HashMap::new();
    let mut wanted = HashSet::new();
    for (location, staleness) in findings.iter().flat_map(|finding| &finding.stale) {
        let Location::Image(image) = *location else { continue };
        if store.plan.setup(image.source).project.step_pattern().is_none() {
            continue;
        }
        wanted.insert(store.plan.key_of(image));
        if let Staleness::OtherKey(stamp) = staleness {
            old_paths.insert(stamp.key, store.image_path(image));
        }
    }
    old_paths.retain(|key, _| wanted.contains(key));

    if store.access == Access::ReadWrite {
        for (key, path) in &mut old_paths {
            let link = store.scratch().join(key.to_string());
            if fs::hard_link(&*path, &link).is_ok() {
                *path = link;
            }
        }
    }
    old_paths
}
