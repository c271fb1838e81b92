//! The loop that every render shares: it feeds the pool, and stores what comes of it.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Result, bail};
use index_vec::IndexVec;

use super::povray::{Job, JobId, Pool, Rendering};
use super::{FilmStore, ImageStore};
use crate::diagnostic::{Diagnostic, Report};
use crate::files::real_path;
use crate::pov::Purpose;
use crate::project::Still;
use crate::survey::{Access, Reads};
use crate::{interrupt, platform};

/// A file was saved while frames that read it were being rendered.
#[derive(Debug)]
pub struct FileChanged(PathBuf);

impl fmt::Display for FileChanged {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} changed during the render; run the same command again",
            self.0.display()
        )
    }
}

impl std::error::Error for FileChanged {}

/// Identical stills, whose one render has ended.
pub struct Finished {
    pub stills: Vec<Still>,
    /// If not, the reason is in the report.
    pub is_rendered: bool,
    /// What the scene printed, if that was asked for.
    pub debug: String,
}

/// It never blocks. Dropping it kills its processes.
pub struct Renderer {
    pub pool: Pool,
    store: Arc<FilmStore>,
    groups: IndexVec<JobId, Vec<Still>>,
    /// The real paths of the files that this run has changed.
    written: HashSet<PathBuf>,
    /// Why images cannot be reused, each with the stills.
    doubts: BTreeMap<String, Vec<Still>>,
}

impl Renderer {
    /// Queues one render for each group of identical stills.
    pub fn new(store: Arc<FilmStore>, groups: Vec<Vec<Still>>) -> Result<Self> {
        let (mut pool, groups) =
            (Pool::new(&store.reels[0].plan.settings)?, IndexVec::from_vec(groups));
        for (id, stills) in groups.iter_enumerated() {
            let ImageStore { plan, conduct, .. } = &store.reels[stills[0].reel];
            pool.queue.push_back(Job {
                id,
                plan: Arc::clone(plan),
                moment: plan.project.moment(stills[0].frame),
                conduct: *conduct,
            });
        }
        Ok(Self { pool, store, groups, written: HashSet::new(), doubts: BTreeMap::new() })
    }

    /// Puts first the renders whose stills have the lowest `rank`, unless order matters to them.
    pub fn prioritize(&mut self, rank: impl Fn(Still) -> u32) {
        let groups = &self.groups;
        let rank = |job: &Job| {
            groups[job.id]
                .iter()
                .map(|&still| rank(still))
                .min()
                .filter(|_| !job.conduct.is_sequential)
        };
        self.pool.queue.make_contiguous().sort_by_cached_key(rank);
    }

    /// Stores what has finished since the last call. Then the pool needs refilling.
    pub fn collect(&mut self) -> Result<Vec<(JobId, Finished)>> {
        let renderings = self.pool.collect();
        // An interrupt kills the processes, and that is no fault of their frames.
        interrupt::check()?;
        let reads: Vec<Reads> =
            renderings.iter().map(|rendering| self.reads_of(rendering)).collect::<Result<_>>()?;
        let (film_store, mut checked, mut finished) =
            (Arc::clone(&self.store), HashSet::new(), Vec::new());
        for (rendering, reads) in renderings.into_iter().zip(reads) {
            let stills = self.groups[rendering.job].clone();
            let store = &film_store.reels[stills[0].reel];
            let mut record = store.record_of(&reads.files);
            if checked.insert(stills[0].reel) {
                self.check_unchanged(store)?;
            }
            self.check_reported(store, &reads, rendering.started)?;
            if let Some(image) = &rendering.image {
                if let Some(doubt) = reads.doubt {
                    self.doubts.entry(doubt.clone()).or_default().extend(&stills);
                    (record.reads, record.only_for) =
                        (Vec::new(), Some((store.plan.run_id, doubt)));
                }
                film_store.store(&stills, image, &record)?;
                if store.conduct.passes_state {
                    self.written
                        .extend(stills.iter().map(|&still| real_path(&film_store.path(still))));
                }
            }
            finished.push((
                rendering.job,
                Finished { stills, is_rendered: rendering.image.is_some(), debug: rendering.debug },
            ));
        }
        Ok(finished)
    }

    fn reads_of(&mut self, rendering: &Rendering) -> Result<Reads> {
        let reel = self.groups[rendering.job][0].reel;
        let store = &self.store.reels[reel];
        let (survey, library) =
            (store.plan.project.survey(), &store.plan.project.finder().options.library);
        let mut reads =
            rendering.report.as_ref().map(|report| survey.reads_of(report)).unwrap_or_default();
        self.written
            .extend(reads.written.iter().map(|name| real_path(&library.working_folder.join(name))));

        let mut reads_state = !reads.written.is_empty();
        for read in &reads.files {
            let Some(path) =
                library.places(read.kind, &read.name).into_iter().find(|path| path.exists())
            else {
                continue;
            };
            let path = real_path(&path);
            reads_state |= self.written.contains(&path);
            let is_to_come = |frame| {
                !self.written.contains(&path)
                    && self.groups.iter().any(|stills| stills.contains(&Still { reel, frame }))
            };
            if read.kind.purpose != Purpose::Test && store.frame_at(&path).is_some_and(is_to_come) {
                let error = Diagnostic::error(format!(
                    "an image would overwrite {}, which the scene reads",
                    read.name
                ));
                bail!(error.help("Choose another folder, or another name."));
            }
        }
        let is_silent = rendering.report.is_none()
            && survey.uses.iter().any(|used| used.access == Access::Reported);
        let doubts = [
            survey.obstacle.clone(),
            reads_state.then(|| "the scene writes files, which a later frame may read".into()),
            is_silent.then(|| "povray left no report of the files that the scene read".into()),
            reads.doubt.take(),
        ];
        Ok(Reads { doubt: doubts.into_iter().flatten().next(), ..reads })
    }

    fn check_unchanged(&self, store: &ImageStore) -> Result<(), FileChanged> {
        let finder = store.plan.project.finder();
        let changed = finder.changed_files().into_iter().find(|path| !self.has_written(path));
        changed
            .filter(|_| !finder.options.runs_command("pre"))
            .map_or(Ok(()), |path| Err(FileChanged(path)))
    }

    /// kf first sees a reported file after povray has read it, so only its date can show a save.
    fn check_reported(
        &self,
        store: &ImageStore,
        reads: &Reads,
        started: SystemTime,
    ) -> Result<(), FileChanged> {
        let is_recent = |path: &PathBuf| {
            let changed = path
                .metadata()
                .ok()
                .filter(|metadata| metadata.is_file())
                .and_then(|metadata| platform::changed_at(&metadata));
            changed.is_some_and(|changed| (started..=SystemTime::now()).contains(&changed))
        };
        let paths = reads
            .files
            .iter()
            .filter_map(|read| store.plan.project.finder().locate(read.kind, &read.name));
        paths
            .filter(|_| reads.doubt.is_none())
            .find(is_recent)
            .map_or(Ok(()), |path| Err(FileChanged(path)))
    }

    /// Whether a frame of this run has written the file.
    pub fn has_written(&self, path: &Path) -> bool {
        !self.written.is_empty() && self.written.contains(&real_path(path))
    }

    /// What POV-Ray had to say so far, and why images will not be reused.
    pub fn report(&self) -> Report {
        let mut report = self.pool.messages.report();
        for (doubt, stills) in &self.doubts {
            let frames = self.store.film.describe(stills.iter().copied());
            report.push(Diagnostic::warning(format!(
                "every run renders {frames} afresh, because {doubt}"
            )));
        }
        report
    }
}
