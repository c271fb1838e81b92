//! The images of all of a film's reels, and the work that it takes to make them fresh.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use index_vec::IndexVec;
use rayon::prelude::*;

use super::explain::Staleness;
use super::stamp::{Record, read_stamped};
use super::{ImageKey, ImageStore, Povray, RenderPlan, Settings};
use crate::diagnostic::Report;
use crate::files::{entries, state_root};
use crate::frames::Frame;
use crate::interrupt;
use crate::output::{Output, Production};
use crate::project::{Film, ReelId, SIDE_FOLDER, Still};

pub struct FilmStore {
    pub film: Arc<Film>,
    pub reels: IndexVec<ReelId, ImageStore>,
    /// OUT, if it has a folder for each reel. Earlier cuts, and shots that were rendered alone, may
    /// have left useful images there.
    shot_folders: Option<PathBuf>,
}

#[derive(Default)]
pub struct Needed {
    /// Each is one render, for all of its identical stills. In order.
    pub groups: Vec<Vec<Still>>,
    pub reasons: BTreeMap<Still, Staleness>,
}

/// All that a render is planned from, besides the film.
pub struct Planner<'a> {
    pub povray: &'a Arc<Povray>,
    pub settings: &'a Settings,
    pub run_id: u64,
}

impl Planner<'_> {
    fn plan(&self, film: &Film, output: &Output) -> RenderPlan {
        RenderPlan::new(
            Arc::clone(&output.project),
            &output.frames,
            Arc::clone(self.povray),
            self.settings.for_film(film),
            self.run_id,
        )
    }
}

impl FilmStore {
    /// The images beside the frames.
    pub fn of_frames(production: &Production, planner: &Planner<'_>) -> Result<Self> {
        let store = |output: &Output| {
            let mut plan = planner.plan(&production.film, output);
            plan.side_folder = Some(output.folder.join(SIDE_FOLDER));
            ImageStore::of_frames(output, plan)
        };
        Ok(Self {
            film: Arc::clone(&production.film),
            reels: production.outputs.iter().map(store).collect::<Result<_>>()?,
            shot_folders: production.film.as_plain().is_none().then(|| production.folder.clone()),
        })
    }

    /// The preview's images, which all share one folder.
    pub fn of_drafts(production: &Production, planner: &Planner<'_>) -> Result<Self> {
        let store = |output: &Output| {
            let store =
                ImageStore::of_drafts(&production.folder, planner.plan(&production.film, output))?;
            store.adopt_release_drafts(&output.frames);
            Ok(store)
        };
        let reels = production.outputs.iter().map(store).collect::<Result<_>>()?;
        Ok(Self { film: Arc::clone(&production.film), reels, shot_folders: None })
    }

    pub fn scratch(&self) -> &Path {
        self.reels[0].scratch()
    }

    pub fn path(&self, still: Still) -> PathBuf {
        self.reels[still.reel].path(still.frame)
    }

    pub fn key(&self, still: Still) -> ImageKey {
        self.reels[still.reel].plan.key(still.frame)
    }

    pub fn is_fresh(&self, still: Still) -> bool {
        self.reels[still.reel].is_fresh(still.frame)
    }

    /// Gives one image to identical stills, which are in order.
    pub(super) fn store(&self, stills: &[Still], image: &[u8], record: &Record) -> Result<()> {
        stills.chunk_by(|one, next| one.reel == next.reel).try_for_each(|stills| {
            let frames: Vec<Frame> = stills.iter().map(|still| still.frame).collect();
            self.reels[stills[0].reel].store(&frames, image, record.clone())
        })
    }

    /// What the user should know of how the scenes will be rendered.
    pub fn notes(&self) -> Report {
        let mut notes = Report::default();
        self.reels.iter().for_each(|reel| notes.append(reel.plan.notes()));
        notes
    }

    /// Stills that agree in this have the same pixels. A computed name depends on the folder.
    fn likeness(&self, still: Still) -> (u128, &Path) {
        let plan = &self.reels[still.reel].plan;
        (plan.frames[&still.frame].hash, &plan.project.finder().options.library.working_folder)
    }

    /// Copies each of `stills` that has a fresh twin, and returns the rest.
    pub fn needed(&self, stills: &[Still], force: bool) -> Result<Needed> {
        let staleness = |still: &Still| match interrupt::check() {
            Ok(()) if !force => self.reels[still.reel].examine(still.frame).err(),
            _ => Some(Staleness::Forced),
        };
        let found: Vec<(Still, Option<Staleness>)> =
            stills.par_iter().map(|still| (*still, staleness(still))).collect();
        interrupt::check()?;
        let stale_reels: HashSet<ReelId> = found
            .iter()
            .filter(|(_, staleness)| staleness.is_some())
            .map(|(still, _)| still.reel)
            .collect();
        let passes_state = |reel: ReelId| self.reels[reel].conduct.passes_state;

        let (mut twins, mut stale) = (HashMap::new(), Vec::new());
        for (still, staleness) in found {
            let follows = passes_state(still.reel) && stale_reels.contains(&still.reel);
            match staleness.or(follows.then_some(Staleness::Follows)) {
                Some(staleness) => stale.push((still, staleness)),
                None => _ = twins.insert(self.likeness(still), still),
            }
        }
        let others =
            if stale.is_empty() || force { HashMap::new() } else { self.images_besides(stills) };

        let (mut needed, mut groups) = (Needed::default(), HashMap::<_, Vec<Still>>::new());
        for (still, staleness) in stale {
            let store = &self.reels[still.reel];
            let twin = twins
                .get(&self.likeness(still))
                .map(|twin| self.reels[twin.reel].examine(twin.frame));
            let other = || Some(&others).filter(|others| !others.is_empty())?.get(&self.key(still));
            let copy = twin.or_else(|| Some(store.examine_file(other()?, still.frame)));
            if let Some(Ok((record, image))) = copy.filter(|_| !passes_state(still.reel)) {
                store.store(&[still.frame], &image, record)?;
            } else {
                groups
                    .entry((self.likeness(still), passes_state(still.reel).then_some(still.reel)))
                    .or_default()
                    .push(still);
                needed.reasons.insert(still, staleness);
                if force {
                    store.forget_views(still.frame);
                }
            }
        }
        needed.groups = groups.into_values().collect();
        needed.groups.sort();
        Ok(needed)
    }

    /// Every other image in OUT and in the shots' folders, by its key.
    fn images_besides(&self, stills: &[Still]) -> HashMap<ImageKey, PathBuf> {
        let Some(out) = &self.shot_folders else { return HashMap::new() };
        let examined: HashSet<PathBuf> = stills.iter().map(|&still| self.path(still)).collect();
        let extension = self.reels[0].plan.settings.format.extension();
        let files = entries(out)
            .chain([out.clone()])
            .filter(|folder| state_root(folder).is_dir())
            .flat_map(|folder| entries(&folder));
        let images: Vec<PathBuf> = files
            .filter(|path| {
                path.extension().is_some_and(|own| own == extension) && !examined.contains(path)
            })
            .collect();
        images.into_par_iter().filter_map(|path| Some((read_stamped(&path)?.0.key, path))).collect()
    }
}
