//! Reloads the animation whenever it is saved, and renders its frames.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::renders::PreviewRenders;
use super::state::{FrameState, PageState, PreviewSession};
use super::view::AnimationView;
use super::watch::FileWatcher;
use crate::diagnostic::{Diagnostic, Report, Severity};
use crate::interrupt::{self, Interrupted};
use crate::process::TICK;
use crate::project::{Film, LoadOptions};
use crate::render::{FileChanged, sound};

/// Runs until kf is interrupted.
pub fn run(session: &PreviewSession) -> Result<(), Interrupted> {
    let mut reloader = Reloader { session, watcher: FileWatcher::new(), renders: None };
    loop {
        let mut noticed_writes = session.writes();
        reloader.reload();
        while !reloader.watcher.has_changed() {
            interrupt::check()?;
            // A page waits for the load that follows its edit, even if the file looks as it did.
            if noticed_writes != session.writes() {
                noticed_writes = session.writes();
                reloader.watcher.mark_changed();
            }
            reloader.advance_renders();
            thread::sleep(TICK);
        }
    }
}

struct Reloader<'a> {
    session: &'a PreviewSession,
    watcher: FileWatcher,
    /// The renders of the animation that is shown, unless those have had to stop.
    renders: Option<PreviewRenders>,
}

impl Reloader<'_> {
    fn reload(&mut self) {
        // Without povray the page still shows the curves, so that error waits until after the load.
        let povray = self.session.find_povray();
        let loading = self.session.loading_with(povray.as_ref().ok());

        let Some(film) = self.load(&loading) else {
            self.stop_outdated_renders();
            return;
        };
        let previous = self.renders.take();
        match povray.and_then(|povray| PreviewRenders::open(film, &povray, previous, self.session))
        {
            Ok(renders) => {
                self.watcher.add(renders.files());
                self.renders = Some(renders);
            }
            Err(error) => self.give_up_rendering(&error),
        }
    }

    /// Loads the animation and shows it. After an error, the last good one stays on the page.
    fn load(&mut self, options: &LoadOptions) -> Option<Arc<Film>> {
        let writes = self.session.writes();
        let mut loader = self.session.loader();
        let film = loader.whole_film(&self.session.options.script, options).map(Arc::new);
        self.watcher.add(loader.sources.revisions());

        if options.turntable.is_some() {
            let note = Diagnostic::new(Severity::Note, "this turntable has no script to edit");
            loader.report.push(note.help("`kf init DIR --from FILE` writes it as one"));
        }

        let view = film.clone().map(AnimationView::new);
        self.session.update(|state| {
            state.load_messages = loader.report.plain_texts();
            state.writes = writes;
            if let Some(view) = view {
                show(view, state);
            }
        });
        film
    }

    /// After a failed load, the old renders go on only while their scene is unchanged.
    fn stop_outdated_renders(&mut self) {
        if self.renders.as_ref().is_none_or(PreviewRenders::is_outdated) {
            self.renders = None;
            self.session.update(|state| {
                state.mark_stale();
                state.stop_rendering();
            });
        }
    }

    fn advance_renders(&mut self) {
        let outcome = match &mut self.renders {
            Some(renders) => renders.step(self.session),
            None => Ok(false),
        };
        let has_lost_files = self.session.has_lost_image.swap(false, Relaxed)
            || self.renders.as_ref().is_some_and(PreviewRenders::has_lost_folder);
        // An image made while one of its files was being saved belongs to neither version.
        let file_changed_during_render =
            outcome.as_ref().is_err_and(|error| error.is::<FileChanged>());
        if has_lost_files || file_changed_during_render {
            self.renders = None;
            self.watcher.mark_changed();
            return;
        }

        match outcome {
            // The frames that have finished may have reported more files.
            Ok(has_finished_any) => {
                if has_finished_any && let Some(renders) = &self.renders {
                    self.watcher.add(renders.files());
                }
            }
            Err(error) => self.give_up_rendering(&error),
        }
    }

    fn give_up_rendering(&mut self, error: &anyhow::Error) {
        self.renders = None;
        let warning = Diagnostic::from(error).into_warning("there are no pictures");
        self.session.update(|state| {
            state.render_messages = Report::from(warning).plain_texts();
            state.stop_rendering();
        });
    }
}

/// Puts a newly loaded animation on the page.
fn show(view: AnimationView, state: &mut PageState) {
    if !state.sound_messages.is_empty() && !sound::has_sound(&view.film) {
        state.sound_messages.clear();
    }
    state.frames.resize(view.film.timing().frames as usize, FrameState::default());
    state.mark_stale();
    state.is_rendering = true;
    state.can_render = true;
    state.awaited_in_full = None;
    state.shown = Some(Arc::new(view));
    state.revision += 1;
}
