//! A submission's folder, `OUT/.kf/slurm/UNIQUE`: what was asked for, the job script, and the logs.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files::state_folder;
use crate::frames::{Frame, FrameSet};
use crate::output::{Output, Production};
use crate::project::{ShotFrame, ShotSourceId};
use crate::render::FilmStore;

/// Version 2 knows no films, and version 1 also has keys of another kind.
const VERSION: u32 = 3;

/// It is the same for every job: names reach it only as arguments, so none can become shell code.
const SCRIPT: &str = r#"#!/bin/sh
folder=$1
shift
exec "$@" >>"$folder/${SLURM_ARRAY_TASK_ID:-video}.log" 2>&1
"#;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    nonce: u64,
    /// What an edit could change without changing any pixel.
    outline: String,
    /// The frames of the video. Before version 3, they are those of the keys.
    frames: Option<Vec<u32>>,
    /// Every still of the video, with its key.
    keys: Vec<(StoredStill, String)>,
    tasks: Vec<Vec<StoredStill>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
enum StoredStill {
    Frame(u32),
    ReelAndFrame(u32, u32),
}

impl From<ShotFrame> for StoredStill {
    fn from(still: ShotFrame) -> Self {
        Self::ReelAndFrame(still.source.raw(), still.frame.0)
    }
}

impl From<StoredStill> for ShotFrame {
    fn from(stored: StoredStill) -> Self {
        let (source, frame) = match stored {
            StoredStill::Frame(frame) => (0, frame),
            StoredStill::ReelAndFrame(source, frame) => (source, frame),
        };
        Self { source: ShotSourceId::from_raw_unchecked(source), frame: Frame(frame) }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum JobPart {
    Task(usize),
    Encoder,
}

pub struct JobFolder {
    pub folder: PathBuf,
    /// The run that all of its jobs count as.
    pub nonce: u64,
    version: u32,
    pub(super) tasks: Vec<Vec<ShotFrame>>,
    outline: String,
    frames: FrameSet,
    keys: HashMap<ShotFrame, String>,
}

fn outline(production: &Production) -> String {
    let (film, timing) = (&production.film, production.film.timing());
    let first = |output: &Output| {
        output
            .folder
            .strip_prefix(&production.folder)
            .unwrap_or(&output.folder)
            .join(output.naming.name(Frame(1)))
    };
    let firsts: Vec<String> =
        production.outputs.iter().map(|output| first(output).display().to_string()).collect();
    let cuts: String = film
        .shots()
        .map(|(shot, _)| format!(", a shot at {} from {}", shot.start, shot.from))
        .collect();
    format!("{} frames at {} from {}{cuts}", timing.frames, timing.fps, firsts.join(" and "))
}

impl JobPart {
    /// What this process is to do, as Slurm's environment tells it.
    pub fn of_this_process() -> Self {
        std::env::var("SLURM_ARRAY_TASK_ID")
            .ok()
            .and_then(|id| id.parse().ok())
            .map_or(Self::Encoder, Self::Task)
    }
}

impl JobFolder {
    pub(super) fn create(
        production: &Production,
        store: &FilmStore,
        tasks: &[Vec<ShotFrame>],
    ) -> Result<Self> {
        let nonce = store.sources[0].plan.run_id;
        let folder = std::path::absolute(
            state_folder(&production.folder, "slurm")?.join(format!("{nonce:016x}")),
        )?;
        let stored = Stored {
            version: VERSION,
            nonce,
            outline: outline(production),
            frames: Some(production.frames.iter().map(|frame| frame.0).collect()),
            keys: production
                .shot_frames()
                .map(|still| (still.into(), store.key(still).to_string()))
                .collect(),
            tasks: tasks
                .iter()
                .map(|stills| stills.iter().map(|&still| still.into()).collect())
                .collect(),
        };
        fs::create_dir(&folder)?;
        fs::write(folder.join("job.json"), serde_json::to_vec(&stored)?)?;
        let job = Self::new(folder, stored);
        fs::write(job.script(), SCRIPT)?;
        Ok(job)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let read =
            || anyhow::Ok(serde_json::from_slice::<Stored>(&fs::read(folder.join("job.json"))?)?);
        let stored =
            read().with_context(|| format!("cannot read the job in {}", folder.display()))?;
        ensure!(
            (1..=VERSION).contains(&stored.version),
            "this job was submitted by another version of kf; submit it again"
        );
        Ok(Self::new(folder.to_owned(), stored))
    }

    fn new(
        folder: PathBuf,
        Stored { version, nonce, outline, frames, keys, tasks }: Stored,
    ) -> Self {
        let keys: HashMap<ShotFrame, String> =
            keys.into_iter().map(|(still, key)| (still.into(), key)).collect();
        let frames = frames.map_or_else(
            || keys.keys().map(|still| still.frame).collect(),
            |frames| frames.into_iter().map(Frame).collect(),
        );
        let tasks = tasks
            .into_iter()
            .map(|stills| stills.into_iter().map(ShotFrame::from).collect())
            .collect();
        Self { folder, nonce, version, tasks, outline, frames, keys }
    }

    /// The film's frames that a part loads. A task needs only its stills, which were checked when
    /// they were submitted.
    pub fn frames_for(&self, part: JobPart) -> FrameSet {
        match part {
            JobPart::Task(_) => FrameSet::default(),
            JobPart::Encoder => self.frames.clone(),
        }
    }

    pub fn stills_of(&self, task: usize) -> &[ShotFrame] {
        self.tasks.get(task).map_or(&[], Vec::as_slice)
    }

    /// This and [`Self::check_keys`] refuse an animation that is no longer the one submitted.
    pub fn check_outline(&self, production: &Production) -> Result<()> {
        ensure!(
            outline(production) == self.outline,
            "the script changed after the job was submitted, when it had {}",
            self.outline
        );
        Ok(())
    }

    pub fn check_keys(&self, stills: &[ShotFrame], store: &FilmStore) -> Result<()> {
        let has_changed = |still: &ShotFrame| {
            let key = if self.version == 1 {
                store.sources[still.source].plan.release_key(still.frame)
            } else {
                Some(store.key(*still))
            };
            self.keys.get(still) != key.map(|key| key.to_string()).as_ref()
        };
        let changed: Vec<ShotFrame> = stills.iter().copied().filter(has_changed).collect();
        ensure!(
            changed.is_empty(),
            "{} changed after the job was submitted: a file was edited, or this machine has another POV-Ray",
            store.film.describe(changed)
        );
        Ok(())
    }

    pub(super) fn script(&self) -> PathBuf {
        self.folder.join("job.sh")
    }

    pub(super) fn log(&self, part: JobPart) -> PathBuf {
        self.folder.join(match part {
            JobPart::Task(task) => format!("{task}.log"),
            JobPart::Encoder => "video.log".into(),
        })
    }

    pub fn mark_encoded(&self) -> Result<()> {
        Ok(fs::write(self.folder.join("encoded"), "")?)
    }

    pub(super) fn is_encoded(&self) -> bool {
        self.folder.join("encoded").exists()
    }
}
