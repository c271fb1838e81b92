//! Renders the images of one version of the animation, first those that pages are looking at.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_128;

use super::picture::PreviewFrame;
use super::playheads::RenderPriority;
use super::scheduling::schedule;
use super::state::{FrameState, PreviewSession, lock};
use crate::files::Revisions;
use crate::frames::Frame;
use crate::pov::Pattern;
use crate::project::{BlurChoice, Film, Project, ShotFrame};
use crate::render::{
    self, Composer, Finished, Overlays, Povray, RenderSettings, Scheduler, Silent, Store,
};

/// If this many renders from all over the film fail, and none succeeds, the rest are not tried.
const MOST_FAILURES: usize = 8;

pub struct PreviewRenders {
    scheduler: Scheduler,
    composer: Arc<Composer>,
    /// Each image that is not fresh yet, with the film's frames that show it.
    awaited: HashMap<ShotFrame, Vec<Frame>>,
    failed: HashSet<ShotFrame>,
    has_any_image: bool,
    /// The playheads that the jobs were last ranked for.
    ranked_for: Option<RenderPriority>,
    /// The frames under the playheads at the start. The first to be done has the machine to itself.
    urgent: Vec<Frame>,
    /// POV-Ray's warnings about this same scene, from earlier versions of the script.
    old_warnings: Vec<String>,
    full_quality: Option<FullQualityRender>,
}

/// One frame that a page has asked to see at full quality.
struct FullQualityRender {
    frame: Frame,
    scheduler: Scheduler,
}

/// Hashes that change with a scene's files, and not with the script's values.
#[derive(PartialEq)]
struct SceneVersion {
    template: u128,
    other_inputs: u128,
}

impl PreviewRenders {
    /// `previous` are the renders of the last version.
    pub fn open(
        film: Arc<Film>,
        povray: &Arc<Povray>,
        previous: Option<Self>,
        session: &PreviewSession,
    ) -> Result<Self> {
        let old_versions = previous.as_ref().map(Self::scene_versions);
        let mut old_warnings = previous.as_ref().map(Self::messages).unwrap_or_default();
        // The old processes go first, to leave the cores free.
        drop(previous);

        let frames: Vec<Frame> = film.timing().all_frames().collect();
        let settings = session.options.settings.clone();
        let scheduler = schedule(&film, frames.clone(), povray, settings, session)?;
        let awaited = awaited_images(&scheduler, &frames);
        let image_count = scheduler.store().plan.production.shot_frame_count();
        let mut renders = Self {
            scheduler,
            composer: Arc::new(Composer::new(film, Overlays::default())),
            has_any_image: awaited.len() < image_count,
            awaited,
            failed: HashSet::new(),
            ranked_for: None,
            urgent: Vec::new(),
            old_warnings: Vec::new(),
            full_quality: None,
        };

        // A fresh image is not rendered again, so povray would not repeat what it said of it.
        if renders.has_any_image && old_versions == Some(renders.scene_versions()) {
            old_warnings.retain(|text| text.starts_with("warning: POV-Ray"));
            renders.old_warnings = old_warnings;
        }
        renders.urgent = renders.watched_frames(&lock(&session.playheads).priority());
        render::remove_old_drafts(renders.store());
        renders.publish(&frames, session);
        Ok(renders)
    }

    fn store(&self) -> &Store {
        self.scheduler.store()
    }

    fn film(&self) -> &Arc<Film> {
        &self.composer.film
    }

    fn projects(&self) -> impl Iterator<Item = &Project> {
        self.film().sources.iter().map(|source| &*source.project)
    }

    fn scene_versions(&self) -> Vec<SceneVersion> {
        let setups = self.store().plan.sources.iter().map(|source| &source.setup);
        let versions = setups.map(|setup| SceneVersion {
            template: xxh3_128(setup.project.scene().main().bytes()),
            other_inputs: setup.shared_hash,
        });
        versions.collect()
    }

    /// Whether a scene, or a file that it reads, is no longer the one that was rendered.
    pub fn is_outdated(&self) -> bool {
        self.projects().any(has_saved_template) || self.files().changed().next().is_some()
    }

    /// Whether the folder of the images has been deleted.
    pub fn has_lost_folder(&self) -> bool {
        self.store().is_deleted()
    }

    /// Every file that a frame has been seen to read or to look for, less those that frames write.
    pub fn files(&self) -> Revisions {
        let mut files = Revisions::default();
        for binding in self.projects().flat_map(Project::bindings) {
            files.merge(binding.finder.revisions());
        }
        files.retain(|path| {
            !self.scheduler.has_written(path)
                && !self.projects().any(|project| writes(project, path))
        });
        files
    }

    fn images_of(&self, frame: Frame) -> impl Iterator<Item = ShotFrame> + use<> {
        self.film().layers(frame).into_iter().map(|layer| layer.image)
    }

    fn has_frame(&self, frame: Frame) -> bool {
        (1..=self.film().timing().frames).contains(&frame.0)
    }

    /// The frames that pages rest on, and that are yet to be rendered.
    fn watched_frames(&self, priority: &RenderPriority) -> Vec<Frame> {
        let mut watched = Vec::new();
        for &frame in &priority.resting {
            if self.has_frame(frame) && self.images_of(frame).any(|image| self.is_due(image)) {
                watched.push(frame);
            }
        }
        watched
    }

    fn is_due(&self, image: ShotFrame) -> bool {
        self.awaited.contains_key(&image) && !self.failed.contains(&image)
    }

    fn has_given_up(&self) -> bool {
        !self.has_any_image && self.failed.len() >= MOST_FAILURES
    }

    /// Takes in what has been rendered, and starts more. Returns whether any render has ended.
    pub fn step(&mut self, session: &PreviewSession) -> Result<bool> {
        let finished = self.scheduler.collect(&Silent)?;
        let has_news = !finished.is_empty();
        if has_news {
            self.take_in(finished, session);
        }

        let mut priority = lock(&session.playheads).priority();
        // After a failure, frames from all over show soonest whether any can succeed.
        priority.is_playing |= !self.has_any_image && !self.failed.is_empty();
        if self.ranked_for.as_ref() != Some(&priority) {
            self.scheduler.prioritize(|image| {
                let frames = self.awaited.get(&image).into_iter().flatten();
                frames.map(|&frame| priority.rank(frame)).min().unwrap_or(usize::MAX)
            });
        }

        self.step_full_quality(session)?;
        self.scheduler.set_exclusive(!self.urgent.is_empty() || self.has_given_up());
        let is_worth_trying = !self.has_given_up() || !self.watched_frames(&priority).is_empty();
        if self.full_quality.is_none() && is_worth_trying {
            self.scheduler.start_jobs()?;
        }
        self.ranked_for = Some(priority);
        Ok(has_news)
    }

    fn take_in(&mut self, finished: Vec<Finished>, session: &PreviewSession) {
        let mut frames = Vec::new();
        for Finished { images, failure } in finished {
            self.has_any_image |= failure.is_none();
            for image in images {
                frames.extend(self.awaited.get(&image).into_iter().flatten());
                if failure.is_some() {
                    self.failed.insert(image);
                } else {
                    self.awaited.remove(&image);
                }
            }
        }
        if self.urgent.iter().any(|urgent| frames.contains(urgent)) {
            self.urgent.clear();
        }
        self.publish(&frames, session);
    }

    fn step_full_quality(&mut self, session: &PreviewSession) -> Result<()> {
        let wanted = lock(&session.wanted_in_full).take();
        if let Some(frame) = wanted
            && self.has_frame(frame)
        {
            let settings = RenderSettings {
                draft: false,
                shares_parses: false,
                ..session.options.settings.clone()
            };
            let povray = &self.store().plan.options.povray;
            let film = self.blurred_film(session).unwrap_or_else(|| Arc::clone(self.film()));
            let scheduler = schedule(&film, vec![frame], povray, settings, session)?;
            session.update(|state| state.awaited_in_full = Some(frame));
            self.full_quality = Some(FullQualityRender { frame, scheduler });
        }

        let Some(render) = &mut self.full_quality else { return Ok(()) };
        render.scheduler.collect(&Silent)?;
        render.scheduler.start_jobs()?;
        if let Some(render) = self.full_quality.take_if(|render| render.scheduler.is_idle()) {
            self.publish_full_quality(&render, session);
            session.update(|state| state.awaited_in_full = None);
        }
        Ok(())
    }

    /// The film with the motion blur that drafts leave out, if any of its scripts has a BLUR.
    fn blurred_film(&self, session: &PreviewSession) -> Option<Arc<Film>> {
        let mut scripts =
            self.projects().map(|project| &project.script).chain([&self.film().script]);
        if !scripts.any(|script| script.written.blurs().next().is_some()) {
            return None;
        }
        let mut options = session.loading_with(Some(&self.store().plan.options.povray));
        options.blur = BlurChoice::AsWritten;
        let film = session.loader().film(&session.options.script, &options)?;
        // After a save, a reload is about to replace these renders anyway.
        if self.film().script.sources.revisions().changed().next().is_some() {
            None
        } else {
            Some(Arc::new(film))
        }
    }

    fn publish_full_quality(&self, render: &FullQualityRender, session: &PreviewSession) {
        let store = render.scheduler.store();
        if !self.images_of(render.frame).all(|image| store.has_fresh_image(image)) {
            session.update(|state| state.render_messages = render.scheduler.report().plain_texts());
            return;
        }
        let image = Some(Arc::new(PreviewFrame::new(&self.composer, render.frame, store)));
        let finished =
            FrameState { image, is_fresh: true, is_full_quality: true, has_failed: false };
        session.update(|state| state.frames[render.frame.index()] = finished);
    }

    fn messages(&self) -> Vec<String> {
        let mut messages = render::notes(&self.store().plan).plain_texts();
        messages.extend(self.scheduler.report().plain_texts());
        for old in &self.old_warnings {
            if !messages.contains(old) {
                messages.push(old.clone());
            }
        }
        messages
    }

    /// What there is of a frame. It has no image unless all that it shows is fresh.
    fn state_of(&self, frame: Frame) -> FrameState {
        let has_failed = self.images_of(frame).any(|image| self.failed.contains(&image));
        let mut state = FrameState { has_failed, ..FrameState::default() };
        if self.images_of(frame).all(|image| !self.awaited.contains_key(&image)) {
            state.image = Some(Arc::new(PreviewFrame::new(&self.composer, frame, self.store())));
            state.is_fresh = true;
        }
        state
    }

    /// Tells the pages what there is of `frames`.
    fn publish(&self, frames: &[Frame], session: &PreviewSession) {
        let news: Vec<FrameState> = frames.iter().map(|&frame| self.state_of(frame)).collect();
        let messages = self.messages();
        session.update(|state| {
            for (frame, new) in frames.iter().zip(news) {
                let known = &mut state.frames[frame.index()];
                known.has_failed = new.has_failed;
                if new.is_fresh && !known.is_full_quality {
                    *known = new;
                }
            }
            state.render_messages = messages;
            state.is_rendering = !self.scheduler.is_idle() && !self.has_given_up();
        });
    }
}

/// The images that a scheduler has yet to make, each with those of `frames` that show it.
fn awaited_images(scheduler: &Scheduler, frames: &[Frame]) -> HashMap<ShotFrame, Vec<Frame>> {
    let plan = &scheduler.store().plan;
    let mut awaited = HashMap::new();
    for image in plan.production.shot_frames() {
        if plan.product_of(image).is_some_and(|product| scheduler.is_pending(product)) {
            awaited.insert(image, Vec::new());
        }
    }
    for &frame in frames {
        for layer in plan.film().layers(frame) {
            if let Some(showing) = awaited.get_mut(&layer.image) {
                showing.push(frame);
            }
        }
    }
    awaited
}

fn has_saved_template(project: &Project) -> bool {
    project.sources().revisions().changed().any(|path| path == project.scene().main().path)
}

/// Whether a project's scene writes the file at `path`, by a name that kf knows well enough.
fn writes(project: &Project, path: &Path) -> bool {
    project.dependencies().written().any(|name| {
        let in_any_folder = Pattern::any_text().followed_by(name.as_str().trim_start_matches("./"));
        !name.is_vague() && in_any_folder.matches(&path.to_string_lossy())
    })
}
