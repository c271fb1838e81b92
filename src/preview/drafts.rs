//! Draft images for one version of the animation, nearest the playhead first.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::{PreviewOptions, Shared};
use crate::files::{Revisions, entries};
use crate::frames::Frame;
use crate::pov::Pattern;
use crate::project::Project;
use crate::render::{ImageStore, Povray, RenderPlan, Renderer, fresh_run_id};

/// How many images of earlier versions to keep.
const SPARE_IMAGES: usize = 2000;

pub struct Drafts {
    renderer: Renderer,
    store: Arc<ImageStore>,
    /// The playhead that the queue is sorted for.
    sorted_for: Option<Frame>,
    /// The frame under the playhead at the start, which has the machine to itself until it is done.
    urgent: Option<Frame>,
}

impl Drafts {
    pub fn open(
        project: Arc<Project>,
        povray: Arc<Povray>,
        options: &PreviewOptions,
        shared: &Shared,
    ) -> Result<Self> {
        let frames: Vec<Frame> = project.timeline().timing.all_frames().collect();
        let plan =
            RenderPlan::new(project, &frames, povray, options.settings.clone(), fresh_run_id());
        let store = Arc::new(ImageStore::of_drafts(&options.out, plan)?);
        store.adopt_release_drafts(&frames);
        let needed = store.needed(&frames, false)?;
        let mut renderer = Renderer::new(&options.settings)?;
        renderer.add(&store, needed.groups);

        let urgent = Some(Frame(shared.playhead.load(Relaxed)))
            .filter(|frame| needed.reasons.contains_key(frame));
        let drafts = Self { renderer, store, sorted_for: None, urgent };
        drafts.forget_old_images(&frames);
        drafts.publish(
            frames.into_iter().filter(|frame| !needed.reasons.contains_key(frame)),
            shared,
        );
        Ok(drafts)
    }

    /// Every file that a frame has been seen to read or to look for, less those that frames write.
    pub fn files(&self) -> Revisions {
        let mut files = self.store.plan.project.finder().revisions();
        let survey = self.store.plan.project.survey();
        let is_written = |path: &Path| {
            survey.written().any(|name| {
                !name.is_vague()
                    && Pattern::any_text()
                        .followed_by(name.as_str().trim_start_matches("./"))
                        .matches(&path.to_string_lossy())
            })
        };
        files.retain(|path| !is_written(path) && !self.renderer.has_written(path));
        files
    }

    fn forget_old_images(&self, frames: &[Frame]) {
        let current: HashSet<PathBuf> =
            frames.iter().map(|&frame| self.store.path(frame)).collect();
        let mut spare: Vec<PathBuf> =
            entries(self.store.folder()).filter(|path| !current.contains(path)).collect();
        spare.sort_by_cached_key(|path| {
            path.metadata().and_then(|metadata| metadata.modified()).ok()
        });
        for path in spare.iter().rev().skip(SPARE_IMAGES) {
            // Another preview may have removed it.
            let _ = fs::remove_file(path);
        }
    }

    /// Returns whether any render has ended.
    pub fn step(&mut self, shared: &Shared) -> Result<bool> {
        let finished: Vec<_> =
            self.renderer.collect()?.into_iter().map(|(_, finished)| finished).collect();
        if !finished.is_empty() {
            self.urgent
                .take_if(|urgent| finished.iter().any(|finished| finished.frames.contains(urgent)));
            let rendered = finished.iter().filter(|finished| finished.is_rendered);
            self.publish(rendered.flat_map(|finished| finished.frames.clone()), shared);
        }
        let playhead = Frame(shared.playhead.load(Relaxed));
        if self.sorted_for.replace(playhead) != Some(playhead) {
            self.renderer.prioritize(|frame| frame.0.abs_diff(playhead.0));
        }
        self.renderer.pool.is_exclusive = self.urgent.is_some();
        self.renderer.pool.refill()?;
        Ok(!finished.is_empty())
    }

    fn publish(&self, fresh: impl Iterator<Item = Frame>, shared: &Shared) {
        let messages = [self.store.plan.notes(), self.renderer.report()]
            .map(|report| report.texts(false))
            .concat();
        let images: Vec<_> = fresh.map(|frame| (frame, Arc::new(self.store.path(frame)))).collect();
        shared.update(|state| {
            for (frame, path) in images {
                state.images[frame.index()] = (Some(path), true);
            }
            (state.render_messages, state.is_rendering) = (messages, !self.renderer.pool.is_idle());
        });
    }
}
