//! How many povray processes to run, from what they have been seen to use.

use std::time::Duration;

use crate::files::MIB;
use crate::platform::{self, Usage};
use crate::render::Settings;

/// The seconds that a povray process spends asleep for each frame.
const SLEEP: f64 = 0.65;
/// The seconds of that which come before it starts work, and a little more.
const LEAD: f64 = 0.35;
/// How long the very first processes run alone. They then finish before the rest, in time to size the pool.
pub const HEAD_START: Duration = Duration::from_millis(100);
const MOST_PER_CORE: usize = 16;
/// What a process is taken to need until one has finished a frame.
const GUESSED_MEMORY: u64 = 256 * MIB;
/// A frame lighter than this many CPU seconds is worth sharing a process's start-up.
const LIGHT: f64 = 0.3;
pub const LONGEST_BATCH: usize = 6;

#[derive(Debug)]
pub struct Sizing {
    pub cores: usize,
    pub memory_budget: u64,
    /// How many to start before anything is known.
    first_guess: usize,
    cpu_per_frame: Option<f64>,
    peak_memory: u64,
}

fn from_slurm(variable: &str) -> Option<u64> {
    std::env::var(variable).ok()?.parse().ok().filter(|&number| number > 0)
}

impl Sizing {
    pub fn new(settings: &Settings) -> Self {
        let machine_cores = std::thread::available_parallelism().map_or(1, usize::from);
        // Slurm does not always enforce what it grants.
        let granted = from_slurm("SLURM_CPUS_PER_TASK")
            .or(from_slurm("SLURM_CPUS_ON_NODE"))
            .map(|cores| cores as usize);
        let cores = machine_cores.min(granted.unwrap_or(usize::MAX));
        let granted_memory = from_slurm("SLURM_MEM_PER_NODE")
            .or(from_slurm("SLURM_MEM_PER_CPU").map(|mebibytes| mebibytes * cores as u64));
        let available = platform::available_memory()
            .into_iter()
            .chain(granted_memory.map(|mebibytes| mebibytes * MIB))
            .min();
        let memory_budget = settings
            .memory
            .into_iter()
            .chain(available.map(|bytes| bytes / 10 * 8))
            .min()
            .unwrap_or(u64::MAX);
        let first_guess = if cores < machine_cores { cores } else { 5 * cores };
        Self { cores, memory_budget, first_guess, cpu_per_frame: None, peak_memory: 0 }
    }

    pub fn note_memory(&mut self, usage: Usage) {
        self.peak_memory = self.peak_memory.max(usage.memory_bytes);
    }

    /// Takes in a process that has finished `frames`. Recent frames count most.
    pub fn note_finished(&mut self, usage: Usage, frames: usize) {
        let latest = usage.cpu_seconds / frames as f64;
        self.cpu_per_frame =
            Some(self.cpu_per_frame.map_or(latest, |mean| 0.7 * mean + 0.3 * latest));
        self.note_memory(usage);
    }

    /// Enough that the cores stay busy while most of them sleep, if memory allows.
    pub fn processes(&self) -> usize {
        self.allowed(self.cpu_per_frame.map_or(self.first_guess, |cpu| {
            (self.cores as f64 * (1.0 + SLEEP / cpu.max(0.01))).ceil() as usize
        }))
    }

    fn allowed(&self, processes: usize) -> usize {
        let least_memory = if self.cpu_per_frame.is_some() { 1 } else { GUESSED_MEMORY };
        let by_memory = self.memory_budget / self.peak_memory.max(least_memory);
        processes
            .min(by_memory.try_into().unwrap_or(usize::MAX))
            .clamp(1, MOST_PER_CORE * self.cores)
    }

    /// Whether one more should start early. Processes that share the cores tend to end together,
    /// and the cores would rest while the next ones wake. Each is given as its frames in all, and
    /// the CPU seconds that it has had.
    pub fn is_running_dry(&self, running: impl ExactSizeIterator<Item = (usize, f64)>) -> bool {
        let Some(cpu) = self.cpu_per_frame else { return false };
        let has_room = running.len() < self.allowed(2 * self.processes());
        let work: f64 = running.map(|(frames, used)| (frames as f64 * cpu - used).max(0.0)).sum();
        has_room && work < LEAD * self.cores as f64
    }

    /// How many frames to give one process, so that all of them finish at about the same time.
    pub fn batch_length(&self, unfinished: usize) -> usize {
        let is_light = self.cpu_per_frame.is_some_and(|cpu| cpu < LIGHT);
        if is_light { unfinished.div_ceil(self.processes()).clamp(1, LONGEST_BATCH) } else { 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(cpu_seconds: f64, memory_bytes: u64) -> Sizing {
        let mut sizing = Sizing {
            cores: 4,
            memory_budget: 1000 * MIB,
            first_guess: 4,
            cpu_per_frame: None,
            peak_memory: 0,
        };
        sizing.note_finished(Usage { cpu_seconds, memory_bytes }, 1);
        sizing
    }

    #[test]
    fn lighter_frames_get_more_processes_until_memory_runs_out() {
        assert_eq!(after(600.0, MIB).processes(), 5);
        assert_eq!(after(0.65, MIB).processes(), 8);
        assert_eq!(after(0.65, 300 * MIB).processes(), 3);
        assert_eq!(after(0.65, 5000 * MIB).processes(), 1);
    }

    #[test]
    fn more_start_early_when_the_rest_are_nearly_done_if_memory_allows() {
        let eight_that_have_had = |seconds| [(1, seconds); 8].into_iter();
        assert!(!after(0.65, MIB).is_running_dry(eight_that_have_had(0.1)));
        assert!(after(0.65, MIB).is_running_dry(eight_that_have_had(0.6)));
        assert!(!after(0.65, 120 * MIB).is_running_dry(eight_that_have_had(0.6)));
    }
}
