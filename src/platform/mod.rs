//! Every call that only Unix has, and a portable stand-in for each.

// Compiled for tests everywhere, so that it cannot rot unseen.
#[cfg(any(test, not(unix)))]
#[cfg_attr(unix, allow(dead_code))]
mod portable;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub use portable::*;
#[cfg(unix)]
pub use unix::*;

/// What a running process has used so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu_seconds: f64,
    pub memory_bytes: u64,
}
