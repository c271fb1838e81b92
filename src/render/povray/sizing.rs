//! How many povray processes to run, from what they have been seen to use.

use std::time::Duration;

use crate::files::MIB;
use crate::platform::{self, Usage};
use crate::render::runner::LONGEST_BATCH;
use crate::render::settings::RenderSettings;

/// How long the very first processes run alone. They then finish before the rest, in time to size
/// the pool.
pub const HEAD_START: Duration = Duration::from_millis(100);
/// The seconds that a povray process spends asleep for each frame.
const SLEEP_SECONDS: f64 = 0.65;
/// The seconds of that sleep which come before it starts work, and a little more.
const START_UP_SECONDS: f64 = 0.35;
/// A frame that takes fewer CPU seconds than this is worth sharing a process's start-up.
const LIGHT_FRAME_SECONDS: f64 = 0.3;
const GUESSED_PER_CORE: usize = 5;
const MOST_PER_CORE: usize = 16;
/// What a process is taken to need until one has finished a frame.
const GUESSED_MEMORY: u64 = 256 * MIB;

#[derive(Debug)]
pub struct Sizing {
    pub cores: usize,
    /// The bytes that all the processes together may use.
    pub memory_budget: u64,
    /// How many processes to start before anything is known.
    first_guess: usize,
    /// The CPU seconds that a frame has lately taken.
    cpu_per_frame: Option<f64>,
    /// The most bytes that one process has been seen to use.
    peak_memory: u64,
}

/// How far a process has come.
#[derive(Clone, Copy)]
pub struct RunningProcess {
    /// How many frames it has in all.
    pub frames: usize,
    pub cpu_seconds: f64,
}

impl Sizing {
    pub fn new(settings: &RenderSettings) -> Self {
        let machine_cores = std::thread::available_parallelism().map_or(1, usize::from);
        // Slurm does not always enforce what it grants.
        let granted_cores =
            slurm_number("SLURM_CPUS_PER_TASK").or(slurm_number("SLURM_CPUS_ON_NODE"));
        let cores = machine_cores.min(granted_cores.map_or(usize::MAX, |cores| cores as usize));
        let is_sharing_machine = cores < machine_cores;
        Self {
            cores,
            memory_budget: usable_memory(cores).min(settings.memory.unwrap_or(u64::MAX)),
            first_guess: if is_sharing_machine { cores } else { GUESSED_PER_CORE * cores },
            cpu_per_frame: None,
            peak_memory: 0,
        }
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

    /// Enough processes that the cores stay busy while most of them sleep, if memory allows.
    pub fn processes(&self) -> usize {
        let wanted = match self.cpu_per_frame {
            Some(cpu) => {
                (self.cores as f64 * (1.0 + SLEEP_SECONDS / cpu.max(0.01))).ceil() as usize
            }
            None => self.first_guess,
        };
        self.within_limits(wanted)
    }

    fn within_limits(&self, processes: usize) -> usize {
        let least_memory = if self.cpu_per_frame.is_some() { 1 } else { GUESSED_MEMORY };
        let by_memory = self.memory_budget / self.peak_memory.max(least_memory);
        let by_memory = usize::try_from(by_memory).unwrap_or(usize::MAX);
        processes.min(by_memory).clamp(1, MOST_PER_CORE * self.cores)
    }

    /// Whether one more process should start early. Processes that share the cores tend to end
    /// together, and the cores would rest while the next ones start up.
    pub fn is_running_dry(&self, running: &[RunningProcess]) -> bool {
        let Some(cpu_per_frame) = self.cpu_per_frame else { return false };
        let mut seconds_left = 0.0;
        for process in running {
            seconds_left += (process.frames as f64 * cpu_per_frame - process.cpu_seconds).max(0.0);
        }
        let has_room = running.len() < self.within_limits(2 * self.processes());
        has_room && seconds_left < START_UP_SECONDS * self.cores as f64
    }

    /// How many frames to give one process, so that all of them finish at about the same time.
    pub fn batch_length(&self, unfinished: usize) -> usize {
        let is_light = self.cpu_per_frame.is_some_and(|cpu| cpu < LIGHT_FRAME_SECONDS);
        if is_light { unfinished.div_ceil(self.processes()).clamp(1, LONGEST_BATCH) } else { 1 }
    }
}

fn slurm_number(variable: &str) -> Option<u64> {
    std::env::var(variable).ok()?.parse().ok().filter(|&number| number > 0)
}

/// Four fifths of the bytes that are free, or that Slurm has granted if those are fewer.
fn usable_memory(cores: usize) -> u64 {
    let by_core = slurm_number("SLURM_MEM_PER_CPU").map(|mebibytes| mebibytes * cores as u64);
    let granted = slurm_number("SLURM_MEM_PER_NODE").or(by_core).map(|mebibytes| mebibytes * MIB);
    let available = [platform::available_memory(), granted].into_iter().flatten().min();
    available.map_or(u64::MAX, |bytes| bytes / 10 * 8)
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

    fn eight_that_have_had(cpu_seconds: f64) -> [RunningProcess; 8] {
        [RunningProcess { frames: 1, cpu_seconds }; 8]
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
        assert!(!after(0.65, MIB).is_running_dry(&eight_that_have_had(0.1)));
        assert!(after(0.65, MIB).is_running_dry(&eight_that_have_had(0.6)));
        assert!(!after(0.65, 120 * MIB).is_running_dry(&eight_that_have_had(0.6)));
    }
}
