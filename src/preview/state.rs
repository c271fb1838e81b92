//! What the server and the reloading loop share.

use std::path::PathBuf;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use tokio::sync::watch;

use super::history::History;
use super::picture::PreviewFrame;
use super::playheads::Playheads;
use super::secret::Secret;
use super::view::AnimationView;
use crate::frames::Frame;
use crate::project::{LoadCache, LoadOptions, Loader};
use crate::render::{Povray, RenderSettings, find_povray, fresh_run_id};
use crate::source::Unsaved;

/// What the command line asks of the preview.
pub struct PreviewOptions {
    pub script: PathBuf,
    pub loading: LoadOptions,
    pub out: PathBuf,
    pub povray: Option<PathBuf>,
    pub settings: RenderSettings,
    /// What a page must know to write to the script. With `None`, no page may.
    pub secret: Option<Secret>,
}

/// All that the reloading thread and the server have in common.
pub struct PreviewSession {
    pub options: PreviewOptions,
    /// A name for this run of kf, by which a page notices a restart.
    pub run: String,
    pub state: watch::Sender<PageState>,
    pub playheads: Mutex<Playheads>,
    /// The frame that a page has asked to have at full quality.
    pub wanted_in_full: Mutex<Option<Frame>>,
    /// Whether the server has found an image missing that should be there.
    pub has_lost_image: AtomicBool,
    pub history: Mutex<History>,
    /// How many edits have been written.
    writes: AtomicU64,
    /// How many drafts from other viewpoints have been asked for.
    pub draft_requests: AtomicU64,
    /// Slow work that is kept from one load to the next.
    pub load_cache: Arc<LoadCache>,
}

/// All that a page can see. Each change to it wakes the pages that are waiting.
#[derive(Default)]
pub struct PageState {
    /// How many times this state has changed.
    pub version: u64,
    /// The last animation that loaded.
    pub shown: Option<Arc<AnimationView>>,
    /// How many animations have loaded.
    pub revision: u64,
    /// How many edits had been written when the latest load began.
    pub writes: u64,
    pub load_messages: Vec<String>,
    pub render_messages: Vec<String>,
    pub sound_messages: Vec<String>,
    pub frames: Vec<FrameState>,
    pub is_rendering: bool,
    /// Whether there are renders that a frame at full quality could join.
    pub can_render: bool,
    /// The frame that is being rendered at full quality.
    pub awaited_in_full: Option<Frame>,
}

/// How far the rendering of one frame has come.
#[derive(Clone, Default)]
pub struct FrameState {
    /// The frame's latest image, which may be of an earlier revision.
    pub image: Option<Arc<PreviewFrame>>,
    pub is_fresh: bool,
    pub is_full_quality: bool,
    pub has_failed: bool,
}

impl PreviewSession {
    pub fn new(options: PreviewOptions) -> Self {
        Self {
            options,
            state: watch::Sender::default(),
            playheads: Mutex::default(),
            wanted_in_full: Mutex::default(),
            has_lost_image: AtomicBool::default(),
            history: Mutex::default(),
            writes: AtomicU64::default(),
            draft_requests: AtomicU64::default(),
            run: fresh_run_id().to_string(),
            load_cache: Arc::default(),
        }
    }

    /// A loader of the files on disk, which shares the session's cache.
    pub fn loader(&self) -> Loader {
        Loader::with(Unsaved::new(), Arc::clone(&self.load_cache))
    }

    pub fn find_povray(&self) -> Result<Arc<Povray>> {
        let program = find_povray(self.options.povray.as_deref())?;
        Ok(Arc::new(Povray::identify(program, &self.options.out)))
    }

    /// The options of a load whose scene `povray` is to render, if there is one.
    pub fn loading_with(&self, povray: Option<&Arc<Povray>>) -> LoadOptions {
        let mut loading = self.options.loading.clone();
        loading.povray.installation = povray.map(|povray| povray.installation());
        loading
    }

    /// Counts an edit that has been written, and returns how many there are now.
    pub fn count_write(&self) -> u64 {
        self.writes.fetch_add(1, SeqCst) + 1
    }

    pub fn writes(&self) -> u64 {
        self.writes.load(SeqCst)
    }

    /// Changes the state, and wakes the pages.
    pub fn update(&self, change: impl FnOnce(&mut PageState)) {
        self.state.send_modify(|state| {
            change(state);
            state.version += 1;
        });
    }
}

impl PageState {
    /// Marks every frame as stale. Its old image stays on the page until a new one is ready.
    pub fn mark_stale(&mut self) {
        for frame in &mut self.frames {
            *frame = FrameState { image: frame.image.take(), ..FrameState::default() };
        }
        self.render_messages.clear();
    }

    /// Notes that nothing is being rendered, and that nothing can be until the next load.
    pub fn stop_rendering(&mut self) {
        self.is_rendering = false;
        self.can_render = false;
        self.awaited_in_full = None;
    }
}

/// Locks a mutex even if a request panicked while holding it, so that the preview carries on.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
