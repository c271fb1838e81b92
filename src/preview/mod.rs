//! The live preview: a studio that watches and renders, and a server that shows what it has.

mod access;
mod curves;
mod drafts;
mod editing;
mod picture;
mod playheads;
mod server;
mod skeleton;
mod sound;
mod studio;
mod view;
mod watch;

use std::net::TcpListener;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::frames::Frame;
use crate::project::ModelCache;
pub use access::new_secret;
pub use studio::PreviewOptions;

/// What there is of one frame.
#[derive(Clone, Default)]
struct FrameState {
    /// Its latest image, which may be of an earlier version.
    image: Option<Arc<picture::DraftFrame>>,
    is_fresh: bool,
    is_full_quality: bool,
    has_failed: bool,
}

/// What the page can see. The studio changes it, and each change wakes the page.
#[derive(Default)]
struct State {
    version: u64,
    /// The last animation that loaded, and how many have.
    shown: Option<Arc<view::AnimationView>>,
    revision: u64,
    /// The messages from loading, from rendering, and from mixing the sound.
    load_messages: Vec<String>,
    render_messages: Vec<String>,
    sound_messages: Vec<String>,
    frames: Vec<FrameState>,
    is_rendering: bool,
}

struct Shared {
    options: PreviewOptions,
    state: tokio::sync::watch::Sender<State>,
    playheads: Mutex<playheads::Playheads>,
    /// The frame that a page has asked to have at full quality.
    wanted_in_full: Mutex<Option<Frame>>,
    /// Whether an image that should be there has been found missing.
    has_lost_image: AtomicBool,
    history: Mutex<editing::History>,
    models: Arc<ModelCache>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    fn update(&self, change: impl FnOnce(&mut State)) {
        self.state.send_modify(|state| {
            change(state);
            state.version += 1;
        });
    }
}

/// Serves the page on `listener` until kf is interrupted.
pub fn run(listener: TcpListener, options: PreviewOptions) -> Result<()> {
    let shared = Arc::new(Shared {
        options,
        state: tokio::sync::watch::Sender::default(),
        playheads: Mutex::default(),
        wanted_in_full: Mutex::default(),
        has_lost_image: AtomicBool::default(),
        history: Mutex::default(),
        models: Arc::default(),
    });
    server::spawn(listener, Arc::clone(&shared))?;
    Ok(studio::run(&shared)?)
}
