//! Ctrl-C and SIGTERM. They end kf's child processes at once, and kf itself once it has tidied up.

use std::fmt;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use crate::process;

/// The exit code that shells give to a program that Ctrl-C ended.
pub const EXIT_CODE: u8 = 130;
/// How long tidying up may take. The next run removes whatever is left after that.
const GRACE_PERIOD: Duration = Duration::from_millis(600);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// How many deferrals from [`defer`] are alive.
static BRIEF_DEFERRALS: AtomicUsize = AtomicUsize::new(0);
/// How many deferrals from [`defer_until_done`] are alive.
static UNLIMITED_DEFERRALS: AtomicUsize = AtomicUsize::new(0);

/// Installs the signal handler.
pub fn install() {
    // Without a handler the signals still end kf, only less tidily.
    let _ = ctrlc::set_handler(handle_signal);
}

fn handle_signal() {
    let is_first_signal = !INTERRUPTED.swap(true, SeqCst);
    process::kill_all();

    if is_first_signal {
        if UNLIMITED_DEFERRALS.load(SeqCst) > 0 {
            return;
        }
        if BRIEF_DEFERRALS.load(SeqCst) > 0 {
            std::thread::sleep(GRACE_PERIOD);
            // Another thread may have started a child before it noticed the signal.
            process::kill_all();
        }
    }
    std::process::exit(EXIT_CODE.into());
}

/// Keeps a signal from ending kf at once. While it lives, its holder must call [`check`] often.
pub struct Deferral {
    count: &'static AtomicUsize,
}

impl Deferral {
    fn counted_in(count: &'static AtomicUsize) -> Self {
        count.fetch_add(1, SeqCst);
        Self { count }
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        self.count.fetch_sub(1, SeqCst);
    }
}

/// Asks for a short time to tidy up in after a signal.
pub fn defer() -> Deferral {
    Deferral::counted_in(&BRIEF_DEFERRALS)
}

/// Asks for as long as tidying up takes, for what no later run could tidy. A second signal still
/// ends kf at once.
pub fn defer_until_done() -> Deferral {
    Deferral::counted_in(&UNLIMITED_DEFERRALS)
}

/// Fails once a signal has arrived.
pub fn check() -> Result<(), Interrupted> {
    if INTERRUPTED.load(SeqCst) { Err(Interrupted) } else { Ok(()) }
}

/// The error with which work stops after a signal.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}
