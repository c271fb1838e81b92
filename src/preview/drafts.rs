//! Draft images for one version of the animation, those that pages look at first.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_128;

use super::picture::DraftFrame;
use super::playheads::Attention;
use super::{FrameState, Shared, lock};
use crate::files::{Revisions, entries};
use crate::frames::Frame;
use crate::output::Production;
use crate::pov::Pattern;
use crate::project::{Film, ShotFrame, ShotSource};
use crate::render::{
    Composer, FilmStore, Finished, Overlays, Planner, Povray, RenderPlan, Renderer, Settings,
    fresh_run_id,
};

/// How many images of earlier versions to keep.
const SPARE_IMAGES: usize = 2000;
/// If this many renders from all over the film fail, and none succeeds, the rest are not tried.
const MOST_FAILURES: usize = 8;

pub struct Drafts {
    renderer: Renderer,
    store: Arc<FilmStore>,
    composer: Arc<Composer>,
    /// Each still that has no fresh image, with the frames that show it.
    awaited: HashMap<ShotFrame, Vec<Frame>>,
    failed: HashSet<ShotFrame>,
    has_any_image: bool,
    /// What the queue is sorted for.
    sorted_for: Option<Attention>,
    /// The frames under the playheads at the start. The first to be done has the machine to itself.
    urgent: Vec<Frame>,
    /// POV-Ray's warnings about this same scene, from earlier versions.
    old_warnings: Vec<String>,
    /// One frame that is being rendered at full quality.
    in_full: Option<(Frame, Arc<FilmStore>, Renderer)>,
}

/// The store of some frames, and their stills.
fn open_store(
    film: &Arc<Film>,
    frames: Vec<Frame>,
    povray: &Arc<Povray>,
    settings: &Settings,
    shared: &Shared,
) -> Result<(Arc<FilmStore>, Vec<ShotFrame>)> {
    let production = Production::new(Arc::clone(film), frames, shared.options.out.clone(), None);
    let store =
        FilmStore::of_drafts(&production, &Planner { povray, settings, run_id: fresh_run_id() })?;
    Ok((Arc::new(store), production.shot_frames().collect()))
}

impl Drafts {
    /// `before` are those of the last version.
    pub fn open(
        film: Arc<Film>,
        povray: &Arc<Povray>,
        before: Option<Self>,
        shared: &Shared,
    ) -> Result<Self> {
        // The old processes go first, to leave the cores free.
        let before = before.map(|before| (before.scene_hashes(), before.render_messages()));
        let frames: Vec<Frame> = film.timing().all_frames().collect();
        let (store, stills) =
            open_store(&film, frames.clone(), povray, &shared.options.settings, shared)?;
        let needed = store.needed(&stills, false)?;
        let mut awaited: HashMap<ShotFrame, Vec<Frame>> =
            needed.reasons.into_keys().map(|still| (still, Vec::new())).collect();
        for &frame in &frames {
            for layer in film.layers(frame) {
                awaited.entry(layer.image).and_modify(|frames| frames.push(frame));
            }
        }

        let mut drafts = Self {
            renderer: Renderer::new(Arc::clone(&store), needed.groups)?,
            store,
            composer: Arc::new(Composer::new(film, Overlays::default())),
            has_any_image: awaited.len() < stills.len(),
            awaited,
            failed: HashSet::new(),
            sorted_for: None,
            urgent: Vec::new(),
            old_warnings: Vec::new(),
            in_full: None,
        };
        if let Some((_, messages)) =
            before.filter(|(hashes, _)| drafts.has_any_image && *hashes == drafts.scene_hashes())
        {
            drafts.old_warnings =
                messages.into_iter().filter(|text| text.starts_with("warning: POV-Ray")).collect();
        }
        drafts.urgent = drafts.watched(&lock(&shared.playheads).attention());
        drafts.forget_old_images(&stills);
        drafts.publish(frames, shared);
        Ok(drafts)
    }

    /// They change with the scenes' files, and not with the script's values.
    fn scene_hashes(&self) -> Vec<(u128, u128)> {
        let hashes =
            |plan: &RenderPlan| (plan.shared_hash, xxh3_128(plan.project.scene().main().bytes()));
        self.store.sources.iter().map(|source| hashes(&source.plan)).collect()
    }

    /// Whether a scene, or a file that it reads, is no longer the one that was rendered.
    pub fn is_outdated(&self) -> bool {
        let is_saved = |source: &ShotSource| {
            source
                .project
                .sources()
                .revisions()
                .changed()
                .any(|path| path == source.project.scene().main().path)
        };
        self.store.film.sources.iter().any(is_saved) || self.files().changed().next().is_some()
    }

    /// Whether its folder has been deleted.
    pub fn is_homeless(&self) -> bool {
        !self.store.scratch().exists() || !self.store.sources[0].folder().exists()
    }

    fn stills_of(&self, frame: Frame) -> impl Iterator<Item = ShotFrame> + use<> {
        self.store.film.layers(frame).into_iter().map(|layer| layer.image)
    }

    /// The frames that pages rest on, and that are yet to be rendered.
    fn watched(&self, attention: &Attention) -> Vec<Frame> {
        let is_due = |frame: &Frame| {
            self.stills_of(*frame)
                .any(|still| self.awaited.contains_key(&still) && !self.failed.contains(&still))
        };
        attention
            .resting
            .iter()
            .copied()
            .filter(|frame| (1..=self.store.film.timing().frames).contains(&frame.0))
            .filter(is_due)
            .collect()
    }

    fn has_given_up(&self) -> bool {
        !self.has_any_image && self.failed.len() >= MOST_FAILURES
    }

    /// Every file that a frame has been seen to read or to look for, less those that frames write.
    pub fn files(&self) -> Revisions {
        let mut files = Revisions::default();
        let projects = || self.store.film.sources.iter().map(|source| &source.project);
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

    fn forget_old_images(&self, stills: &[ShotFrame]) {
        let current: HashSet<PathBuf> =
            stills.iter().map(|&still| self.store.path(still)).collect();
        let mut spare: Vec<PathBuf> = entries(self.store.sources[0].folder())
            .filter(|path| !current.contains(path))
            .collect();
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
        let has_news = !finished.is_empty();
        if has_news {
            self.take(finished, shared);
        }
        let mut attention = lock(&shared.playheads).attention();
        // After a failure, frames from all over show soonest whether any can succeed.
        attention.is_playing |= !self.has_any_image && !self.failed.is_empty();
        if self.sorted_for.as_ref() != Some(&attention) {
            let ranks = |still| {
                self.awaited.get(&still).into_iter().flatten().map(|&frame| attention.rank(frame))
            };
            self.renderer.prioritize(|still| ranks(still).min().unwrap_or(usize::MAX));
        }
        self.step_in_full(shared)?;
        self.renderer.pool.is_exclusive = !self.urgent.is_empty() || self.has_given_up();
        if self.in_full.is_none() && (!self.has_given_up() || !self.watched(&attention).is_empty())
        {
            self.renderer.pool.refill()?;
        }
        self.sorted_for = Some(attention);
        Ok(has_news)
    }

    fn take(&mut self, finished: Vec<Finished>, shared: &Shared) {
        let mut frames = Vec::new();
        for Finished { stills, failed_job, .. } in finished {
            frames.extend(stills.iter().filter_map(|still| self.awaited.get(still)).flatten());
            self.has_any_image |= failed_job.is_none();
            match failed_job {
                Some(_) => self.failed.extend(stills),
                None => stills.iter().for_each(|still| drop(self.awaited.remove(still))),
            }
        }
        if self.urgent.iter().any(|urgent| frames.contains(urgent)) {
            self.urgent.clear();
        }
        self.publish(frames, shared);
    }

    fn step_in_full(&mut self, shared: &Shared) -> Result<()> {
        let film = &self.store.film;
        if let Some(frame) = lock(&shared.wanted_in_full)
            .take()
            .filter(|frame| (1..=film.timing().frames).contains(&frame.0))
        {
            let settings = Settings { draft: false, ..shared.options.settings.clone() };
            let (store, stills) = open_store(
                film,
                vec![frame],
                &self.store.sources[0].plan.povray,
                &settings,
                shared,
            )?;
            self.in_full = Some((
                frame,
                Arc::clone(&store),
                Renderer::new(Arc::clone(&store), store.needed(&stills, false)?.groups)?,
            ));
        }
        if let Some((_, _, renderer)) = &mut self.in_full {
            renderer.collect()?;
            renderer.pool.refill()?;
        }
        if let Some((frame, store, renderer)) =
            self.in_full.take_if(|(_, _, renderer)| renderer.is_idle())
        {
            let is_whole = self.stills_of(frame).all(|still| store.is_fresh(still));
            let image = Some(Arc::new(DraftFrame::new(&self.composer, frame, &store)));
            shared.update(|state| match is_whole {
                true => {
                    state.frames[frame.index()] = FrameState {
                        image,
                        is_fresh: true,
                        is_full_quality: true,
                        has_failed: false,
                    }
                }
                false => state.render_messages = renderer.report().texts(false),
            });
        }
        Ok(())
    }

    fn render_messages(&self) -> Vec<String> {
        let mut messages =
            [self.store.notes(), self.renderer.report()].map(|report| report.texts(false)).concat();
        let unsaid: Vec<String> =
            self.old_warnings.iter().filter(|old| !messages.contains(old)).cloned().collect();
        messages.extend(unsaid);
        messages
    }

    /// Tells the page what there is of `frames`.
    fn publish(&self, frames: Vec<Frame>, shared: &Shared) {
        let news = |frame: Frame| {
            let is_fresh = self.stills_of(frame).all(|still| !self.awaited.contains_key(&still));
            let image =
                is_fresh.then(|| Arc::new(DraftFrame::new(&self.composer, frame, &self.store)));
            (frame, image, self.stills_of(frame).any(|still| self.failed.contains(&still)))
        };
        let (news, messages) =
            (frames.into_iter().map(news).collect::<Vec<_>>(), self.render_messages());
        shared.update(|state| {
            for (frame, image, has_failed) in news {
                let known = &mut state.frames[frame.index()];
                known.has_failed = has_failed;
                if image.is_some() && !known.is_full_quality {
                    (known.image, known.is_fresh) = (image, true);
                }
            }
            (state.render_messages, state.is_rendering) =
                (messages, !self.renderer.is_idle() && !self.has_given_up());
        });
    }
}
