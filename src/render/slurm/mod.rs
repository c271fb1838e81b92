//! Rendering on a Slurm cluster.
//!
//! Each task runs kf again with the submitter's own arguments, and renders its frames only if they
//! still have the keys that were submitted. Success is judged by the images, never by Slurm.

mod commands;
mod job;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::ImageStore;
use crate::diagnostic::Diagnostic;
use crate::files::Revision;
use crate::frames::{Frame, FrameSet};
use crate::interrupt;
use crate::output::Output;
use crate::process::TICK;
pub use commands::Slurm;
pub use job::{JobFolder, JobPart};

/// Starting a task takes as long as a light frame, so each gets several.
const FRAMES_PER_TASK: usize = 4;

/// Jobs that have been submitted. Dropping it cancels them, unless they are done or detached.
pub struct Submission {
    pub job: JobFolder,
    pub ids: Vec<String>,
    encodes: bool,
    _cancel_first: interrupt::Deferral,
}

impl Submission {
    /// If `encodes`, one more job makes the video.
    pub fn new(
        slurm: &Slurm,
        output: &Output,
        images: &ImageStore,
        groups: &[Vec<Frame>],
        encodes: bool,
    ) -> Result<Self> {
        let in_order = images.conduct.is_sequential || images.plan.settings.jobs == Some(1);
        let per_task = if in_order {
            groups.len()
        } else {
            FRAMES_PER_TASK.max(groups.len().div_ceil(commands::most_tasks()))
        };
        let mut tasks: Vec<Vec<Frame>> = groups.chunks(per_task).map(<[_]>::concat).collect();
        tasks.iter_mut().for_each(|frames| frames.sort());
        let job = JobFolder::create(output, &images.plan, tasks)
            .context("cannot write the job's files")?;

        // Under `--force` an old image is still fresh, and would pass for a finished one.
        for &frame in job.tasks.iter().flatten().filter(|&&frame| images.is_fresh(frame)) {
            std::fs::remove_file(images.path(frame))?;
        }

        let mut submission =
            Self { job, ids: Vec::new(), encodes, _cancel_first: interrupt::hold() };
        let array = slurm
            .submit(&submission.job, &format!("--array=0-{}", submission.job.tasks.len() - 1))?;
        submission.ids.push(array.clone());
        if encodes {
            // With `afterok` it could wait for ever. It checks the images for itself.
            let id = slurm.submit(&submission.job, &format!("--dependency=afterany:{array}"))?;
            submission.ids.push(id);
        }
        interrupt::check()?;
        Ok(submission)
    }

    /// Leaves the jobs to run.
    pub fn detach(mut self) {
        self.ids.clear();
    }

    pub fn wait(mut self, images: &ImageStore, progress: &dyn Fn(usize)) -> Result<()> {
        let mut pending: Vec<(Frame, Option<Revision>)> =
            self.job.tasks.concat().into_iter().map(|frame| (frame, None)).collect();
        let (started, mut failed_queries) = (Instant::now(), 0);
        loop {
            // The controller may be busy for a while without the jobs being in any trouble.
            let is_active = match commands::is_active(&self.ids) {
                Err(error) if failed_queries == 30 => return Err(error),
                answer => {
                    failed_queries = if answer.is_ok() { 0 } else { failed_queries + 1 };
                    answer.unwrap_or(true)
                }
            };
            let before = pending.len();
            pending.retain_mut(|(frame, seen)| {
                let revision = Some(Revision::of(&images.path(*frame)));
                (std::mem::replace(seen, revision) == revision && is_active)
                    || !images.is_fresh(*frame)
            });
            progress(before - pending.len());
            if !is_active {
                break;
            }
            let pause =
                (started.elapsed() / 20).clamp(Duration::from_millis(300), Duration::from_secs(10));
            for _ in 0..pause.div_duration_f64(TICK) as u32 {
                interrupt::check()?;
                std::thread::sleep(TICK);
            }
        }
        self.ids.clear();
        self.judge(&pending.into_iter().map(|(frame, _)| frame).collect())
    }

    fn judge(&self, missing: &FrameSet) -> Result<()> {
        let first = missing.iter().next();
        let part = match self
            .job
            .tasks
            .iter()
            .position(|frames| first.is_some_and(|frame| frames.contains(&frame)))
        {
            Some(task) => JobPart::Task(task),
            None if self.encodes && !self.job.is_encoded() => JobPart::Encoder,
            None => return Ok(()),
        };
        let what = if first.is_some() {
            format!("no fresh image of {missing}")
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
