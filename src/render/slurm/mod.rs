//! Rendering on a Slurm cluster.
//!
//! Each task runs kf again with the submitter's own arguments, and renders its frames only if they
//! still have the keys that were submitted. Success is judged by the images, never by Slurm.

mod commands;
mod job;
mod options;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::FilmStore;
use crate::diagnostic::Diagnostic;
use crate::files::Revision;
use crate::interrupt;
use crate::order::spread_rank;
use crate::output::Production;
use crate::process::TICK;
use crate::project::ShotFrame;
pub use commands::Slurm;
use commands::{JobState, SubmittedJob};
pub use job::{JobFolder, JobPart};

/// Starting a task takes as long as a light frame, so each gets several.
const FRAMES_PER_TASK: usize = 4;
/// How long a shared file system may take to show what a finished job wrote. NFS allows itself 60 s.
const FILE_DELAY: Duration = Duration::from_secs(90);

/// Jobs that have been submitted. Dropping it cancels them, unless they are done or detached.
pub struct Submission {
    pub job: JobFolder,
    pub ids: Vec<SubmittedJob>,
    encodes: bool,
    _cancel_first: interrupt::Deferral,
}

/// A short job is seen to end soon, and a long one does not weigh on the controller.
fn pause_after(waited: Duration) -> Duration {
    let least = Duration::from_secs(if waited < Duration::from_secs(3) { 1 } else { 3 });
    (waited / 10).clamp(least, Duration::from_secs(30))
}

fn rest(pause: Duration) -> Result<(), interrupt::Interrupted> {
    (0..pause.div_duration_f64(TICK) as u32)
        .try_for_each(|_| interrupt::check().map(|()| std::thread::sleep(TICK)))
}

impl Submission {
    /// If `encodes`, one more job makes the video.
    pub fn new(
        slurm: &Slurm,
        production: &Production,
        images: &FilmStore,
        groups: &[Vec<ShotFrame>],
        encodes: bool,
    ) -> Result<Self> {
        let in_order = images
            .sources
            .iter()
            .any(|source| source.conduct.is_sequential || source.plan.settings.jobs == Some(1));
        let per_task = if in_order {
            groups.len()
        } else {
            FRAMES_PER_TASK.max(groups.len().div_ceil(slurm.most_tasks()))
        };
        let mut chunks: Vec<_> = groups.chunks(per_task).enumerate().collect();
        chunks.sort_by_key(|&(index, _)| spread_rank(index));
        let mut tasks: Vec<Vec<ShotFrame>> =
            chunks.into_iter().map(|(_, groups)| groups.concat()).collect();
        tasks.iter_mut().for_each(|stills| stills.sort());
        let job = JobFolder::create(production, images, &tasks)
            .context("cannot write the job's files")?;

        // Under `--force` an old image is still fresh, and would pass for a finished one. It is
        // only set aside for now, since Slurm may refuse the jobs.
        let mut set_aside = Vec::new();
        for &still in job.tasks.iter().flatten().filter(|&&still| images.is_fresh(still)) {
            let kept = job.folder.join(format!("old-{}", set_aside.len()));
            std::fs::rename(images.path(still), &kept)?;
            set_aside.push((kept, images.path(still)));
        }
        let mut submission =
            Self { job, ids: Vec::new(), encodes, _cancel_first: interrupt::hold() };
        let outcome = submission.submit_jobs(slurm);
        for (kept, image) in set_aside {
            if outcome.is_ok() {
                std::fs::remove_file(kept)
            } else {
                std::fs::rename(kept, image)
            }?;
        }
        outcome.map(|()| submission)
    }

    fn submit_jobs(&mut self, slurm: &Slurm) -> Result<()> {
        let array = slurm.submit_array(&self.job)?;
        self.ids.push(array.clone());
        if self.encodes {
            self.ids.push(slurm.submit_encoder(&self.job, &array)?);
        }
        Ok(interrupt::check()?)
    }

    /// Leaves the jobs to run.
    pub fn detach(mut self) {
        self.ids.clear();
    }

    pub fn wait(mut self, images: &FilmStore, progress: &dyn Fn(usize)) -> Result<()> {
        let mut pending: Vec<(ShotFrame, Option<Revision>)> =
            self.job.tasks.concat().into_iter().map(|still| (still, None)).collect();
        let (started, mut failed_queries, mut completed_at) = (Instant::now(), 0, None::<Instant>);
        loop {
            // The controller may be busy for a while without the jobs being in any trouble.
            let state = match completed_at
                .map_or_else(|| commands::state_of(&self.ids), |_| Ok(JobState::Completed))
            {
                Err(error) if failed_queries == 30 => return Err(error),
                answer => {
                    failed_queries = if answer.is_ok() { 0 } else { failed_queries + 1 };
                    answer.unwrap_or(JobState::Active)
                }
            };
            let before = pending.len();
            pending.retain_mut(|(still, seen)| {
                let revision = Some(Revision::of(&images.path(*still)));
                (std::mem::replace(seen, revision) == revision && state == JobState::Active)
                    || !images.is_fresh(*still)
            });
            progress(before - pending.len());
            let has_all = pending.is_empty() && (!self.encodes || self.job.is_encoded());
            let is_over = match state {
                JobState::Active => false,
                JobState::Completed => {
                    has_all || completed_at.get_or_insert_with(Instant::now).elapsed() > FILE_DELAY
                }
                JobState::Failed => true,
            };
            if is_over {
                break;
            }
            rest(if completed_at.is_some() {
                Duration::from_secs(1)
            } else {
                pause_after(started.elapsed())
            })?;
        }
        self.ids.clear();
        self.judge(&pending.into_iter().map(|(still, _)| still).collect::<Vec<_>>(), images)
    }

    fn judge(&self, missing: &[ShotFrame], images: &FilmStore) -> Result<()> {
        let first = missing.first();
        let part = match self
            .job
            .tasks
            .iter()
            .position(|stills| first.is_some_and(|still| stills.contains(still)))
        {
            Some(task) => JobPart::Task(task),
            None if self.encodes && !self.job.is_encoded() => JobPart::Encoder,
            None => return Ok(()),
        };
        let what = if first.is_some() {
            format!("no fresh image of {}", images.film.describe(missing.iter().copied()))
        } else {
            "no video".into()
        };
        let log = self.job.log(part);
        let note = if log.exists() { "" } else { " (not written: the job never started)" };
        bail!(Diagnostic::error(format!("the Slurm jobs ended with {what}")).help(format!(
            "The log is {}{note}.\nThe same command does only what is left.",
            log.display()
        )))
    }
}

impl Drop for Submission {
    fn drop(&mut self) {
        if !self.ids.is_empty() {
            commands::cancel(&self.ids);
        }
    }
}
