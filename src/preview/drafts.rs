//! Draft images for one version of the animation, nearest the playhead first.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::picture::DraftFrame;
use super::{PreviewOptions, Shared};
use crate::files::{Revisions, entries};
use crate::frames::Frame;
use crate::output::Production;
use crate::pov::Pattern;
use crate::project::{Film, Still};
use crate::render::{Composer, Dressing, FilmStore, Planner, Povray, Renderer, fresh_run_id};

/// How many images of earlier versions to keep.
const SPARE_IMAGES: usize = 2000;

pub struct Drafts {
    renderer: Renderer,
    store: Arc<FilmStore>,
    composer: Arc<Composer>,
    /// Each still that has no fresh image, with the frames that show it.
    awaited: HashMap<Still, Vec<Frame>>,
    /// The playhead that the queue is sorted for.
    sorted_for: Option<Frame>,
    /// The frame under the playhead at the start, which has the machine to itself until it is done.
    urgent: Option<Frame>,
}

impl Drafts {
    pub fn open(
        film: Arc<Film>,
        povray: Arc<Povray>,
        options: &PreviewOptions,
        shared: &Shared,
    ) -> Result<Self> {
        let production = Production::new(
            Arc::clone(&film),
            film.timing().all_frames().collect(),
            options.out.clone(),
            None,
        );
        let planner =
            Planner { povray: &povray, settings: &options.settings, run_id: fresh_run_id() };
        let (store, stills) = (
            Arc::new(FilmStore::of_drafts(&production, &planner)?),
            production.stills().collect::<Vec<_>>(),
        );
        let needed = store.needed(&stills, false)?;
        let mut awaited: HashMap<Still, Vec<Frame>> =
            needed.reasons.into_keys().map(|still| (still, Vec::new())).collect();
        for &frame in &production.frames {
            for layer in film.layers(frame) {
                awaited.entry(layer.still).and_modify(|frames| frames.push(frame));
            }
        }

        let (renderer, composer) = (
            Renderer::new(Arc::clone(&store), needed.groups)?,
            Composer::new(film, Dressing::default()),
        );
        let mut drafts = Self {
            renderer,
            store,
            composer: Arc::new(composer),
            awaited,
            sorted_for: None,
            urgent: None,
        };
        drafts.urgent = Some(Frame(shared.playhead.load(Relaxed)))
            .filter(|frame| production.frames.contains(frame) && !drafts.is_fresh(*frame));
        drafts.forget_old_images(&stills);
        drafts.publish(production.frames, shared);
        Ok(drafts)
    }

    fn is_fresh(&self, frame: Frame) -> bool {
        self.store.film.layers(frame).iter().all(|layer| !self.awaited.contains_key(&layer.still))
    }

    /// Every file that a frame has been seen to read or to look for, less those that frames write.
    pub fn files(&self) -> Revisions {
        let mut files = Revisions::default();
        let projects = || self.store.film.reels.iter().map(|reel| &reel.project);
        projects().for_each(|project| files.merge(project.finder().revisions()));
        let is_written = |path: &Path| {
            projects().flat_map(|project| project.survey().written()).any(|name| {
                !name.is_vague()
                    && Pattern::any_text()
                        .followed_by(name.as_str().trim_start_matches("./"))
                        .matches(&path.to_string_lossy())
            })
        };
        files.retain(|path| !is_written(path) && !self.renderer.has_written(path));
        files
    }

    fn forget_old_images(&self, stills: &[Still]) {
        let current: HashSet<PathBuf> =
            stills.iter().map(|&still| self.store.path(still)).collect();
        let mut spare: Vec<PathBuf> =
            entries(self.store.reels[0].folder()).filter(|path| !current.contains(path)).collect();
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
        let finished = self.renderer.collect()?;
        if !finished.is_empty() {
            let shows = |frame: &mut Frame, still: &Still| {
                self.awaited.get(still).is_some_and(|frames| frames.contains(frame))
            };
            self.urgent.take_if(|urgent| {
                finished
                    .iter()
                    .flat_map(|finished| &finished.stills)
                    .any(|still| shows(urgent, still))
            });
            let rendered = finished
                .iter()
                .filter(|finished| finished.failed_job.is_none())
                .flat_map(|finished| &finished.stills);
            let frames =
                rendered.filter_map(|still| self.awaited.remove(still)).flatten().collect();
            self.publish(frames, shared);
        }
        let playhead = Frame(shared.playhead.load(Relaxed));
        if self.sorted_for.replace(playhead) != Some(playhead) {
            let distances = |still| {
                self.awaited
                    .get(&still)
                    .into_iter()
                    .flatten()
                    .map(|frame| frame.0.abs_diff(playhead.0))
            };
            self.renderer.prioritize(|still| distances(still).min().unwrap_or(u32::MAX));
        }
        self.renderer.pool.is_exclusive = self.urgent.is_some();
        self.renderer.pool.refill()?;
        Ok(!finished.is_empty())
    }

    /// Shows those of `frames` that have all their stills.
    fn publish(&self, frames: Vec<Frame>, shared: &Shared) {
        let messages =
            [self.store.notes(), self.renderer.report()].map(|report| report.texts(false)).concat();
        let fresh = frames.into_iter().filter(|&frame| self.is_fresh(frame));
        let images: Vec<_> = fresh
            .map(|frame| (frame, Arc::new(DraftFrame::new(&self.composer, frame, &self.store))))
            .collect();
        shared.update(|state| {
            for (frame, image) in images {
                state.images[frame.index()] = (Some(image), true);
            }
            (state.render_messages, state.is_rendering) = (messages, !self.renderer.pool.is_idle());
        });
    }
}
