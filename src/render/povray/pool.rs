//! Keeps as many povray processes running as the machine can use. It has no threads of its own.

use std::collections::{HashMap, VecDeque};
use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::time::Instant;
use std::{mem, thread};

use anyhow::Result;

use super::batch::{Batch, Work, can_follow};
use super::messages::{Failure, Messages};
use super::sizing::{HEAD_START, RunningProcess, Sizing};
use super::tiles::Tiles;
use crate::diagnostic::Report;
use crate::files::{Staging, real_path};
use crate::process::TICK;
use crate::programs::make_scratch;
use crate::render::product::{ProductId, Technique};
use crate::render::runner::{Job, JobQueue, LONGEST_BATCH, Rendering, Runner};
use crate::render::settings::RenderSettings;
use crate::render::view::View;
use crate::{interrupt, platform};

const TICKS_BETWEEN_MEASUREMENTS: usize = 5;

/// Dropping a pool kills its processes.
pub struct Pool {
    running: Vec<Batch>,
    /// The most processes that the user allows at once.
    most_processes: Option<usize>,
    sizing: Sizing,
    messages: Messages,
    /// After a failure, the product from which on no job is started again.
    abandoned_from: Option<ProductId>,
    /// The working folders of scenes that pass state, which no other kf may use meanwhile.
    locks: HashMap<PathBuf, File>,
    ticks: usize,
    started_count: usize,
    first_start: Option<Instant>,
    /// There is one only while there is work. It is last, so that it outlives the processes in it.
    scratch: Option<Staging>,
}

impl Pool {
    pub fn new(settings: &RenderSettings) -> Self {
        Self {
            running: Vec::new(),
            most_processes: settings.jobs,
            sizing: Sizing::new(settings),
            messages: Messages::default(),
            abandoned_from: None,
            locks: HashMap::new(),
            ticks: 0,
            started_count: 0,
            first_start: None,
            scratch: None,
        }
    }

    /// The most processes that may ever run beside each other with this job among them.
    fn limit_for(&self, job: &Job, queue: &JobQueue) -> usize {
        if queue.is_exclusive || job.policy().is_sequential {
            return 1;
        }
        // By default the GUI allows one instance, and a second stops at a message box.
        self.most_processes.unwrap_or(if job.setup.povray.is_gui() { 1 } else { usize::MAX })
    }

    /// Whether another process may start, where `usual` ones fill the cores and `limit` ever may run.
    fn has_room(&mut self, usual: usize, limit: usize) -> bool {
        let is_head_start =
            self.first_start.get_or_insert_with(Instant::now).elapsed() < HEAD_START;
        if self.running.len() >= limit || (is_head_start && self.running.len() >= self.sizing.cores)
        {
            return false;
        }
        if self.running.len() < usual {
            return true;
        }
        let progress = self.running.iter().map(|batch| RunningProcess {
            frames: batch.collected + batch.remaining.len(),
            cpu_seconds: batch.usage.map_or(0.0, |usage| usage.cpu_seconds),
        });
        self.sizing.is_running_dry(&progress.collect::<Vec<_>>())
    }

    /// Locks the files through which a job's scene passes state. Returns false if another kf has.
    fn try_lock(&mut self, job: &Job) -> bool {
        if !job.setup.effects.passes_state() {
            return true;
        }
        let folder = real_path(&job.setup.options().library.working_folder);
        if self.locks.contains_key(&folder) {
            return true;
        }
        // Where locks are not supported, nobody else can hold one either.
        let Ok(file) = platform::lock_file_for(&folder) else { return true };
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return false;
        }
        self.locks.insert(folder, file);
        true
    }

    /// How many jobs from the front of the queue go to one process, of `processes` that are to run.
    fn batch_length(&self, queue: &JobQueue, processes: usize, unfinished: usize) -> usize {
        let first = &queue.jobs[0];
        let longest = if !first.policy().shares_processes || queue.is_exclusive {
            1
        } else if first.setup.povray.is_gui() {
            LONGEST_BATCH
        } else if processes > 1 {
            self.sizing.batch_length(unfinished)
        } else {
            1
        };

        let mut length = 1;
        while length < longest.min(queue.jobs.len())
            && can_follow(&queue.jobs[length - 1], &queue.jobs[length])
        {
            length += 1;
        }
        length
    }

    /// Takes the first job, and any others that are to share its process, of `processes` that are to run.
    fn take_work(&self, queue: &mut JobQueue, processes: usize, unfinished: usize) -> Work {
        let first = &queue.jobs[0];
        if first.world().is_none() {
            let length = self.batch_length(queue, processes, unfinished);
            return Work { jobs: queue.jobs.drain(..length).collect(), tiles: None };
        }

        // Whoever waits for one draft should not wait for the camera to be measured too.
        let is_urgent = queue.is_exclusive && first.setup.settings.is_preview;
        let view = if is_urgent { None } else { View::of(&first.setup, first.moment) };
        let Some(view) = view else {
            queue.jobs[0].technique = Technique::Plain;
            return Work { jobs: queue.jobs.drain(..1).collect(), tiles: None };
        };

        // The scene itself needs memory too.
        let most = Tiles::most_like(&view, self.sizing.memory_budget / (2 * processes as u64));
        let waiting = queue.jobs.iter().filter(|job| job.shares_parse_with(first)).count();
        let idle = processes.saturating_sub(self.running.len()).max(1);
        take_views(queue, even_share(waiting, idle, most))
    }

    /// The path of a scratch folder for one more process.
    fn next_folder(&mut self) -> Result<PathBuf> {
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => none.insert(make_scratch()?),
        };
        self.started_count += 1;
        Ok(scratch.path().join(self.started_count.to_string()))
    }

    /// Takes in a process that has no more to give. Returns the job that it failed on, if any.
    fn retire(&mut self, mut batch: Batch, queue: &mut JobQueue) -> Option<Rendering> {
        batch.measure();
        if let Some(usage) = batch.usage {
            if !batch.first.purpose.is_seen() {
                // Its time says nothing of what the frames will take.
                self.sizing.note_memory(usage);
            } else if batch.collected > 0 {
                self.sizing.note_finished(usage, batch.collected);
            }
        }

        let failure = batch.remaining.front().zip(batch.exit_status());
        let failure = failure.map(|(job, exit_status)| Failure { job, exit_status });
        // The frames repeat the scene's own warnings, and can do without a mask that has failed.
        let purpose = batch.first.purpose;
        if purpose.is_seen() || (failure.is_some() && purpose.gathers_light()) {
            self.messages.read(
                &batch.log(),
                |name, number| batch.original_of(name, number),
                batch.has_views(),
                failure,
            );
        }
        let failed = batch.end_next_job(None);
        // An error ends the whole process, though its later frames may be sound.
        self.requeue(batch, queue);
        failed
    }

    fn requeue(&self, mut batch: Batch, queue: &mut JobQueue) {
        while let Some(job) = batch.remaining.pop_back() {
            if self.abandoned_from.is_none_or(|first| job.product < first) {
                queue.jobs.push_front(job);
            }
        }
    }

    /// A scene may prove far larger than was guessed. Then the newest processes must wait their turn.
    fn keep_within_memory(&mut self, queue: &mut JobQueue) {
        let mut used = 0;
        for batch in &mut self.running {
            batch.measure();
            if let Some(usage) = batch.usage {
                self.sizing.note_memory(usage);
                used += usage.memory_bytes;
            }
        }
        while used > self.sizing.memory_budget
            && self.running.len() > 1
            && let Some(newest) = self.running.pop()
        {
            used -= newest.usage.map_or(0, |usage| usage.memory_bytes);
            self.requeue(newest, queue);
        }
    }
}

/// How many of the `waiting` views go in a batch, so that `idle` processes end together, and none
/// has more than `most` at a time.
fn even_share(waiting: usize, idle: usize, most: usize) -> usize {
    let rounds = waiting.div_ceil(idle * most);
    waiting.div_ceil(idle * rounds)
}

/// Takes up to `count` jobs that share a parse with the first, which must have a view.
fn take_views(queue: &mut JobQueue, count: usize) -> Work {
    let first = queue.jobs[0].clone();
    let mut jobs = VecDeque::new();
    let mut views = Vec::new();
    for job in mem::take(&mut queue.jobs) {
        if jobs.len() < count
            && job.shares_parse_with(&first)
            && let Some(view) = View::of(&job.setup, job.moment)
        {
            jobs.push_back(job);
            views.push(view);
        } else {
            queue.jobs.push_back(job);
        }
    }
    Work { jobs, tiles: Some(Tiles::new(views)) }
}

impl Runner for Pool {
    fn start(&mut self, queue: &mut JobQueue) -> Result<()> {
        let in_progress: usize = self.running.iter().map(|batch| batch.remaining.len()).sum();
        let unfinished = queue.jobs.len() + in_progress;
        while let Some(first) = queue.jobs.front() {
            let mut limit = self.limit_for(first, queue);
            // A process with many views hardly sleeps, and each further one would cost a parse.
            if first.world().is_some() {
                limit = limit.min(self.sizing.cores);
            }
            let processes = self.sizing.processes().min(limit);
            if !self.has_room(processes, limit) || !self.try_lock(first) {
                break;
            }

            // When too few processes are left to fill the cores, each gets more threads.
            let threads = if first.policy().allows_threads {
                self.sizing.cores.div_ceil(processes.min(queue.jobs.len()))
            } else {
                1
            };
            let work = self.take_work(queue, processes, unfinished);
            let folder = self.next_folder()?;
            self.running.push(Batch::start(work, threads, folder)?);
        }
        Ok(())
    }

    fn collect(&mut self, queue: &mut JobQueue) -> Result<Vec<Rendering>> {
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_BETWEEN_MEASUREMENTS) {
            self.keep_within_memory(queue);
        }

        let mut renderings = Vec::new();
        for mut batch in mem::take(&mut self.running) {
            // This is asked first, so that an image finished just before the exit is not missed.
            let has_exited = batch.exit_status().is_some();
            if has_exited || !batch.first.policy().works_until_exit {
                while let Some(rendering) = batch.collect()? {
                    renderings.push(rendering);
                }
            }
            // After its last image povray only sleeps, so there is no need to wait for it.
            if has_exited || batch.remaining.is_empty() {
                renderings.extend(self.retire(batch, queue));
            } else {
                self.running.push(batch);
            }
        }
        if self.running.is_empty() && queue.jobs.is_empty() {
            self.locks.clear();
            self.scratch = None;
        }
        // An interrupt kills the processes, and that is no fault of their frames.
        interrupt::check()?;
        Ok(renderings)
    }

    fn wait(&self) {
        thread::sleep(TICK);
    }

    fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    fn abandon_after(&mut self, product: ProductId) {
        self.abandoned_from = Some(product);
        self.running.retain(|batch| batch.remaining.iter().any(|job| job.product < product));
        self.messages.forget_errors_after(product);
    }

    fn messages(&self) -> Report {
        self.messages.report()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn views_are_shared_evenly_among_processes_and_rounds() {
        assert_eq!(even_share(48, 2, 100), 24);
        assert_eq!(even_share(48, 2, 20), 12);
        assert_eq!(even_share(1, 8, 20), 1);
        assert_eq!(even_share(21, 1, 20), 11);
    }
}
