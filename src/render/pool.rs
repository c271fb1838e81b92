//! Keeps povray processes running until the queue is empty. It never blocks, and uses no threads.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::batch::Batch;
use super::messages::Messages;
use super::sizing::Sizing;
use super::{RenderPlan, driver};
use crate::files::Staging;
use crate::frames::Frame;
use crate::project::Project;

/// How long to wait between steps.
pub const TICK: Duration = Duration::from_millis(10);
const TICKS_BETWEEN_MEASUREMENTS: usize = 5;

pub enum Event {
    Rendered(Frame, Vec<u8>),
    /// The reason is in the pool's messages.
    Failed(Frame),
}

/// Dropping it kills its processes.
pub struct Pool {
    /// The frames yet to start, first at the front.
    pub queue: VecDeque<Frame>,
    /// While this is set, one frame at a time has the whole machine.
    pub is_exclusive: bool,
    pub messages: Messages,
    /// The most processes to run at once, whatever the machine could take.
    limit: Option<usize>,
    running: Vec<Batch>,
    sizing: Sizing,
    may_batch: bool,
    ticks: usize,
    started: usize,
    /// Last, so that it outlives the processes working in it.
    scratch: Staging,
}

impl Pool {
    pub fn new(project: &Project, plan: &RenderPlan, queue: VecDeque<Frame>) -> Result<Self> {
        let temporary = std::env::temp_dir();
        let is_usable = temporary.is_absolute() && temporary.to_str().is_some_and(driver::is_plain);
        let parent = if is_usable { temporary } else { PathBuf::from("/tmp") };
        let scratch = Staging::new(&parent, "kf-povray-")
            .with_context(|| format!("cannot write in {}", parent.display()))?;

        let limit = plan.settings.jobs.or(plan.has_side_effects.then_some(1));
        // Only a main scene may start with a byte-order mark.
        let suits_driver = driver::opening(project.template.source.bytes()).is_some()
            && project.template.source.bytes().first().is_none_or(u8::is_ascii);
        Ok(Self {
            queue,
            is_exclusive: false,
            limit,
            messages: Messages::default(),
            running: Vec::new(),
            sizing: Sizing::new(&plan.settings),
            may_batch: suits_driver && plan.is_repeatable && !plan.has_side_effects,
            ticks: 0,
            started: 0,
            scratch,
        })
    }

    pub fn is_idle(&self) -> bool {
        self.queue.is_empty() && self.running.is_empty()
    }

    /// Gives up on every frame after `frame`.
    pub fn abandon_after(&mut self, frame: Frame) {
        self.queue.retain(|&queued| queued < frame);
        self.running.retain(|batch| batch.remaining().next().is_some_and(|next| next < frame));
    }

    /// Returns what has finished since the last call, to be stored before [`Self::refill`].
    pub fn collect(&mut self, plan: &RenderPlan) -> Vec<Event> {
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_BETWEEN_MEASUREMENTS) {
            self.watch_memory();
        }
        let mut events = Vec::new();
        for mut batch in std::mem::take(&mut self.running) {
            // Asked first, so that an image finished just before the exit is not missed.
            let exit = batch.exit();
            events.extend(
                std::iter::from_fn(|| batch.collect())
                    .map(|(frame, png)| Event::Rendered(frame, png)),
            );
            let unfinished = batch.remaining().next();
            // After its last image povray only sleeps, unless it has files or commands to finish.
            if exit.is_none() && (unfinished.is_some() || plan.has_side_effects) {
                self.running.push(batch);
                continue;
            }
            batch.measure();
            if let Some(usage) = batch.usage.filter(|_| batch.collected > 0) {
                self.sizing.note_finished(usage, batch.collected);
            }
            self.messages.read(&batch.log(), batch.folder(), unfinished.zip(exit));
            events.extend(unfinished.map(Event::Failed));
            // An error ends the whole batch, though its later frames may be sound.
            self.requeue(batch.remaining().rev().filter(|&frame| Some(frame) != unfinished));
        }
        events
    }

    fn requeue(&mut self, last_first: impl Iterator<Item = Frame>) {
        last_first.for_each(|frame| self.queue.push_front(frame));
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
            self.requeue(newest.remaining().rev());
        }
    }

    /// Starts as many processes as there is room for.
    pub fn refill(&mut self, project: &Project, plan: &RenderPlan) -> Result<()> {
        let processes = if self.is_exclusive {
            1
        } else {
            self.sizing.processes().min(self.limit.unwrap_or(usize::MAX))
        };
        let unfinished = self.queue.len()
            + self.running.iter().map(|batch| batch.remaining().count()).sum::<usize>();
        let longest =
            if self.may_batch && processes > 1 { self.sizing.batch_length(unfinished) } else { 1 };
        while self.running.len() < processes
            && let Some(&Frame(first)) = self.queue.front()
        {
            let waiting = self.queue.len();

            let length = self
                .queue
                .iter()
                .zip(first..)
                .take(longest)
                .take_while(|(frame, next)| frame.0 == *next)
                .count();
            self.queue.drain(..length);

            // When too few processes are left to fill the cores, each gets more threads.
            let threads = if plan.is_repeatable {
                self.sizing.cores.div_ceil(processes.min(waiting))
            } else {
                1
            };
            self.started += 1;
            let folder = self.scratch.path().join(self.started.to_string());
            self.running.push(Batch::start(
                project,
                plan,
                first..first + length as u32,
                threads,
                folder,
            )?);
        }
        Ok(())
    }
}
