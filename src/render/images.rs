//! The long part of a render: has the stale images made, here or on a cluster, and tells of each.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::observer::{EndedImage, Observer};
use super::plan::Plan;
use super::product::{Product, ProductId};
use super::runner::{LONGEST_BATCH, ProcessPolicy};
use super::scheduler::{Finished, Scheduler};
use super::slurm::{Slurm, Submission};
use super::staleness::StaleProduct;
use super::store::Store;
use crate::diagnostic::{Diagnostic, plural};
use crate::order::spread_rank;
use crate::project::ShotFrame;

pub fn images_of(plan: &Plan, stale: &[StaleProduct]) -> Vec<ShotFrame> {
    stale.iter().flat_map(|product| plan.products[product.id].images()).collect()
}

pub fn render_on_cluster(
    slurm: &Slurm,
    store: &Store,
    stale: &[StaleProduct],
    observer: &dyn Observer,
) -> Result<()> {
    let products: Vec<&Product> =
        stale.iter().map(|product| &store.plan.products[product.id]).collect();
    let submission = Submission::new(slurm, store, &products)?;
    let count = images_of(&store.plan, stale).len();
    observer.status(&format!(
        "Submitted {} as Slurm job {}; logs are in {}",
        plural(count, "frame"),
        submission.describe_jobs(),
        submission.job.folder.display()
    ));
    if submission.splits_patches {
        observer.status("Each task has too few images to reuse pixels; `--tasks` gives each more");
    }
    observer.submitted(&submission.job_numbers(), &submission.job.folder);
    if slurm.detaches {
        submission.detach();
        return Ok(());
    }

    let progress = observer.stage("Rendering", count);
    submission.wait(store, &|images, has_failed| {
        announce_images(store, images, has_failed, observer);
        if !has_failed {
            progress(images.len());
        }
    })
}

/// Runs the scheduler until the stale images are made. It fails if any of them is not.
pub fn render_images(
    scheduler: &mut Scheduler,
    stale: &[StaleProduct],
    keeps_going: bool,
    observer: &dyn Observer,
) -> Result<()> {
    let store = Arc::clone(scheduler.store());
    announce_light(scheduler, observer);
    if store.plan.options.settings.jobs != Some(1) {
        let ranks = ranks_that_cover_the_film(&store.plan, stale);
        scheduler.prioritize(|image| ranks.get(&image).copied().unwrap_or(usize::MAX));
    }

    let progress = observer.stage("Rendering", images_of(&store.plan, stale).len());
    let mut failures: BTreeMap<ProductId, Vec<ShotFrame>> = BTreeMap::new();
    let mut has_been_locked_out = false;
    while !scheduler.is_idle() {
        scheduler.start_jobs()?;
        if scheduler.is_locked_out() && !has_been_locked_out {
            observer.status("Waiting for another kf, since this scene passes state through files");
            has_been_locked_out = true;
        }
        scheduler.wait();
        for Finished { images, failure } in scheduler.collect(observer)? {
            announce_images(&store, &images, failure.is_some(), observer);
            let Some(product) = failure else {
                progress(images.len());
                continue;
            };
            failures.entry(product).or_default().extend(images);
            // Earlier frames carry on, so that the error shown is always the first, and only it.
            if !keeps_going {
                scheduler.abandon_after(product);
            }
        }
    }
    drop(progress);

    observer.report(&scheduler.report());
    fail_for(&store.plan, failures, keeps_going)
}

fn announce_images(store: &Store, images: &[ShotFrame], has_failed: bool, observer: &dyn Observer) {
    for &image in images {
        observer.image_ended(&EndedImage {
            script: &store.plan.setup(image.source).project.script.source.path,
            frame: image.frame,
            path: store.image_path(image),
            has_failed,
        });
    }
}

fn announce_light(scheduler: &Scheduler, observer: &dyn Observer) {
    let mut lines = BTreeSet::new();
    for (id, product) in scheduler.store().plan.products.iter_enumerated() {
        if product.is_saved_light() && scheduler.is_pending(id) {
            lines.insert(if product.is_photons() {
                "Gathering photons"
            } else {
                "Gathering radiosity"
            });
        }
    }
    for line in lines {
        observer.status(line);
    }
}

/// An order that covers the whole film early, for rough cuts. Frames stay together only where one
/// process could not take them apart.
fn ranks_that_cover_the_film(plan: &Plan, stale: &[StaleProduct]) -> HashMap<ShotFrame, usize> {
    let mut ranks = HashMap::new();
    for (index, product) in stale.iter().enumerate() {
        let Some(image) = plan.products[product.id].images().next() else { continue };
        let setup = plan.setup_of(image);
        let stays_in_runs = ProcessPolicy::for_images(setup).shares_processes
            && setup.reads_loop_numbers()
            && !setup.project.is_blurred();
        let run_length = if stays_in_runs { LONGEST_BATCH } else { 1 };
        ranks.insert(image, spread_rank(index / run_length));
    }
    ranks
}

/// The error for the images that failed, under the products whose renders did, if there are any.
fn fail_for(
    plan: &Plan,
    mut failures: BTreeMap<ProductId, Vec<ShotFrame>>,
    kept_going: bool,
) -> Result<()> {
    let Some((first, mut images)) = failures.pop_first() else { return Ok(()) };
    if plan.products[first].gathers_light() {
        let help = "Light is gathered from frames all along the move. Mend that frame, or leave out \
                    `--reuse-light`.";
        bail!(Diagnostic::error("the light could not be gathered").help(help));
    }
    // The earliest render to fail may be for a blurred frame that a later one had failed already.
    while let Some((_, more)) = failures.pop_first()
        && (kept_going || images.is_empty())
    {
        images.extend(more);
    }

    let error =
        Diagnostic::error(format!("there is no fresh image of {}", plan.film().describe(images)));
    if kept_going {
        bail!(error);
    }
    bail!(error.help("With --keep-going, kf renders the other frames all the same."))
}
