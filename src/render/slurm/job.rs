//! A submission's folder, `OUT/.kf/slurm/UNIQUE`: what was asked for, the job script, and the logs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files::state_folder;
use crate::frames::{Frame, FrameSet};
use crate::output::Output;
use crate::render::RenderPlan;

/// Version 1 differs only in the kind of its keys.
const VERSION: u32 = 2;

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
    /// Every frame of the video, with its key.
    keys: Vec<(u32, String)>,
    tasks: Vec<Vec<u32>>,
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
    pub(super) tasks: Vec<Vec<Frame>>,
    outline: String,
    keys: Vec<(u32, String)>,
}

fn outline(output: &Output) -> String {
    let timing = output.project.timeline().timing;
    format!("{} frames at {} from {}", timing.frames, timing.fps, output.naming.name(Frame(1)))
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
        output: &Output,
        plan: &RenderPlan,
        tasks: Vec<Vec<Frame>>,
    ) -> Result<Self> {
        let nonce = plan.run_id;
        let folder = std::path::absolute(
            state_folder(&output.folder, "slurm")?.join(format!("{nonce:016x}")),
        )?;
        let keys =
            output.frames.iter().map(|&frame| (frame.0, plan.key(frame).to_string())).collect();
        let numbers =
            tasks.iter().map(|frames| frames.iter().map(|frame| frame.0).collect()).collect();
        let stored =
            Stored { version: VERSION, nonce, outline: outline(output), keys, tasks: numbers };
        fs::create_dir(&folder)?;
        fs::write(folder.join("job.json"), serde_json::to_vec(&stored)?)?;
        let job = Self {
            folder,
            nonce,
            version: VERSION,
            tasks,
            outline: stored.outline,
            keys: stored.keys,
        };
        fs::write(job.script(), SCRIPT)?;
        Ok(job)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let read = || {
            Ok::<Stored, anyhow::Error>(serde_json::from_slice(&fs::read(
                folder.join("job.json"),
            )?)?)
        };
        let Stored { version, nonce, outline, keys, tasks } =
            read().with_context(|| format!("cannot read the job in {}", folder.display()))?;
        ensure!(
            (1..=VERSION).contains(&version),
            "this job was submitted by another version of kf; submit it again"
        );
        let tasks =
            tasks.into_iter().map(|numbers| numbers.into_iter().map(Frame).collect()).collect();
        Ok(Self { folder: folder.to_owned(), nonce, version, tasks, outline, keys })
    }

    pub fn frames_for(&self, part: JobPart) -> FrameSet {
        match part {
            JobPart::Task(task) => self.tasks.get(task).into_iter().flatten().copied().collect(),
            JobPart::Encoder => self.keys.iter().map(|(frame, _)| Frame(*frame)).collect(),
        }
    }

    /// Refuses to go on if the animation is no longer the one that was submitted.
    pub fn check(&self, output: &Output, plan: &RenderPlan) -> Result<()> {
        ensure!(
            outline(output) == self.outline,
            "the script changed after the job was submitted, when it had {}",
            self.outline
        );
        let submitted = |frame: &Frame| {
            self.keys
                .binary_search_by_key(&frame.0, |(number, _)| *number)
                .ok()
                .map(|at| &self.keys[at].1)
        };
        let differing = output.frames.iter().filter(|&&frame| {
            let key =
                if self.version == 1 { plan.release_key(frame) } else { Some(plan.key(frame)) };
            submitted(&frame) != key.map(|key| key.to_string()).as_ref()
        });
        let changed: FrameSet = differing.copied().collect();
        ensure!(
            changed.last().is_none(),
            "{changed} changed after the job was submitted: a file was edited, or this machine \
             has another POV-Ray"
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
