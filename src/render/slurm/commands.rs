//! Slurm's own commands.

use std::ffi::OsString;
use std::fmt;
use std::num::NonZeroUsize;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::JobFolder;
use super::options::SbatchOptions;
use crate::diagnostic::Diagnostic;
use crate::platform;

const DEFAULT_MAX_ARRAY_SIZE: usize = 1001;
const ENDED_BADLY: [&str; 9] = [
    "FAILED",
    "CANCELLED",
    "TIMEOUT",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "BOOT_FAIL",
    "DEADLINE",
    "REVOKED",
];

pub struct Slurm {
    options: SbatchOptions,
    /// The arguments of this `kf render`, which each job is given too.
    arguments: Vec<OsString>,
    /// The most tasks that the user wants in the array.
    tasks: Option<NonZeroUsize>,
    /// Whether to return once the jobs are submitted.
    pub detaches: bool,
}

/// A number means nothing without its cluster, which sbatch names if it is not the local one.
#[derive(Clone)]
pub struct SubmittedJob {
    number: u64,
    cluster: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Active,
    /// Every job says that it has done its work, or Slurm has forgotten them.
    Completed,
    Failed,
}

impl fmt::Display for SubmittedJob {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.number)?;
        self.cluster.iter().try_for_each(|cluster| write!(formatter, " on {cluster}"))
    }
}

fn cluster_option(cluster: &str) -> String {
    format!("--clusters={cluster}")
}

/// A profile may set filters for squeue and scancel, which would hide kf's own jobs from it.
fn command(name: &str, cluster: Option<&str>) -> Command {
    let mut command = Command::new(name);
    let is_filter = |key: &OsString| {
        key.to_str().is_some_and(|key| key.starts_with("SQUEUE_") || key.starts_with("SCANCEL_"))
    };
    std::env::vars_os()
        .map(|(key, _)| key)
        .filter(is_filter)
        .for_each(|key| _ = command.env_remove(key));
    command.args(cluster.map(cluster_option));
    command
}

fn run(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    // Ctrl-C must not stop an sbatch whose job kf would then not know to cancel.
    platform::supervise(command);
    let output =
        command.stdin(Stdio::null()).output().with_context(|| format!("cannot run {name}"))?;
    ensure!(
        output.status.success(),
        "{name} failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

impl Slurm {
    pub fn new(
        options: &str,
        arguments: Vec<OsString>,
        tasks: Option<NonZeroUsize>,
        detaches: bool,
    ) -> Result<Self> {
        let hint = "Run kf on one of the cluster's login nodes, or install Slurm's client with `sudo apt install slurm-client`.";
        for name in ["sbatch", "squeue", "scancel"] {
            ensure!(
                which::which(name).is_ok(),
                Diagnostic::error(format!("{name} is not on PATH")).help(hint)
            );
        }
        Ok(Self { options: SbatchOptions::new(options)?, arguments, tasks, detaches })
    }

    /// `MaxArraySize` bounds the index, so with indices from 0 it is also a count.
    pub(super) fn most_tasks(&self) -> usize {
        let configuration =
            run(command("scontrol", self.options.first_cluster()).args(["show", "config"]))
                .unwrap_or_default();
        let setting = |name: &str| {
            let value =
                configuration.split_once(name)?.1.trim_start().strip_prefix('=')?.trim_start();
            value.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        };
        let limits = setting("max_array_tasks").into_iter().chain(self.tasks.map(usize::from));
        limits.fold(setting("MaxArraySize").unwrap_or(DEFAULT_MAX_ARRAY_SIZE), usize::min).max(1)
    }

    pub(super) fn submit_array(&self, job: &JobFolder) -> Result<SubmittedJob> {
        let count = job.tasks.len();
        let throttle =
            self.options.throttle.as_ref().map(|most| format!("%{most}")).unwrap_or_default();
        self.submit(job, [format!("--array=0-{}{throttle}", count - 1)]).map_err(|error| {
            let is_limit = ["job array", "limit", "policy"].iter().any(|words| error.to_string().to_lowercase().contains(words));
            let hint = format!("The array has {count} tasks, and each counts as a job. If the site allows you fewer, say how many with `--tasks N`.");
            Diagnostic::from(&error).prefer_help(is_limit.then_some(hint)).into()
        })
    }

    /// With `afterok` it could wait for ever. It checks the images for itself.
    pub(super) fn submit_encoder(
        &self,
        job: &JobFolder,
        array: &SubmittedJob,
    ) -> Result<SubmittedJob> {
        let cluster = array.cluster.as_deref().map(cluster_option).into_iter();
        self.submit(job, cluster.chain([format!("--dependency=afterany:{}", array.number)]))
    }

    /// Submits `kf render`, with options that win over the user's.
    fn submit(
        &self,
        job: &JobFolder,
        options: impl IntoIterator<Item = String>,
    ) -> Result<SubmittedJob> {
        // kf's output goes to the job script's log. This one is for Slurm's own last words, but
        // Slurm fails without a trace on a path that looks like a pattern.
        let own_log = job.folder.to_str().filter(|path| !path.contains(['%', '\\']));
        let own_log = own_log.map_or("/dev/null".into(), |folder| format!("{folder}/slurm-%j.log"));
        let mut command = Command::new("sbatch");
        command
            .args(["--parsable", "--job-name=kf", "--output", &own_log])
            .args(&self.options.others)
            .args(options);
        command
            .arg("--chdir")
            .arg(std::env::current_dir()?)
            .env_remove("SLURM_ARRAY_TASK_ID")
            .env_remove("SBATCH_ARRAY_INX");
        command.args([job.script(), job.folder.clone(), std::env::current_exe()?]);
        let answer =
            run(command.args(["render", "--slurm-job"]).arg(&job.folder).args(&self.arguments))?;
        // A site's wrapper may print a notice first.
        let id = answer.lines().rev().find_map(|line| {
            let (number, cluster) =
                line.trim().split_once(';').map_or((line.trim(), None), |(number, cluster)| {
                    (number, Some(cluster.to_owned()))
                });
            Some(SubmittedJob { number: number.parse().ok()?, cluster })
        });
        id.with_context(|| format!("sbatch gave no job id: {answer}"))
    }
}

/// The jobs are all on one cluster.
pub fn progress(ids: &[SubmittedJob]) -> Result<Progress> {
    let numbers: Vec<String> = ids.iter().map(|id| id.number.to_string()).collect();
    let mut squeue = command("squeue", ids.first().and_then(|id| id.cluster.as_deref()));
    let listed = match run(squeue.args([
        "--noheader",
        "--all",
        "--states=all",
        "--format=%T",
        "--jobs",
        &numbers.join(","),
    ])) {
        // Slurm forgets a job some minutes after it ends.
        Err(error) if error.to_string().contains("Invalid job id") => String::new(),
        listed => listed?,
    };
    let mut states = listed
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("CLUSTER:") && *line != "COMPLETED")
        .peekable();
    let ended = if states.peek().is_some() { Progress::Failed } else { Progress::Completed };
    Ok(if states.all(|state| ENDED_BADLY.contains(&state)) { ended } else { Progress::Active })
}

/// The last goes first, or cancelling the array would release the job that waits on it.
pub fn cancel(ids: &[SubmittedJob]) {
    for id in ids.iter().rev() {
        // The job may have ended already.
        let _ = run(command("scancel", id.cluster.as_deref()).arg(id.number.to_string()));
    }
}
