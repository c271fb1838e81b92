//! Keeps povray processes running until the queue is empty. It never blocks, and uses no threads.

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::path::PathBuf;
use std::time::Instant;
use std::{fs, iter, mem};

use anyhow::{Context, Result};

use super::batch::Batch;
use super::messages::Messages;
use super::sizing::{HEAD_START, LONGEST_BATCH, Sizing};
use super::{Job, JobId, Rendering};
use crate::files::{Staging, real_path};
use crate::platform;
use crate::pov::is_plain_path;
use crate::render::Settings;

const TICKS_BETWEEN_MEASUREMENTS: usize = 5;

/// Dropping it kills its processes.
pub struct Pool {
    /// The jobs yet to start, first at the front.
    pub queue: VecDeque<Job>,
    /// While this is set, one job at a time has the whole machine.
    pub is_exclusive: bool,
    pub messages: Messages,
    /// The most processes to run at once, whatever the machine could take.
    limit: Option<usize>,
    running: Vec<Batch>,
    abandoned_from: Option<JobId>,
    /// The working folders of scenes that pass state, which no other kf may use meanwhile.
    locks: HashMap<PathBuf, File>,
    sizing: Sizing,
    ticks: usize,
    started: usize,
    first_start: Option<Instant>,
    /// Last, so that it outlives the processes working in it.
    scratch: Staging,
}

impl Pool {
    pub fn new(settings: &Settings) -> Result<Self> {
        // POV-Ray for Windows would take an apostrophe for a quote.
        let is_usable = |folder: &PathBuf| {
            folder.is_absolute()
                && folder.to_str().is_some_and(|name| is_plain_path(name) && !name.contains('\''))
        };
        let parent = [std::env::temp_dir()]
            .into_iter()
            .chain(platform::spare_temporary_folders())
            .find(is_usable);
        let parent = parent.context(
            "POV-Ray needs a temporary folder with a short name in ASCII; set TMP to one",
        )?;
        let scratch = Staging::new(&parent, "kf-povray-")
            .with_context(|| format!("cannot write in {}", parent.display()))?;
        Ok(Self {
            queue: VecDeque::new(),
            is_exclusive: false,
            messages: Messages::default(),
            limit: settings.jobs,
            running: Vec::new(),
            abandoned_from: None,
            locks: HashMap::new(),
            sizing: Sizing::new(settings),
            ticks: 0,
            started: 0,
            first_start: None,
            scratch,
        })
    }

    pub fn is_idle(&self) -> bool {
        self.queue.is_empty() && self.running.is_empty()
    }

    /// After a refill, whether another kf is keeping it from starting.
    pub fn is_locked_out(&self) -> bool {
        self.running.is_empty() && !self.queue.is_empty()
    }

    /// Gives up on every job that was added after this one, and on what has gone wrong with them.
    pub fn abandon_after(&mut self, job: JobId) {
        let end = *self
            .abandoned_from
            .insert(self.abandoned_from.map_or(job, |earlier| earlier.min(job)));
        self.queue.retain(|queued| queued.id < end);
        self.running.retain(|batch| batch.remaining.iter().any(|next| next.id < end));
        self.messages.forget_errors_after(end);
    }

    /// Returns what has finished since the last call, to be stored before [`Self::refill`].
    pub fn collect(&mut self) -> Vec<Rendering> {
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_BETWEEN_MEASUREMENTS) {
            self.watch_memory();
        }
        let mut finished = Vec::new();
        for mut batch in mem::take(&mut self.running) {
            // Asked first, so that an image finished just before the exit is not missed.
            let exit = batch.exit();
            // Otherwise, after its last image povray only sleeps.
            let is_working = exit.is_none() && batch.first.conduct.works_until_exit;
            finished.extend(iter::from_fn(|| (!is_working).then(|| batch.collect())?));
            if exit.is_none() && !batch.remaining.is_empty() {
                self.running.push(batch);
                continue;
            }
            batch.measure();
            if let Some(usage) = batch.usage.filter(|_| batch.collected > 0) {
                self.sizing.note_finished(usage, batch.collected);
            }
            let failure = batch.remaining.front().zip(exit);
            self.messages.read(&batch.log(), |name| batch.original_of(name), failure);
            finished.extend(batch.finish(None));
            // An error ends the whole batch, though its later frames may be sound.
            self.requeue(batch);
        }
        if self.is_idle() {
            self.locks.clear();
        }
        finished
    }

    fn requeue(&mut self, batch: Batch) {
        let wanted =
            batch.remaining.iter().filter(|job| self.abandoned_from.is_none_or(|end| job.id < end));
        wanted.rev().for_each(|job| self.queue.push_front(job.clone()));
    }

    /// A scene may prove far larger than guessed. Then the newest processes must wait their turn.
    fn watch_memory(&mut self) {
        self.running.iter_mut().for_each(Batch::measure);
        let usages = || self.running.iter().filter_map(|batch| batch.usage);
        usages().for_each(|usage| self.sizing.note_memory(usage));
        let mut used: u64 = usages().map(|usage| usage.memory_bytes).sum();
        while used > self.sizing.memory_budget
            && self.running.len() > 1
            && let Some(newest) = self.running.pop()
        {
            used -= newest.usage.map_or(0, |usage| usage.memory_bytes);
            self.requeue(newest);
        }
    }

    /// Whether no other kf is using the files through which this job's scene passes state.
    fn lock(&mut self, job: &Job) -> bool {
        let folder = real_path(&job.plan.project.finder().options.library.working_folder);
        if !job.conduct.passes_state || self.locks.contains_key(&folder) {
            return true;
        }
        // Where locks are not supported, nobody else can hold one either.
        let Ok(file) = platform::lock_file_for(&folder) else { return true };
        let is_free = !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        self.locks.extend(is_free.then_some((folder, file)));
        is_free
    }

    /// Whether another process may start, where `processes` usually run and `limit` ever may.
    fn has_room(&mut self, processes: usize, limit: usize) -> bool {
        let is_head_start =
            self.first_start.get_or_insert_with(Instant::now).elapsed() < HEAD_START;
        let progress = self.running.iter().map(|batch| {
            (
                batch.collected + batch.remaining.len(),
                batch.usage.map_or(0.0, |usage| usage.cpu_seconds),
            )
        });
        self.running.len() < limit.min(if is_head_start { self.sizing.cores } else { usize::MAX })
            && (self.running.len() < processes || self.sizing.is_running_dry(progress))
    }

    /// Starts as many processes as there is room for.
    pub fn refill(&mut self) -> Result<()> {
        let unfinished = self.queue.len()
            + self.running.iter().map(|batch| batch.remaining.len()).sum::<usize>();
        while let Some(first) = self.queue.front().cloned() {
            let is_alone = self.is_exclusive || first.conduct.is_sequential;
            // By default the GUI allows one instance, and a second stops at a message box.
            let usual_limit = if first.plan.povray.is_gui() { 1 } else { usize::MAX };
            let limit = if is_alone { 1 } else { self.limit.unwrap_or(usual_limit) };
            let processes = self.sizing.processes().min(limit);
            if !self.has_room(processes, limit) || !self.lock(&first) {
                break;
            }
            let longest =
                if first.conduct.shares_processes && !is_alone && first.plan.povray.is_gui() {
                    LONGEST_BATCH
                } else if first.conduct.shares_processes && processes > 1 {
                    self.sizing.batch_length(unfinished)
                } else {
                    1
                };
            let pairs = self.queue.iter().zip(self.queue.iter().skip(1));
            let length =
                1 + pairs.take(longest - 1).take_while(|(job, next)| job.leads_to(next)).count();

            // When too few processes are left to fill the cores, each gets more threads.
            let threads = if first.conduct.is_repeatable {
                self.sizing.cores.div_ceil(processes.min(self.queue.len()))
            } else {
                1
            };
            self.started += 1;
            let folder = self.scratch.path().join(self.started.to_string());
            self.running.push(Batch::start(self.queue.drain(..length).collect(), threads, folder)?);
        }
        Ok(())
    }
}
