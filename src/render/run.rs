//! One `kf render`, from a loaded film to its video.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::deliverables::Deliverables;
use super::observer::{EndedImage, Observer};
use super::plan::{Plan, PlanOptions, fresh_run_id, light_advice, notes};
use super::product::{Product, ProductId};
use super::runner::{LONGEST_BATCH, ProcessPolicy, Runner};
use super::scheduler::{Finished, Scheduler};
use super::slurm::{JobFolder, JobPart, Slurm, Submission};
use super::staleness::{Reuse, StaleProduct};
use super::store::{Store, cleanup};
use super::workload::Workload;
use crate::diagnostic::{Diagnostic, plural};
use crate::files::Access;
use crate::order::spread_rank;
use crate::output::Production;
use crate::project::ShotFrame;

/// What the user asks of a render.
pub struct RenderRequest {
    pub options: PlanOptions,
    /// The cluster that is to do the rendering, if this machine is not.
    pub slurm: Option<Slurm>,
    pub reuse: Reuse,
    /// Whether the other frames are rendered after one has failed.
    pub keeps_going: bool,
    /// Whether to say why each frame has to be rendered.
    pub explains: bool,
}

/// How a render ended.
pub enum Summary {
    /// All of the `images` are fresh, and it took this many `renders`.
    Done { images: usize, renders: usize },
    /// Of the `images`, only the `fresh` ones went into a rough cut.
    RoughCut { images: usize, fresh: usize },
    /// Nothing was done. A render would take this many `renders`, with these samples and light.
    DryRun { images: usize, renders: usize, blur_samples: usize, saved_lights: usize },
    /// Slurm has the work.
    Detached,
}

/// Writes the frames, renders those that have changed, and makes the sheet and the video.
pub fn render(
    production: Production,
    request: &RenderRequest,
    runner: Box<dyn Runner>,
    observer: &dyn Observer,
) -> Result<Summary> {
    let asked_for = production.shot_frame_count();
    let mut scheduler = open(production, request.options.clone(), fresh_run_id(), runner)?;
    let store = Arc::clone(scheduler.store());
    let plan = &store.plan;
    let images = plan.production.shot_frame_count();
    announce_plan(plan, asked_for, observer);

    // The sound is first, so that a file which cannot be decoded costs no rendering.
    make(&mut scheduler, plan.soundtrack.as_slice(), observer)?;
    plan.production.generate(&observer.stage("Writing", images))?;
    cleanup::remove_surplus_images(&store)?;
    cleanup::remove_old_light(&store);

    let stale = scheduler.want(&plan.images, request.reuse)?;
    if request.explains {
        observer.workload(&Workload::of(&scheduler, &stale));
    }
    let done = Summary::Done { images, renders: stale.len() };
    if !stale.is_empty() {
        prepare_to_render(&store, &stale, request, observer)?;
        if let Some(slurm) = &request.slurm {
            render_on_cluster(slurm, &store, &stale, observer)?;
            return Ok(if slurm.detaches { Summary::Detached } else { done });
        }
        render_images(&mut scheduler, &stale, request, observer)?;
        if plan.sources.len() > 1 {
            scheduler.check_files_unchanged()?;
        }
    }
    make(&mut scheduler, &plan.deliverables, observer)?;
    Ok(done)
}

/// Says what [`render`] would do, and changes nothing. It asks the same scheduler, but starts no job.
pub fn dry_run(
    production: Production,
    request: &RenderRequest,
    runner: Box<dyn Runner>,
    observer: &dyn Observer,
) -> Result<Summary> {
    let asked_for = production.shot_frame_count();
    let plan = Plan::new(production, request.options.clone(), fresh_run_id())?;
    let store = Arc::new(Store::open(plan, Access::ReadOnly)?);
    let plan = &store.plan;
    announce_plan(plan, asked_for, observer);
    plan.production.check_frames()?;

    let mut scheduler = Scheduler::new(Arc::clone(&store), runner);
    let stale = scheduler.want(&plan.images, request.reuse)?;
    let workload = Workload::of(&scheduler, &stale);
    observer.workload(&workload);
    for line in light_advice(plan, images_of(plan, &stale)) {
        observer.status(&line);
    }

    let Workload { renders, blur_samples, saved_lights, .. } = workload;
    let images = plan.production.shot_frame_count();
    Ok(Summary::DryRun { images, renders, blur_samples, saved_lights })
}

/// Says where a plan differs from the `asked_for` images, and from the options.
fn announce_plan(plan: &Plan, asked_for: usize, observer: &dyn Observer) {
    observer.report(&notes(plan));
    if plan.production.shot_frame_count() > asked_for {
        observer.status("The earlier frames are rendered too, since the scene passes state");
    }
}

/// Makes the sheet and the video from whatever images are fresh.
pub fn rough_cut(
    production: Production,
    request: &RenderRequest,
    runner: Box<dyn Runner>,
    observer: &dyn Observer,
) -> Result<Summary> {
    let mut scheduler = open(production, request.options.clone(), fresh_run_id(), runner)?;
    let store = Arc::clone(scheduler.store());
    observer.report(&request.options.deliverables.notes(store.plan.film()));

    let all: Vec<ShotFrame> = store.plan.production.shot_frames().collect();
    let fresh: BTreeSet<ShotFrame> =
        all.par_iter().copied().filter(|&image| store.has_fresh_image(image)).collect();
    let help = "Give the same options as to the render itself.";
    ensure!(!fresh.is_empty(), Diagnostic::error("no image is fresh yet").help(help));

    let summary = Summary::RoughCut { images: all.len(), fresh: fresh.len() };
    scheduler.render_no_images(Some(fresh));
    make(&mut scheduler, &store.plan.deliverables, observer)?;
    Ok(summary)
}

/// Does one Slurm job's share. `production` has the frames that the job gives for that part.
pub fn work_on_slurm_job(
    job: &JobFolder,
    part: JobPart,
    mut production: Production,
    request: &RenderRequest,
    runner: Box<dyn Runner>,
    observer: &dyn Observer,
) -> Result<()> {
    job.check_outline(&production)?;
    let mut options = request.options.clone();
    if let JobPart::Task(task) = part {
        production.keep_only(job.images_of(task));
        options.deliverables = Deliverables::default();
    }
    let mut scheduler = open(production, options, job.run_id, runner)?;
    let store = Arc::clone(scheduler.store());
    job.check_keys(&store)?;

    match part {
        JobPart::Task(_) => {
            let stale = scheduler.want(&store.plan.images, Reuse::WhatIsFresh)?;
            render_images(&mut scheduler, &stale, request, observer)
        }
        JobPart::Encoder => {
            scheduler.render_no_images(None);
            make(&mut scheduler, &store.plan.deliverables, observer)?;
            job.mark_encoded()
        }
    }
}

/// Plans a production, and opens its store. Nothing is wanted yet.
pub fn open(
    production: Production,
    options: PlanOptions,
    run_id: u64,
    runner: Box<dyn Runner>,
) -> Result<Scheduler> {
    let store = Store::open(Plan::new(production, options, run_id)?, Access::ReadWrite)?;
    Ok(Scheduler::new(Arc::new(store), runner))
}

/// Makes products that need no rendering.
fn make(scheduler: &mut Scheduler, products: &[ProductId], observer: &dyn Observer) -> Result<()> {
    scheduler.want(products, Reuse::WhatIsFresh)?;
    scheduler.collect(observer)?;
    Ok(())
}

fn images_of(plan: &Plan, stale: &[StaleProduct]) -> Vec<ShotFrame> {
    stale.iter().flat_map(|product| plan.products[product.id].images()).collect()
}

/// Says what the user should know before the wait, and finds a missing encoder now.
fn prepare_to_render(
    store: &Store,
    stale: &[StaleProduct],
    request: &RenderRequest,
    observer: &dyn Observer,
) -> Result<()> {
    for line in light_advice(&store.plan, images_of(&store.plan, stale)) {
        observer.status(&line);
    }
    match &request.options.deliverables.video {
        Some(video) => video.try_out(store.scratch()),
        None => Ok(()),
    }
}

fn render_on_cluster(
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
fn render_images(
    scheduler: &mut Scheduler,
    stale: &[StaleProduct],
    request: &RenderRequest,
    observer: &dyn Observer,
) -> Result<()> {
    let store = Arc::clone(scheduler.store());
    announce_light(scheduler, observer);
    if request.options.settings.jobs != Some(1) {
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
            if !request.keeps_going {
                scheduler.abandon_after(product);
            }
        }
    }
    drop(progress);

    observer.report(&scheduler.report());
    fail_for(&store.plan, failures, request.keeps_going)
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
