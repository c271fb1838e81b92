//! Ctrl-C and SIGTERM. They end kf at once, unless it has something to tidy up first.
//! A second one does not wait for that.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

pub const EXIT_CODE: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);

pub fn install() {
    // Without a handler the signals still end kf, only less tidily.
    let _ = ctrlc::set_handler(|| {
        let is_repeated = REQUESTED.swap(true, SeqCst);
        if is_repeated || DEFERRALS.load(SeqCst) == 0 {
            std::process::exit(EXIT_CODE.into());
        }
    });
}

/// While one of these lives, its holder must call [`check`] often.
pub struct Deferral(());

pub fn defer() -> Deferral {
    DEFERRALS.fetch_add(1, SeqCst);
    Deferral(())
}

impl Drop for Deferral {
    fn drop(&mut self) {
        DEFERRALS.fetch_sub(1, SeqCst);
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
