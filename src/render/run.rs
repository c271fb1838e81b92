//! One `kf render`, from a loaded film to its video.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{mem, thread};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::explain::explain;
use super::footage::Footage;
use super::light;
use super::povray::JobId;
use super::sheet::write_sheet;
use super::slurm::{JobFolder, JobPart, Slurm, Submission};
use super::stamp::read_stamped;
use super::{FilmStore, Overlays, Planner, Povray, Renderer, Settings, Video, fresh_run_id};
use crate::diagnostic::{Diagnostic, Report, plural};
use crate::files::name_of;
use crate::output::{Production, prepare_product};
use crate::process::TICK;
use crate::project::ShotFrame;

pub struct RenderRequest {
    pub povray: Arc<Povray>,
    pub settings: Settings,
    pub video: Option<Video>,
    pub sheet: Option<PathBuf>,
    pub overlays: Overlays,
    pub slurm: Option<Slurm>,
    pub force: bool,
    pub keep_going: bool,
    pub explain: bool,
}

/// Whoever is watching a render.
pub trait Observer {
    fn report(&self, report: &Report);
    /// A line of news, which a quiet run leaves out.
    fn status(&self, line: &str);
    /// Text that the user has asked for.
    fn detail(&self, text: &str);
    /// Starts a stage, and returns what to tell of each further count of frames that is done.
    fn stage(&self, verb: &'static str, frames: usize) -> Box<dyn Fn(usize) + Sync>;
}

pub enum Summary {
    /// How many renders it took.
    Done(usize),
    /// Slurm has the work.
    Detached,
}

impl RenderRequest {
    pub fn products(&self) -> impl Iterator<Item = &Path> {
        self.video.iter().map(|video| &video.target.path).chain(&self.sheet).map(PathBuf::as_path)
    }

    fn open_store(&self, production: &Production, run_id: u64) -> Result<Arc<FilmStore>> {
        let planner = Planner { povray: &self.povray, settings: &self.settings, run_id };
        FilmStore::of_frames(production, &planner).map(Arc::new)
    }

    /// Finds what is wrong with the video or the sheet before hours go into rendering.
    fn prepare_products(&self, production: &Production, observer: &dyn Observer) -> Result<()> {
        for path in self.products() {
            let name = name_of(path);
            ensure!(
                production.outputs.iter().all(|output| output
                    .naming
                    .for_images("png")
                    .frame_of(name)
                    .is_none()),
                "{name} is the name of a frame's image; choose another"
            );
            let what = if self.sheet.as_deref() == Some(path) { "the sheet" } else { "the video" };
            let is_sheet =
                |path: &Path| read_stamped(path).is_some_and(|(stamp, _)| stamp.key.0 == 0);
            prepare_product(path, what, |folder| production.film.reads_in(folder), is_sheet)?;
        }
        self.video.iter().for_each(|video| observer.report(&video.notes(&production.film)));
        Ok(())
    }

    fn mix_sound(&self, production: &Production, store: &FilmStore) -> Result<()> {
        self.video.iter().try_for_each(|video| {
            video.mix_sound(&production.film, &production.frames, store.scratch())
        })
    }

    fn render_here(
        &self,
        store: &Arc<FilmStore>,
        groups: Vec<Vec<ShotFrame>>,
        observer: &dyn Observer,
    ) -> Result<()> {
        if groups.is_empty() {
            return Ok(());
        }
        light::gather(store, groups.iter().map(|stills| stills[0]), observer)?;
        let progress = observer.stage("Rendering", groups.iter().map(Vec::len).sum());
        let mut renderer = Renderer::new(Arc::clone(store), groups)?;
        let mut failed: BTreeMap<JobId, Vec<ShotFrame>> = BTreeMap::new();
        if self.settings.jobs != Some(1) {
            renderer.spread_out();
        }
        let mut has_waited = false;
        while !renderer.is_idle() {
            renderer.pool.refill()?;
            if renderer.pool.is_locked_out() && !mem::replace(&mut has_waited, true) {
                observer
                    .status("Waiting for another kf, since this scene passes state through files");
            }
            thread::sleep(TICK);
            for finished in renderer.collect()? {
                if !finished.debug.is_empty() {
                    let heading = finished
                        .stills
                        .first()
                        .map(|&still| format!("{}:\n", store.film.describe([still])));
                    observer.detail(&(heading.unwrap_or_default() + &finished.debug));
                }
                let Some(job) = finished.failed_job else {
                    progress(finished.stills.len());
                    continue;
                };
                failed.entry(job).or_default().extend(finished.stills);
                // Earlier frames carry on, so that the error shown is always the first, and only it.
                if !self.keep_going {
                    renderer.pool.abandon_after(job);
                }
            }
        }
        drop(progress);
        observer.report(&renderer.report());
        let shown = if self.keep_going { failed.len() } else { 1 };
        let failed: Vec<ShotFrame> = failed.into_values().take(shown).flatten().collect();
        let hint = (!self.keep_going)
            .then(|| "With --keep-going, kf renders the other frames all the same.".into());
        ensure!(
            failed.is_empty(),
            Diagnostic::error(format!(
                "there is no fresh image of {}",
                store.film.describe(failed)
            ))
            .prefer_help(hint)
        );
        Ok(())
    }

    fn make_products(&self, footage: &Footage<'_>, observer: &dyn Observer) -> Result<()> {
        self.sheet.iter().try_for_each(|path| write_sheet(footage, path))?;
        self.video.iter().try_for_each(|video| {
            video.encode(footage, &observer.stage("Encoding", footage.frames.len()))
        })
    }
}

pub fn render(
    production: &Production,
    request: &RenderRequest,
    observer: &dyn Observer,
) -> Result<Summary> {
    request.prepare_products(production, observer)?;
    let store = request.open_store(production, fresh_run_id())?;
    observer.report(&store.notes());
    request.mix_sound(production, &store)?;
    production.generate(&observer.stage("Writing", production.shot_frame_count()))?;
    store
        .sources
        .iter()
        .zip(&production.outputs)
        .try_for_each(|(source, output)| source.remove_surplus(output))?;

    let needed = store.needed(&production.shot_frames().collect::<Vec<_>>(), request.force)?;
    if request.explain {
        explain(&store, &needed.reasons).iter().for_each(|line| observer.detail(line));
    }
    for (source, frames) in
        store.sources.iter().zip(production.film.by_source(needed.reasons.keys().copied()))
    {
        let shot = production
            .film
            .as_plain()
            .is_none()
            .then(|| format!("{}: ", name_of(&source.plan.project.script.source.path)));
        light::advice(&source.plan, &frames)
            .iter()
            .for_each(|line| observer.status(&(shot.clone().unwrap_or_default() + line)));
    }
    let renders = needed.groups.len();
    if let Some(video) = request.video.as_ref().filter(|_| renders > 0) {
        video.try_out(store.scratch())?;
    }
    let Some(slurm) = request.slurm.as_ref().filter(|_| renders > 0) else {
        request.render_here(&store, needed.groups, observer)?;
        request
            .make_products(&Footage::new(&store, &production.frames, request.overlays), observer)?;
        return Ok(Summary::Done(renders));
    };

    let submission = Submission::new(
        slurm,
        production,
        &store,
        &needed.groups,
        request.products().next().is_some(),
    )?;
    let (frames, ids) = (
        needed.reasons.len(),
        submission.ids.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and "),
    );
    let logs = submission.job.folder.display();
    observer.status(&format!(
        "Submitted {} as Slurm job {ids}; logs are in {logs}",
        plural(frames, "frame")
    ));
    if slurm.detaches {
        submission.detach();
        return Ok(Summary::Detached);
    }
    submission.wait(&store, &observer.stage("Rendering", frames))?;
    Ok(Summary::Done(renders))
}

/// Makes the video and the sheet from whatever images are fresh, and returns how many those are.
pub fn rough_cut(
    production: &Production,
    request: &RenderRequest,
    observer: &dyn Observer,
) -> Result<usize> {
    request.prepare_products(production, observer)?;
    let store = request.open_store(production, fresh_run_id())?;
    let stills: Vec<ShotFrame> = production.shot_frames().collect();
    let fresh: BTreeSet<ShotFrame> =
        stills.into_par_iter().filter(|&still| store.is_fresh(still)).collect();
    ensure!(
        !fresh.is_empty(),
        Diagnostic::error("no image is fresh yet")
            .help("Give the same options as to the render itself.")
    );
    request.mix_sound(production, &store)?;
    let count = fresh.len();
    request.make_products(
        &Footage::new(&store, &production.frames, request.overlays).with_only(fresh),
        observer,
    )?;
    Ok(count)
}

/// Does one Slurm job's share. `production` has the frames that the job gives for that part.
pub fn work_on_slurm_job(
    job: &JobFolder,
    part: JobPart,
    mut production: Production,
    request: &RenderRequest,
    observer: &dyn Observer,
) -> Result<()> {
    job.check_outline(&production)?;
    if let JobPart::Task(task) = part {
        production.keep_only(job.stills_of(task));
    }
    let (store, stills) =
        (request.open_store(&production, job.nonce)?, production.shot_frames().collect::<Vec<_>>());
    job.check_keys(&stills, &store)?;
    match part {
        JobPart::Task(_) => {
            request.render_here(&store, store.needed(&stills, false)?.groups, observer)
        }
        JobPart::Encoder => {
            request.mix_sound(&production, &store)?;
            request.make_products(
                &Footage::new(&store, &production.frames, request.overlays),
                observer,
            )?;
            job.mark_encoded()
        }
    }
}
