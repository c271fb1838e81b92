//! One `kf render`, from a loaded film to its video.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::deliverables::Deliverables;
use super::images::{images_of, render_images, render_on_cluster};
use super::observer::Observer;
use super::plan::{Plan, PlanOptions, fresh_run_id, notes, reuse_advice};
use super::product::ProductId;
use super::runner::Runner;
use super::scheduler::Scheduler;
use super::slurm::{JobFolder, JobPart, Slurm};
use super::staleness::{Reuse, StaleProduct};
use super::store::{Store, cleanup};
use super::workload::Workload;
use crate::diagnostic::Diagnostic;
use crate::files::Access;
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
        render_images(&mut scheduler, &stale, request.keeps_going, observer)?;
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
    for line in reuse_advice(plan, images_of(plan, &stale), true) {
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
            render_images(&mut scheduler, &stale, request.keeps_going, observer)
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

/// Says what the user should know before the wait, and finds a missing encoder now.
fn prepare_to_render(
    store: &Store,
    stale: &[StaleProduct],
    request: &RenderRequest,
    observer: &dyn Observer,
) -> Result<()> {
    for line in reuse_advice(&store.plan, images_of(&store.plan, stale), request.explains) {
        observer.status(&line);
    }
    for video in &request.options.deliverables.videos {
        video.try_out(&store.scratch())?;
    }
    Ok(())
}
