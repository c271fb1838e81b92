//! The loop that every render shares: it feeds the pool, and stores what comes of it.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Result, bail};
use index_vec::IndexVec;

use super::povray::{Job, JobId, Pool, Rendering};
use super::{ImageStore, Settings};
use crate::diagnostic::{Diagnostic, Report};
use crate::files::real_path;
use crate::frames::{Frame, FrameSet};
use crate::pov::Purpose;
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

/// Identical frames, whose one render has ended.
pub struct Finished {
    pub frames: Vec<Frame>,
    /// If not, the reason is in the report.
    pub is_rendered: bool,
    /// What the scene printed, if that was asked for.
    pub debug: String,
}

/// It never blocks. Dropping it kills its processes.
pub struct Renderer {
    pub pool: Pool,
    groups: IndexVec<JobId, (Arc<ImageStore>, Vec<Frame>)>,
    /// The real paths of the files that this run has changed.
    written: HashSet<PathBuf>,
    /// Why images cannot be reused, each with the frames.
    doubts: BTreeMap<String, Vec<Frame>>,
}

impl Renderer {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self {
            pool: Pool::new(settings)?,
            groups: IndexVec::new(),
            written: HashSet::new(),
            doubts: BTreeMap::new(),
        })
    }

    /// Queues one render for each group of identical frames.
    pub fn add(&mut self, store: &Arc<ImageStore>, groups: impl IntoIterator<Item = Vec<Frame>>) {
        for frames in groups {
            let moment = store.plan.project.moment(frames[0]);
            let id = self.groups.push((Arc::clone(store), frames));
            self.pool.queue.push_back(Job {
                id,
                plan: Arc::clone(&store.plan),
                moment,
                conduct: store.conduct,
            });
        }
    }

    /// Puts first the renders whose frames have the lowest `rank`, unless order matters to them.
    pub fn prioritize(&mut self, rank: impl Fn(Frame) -> u32) {
        let groups = &self.groups;
        let rank = |job: &Job| {
            groups[job.id]
                .1
                .iter()
                .map(|&frame| rank(frame))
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
        let mut checked: Option<Arc<ImageStore>> = None;
        let mut finished = Vec::new();
        for (rendering, reads) in renderings.into_iter().zip(reads) {
            let (store, frames) = self.groups[rendering.job].clone();
            let mut record = store.record_of(&reads.files);
            if checked.replace(Arc::clone(&store)).is_none_or(|last| !Arc::ptr_eq(&last, &store)) {
                self.check_unchanged(&store)?;
            }
            self.check_reported(&store, &reads, rendering.started)?;
            if let Some(png) = &rendering.png {
                if let Some(doubt) = reads.doubt {
                    self.doubts.entry(doubt.clone()).or_default().extend(&frames);
                    (record.reads, record.only_for) =
                        (Vec::new(), Some((store.plan.run_id, doubt)));
                }
                store.store(&frames, png, record)?;
                if store.conduct.passes_state {
                    self.written.extend(frames.iter().map(|&frame| real_path(&store.path(frame))));
                }
            }
            finished.push((
                rendering.job,
                Finished { frames, is_rendered: rendering.png.is_some(), debug: rendering.debug },
            ));
        }
        Ok(finished)
    }

    fn reads_of(&mut self, rendering: &Rendering) -> Result<Reads> {
        let store = &self.groups[rendering.job].0;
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
                        .any(|(other, frames)| Arc::ptr_eq(other, store) && frames.contains(&frame))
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
        for (doubt, frames) in &self.doubts {
            let frames: FrameSet = frames.iter().copied().collect();
            report.push(Diagnostic::warning(format!(
                "every run renders {frames} afresh, because {doubt}"
            )));
        }
        report
    }
}
