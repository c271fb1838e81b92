//! Reloads the animation whenever it is saved, and keeps its images coming.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::drafts::Drafts;
use super::view::AnimationView;
use super::watch::FileWatcher;
use super::{FrameState, Shared, State};
use crate::diagnostic::{Diagnostic, Report};
use crate::interrupt::{self, Interrupted};
use crate::process::TICK;
use crate::project::{Film, LoadOptions, Loader};
use crate::render::{FileChanged, Povray, Settings, find_povray, sound};
use crate::source::Unsaved;

pub struct PreviewOptions {
    pub script: PathBuf,
    pub loading: LoadOptions,
    pub out: PathBuf,
    pub povray: Option<PathBuf>,
    pub settings: Settings,
    /// What a page must know to write to the script, if any may.
    pub secret: Option<String>,
}

impl State {
    /// Its pictures stay up, but as those of an earlier version.
    fn mark_stale(&mut self, is_rendering: bool) {
        self.frames.iter_mut().for_each(|frame| {
            *frame = FrameState { image: frame.image.take(), ..FrameState::default() }
        });
        (self.render_messages, self.is_rendering) = (Vec::new(), is_rendering);
    }
}

pub fn run(shared: &Shared) -> Result<(), Interrupted> {
    let (options, mut watcher, mut drafts) = (&shared.options, FileWatcher::new(), None::<Drafts>);
    let give_up = |error: anyhow::Error| {
        let warning = Diagnostic::from(&error).into_warning("there are no pictures");
        shared.update(|state| {
            (state.render_messages, state.is_rendering) =
                (Report::from(warning).texts(false), false)
        });
    };
    loop {
        let povray = find_povray(options.povray.as_deref())
            .map(|program| Arc::new(Povray::identify(program, &options.out)));
        let mut loading = options.loading.clone();
        loading.povray.installation = povray.as_ref().ok().map(|povray| povray.installation());
        if let Some(film) = load(&options.script, &loading, shared, &mut watcher) {
            let before = drafts.take();
            drafts = povray
                .and_then(|povray| Drafts::open(film, &povray, before, shared))
                .map_err(give_up)
                .ok();
            drafts.iter().for_each(|drafts| watcher.add(drafts.files()));
        } else if drafts.as_ref().is_none_or(Drafts::is_outdated) {
            // What was said of the old scene may no longer be true.
            drafts = None;
            shared.update(|state| state.mark_stale(false));
        }
        while !watcher.has_changed() {
            interrupt::check()?;
            let step = drafts.as_mut().map(|drafts| drafts.step(shared));
            let has_lost_files = shared.has_lost_image.swap(false, Relaxed)
                || drafts.as_ref().is_some_and(Drafts::is_homeless);
            // An image made while one of its files was being saved belongs to neither version.
            if has_lost_files || matches!(&step, Some(Err(error)) if error.is::<FileChanged>()) {
                drafts = None;
                watcher.mark_changed();
            } else if let Some(Err(error)) = step {
                drafts = None;
                give_up(error);
            } else if let Some((Ok(true), drafts)) = step.zip(drafts.as_ref()) {
                // The frames may have reported more files.
                watcher.add(drafts.files());
            }
            std::thread::sleep(TICK);
        }
    }
}

/// Returns the new animation. After an error, the last good one stays on the page.
fn load(
    script: &Path,
    options: &LoadOptions,
    shared: &Shared,
    watcher: &mut FileWatcher,
) -> Option<Arc<Film>> {
    let mut loader = Loader::with(Unsaved::new(), Arc::clone(&shared.models));
    let film = loader.whole_film(script, options);
    watcher.add(loader.sources.revisions());
    let shown = film.map(|film| Arc::new(AnimationView::new(film)));
    shared.update(|state| {
        state.load_messages = loader.report.texts(false);
        if let Some(shown) = &shown {
            state.sound_messages.retain(|_| sound::has_sound(&shown.film));
            state.frames.resize(shown.film.timing().frames as usize, FrameState::default());
            state.mark_stale(true);
            (state.shown, state.revision) = (Some(Arc::clone(shown)), state.revision + 1);
        }
    });
    shown.map(|shown| Arc::clone(&shown.film))
}
