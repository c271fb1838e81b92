//! Draft images for one version of the animation, nearest the playhead first.
//!
//! They are kept in `OUT/.kf/preview/`, named by their keys, so they never meet a final render, and
//! undoing an edit brings the old ones straight back.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};

use super::{PreviewOptions, Shared};
use crate::files::{entries, state_folder, write_whole};
use crate::frames::Frame;
use crate::project::Project;
use crate::render::{
    Event, ImageKey, Pool, Povray, RenderPlan, Stamp, find_program, fresh_nonce, read_stamped,
    stamped,
};

/// How many images of earlier versions to keep.
const SPARE_IMAGES: usize = 2000;

pub struct Darkroom {
    project: Arc<Project>,
    pub plan: RenderPlan,
    pool: Pool,
    folder: PathBuf,
    /// The frames that each image still to come will serve.
    awaited: HashMap<ImageKey, Vec<Frame>>,
    /// The playhead that the queue is sorted for.
    sorted_for: Option<Frame>,
    /// The image under the playhead at the start, which has the machine to itself.
    urgent: Option<ImageKey>,
}

impl Darkroom {
    pub fn open(project: Arc<Project>, setup: &PreviewOptions, shared: &Shared) -> Result<Self> {
        let povray = Povray::identify(find_program("povray", setup.povray.as_deref())?, &setup.out);
        let folder = state_folder(&setup.out, "preview")
            .with_context(|| format!("cannot write in {}", setup.out.display()))?;
        let frames: Vec<Frame> = project.timeline().timing.all_frames().collect();
        let plan =
            RenderPlan::new(&project, &frames, povray, setup.settings.clone(), fresh_nonce());
        let mut awaited: HashMap<ImageKey, Vec<Frame>> = HashMap::new();
        frames.iter().for_each(|&frame| awaited.entry(plan.key(frame)).or_default().push(frame));

        let pool = Pool::new(&project, &plan, Default::default())?;
        let mut darkroom =
            Self { project, plan, pool, folder, awaited, sorted_for: None, urgent: None };
        darkroom.forget_old_images();
        let is_kept = |key: &ImageKey| {
            read_stamped(&darkroom.path(*key)).is_some_and(|(stamp, _)| stamp.key == *key)
        };
        let kept: Vec<ImageKey> = darkroom.awaited.keys().copied().filter(is_kept).collect();
        darkroom.publish(&kept, shared);
        darkroom.pool.queue = darkroom.awaited.values().map(|frames| frames[0]).collect();
        darkroom.pool.queue.make_contiguous().sort();
        darkroom.urgent = frames
            .get((shared.playhead.load(Relaxed) as usize).wrapping_sub(1))
            .map(|&it| darkroom.plan.key(it));
        Ok(darkroom)
    }

    fn path(&self, key: ImageKey) -> PathBuf {
        self.folder.join(format!("{key}.png"))
    }

    fn forget_old_images(&self) {
        let is_current = |path: &PathBuf| {
            let key =
                path.file_stem().and_then(|stem| u128::from_str_radix(stem.to_str()?, 16).ok());
            key.is_some_and(|key| self.awaited.contains_key(&ImageKey(key)))
        };
        let mut spare: Vec<PathBuf> =
            entries(&self.folder).filter(|path| !is_current(path)).collect();
        spare.sort_by_cached_key(|path| path.metadata().and_then(|it| it.modified()).ok());
        for path in spare.iter().rev().skip(SPARE_IMAGES) {
            // Another preview may have removed it.
            let _ = fs::remove_file(path);
        }
    }

    pub fn step(&mut self, shared: &Shared) -> Result<()> {
        let events = self.pool.collect(&self.plan);
        let mut finished = Vec::new();
        // An image made while one of its files was being saved belongs to neither version.
        for event in events.iter().filter(|_| self.plan.changed_file().is_none()) {
            match event {
                Event::Rendered(frame, png) => {
                    let key = self.plan.key(*frame);
                    write_whole(&self.path(key), &stamped(png, Stamp { key, owner: 0 }))
                        .context("an image cannot be saved")?;
                    finished.push(key);
                }
                Event::Failed(frame) => {
                    self.awaited.remove(&self.plan.key(*frame));
                }
            }
        }
        if !events.is_empty() {
            self.publish(&finished, shared);
        }

        let playhead = Frame(shared.playhead.load(Relaxed));
        if self.sorted_for.replace(playhead) != Some(playhead) && !self.plan.has_side_effects {
            let distance = |frame: &Frame| {
                self.awaited[&self.plan.key(*frame)]
                    .iter()
                    .map(|it| it.0.abs_diff(playhead.0))
                    .min()
            };
            self.pool.queue.make_contiguous().sort_by_cached_key(distance);
        }
        self.pool.is_exclusive = self.urgent.is_some_and(|key| self.awaited.contains_key(&key));
        self.pool.refill(&self.project, &self.plan)
    }

    fn publish(&mut self, finished: &[ImageKey], shared: &Shared) {
        let mut messages = self.plan.notes.texts(false);
        messages.extend(self.pool.messages.report(&self.project, &self.plan).texts(false));
        shared.update(|state| {
            for &key in finished {
                let path = Arc::new(self.path(key));
                for frame in self.awaited.remove(&key).unwrap_or_default() {
                    state.images[frame.index()] = (Some(Arc::clone(&path)), true);
                }
            }
            (state.render_messages, state.is_rendering) = (messages, !self.awaited.is_empty());
        });
    }
}
