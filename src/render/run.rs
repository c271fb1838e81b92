//! One `kf render`, from a loaded project to its video.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{mem, thread};

use anyhow::{Result, ensure};

use super::explain::explain;
use super::sheet::write_sheet;
use super::slurm::{JobFolder, JobPart, Slurm, Submission};
use super::stamp::read_stamped;
use super::{ImageStore, Povray, RenderPlan, Renderer, Settings, Video, fresh_run_id};
use crate::diagnostic::{Diagnostic, Report, plural};
use crate::files::name_of;
use crate::frames::{Frame, FrameSet};
use crate::output::{Output, prepare_product};
use crate::process::TICK;

pub struct RenderRequest {
    pub povray: Arc<Povray>,
    pub settings: Settings,
    pub video: Option<Video>,
    pub sheet: Option<PathBuf>,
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

    fn plan(&self, output: &Output, run_id: u64) -> RenderPlan {
        let mut plan = RenderPlan::new(
            Arc::clone(&output.project),
            &output.frames,
            Arc::clone(&self.povray),
            self.settings.clone(),
            run_id,
        );
        plan.side_folder = Some(output.folder.join(crate::project::SIDE_FOLDER));
        plan
    }

    /// Finds what is wrong with the video or the sheet before hours go into rendering.
    fn prepare_products(&self, output: &Output, observer: &dyn Observer) -> Result<()> {
        for path in self.products() {
            let name = name_of(path);
            ensure!(
                output.naming.for_images().frame_of(name).is_none(),
                "{name} is the name of a frame's image; choose another"
            );
            let what = if self.sheet.as_deref() == Some(path) { "the sheet" } else { "the video" };
            let is_sheet =
                |path: &Path| read_stamped(path).is_some_and(|(stamp, _)| stamp.key.0 == 0);
            prepare_product(path, what, |folder| output.project.reads_in(folder), is_sheet)?;
        }
        let fps = output.project.timeline().timing.fps;
        if self.video.as_ref().is_some_and(|video| video.target.is_too_fast(fps)) {
            let warning =
                Diagnostic::warning("browsers play a GIF of more than 50 frames a second slowly");
            observer.report(&warning.help("use `--fps 50`, or write .mp4, .webm or .apng").into());
        }
        Ok(())
    }

    fn render_here(
        &self,
        store: &Arc<ImageStore>,
        groups: Vec<Vec<Frame>>,
        observer: &dyn Observer,
    ) -> Result<()> {
        if groups.is_empty() {
            return Ok(());
        }
        let progress = observer.stage("Rendering", groups.iter().map(Vec::len).sum());
        let (mut renderer, mut failed) = (Renderer::new(&self.settings)?, Vec::new());
        renderer.add(store, groups);
        let mut has_waited = false;
        while !renderer.pool.is_idle() {
            renderer.pool.refill()?;
            if renderer.pool.is_locked_out() && !mem::replace(&mut has_waited, true) {
                observer
                    .status("Waiting for another kf, since this scene passes state through files");
            }
            thread::sleep(TICK);
            for (job, finished) in renderer.collect()? {
                if !finished.debug.is_empty() {
                    observer.detail(&format!("frame {}:\n{}", finished.frames[0], finished.debug));
                }
                if finished.is_rendered {
                    progress(finished.frames.len());
                    continue;
                }
                failed.extend(finished.frames);
                // Earlier frames carry on, so that the error shown is always the first.
                if !self.keep_going {
                    renderer.pool.abandon_after(job);
                }
            }
        }
        drop(progress);
        observer.report(&renderer.report());
        let failed: FrameSet = failed.into_iter().collect();
        let hint = (!self.keep_going)
            .then(|| "With --keep-going, kf renders the other frames all the same.".into());
        ensure!(
            failed.last().is_none(),
            Diagnostic::error(format!("there is no fresh image of {failed}")).prefer_help(hint)
        );
        Ok(())
    }

    fn make_products(&self, store: &ImageStore, frames: &[Frame]) -> Result<()> {
        self.sheet.iter().try_for_each(|path| write_sheet(store, frames, path))?;
        self.video.iter().try_for_each(|video| video.encode(store, frames))
    }
}

pub fn render(
    output: &Output,
    request: &RenderRequest,
    observer: &dyn Observer,
) -> Result<Summary> {
    let plan = request.plan(output, fresh_run_id());
    observer.report(&plan.notes());
    request.prepare_products(output, observer)?;
    let store = Arc::new(ImageStore::of_frames(output, plan)?);
    output.generate(&observer.stage("Writing", output.frames.len()))?;
    store.remove_surplus(output)?;

    let needed = store.needed(&output.frames, request.force)?;
    if request.explain {
        explain(&store.plan, &needed.reasons).iter().for_each(|line| observer.detail(line));
    }
    let renders = needed.groups.len();
    if let Some(video) = request.video.as_ref().filter(|_| renders > 0) {
        video.try_out(store.staging.path())?;
    }
    let Some(slurm) = request.slurm.as_ref().filter(|_| renders > 0) else {
        request.render_here(&store, needed.groups, observer)?;
        request.make_products(&store, &output.frames)?;
        return Ok(Summary::Done(renders));
    };

    let submission = Submission::new(
        slurm,
        output,
        &store,
        &needed.groups,
        request.products().next().is_some(),
    )?;
    let (frames, ids) = (needed.reasons.len(), submission.ids.join(" and "));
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

/// Does one Slurm job's share. `output` has that job's frames.
pub fn work_on_slurm_job(
    job: &JobFolder,
    part: JobPart,
    output: &Output,
    request: &RenderRequest,
    observer: &dyn Observer,
) -> Result<()> {
    let plan = request.plan(output, job.nonce);
    job.check(output, &plan)?;
    let store = Arc::new(ImageStore::of_frames(output, plan)?);
    match part {
        JobPart::Task(_) => {
            request.render_here(&store, store.needed(&output.frames, false)?.groups, observer)
        }
        JobPart::Encoder => {
            request.make_products(&store, &output.frames).and_then(|()| job.mark_encoded())
        }
    }
}
