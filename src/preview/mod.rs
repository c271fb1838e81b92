//! The live preview: a studio that watches and renders, and a server that shows what it has.

mod drafts;
mod picture;
mod server;
mod sound;
mod studio;
mod view;
mod watch;

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use anyhow::Result;

pub use studio::PreviewOptions;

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
    /// For each frame, its latest image, and whether that is fresh.
    images: Vec<(Option<Arc<picture::DraftFrame>>, bool)>,
    is_rendering: bool,
}

struct Shared {
    state: tokio::sync::watch::Sender<State>,
    playhead: AtomicU32,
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
pub fn run(listener: TcpListener, options: &PreviewOptions) -> Result<()> {
    let shared = Arc::new(Shared {
        state: tokio::sync::watch::Sender::default(),
        playhead: AtomicU32::new(1),
    });
    server::spawn(listener, Arc::clone(&shared))?;
    Ok(studio::run(options, &shared)?)
}
