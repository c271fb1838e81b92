//! The programs that kf starts. None outlives its handle, or an interrupt.

use std::io;
use std::process::{Child, ChildStdin, Command, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use crate::platform::{self, Usage};

/// How long to wait between looks at a process.
pub const TICK: Duration = Duration::from_millis(10);

static RUNNING: Mutex<Vec<Weak<Mutex<Child>>>> = Mutex::new(Vec::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn kill(child: &mut Child) {
    if matches!(child.try_wait(), Ok(None)) {
        platform::kill(child);
    }
}

pub fn kill_all() {
    lock(&RUNNING).iter().filter_map(Weak::upgrade).for_each(|child| kill(&mut lock(&child)));
}

pub struct Process(Arc<Mutex<Child>>);

impl Process {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        platform::supervise(command);
        let mut running = lock(&RUNNING);
        let child = Arc::new(Mutex::new(command.spawn()?));
        running.retain(|other| other.strong_count() > 0);
        running.push(Arc::downgrade(&child));
        Ok(Self(child))
    }

    pub fn input(&self) -> Option<ChildStdin> {
        lock(&self.0).stdin.take()
    }

    /// How it ended, if it has.
    pub fn exit(&self) -> Option<ExitStatus> {
        lock(&self.0).try_wait().ok().flatten()
    }

    /// `None` if it is still running after `limit`.
    pub fn wait(&self, limit: Duration) -> Option<ExitStatus> {
        let started = Instant::now();
        while self.exit().is_none() && started.elapsed() < limit {
            std::thread::sleep(TICK);
        }
        self.exit()
    }

    pub fn usage(&self) -> Option<Usage> {
        platform::usage(&lock(&self.0))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let mut child = lock(&self.0);
        kill(&mut child);
        let _ = child.wait();
    }
}
