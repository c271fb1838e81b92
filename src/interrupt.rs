//! Ctrl-C and SIGTERM. They end kf's programs at once, and kf itself once it has tidied up.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use crate::process;

pub const EXIT_CODE: u8 = 130;
/// How long tidying up may take. What is left after that, the next run removes.
const GRACE: Duration = Duration::from_millis(600);

static REQUESTED: AtomicBool = AtomicBool::new(false);
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);
static HOLDS: AtomicUsize = AtomicUsize::new(0);

pub fn install() {
    // Without a handler the signals still end kf, only less tidily.
    let _ = ctrlc::set_handler(|| {
        let is_repeated = REQUESTED.swap(true, SeqCst);
        process::kill_all();
        if !is_repeated && HOLDS.load(SeqCst) > 0 {
            return;
        }
        if !is_repeated && DEFERRALS.load(SeqCst) > 0 {
            std::thread::sleep(GRACE);
            process::kill_all();
        }
        std::process::exit(EXIT_CODE.into());
    });
}

/// While one of these lives, its holder must call [`check`] often.
pub struct Deferral(&'static AtomicUsize);

/// Asks for a moment to tidy up in.
pub fn defer() -> Deferral {
    DEFERRALS.fetch_add(1, SeqCst);
    Deferral(&DEFERRALS)
}

/// Asks for as long as it takes, for what no later run could tidy up. A second signal ends that.
pub fn hold() -> Deferral {
    HOLDS.fetch_add(1, SeqCst);
    Deferral(&HOLDS)
}

impl Drop for Deferral {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}

#[derive(Debug)]
pub struct Interrupted;

pub fn check() -> Result<(), Interrupted> {
    if REQUESTED.load(SeqCst) { Err(Interrupted) } else { Ok(()) }
}

impl fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}
