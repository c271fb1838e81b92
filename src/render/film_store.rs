//! The images of all of a film's sources, and the work that it takes to make them fresh.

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
use crate::output::{Guard, Output, Production};
use crate::project::{Film, SIDE_FOLDER, ShotFrame, ShotSourceId};

pub struct FilmStore {
    pub film: Arc<Film>,
    pub sources: IndexVec<ShotSourceId, ImageStore>,
    /// OUT, if it has a folder for each source. Earlier cuts, and shots that were rendered alone, may
    /// have left useful images there.
    shot_folders: Option<PathBuf>,
}

#[derive(Default)]
pub struct Needed {
    /// Each is one render, for all of its identical stills. In order.
    pub groups: Vec<Vec<ShotFrame>>,
    pub reasons: BTreeMap<ShotFrame, Staleness>,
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
            ImageStore::of_frames(output, &Guard::new(&production.film), plan)
        };
        Ok(Self {
            film: Arc::clone(&production.film),
            sources: production.outputs.iter().map(store).collect::<Result<_>>()?,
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
        let sources = production.outputs.iter().map(store).collect::<Result<_>>()?;
        Ok(Self { film: Arc::clone(&production.film), sources, shot_folders: None })
    }

    pub fn scratch(&self) -> &Path {
        self.sources[0].scratch()
    }

    pub fn path(&self, still: ShotFrame) -> PathBuf {
        self.sources[still.source].path(still.frame)
    }

    pub fn key(&self, still: ShotFrame) -> ImageKey {
        self.sources[still.source].plan.key(still.frame)
    }

    pub fn is_fresh(&self, still: ShotFrame) -> bool {
        self.sources[still.source].is_fresh(still.frame)
    }

    /// Gives one image to identical stills, which are in order.
    pub(super) fn store(&self, stills: &[ShotFrame], image: &[u8], record: &Record) -> Result<()> {
        stills.chunk_by(|one, next| one.source == next.source).try_for_each(|stills| {
            let frames: Vec<Frame> = stills.iter().map(|still| still.frame).collect();
            self.sources[stills[0].source].store(&frames, image, record.clone())
        })
    }

    /// What the user should know of how the scenes will be rendered.
    pub fn notes(&self) -> Report {
        let mut notes = Report::default();
        self.sources.iter().for_each(|source| notes.append(source.plan.notes()));
        notes
    }

    /// Stills that agree in this have the same pixels. A computed name depends on the folder.
    fn likeness(&self, still: ShotFrame) -> (u128, &Path) {
        let plan = &self.sources[still.source].plan;
        (plan.frames[&still.frame].hash, &plan.project.finder().options.library.working_folder)
    }

    /// Copies each of `stills` that has a fresh twin, and returns the rest.
    pub fn needed(&self, stills: &[ShotFrame], force: bool) -> Result<Needed> {
        let staleness = |still: &ShotFrame| match interrupt::check() {
            Ok(()) if !force => self.sources[still.source].examine(still.frame).err(),
            _ => Some(Staleness::Forced),
        };
        let found: Vec<(ShotFrame, Option<Staleness>)> =
            stills.par_iter().map(|still| (*still, staleness(still))).collect();
        interrupt::check()?;
        let stale_reels: HashSet<ShotSourceId> = found
            .iter()
            .filter(|(_, staleness)| staleness.is_some())
            .map(|(still, _)| still.source)
            .collect();
        let passes_state = |source: ShotSourceId| self.sources[source].conduct.passes_state;

        let (mut twins, mut stale) = (HashMap::new(), Vec::new());
        for (still, staleness) in found {
            let follows = passes_state(still.source) && stale_reels.contains(&still.source);
            match staleness.or(follows.then_some(Staleness::Follows)) {
                Some(staleness) => stale.push((still, staleness)),
                None => _ = twins.insert(self.likeness(still), still),
            }
        }
        let others =
            if stale.is_empty() || force { HashMap::new() } else { self.images_besides(stills) };

        let (mut needed, mut groups) = (Needed::default(), HashMap::<_, Vec<ShotFrame>>::new());
        for (still, staleness) in stale {
            let store = &self.sources[still.source];
            let twin = twins
                .get(&self.likeness(still))
                .map(|twin| self.sources[twin.source].examine(twin.frame));
            let other = || Some(&others).filter(|others| !others.is_empty())?.get(&self.key(still));
            let copy = twin.or_else(|| Some(store.examine_file(other()?, still.frame)));
            if let Some(Ok((record, image))) = copy.filter(|_| !passes_state(still.source)) {
                store.store(&[still.frame], &image, record)?;
            } else {
                groups
                    .entry((
                        self.likeness(still),
                        passes_state(still.source).then_some(still.source),
                    ))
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
    fn images_besides(&self, stills: &[ShotFrame]) -> HashMap<ImageKey, PathBuf> {
        let Some(out) = &self.shot_folders else { return HashMap::new() };
        let examined: HashSet<PathBuf> = stills.iter().map(|&still| self.path(still)).collect();
        let extension = self.sources[0].plan.settings.format.extension();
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
