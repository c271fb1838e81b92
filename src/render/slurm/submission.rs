//! Shares the stale images among the tasks of a job array, submits it, and waits for the images.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, bail};

use super::commands::{self, JobState, Slurm, SubmittedJob};
use super::job::{JobFolder, JobPart};
use crate::diagnostic::Diagnostic;
use crate::files::Revision;
use crate::interrupt::{self, Interrupted};
use crate::order::spread_rank;
use crate::process::TICK;
use crate::project::ShotFrame;
use crate::render::plan::Plan;
use crate::render::product::{PatchInputs, Product};
use crate::render::runner::ProcessPolicy;
use crate::render::store::Store;
use crate::render::sweep::fewest_for_probe;

/// Starting a task takes as long as a light frame, so each gets several.
const FRAMES_PER_TASK: usize = 4;
/// How long a shared file system may take to show what a job wrote. NFS allows itself 60 s.
const FILE_DELAY: Duration = Duration::from_secs(90);
/// The controller may be too busy to answer for a while, without the jobs being in any trouble.
const MOST_FAILED_QUERIES: usize = 30;

/// Takes the images that have just ended, and whether they have failed.
type ImageNews<'a> = &'a dyn Fn(&[ShotFrame], bool);

/// Jobs that have been submitted. Dropping it cancels them, unless they are done or detached.
pub struct Submission {
    /// Whether the images could share masks, but the tasks have too few each.
    pub splits_patches: bool,
    pub job: JobFolder,
    /// The array, and then the encoder if there is one.
    active: Vec<SubmittedJob>,
    has_encoder: bool,
    _cancel_first: interrupt::Deferral,
}

/// An image that has yet to appear.
struct AwaitedImage {
    image: ShotFrame,
    /// Its file as it was last examined. It is read again only once that has changed.
    seen: Option<Revision>,
}

/// A fresh image that has been moved out of its place.
struct SetAside {
    place: PathBuf,
    moved_to: PathBuf,
}

impl Submission {
    /// Submits an array for the `stale` images, and a job for the plan's sheet and video.
    pub fn new(slurm: &Slurm, store: &Store, stale: &[&Product]) -> Result<Self> {
        let tasks = share_out(slurm, &store.plan, stale);
        let job = JobFolder::create(&store.plan, &tasks).context("cannot write the job's files")?;
        let set_aside = set_aside_fresh_images(&job, store)?;

        let mut submission = Self {
            splits_patches: splits_patches(&store.plan, stale, tasks.len()),
            job,
            active: Vec::new(),
            has_encoder: !store.plan.deliverables.is_empty(),
            _cancel_first: interrupt::defer_until_done(),
        };
        let outcome = submission.submit(slurm);
        for SetAside { place, moved_to } in set_aside {
            match outcome {
                Ok(()) => fs::remove_file(moved_to)?,
                Err(_) => fs::rename(moved_to, place)?,
            }
        }
        outcome?;
        Ok(submission)
    }

    fn submit(&mut self, slurm: &Slurm) -> Result<()> {
        let array = slurm.submit_array(&self.job)?;
        self.active.push(array.clone());
        if self.has_encoder {
            self.active.push(slurm.submit_encoder(&self.job, &array)?);
        }
        Ok(interrupt::check()?)
    }

    /// The jobs' numbers, for a message.
    pub fn describe_jobs(&self) -> String {
        let numbers: Vec<String> = self.active.iter().map(ToString::to_string).collect();
        numbers.join(" and ")
    }

    pub fn job_numbers(&self) -> Vec<u64> {
        self.active.iter().map(|job| job.number).collect()
    }

    /// Leaves the jobs to run.
    pub fn detach(mut self) {
        self.active.clear();
    }

    /// Waits for the jobs to end, telling `news` of each image that appears, or never does.
    pub fn wait(mut self, store: &Store, news: ImageNews<'_>) -> Result<()> {
        let images = self.job.tasks.iter().flatten();
        let mut awaited: Vec<AwaitedImage> =
            images.map(|&image| AwaitedImage { image, seen: None }).collect();

        let state = self.wait_while_active(store, &mut awaited, news)?;
        self.active.clear();
        let ended = Instant::now();
        loop {
            let fresh = awaited.extract_if(.., |awaited| store.has_fresh_image(awaited.image));
            news(&fresh.map(|awaited| awaited.image).collect::<Vec<_>>(), false);
            let has_all = awaited.is_empty() && !self.lacks_video();
            if has_all || state == JobState::Failed || ended.elapsed() > FILE_DELAY {
                break;
            }
            sleep(Duration::from_secs(1))?;
        }
        news(&awaited.iter().map(|awaited| awaited.image).collect::<Vec<_>>(), true);
        self.judge(&awaited, store)
    }

    /// Returns the state in which the jobs ended.
    fn wait_while_active(
        &self,
        store: &Store,
        awaited: &mut Vec<AwaitedImage>,
        news: ImageNews<'_>,
    ) -> Result<JobState> {
        let started = Instant::now();
        let mut failed_queries = 0;
        loop {
            match commands::state_of(&self.active) {
                Ok(JobState::Active) => failed_queries = 0,
                Ok(ended) => return Ok(ended),
                Err(error) if failed_queries == MOST_FAILED_QUERIES => return Err(error),
                Err(_) => failed_queries += 1,
            }
            let fresh = awaited.extract_if(.., |awaited| awaited.has_just_appeared(store));
            news(&fresh.map(|awaited| awaited.image).collect::<Vec<_>>(), false);
            sleep(pause_after(started.elapsed()))?;
        }
    }

    fn lacks_video(&self) -> bool {
        self.has_encoder && !self.job.is_encoded()
    }

    /// Fails if anything is missing, and names the log of the first job that should have made it.
    fn judge(&self, missing: &[AwaitedImage], store: &Store) -> Result<()> {
        let what;
        let part;
        if let Some(first) = missing.first() {
            let images = store.plan.film().describe(missing.iter().map(|awaited| awaited.image));
            let task = self.job.tasks.iter().position(|images| images.contains(&first.image));
            what = format!("no fresh image of {images}");
            part = JobPart::Task(task.unwrap_or_default());
        } else if self.lacks_video() {
            what = "no video".into();
            part = JobPart::Encoder;
        } else {
            return Ok(());
        }

        let log = self.job.log(part);
        let remark = if log.exists() { "" } else { " (not written: the job never started)" };
        let help = format!(
            "The log is {}{remark}.\nThe same command does only what is left.",
            log.display()
        );
        bail!(Diagnostic::error(format!("the Slurm jobs ended with {what}")).help(help))
    }
}

impl Drop for Submission {
    fn drop(&mut self) {
        commands::cancel(&self.active);
    }
}

impl AwaitedImage {
    fn has_just_appeared(&mut self, store: &Store) -> bool {
        let revision = Revision::of(&store.image_path(self.image));
        let has_changed = self.seen.replace(revision) != Some(revision);
        has_changed && store.has_fresh_image(self.image)
    }
}

/// The images of each task. The first tasks cover the whole film, for rough cuts.
fn share_out(slurm: &Slurm, plan: &Plan, stale: &[&Product]) -> Vec<Vec<ShotFrame>> {
    let must_be_in_order = plan.options.settings.jobs == Some(1)
        || plan.sources.iter().any(|source| ProcessPolicy::for_images(&source.setup).is_sequential);
    let per_task = if must_be_in_order {
        stale.len()
    } else {
        FRAMES_PER_TASK.max(stale.len().div_ceil(slurm.most_tasks()))
    };

    let mut shares: Vec<(usize, &[&Product])> = stale.chunks(per_task).enumerate().collect();
    shares.sort_by_key(|&(index, _)| spread_rank(index));
    let mut tasks = Vec::new();
    for (_, products) in shares {
        let mut images: Vec<ShotFrame> =
            products.iter().flat_map(|product| product.images()).collect();
        images.sort();
        tasks.push(images);
    }
    tasks
}

/// Under `--force` an old image is still fresh, and would pass for a finished one. It is not
/// removed yet, since Slurm may refuse the jobs.
fn set_aside_fresh_images(job: &JobFolder, store: &Store) -> Result<Vec<SetAside>> {
    let mut set_aside = Vec::new();
    for &image in job.tasks.iter().flatten() {
        if store.has_fresh_image(image) {
            let place = store.image_path(image);
            let moved_to = job.folder.join(format!("old-{}", set_aside.len()));
            fs::rename(&place, &moved_to)?;
            set_aside.push(SetAside { place, moved_to });
        }
    }
    Ok(set_aside)
}

/// A short job is seen to end soon, and a long one does not weigh on the controller.
fn pause_after(waited: Duration) -> Duration {
    let least = Duration::from_secs(if waited < Duration::from_secs(3) { 1 } else { 3 });
    (waited / 10).clamp(least, Duration::from_secs(30))
}

/// Sleeps in short steps, so that an interrupt is heard.
fn sleep(pause: Duration) -> Result<(), Interrupted> {
    let started = Instant::now();
    while started.elapsed() < pause {
        interrupt::check()?;
        thread::sleep(TICK);
    }
    Ok(())
}

/// Whether enough of the `stale` images are patches for a probe, but not enough in each task.
fn splits_patches(plan: &Plan, stale: &[&Product], tasks: usize) -> bool {
    let inputs = stale.iter().flat_map(|product| &product.inputs).map(|&id| &plan.products[id]);
    let renders = stale.iter().copied().chain(inputs);
    let patches: Vec<PatchInputs> = renders.filter_map(Product::patch_inputs).collect();
    let Some(first) = patches.first() else { return false };
    let fewest = fewest_for_probe(plan.setup_for(first.plate));
    patches.len() >= fewest && patches.len() / tasks < fewest
}
