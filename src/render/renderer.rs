//! The loop that every render shares: it feeds the pool, and stores what comes of it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fmt, mem};

use anyhow::{Result, bail};
use index_vec::IndexVec;

use super::plan::View;
use super::povray::{Job, JobId, LONGEST_BATCH, Pool, Purpose, Rendering};
use super::{FilmStore, ImageStore};
use crate::diagnostic::{Diagnostic, Report};
use crate::files::real_path;
use crate::order::spread_rank;
use crate::pov;
use crate::project::{ShotFrame, ShotSourceId};
use crate::survey::{Access, Reads};
use crate::{interrupt, platform};

/// A file was saved while frames that read it were being rendered.
#[derive(Debug)]
pub struct FileChanged(pub(super) PathBuf);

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

/// Identical stills whose rendering has ended. There are none if it is only news of one moment.
pub struct Finished {
    pub stills: Vec<ShotFrame>,
    /// If there is one, the reason is in the report.
    pub failed_job: Option<JobId>,
    /// What the scene printed, if that was asked for.
    pub debug: String,
}

/// Identical stills, and how many jobs they still wait for.
struct Group {
    stills: Vec<ShotFrame>,
    unfinished: usize,
}

/// It never blocks. Dropping it kills its processes.
pub struct Renderer {
    pub pool: Pool,
    store: Arc<FilmStore>,
    groups: Vec<Group>,
    /// For each job, the groups that need it, each with its view. Blurred frames may share a view.
    takers: IndexVec<JobId, Vec<(usize, View)>>,
    /// The blurred groups that have all their views.
    ready: Vec<usize>,
    /// The real paths of the files that this run has changed.
    written: HashSet<PathBuf>,
    /// Why images cannot be reused, each with the stills.
    doubts: BTreeMap<String, Vec<ShotFrame>>,
}

impl Renderer {
    /// Queues the renders that each group of identical stills needs. Their light must be gathered.
    pub fn new(store: Arc<FilmStore>, groups: Vec<Vec<ShotFrame>>) -> Result<Self> {
        let (mut pool, mut takers, mut shared) = (
            Pool::new(&store.sources[0].plan.settings)?,
            IndexVec::<JobId, Vec<_>>::new(),
            HashMap::new(),
        );
        let mut groups: Vec<Group> =
            groups.into_iter().map(|stills| Group { stills, unfinished: 0 }).collect();
        for (index, group) in groups.iter_mut().enumerate() {
            let ShotFrame { source, frame } = group.stills[0];
            let (images, planned) =
                (&store.sources[source], &store.sources[source].plan.frames[&frame]);
            let purpose = if planned.views.len() > 1 { Purpose::Blur } else { Purpose::Frame };
            let light =
                planned.light.as_ref().map(|light| images.light_files(light)).unwrap_or_default();
            for view in planned
                .views
                .iter()
                .filter(|view| purpose == Purpose::Frame || !images.has_view(frame, view))
            {
                let id = *shared
                    .entry((source, view.hash, purpose == Purpose::Blur))
                    .or_insert_with(|| {
                        let (id, plan) = (takers.push(Vec::new()), Arc::clone(&images.plan));
                        pool.queue.push_back(Job {
                            id,
                            plan,
                            moment: view.moment,
                            conduct: images.conduct,
                            purpose,
                            light: light.clone(),
                        });
                        id
                    });
                takers[id].push((index, *view));
                group.unfinished += 1;
            }
        }
        let ready = (0..groups.len()).filter(|&index| groups[index].unfinished == 0).collect();
        Ok(Self {
            pool,
            store,
            groups,
            takers,
            ready,
            written: HashSet::new(),
            doubts: BTreeMap::new(),
        })
    }

    pub fn is_idle(&self) -> bool {
        self.pool.is_idle() && self.ready.is_empty()
    }

    /// Puts first the renders whose stills have the lowest `rank`, unless order matters to them.
    pub fn prioritize<R: Ord>(&mut self, rank: impl Fn(ShotFrame) -> R) {
        let (groups, takers) = (&self.groups, &self.takers);
        let stills =
            |job: &Job| takers[job.id].iter().flat_map(|&(group, _)| &groups[group].stills);
        let rank = |job: &Job| {
            stills(job).map(|&still| rank(still)).min().filter(|_| !job.conduct.is_sequential)
        };
        self.pool.queue.make_contiguous().sort_by_cached_key(rank);
    }

    /// Covers the whole film early. Frames stay together only where a process could not take them apart.
    pub fn spread_out(&mut self) {
        let rank = |(index, group): (usize, &Group)| {
            let images = &self.store.sources[group.stills[0].source];
            let together = if images.conduct.shares_processes
                && images.plan.reads_numbers()
                && !images.plan.project.is_blurred()
            {
                LONGEST_BATCH
            } else {
                1
            };
            (group.stills[0], spread_rank(index / together))
        };
        let ranks: HashMap<ShotFrame, usize> = self.groups.iter().enumerate().map(rank).collect();
        self.prioritize(|still| ranks.get(&still).copied().unwrap_or(usize::MAX));
    }

    /// Stores what has finished since the last call. Then the pool needs refilling.
    pub fn collect(&mut self) -> Result<Vec<Finished>> {
        let renderings = self.pool.collect();
        // An interrupt kills the processes, and that is no fault of their frames.
        interrupt::check()?;
        let reads: Vec<Reads> =
            renderings.iter().map(|rendering| self.reads_of(rendering)).collect::<Result<_>>()?;
        let (mut checked, mut finished) = (HashSet::new(), Vec::new());
        for (rendering, reads) in renderings.into_iter().zip(reads) {
            let source = self.reel_of(rendering.job);
            if checked.insert(source) {
                self.check_unchanged(&self.store.sources[source])?;
            }
            self.check_reported(&self.store.sources[source], &reads, rendering.started)?;
            for (group, view) in self.takers[rendering.job].clone() {
                finished.extend(self.take(group, &view, &rendering, &reads)?);
            }
        }
        for group in mem::take(&mut self.ready) {
            let stills = self.groups[group].stills.clone();
            let (record, image) = self.store.sources[stills[0].source].blurred(stills[0].frame)?;
            self.store.store(&stills, &image, &record)?;
            finished.push(Finished { stills, failed_job: None, debug: String::new() });
        }
        Ok(finished)
    }

    fn reel_of(&self, job: JobId) -> ShotSourceId {
        self.groups[self.takers[job][0].0].stills[0].source
    }

    /// Gives a rendering to one group. Says nothing if the group goes on waiting.
    fn take(
        &mut self,
        index: usize,
        view: &View,
        rendering: &Rendering,
        reads: &Reads,
    ) -> Result<Option<Finished>> {
        let (group, debug) = (&mut self.groups[index], rendering.debug.clone());
        let (stills, images) = (group.stills.clone(), &self.store.sources[group.stills[0].source]);
        let Some(image) = &rendering.image else {
            return Ok(Some(Finished { stills, failed_job: Some(rendering.job), debug }));
        };
        let mut record = images.record_of(&reads.files);
        if let Some(doubt) = reads.doubt.clone() {
            self.doubts.entry(doubt.clone()).or_default().extend(&stills);
            (record.reads, record.only_for) = (Vec::new(), Some((images.plan.run_id, doubt)));
        }
        group.unfinished -= 1;
        if images.plan.frames[&stills[0].frame].views.len() > 1 {
            images.store_view(stills[0].frame, view, image, &record)?;
            self.ready.extend((group.unfinished == 0).then_some(index));
            let debug = (!debug.is_empty()).then(|| format!("at {}:\n{debug}", view.moment.time));
            return Ok(debug.map(|debug| Finished { stills: Vec::new(), failed_job: None, debug }));
        }
        self.store.store(&stills, image, &record)?;
        if images.conduct.passes_state {
            self.written.extend(stills.iter().map(|&still| real_path(&self.store.path(still))));
        }
        Ok(Some(Finished { stills, failed_job: None, debug }))
    }

    fn reads_of(&mut self, rendering: &Rendering) -> Result<Reads> {
        let source = self.reel_of(rendering.job);
        let store = &self.store.sources[source];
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
                    && self
                        .groups
                        .iter()
                        .any(|group| group.stills.contains(&ShotFrame { source, frame }))
            };
            if read.kind.purpose != pov::Purpose::Test
                && store.frame_at(&path).is_some_and(is_to_come)
            {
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
