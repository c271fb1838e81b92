//! A submission's folder, `OUT/.kf/slurm/RUN_ID`: what was asked for, the job script, and the logs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files::state_folder;
use crate::frames::{Frame, FrameSet};
use crate::output::Production;
use crate::project::{ShotFrame, ShotSourceId};
use crate::render::plan::Plan;
use crate::render::store::Store;

/// The version of `job.json`. Version 2 knows no films, and version 1 also has the keys of version
/// 1 stamps.
const VERSION: u32 = 3;

/// The job script is the same for every job. Names reach it only as arguments, so none can become
/// shell code.
const SCRIPT: &str = r#"#!/bin/sh
folder=$1
shift
exec "$@" >>"$folder/${SLURM_ARRAY_TASK_ID:-video}.log" 2>&1
"#;

pub struct JobFolder {
    pub folder: PathBuf,
    /// The run that all of the submission's jobs count as.
    pub run_id: u64,
    /// The images that each task of the array renders.
    pub(super) tasks: Vec<Vec<ShotFrame>>,
    version: u32,
    outline: String,
    frames: FrameSet,
    keys: HashMap<ShotFrame, String>,
}

/// One job of a submission.
#[derive(Clone, Copy, Debug)]
pub enum JobPart {
    /// A task of the array, which renders some images.
    Task(usize),
    /// The last job, which makes the sheet and the video.
    Encoder,
}

/// What `job.json` holds.
#[derive(Serialize, Deserialize)]
struct StoredJob {
    version: u32,
    #[serde(rename = "nonce")]
    run_id: u64,
    /// A description of what an edit could change without changing any image's key.
    outline: String,
    /// The frames of the video. Before version 3, they are those of the keys.
    frames: Option<Vec<u32>>,
    /// Every image of the video, with its key.
    keys: Vec<(StoredImage, String)>,
    tasks: Vec<Vec<StoredImage>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
enum StoredImage {
    /// The form before version 3.
    Frame(u32),
    SourceAndFrame(u32, u32),
}

impl JobPart {
    /// What this process is to do, as Slurm's environment tells it.
    pub fn of_this_process() -> Self {
        match env::var("SLURM_ARRAY_TASK_ID").ok().and_then(|id| id.parse().ok()) {
            Some(task) => Self::Task(task),
            None => Self::Encoder,
        }
    }
}

impl JobFolder {
    pub(super) fn create(plan: &Plan, tasks: &[Vec<ShotFrame>]) -> Result<Self> {
        let production = &plan.production;
        let keys =
            production.shot_frames().map(|image| (image.into(), plan.key_of(image).to_string()));
        let stored = StoredJob {
            version: VERSION,
            run_id: plan.run_id,
            outline: outline(production),
            frames: Some(production.frames.iter().map(|frame| frame.0).collect()),
            keys: keys.collect(),
            tasks: tasks.iter().map(|images| convert_all(images)).collect(),
        };

        let name = format!("{:016x}", plan.run_id);
        let folder = std::path::absolute(state_folder(&production.folder, "slurm")?.join(name))?;
        fs::create_dir(&folder)?;
        fs::write(folder.join("job.json"), serde_json::to_vec(&stored)?)?;
        let job = Self::new(folder, stored);
        fs::write(job.script(), SCRIPT)?;
        Ok(job)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let stored = read_stored(&folder.join("job.json"))
            .with_context(|| format!("cannot read the job in {}", folder.display()))?;
        ensure!(
            (1..=VERSION).contains(&stored.version),
            "this job was submitted by another version of kf; submit it again"
        );
        Ok(Self::new(folder.to_owned(), stored))
    }

    fn new(folder: PathBuf, stored: StoredJob) -> Self {
        let keys: HashMap<ShotFrame, String> =
            stored.keys.into_iter().map(|(image, key)| (image.into(), key)).collect();
        let frames = match stored.frames {
            Some(frames) => frames.into_iter().map(Frame).collect(),
            None => keys.keys().map(|image| image.frame).collect(),
        };
        Self {
            folder,
            run_id: stored.run_id,
            tasks: stored.tasks.iter().map(|images| convert_all(images)).collect(),
            version: stored.version,
            outline: stored.outline,
            frames,
            keys,
        }
    }

    /// The film's frames that a part loads. A task needs only its own images, whose frames were
    /// checked when they were submitted.
    pub fn frames_for(&self, part: JobPart) -> FrameSet {
        match part {
            JobPart::Task(_) => FrameSet::default(),
            JobPart::Encoder => self.frames.clone(),
        }
    }

    pub(in crate::render) fn images_of(&self, task: usize) -> &[ShotFrame] {
        self.tasks.get(task).map_or(&[], Vec::as_slice)
    }

    /// Refuses a film whose length, rate, names or cuts are no longer those that were submitted.
    pub(in crate::render) fn check_outline(&self, production: &Production) -> Result<()> {
        ensure!(
            outline(production) == self.outline,
            "the script changed after the job was submitted, when it had {}",
            self.outline
        );
        Ok(())
    }

    /// Refuses a plan whose images are no longer those that were submitted.
    pub(in crate::render) fn check_keys(&self, store: &Store) -> Result<()> {
        let mut changed = Vec::new();
        for image in store.plan.production.shot_frames() {
            let key = match self.version {
                1 => store.legacy_key(image),
                _ => Some(store.plan.key_of(image)),
            };
            if self.keys.get(&image) != key.map(|key| key.to_string()).as_ref() {
                changed.push(image);
            }
        }
        ensure!(
            changed.is_empty(),
            "{} changed after the job was submitted: a file was edited, or this machine has \
             another POV-Ray",
            store.plan.film().describe(changed)
        );
        Ok(())
    }

    pub(super) fn script(&self) -> PathBuf {
        self.folder.join("job.sh")
    }

    pub(super) fn log(&self, part: JobPart) -> PathBuf {
        match part {
            JobPart::Task(task) => self.folder.join(format!("{task}.log")),
            JobPart::Encoder => self.folder.join("video.log"),
        }
    }

    pub(in crate::render) fn mark_encoded(&self) -> Result<()> {
        Ok(fs::write(self.folder.join("encoded"), "")?)
    }

    pub(super) fn is_encoded(&self) -> bool {
        self.folder.join("encoded").exists()
    }
}

fn read_stored(path: &Path) -> Result<StoredJob> {
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}

/// A production in words. It is compared with a stored job's, so its form must not change.
fn outline(production: &Production) -> String {
    let mut first_names = Vec::new();
    for output in &production.outputs {
        let folder = output.folder.strip_prefix(&production.folder).unwrap_or(&output.folder);
        first_names.push(folder.join(output.naming.name(Frame(1))).display().to_string());
    }

    let timing = production.film.timing();
    let mut outline =
        format!("{} frames at {} from {}", timing.frames, timing.fps, first_names.join(" and "));
    for (shot, _) in production.film.shots() {
        outline += &format!(", a shot at {} from {}", shot.start, shot.from);
    }
    outline
}

fn convert_all<From: Copy + Into<To>, To>(images: &[From]) -> Vec<To> {
    images.iter().map(|&image| image.into()).collect()
}

impl From<ShotFrame> for StoredImage {
    fn from(image: ShotFrame) -> Self {
        Self::SourceAndFrame(image.source.raw(), image.frame.0)
    }
}

impl From<StoredImage> for ShotFrame {
    fn from(stored: StoredImage) -> Self {
        match stored {
            StoredImage::Frame(frame) => Self { source: ShotSourceId::new(0), frame: Frame(frame) },
            StoredImage::SourceAndFrame(source, frame) => {
                Self { source: ShotSourceId::from_raw_unchecked(source), frame: Frame(frame) }
            }
        }
    }
}
