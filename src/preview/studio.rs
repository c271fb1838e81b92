//! Reloads the animation whenever it is saved, and keeps its images coming.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Shared;
use super::drafts::Drafts;
use super::view::AnimationView;
use super::watch::FileWatcher;
use crate::diagnostic::{Diagnostic, Report};
use crate::interrupt::{self, Interrupted};
use crate::process::TICK;
use crate::project::{Film, LoadOptions, Loader};
use crate::render::{FileChanged, Povray, Settings, find_program, sound};

pub struct PreviewOptions {
    pub script: PathBuf,
    pub loading: LoadOptions,
    pub out: PathBuf,
    pub povray: Option<PathBuf>,
    pub settings: Settings,
}

pub fn run(options: &PreviewOptions, shared: &Shared) -> Result<(), Interrupted> {
    let (mut watcher, mut drafts) = (FileWatcher::new(), None::<Drafts>);
    let give_up = |error: anyhow::Error| {
        let warning = Diagnostic::from(&error).into_warning("there are no pictures");
        shared.update(|state| {
            (state.render_messages, state.is_rendering) =
                (Report::from(warning).texts(false), false)
        });
    };
    loop {
        let povray = find_program("povray", options.povray.as_deref())
            .map(|program| Arc::new(Povray::identify(program, &options.out)));
        let mut loading = options.loading.clone();
        loading.povray.installation = povray.as_ref().ok().map(|povray| povray.installation());
        if let Some(film) = load(&options.script, &loading, shared, &mut watcher) {
            // The old processes go first, to leave the cores free.
            drop(drafts.take());
            drafts = povray
                .and_then(|povray| Drafts::open(film, povray, options, shared))
                .map_err(give_up)
                .ok();
            drafts.iter().for_each(|drafts| watcher.add(drafts.files()));
        }
        while !watcher.has_changed() {
            interrupt::check()?;
            match drafts.as_mut().map(|drafts| drafts.step(shared)) {
                // The frames may have reported more files.
                Some(Ok(true)) => drafts.iter().for_each(|drafts| watcher.add(drafts.files())),
                // An image made while one of its files was being saved belongs to neither version.
                Some(Err(error)) if error.is::<FileChanged>() => {
                    drafts = None;
                    watcher.mark_changed();
                }
                Some(Err(error)) => {
                    drafts = None;
                    give_up(error);
                }
                Some(Ok(false)) | None => {}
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
    let mut loader = Loader::default();
    let film = loader.whole_film(script, options);
    watcher.add(loader.sources.revisions());
    let shown = film.map(|film| Arc::new(AnimationView::new(film)));
    shared.update(|state| {
        state.load_messages = loader.report.texts(false);
        if let Some(shown) = &shown {
            state.sound_messages.retain(|_| sound::has_sound(&shown.film));
            state.images.resize(shown.film.timing().frames as usize, (None, false));
            state.images.iter_mut().for_each(|(_, is_fresh)| *is_fresh = false);
            (state.shown, state.revision) = (Some(Arc::clone(shown)), state.revision + 1);
            (state.render_messages, state.is_rendering) = (Vec::new(), true);
        }
    });
    shown.map(|shown| Arc::clone(&shown.film))
}
