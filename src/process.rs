//! The programs that kf starts. None outlives its [`Process`], or an interrupt.

use std::io;
use std::process::{Child, ChildStdin, Command, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use crate::platform::{self, Usage};

/// How long to sleep between two checks on a process.
pub const TICK: Duration = Duration::from_millis(10);

/// Every child that still has a [`Process`], so that the signal handler can reach them all.
static RUNNING: Mutex<Vec<Weak<Mutex<Child>>>> = Mutex::new(Vec::new());

/// A child process, which is killed when this is dropped.
pub struct Process(Arc<Mutex<Child>>);

impl Process {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        platform::supervise(command);

        // The list is locked before the child starts, so that `kill_all` cannot miss it.
        let mut running = lock(&RUNNING);
        let child = Arc::new(Mutex::new(command.spawn()?));
        running.retain(|other| other.strong_count() > 0);
        running.push(Arc::downgrade(&child));
        Ok(Self(child))
    }

    /// The pipe to the child's standard input. Only the first call gets it.
    pub fn take_stdin(&self) -> Option<ChildStdin> {
        lock(&self.0).stdin.take()
    }

    /// How the child ended, or `None` while it runs.
    pub fn exit_status(&self) -> Option<ExitStatus> {
        lock(&self.0).try_wait().ok().flatten()
    }

    /// Waits for the child to end. Returns `None` if it is still running after `limit`.
    pub fn wait(&self, limit: Duration) -> Option<ExitStatus> {
        let started = Instant::now();
        while self.exit_status().is_none() && started.elapsed() < limit {
            std::thread::sleep(TICK);
        }
        self.exit_status()
    }

    /// What the child has used so far, on a platform that can tell.
    pub fn usage(&self) -> Option<Usage> {
        platform::usage(&lock(&self.0))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let mut child = lock(&self.0);
        kill_if_running(&mut child);
        let _ = child.wait();
    }
}

/// Kills every child that is still running.
pub fn kill_all() {
    let running = lock(&RUNNING);
    for child in running.iter().filter_map(Weak::upgrade) {
        kill_if_running(&mut lock(&child));
    }
}

/// A child that has ended is left alone, as another process may have its id by now.
fn kill_if_running(child: &mut Child) {
    if matches!(child.try_wait(), Ok(None)) {
        platform::kill(child);
    }
}

/// Locks a mutex even after a panic, since children must still be killed then.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
