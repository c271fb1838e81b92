//! Reloads the animation whenever it is saved, and keeps its images coming.

use std::path::PathBuf;
use std::sync::Arc;

use super::Shared;
use super::darkroom::Darkroom;
use super::view::AnimationView;
use super::watch::FileWatcher;
use crate::diagnostic::{Diagnostic, Report};
use crate::interrupt::{self, Interrupted};
use crate::project::{LoadOptions, Loader};
use crate::render::{Settings, TICK};

pub struct PreviewOptions {
    pub script: PathBuf,
    pub loading: LoadOptions,
    pub out: PathBuf,
    pub povray: Option<PathBuf>,
    pub settings: Settings,
}

pub fn run(setup: &PreviewOptions, shared: &Shared) -> Result<(), Interrupted> {
    let _tidy_first = interrupt::defer();
    let (mut watch, mut darkroom) = (FileWatcher::new(), None);
    let give_up = |error: anyhow::Error| {
        shared.update(|state| {
            state.render_messages =
                Report::from(Diagnostic::from(&error).into_warning("there are no pictures"))
                    .texts(false);
            state.is_rendering = false;
        });
    };
    loop {
        if load(setup, shared, &mut watch) {
            // The old processes go first, to leave the cores free.
            drop(darkroom.take());
            darkroom = shared
                .project()
                .and_then(|project| Darkroom::open(project, setup, shared).map_err(give_up).ok());
            let mut files = crate::files::Revisions::default();
            darkroom.iter().flat_map(|it| it.plan.files.keys()).for_each(|path| files.note(path));
            watch.add(files);
        }
        while !watch.has_changed() {
            interrupt::check()?;
            if let Some(Err(error)) = darkroom.as_mut().map(|it| it.step(shared)) {
                darkroom = None;
                give_up(error);
            }
            std::thread::sleep(TICK);
        }
    }
}

/// Returns whether there is a new animation. After an error, the last good one stays.
fn load(setup: &PreviewOptions, shared: &Shared, watch: &mut FileWatcher) -> bool {
    let mut loader = Loader::default();
    let project = loader.whole_project(&setup.script, &setup.loading);
    watch.add(loader.sources.revisions());
    let shown = project.map(|project| Arc::new(AnimationView::new(project)));
    shared.update(|state| {
        state.load_messages = loader.report.texts(false);
        if let Some(shown) = &shown {
            state.images.resize(shown.project.timeline().timing.frames as usize, (None, false));
            state.images.iter_mut().for_each(|(_, is_fresh)| *is_fresh = false);
            (state.shown, state.revision) = (Some(Arc::clone(shown)), state.revision + 1);
            (state.render_messages, state.is_rendering) = (Vec::new(), true);
        }
    });
    shown.is_some()
}
