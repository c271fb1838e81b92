//! Runs Slurm's own commands: sbatch, squeue, scancel and scontrol.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::{Command, Stdio};
use std::{env, fmt};

use anyhow::{Context, Result, ensure};

use super::job::JobFolder;
use super::options::SbatchOptions;
use crate::diagnostic::Diagnostic;
use crate::platform;

const DEFAULT_MAX_ARRAY_SIZE: usize = 1001;
/// The states in which a job has ended without doing its work.
const FAILED_STATES: [&str; 9] = [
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

/// How the user wants jobs to be submitted.
pub struct Slurm {
    options: SbatchOptions,
    /// The arguments of this `kf render`, which each job is given too.
    arguments: Vec<OsString>,
    /// The most tasks that the user wants in the array.
    most_tasks: Option<NonZeroUsize>,
    /// Whether to return once the jobs are submitted.
    pub detaches: bool,
}

#[derive(Clone)]
pub struct SubmittedJob {
    pub number: u64,
    /// A number means nothing without its cluster, which sbatch names if it is not the local one.
    cluster: Option<String>,
}

/// The state of some jobs taken together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JobState {
    /// Some job is waiting or running.
    Active,
    /// Every job says that it has done its work, or Slurm has forgotten them.
    Completed,
    Failed,
}

impl Slurm {
    pub fn new(
        sbatch_options: &str,
        arguments: Vec<OsString>,
        most_tasks: Option<NonZeroUsize>,
        detaches: bool,
    ) -> Result<Self> {
        let help = "Run kf on one of the cluster's login nodes, or install Slurm's client with \
                    `sudo apt install slurm-client`.";
        for name in ["sbatch", "squeue", "scancel"] {
            let missing = Diagnostic::error(format!("{name} is not on PATH")).help(help);
            ensure!(which::which(name).is_ok(), missing);
        }
        Ok(Self { options: SbatchOptions::new(sbatch_options)?, arguments, most_tasks, detaches })
    }

    /// The most tasks that both the cluster and the user allow in one array.
    pub(super) fn most_tasks(&self) -> usize {
        let mut scontrol = unfiltered_command("scontrol", self.options.first_cluster());
        let configuration = run(scontrol.args(["show", "config"])).unwrap_or_default();
        let limits = [
            // This bounds the index, so with indices from 0 it is also a count.
            configured_number(&configuration, "MaxArraySize").or(Some(DEFAULT_MAX_ARRAY_SIZE)),
            configured_number(&configuration, "max_array_tasks"),
            self.most_tasks.map(usize::from),
        ];
        limits.into_iter().flatten().min().unwrap_or(1).max(1)
    }

    pub(super) fn submit_array(&self, job: &JobFolder) -> Result<SubmittedJob> {
        let count = job.tasks.len();
        let mut array = format!("--array=0-{}", count - 1);
        if let Some(throttle) = &self.options.throttle {
            array += &format!("%{throttle}");
        }
        self.submit(job, &[array]).map_err(|error| explain_refusal(&error, count).into())
    }

    /// Submits the job that makes the sheet and the video once the array has ended.
    pub(super) fn submit_encoder(
        &self,
        job: &JobFolder,
        array: &SubmittedJob,
    ) -> Result<SubmittedJob> {
        let mut options = Vec::new();
        if let Some(cluster) = &array.cluster {
            options.push(cluster_option(cluster));
        }
        // With `afterok` it could wait for ever, so it checks the images for itself.
        options.push(format!("--dependency=afterany:{}", array.number));
        self.submit(job, &options)
    }

    /// Submits `kf render`, with options for sbatch that win over the user's.
    fn submit(&self, job: &JobFolder, options: &[String]) -> Result<SubmittedJob> {
        // kf's output goes to the job script's log. This one is for Slurm's own last words, but
        // Slurm fails without a trace on a path that looks like a pattern.
        let slurm_log = match job.folder.to_str() {
            Some(folder) if !folder.contains(['%', '\\']) => format!("{folder}/slurm-%j.log"),
            _ => "/dev/null".into(),
        };

        let mut sbatch = Command::new("sbatch");
        sbatch.env_remove("SLURM_ARRAY_TASK_ID").env_remove("SBATCH_ARRAY_INX");
        sbatch.args(["--parsable", "--job-name=kf", "--output", &slurm_log]);
        sbatch.args(&self.options.others).args(options).arg("--chdir").arg(env::current_dir()?);
        sbatch.arg(job.script()).arg(&job.folder).arg(env::current_exe()?);
        sbatch.args(["render", "--slurm-job"]).arg(&job.folder).args(&self.arguments);

        // A site's wrapper may print a notice first.
        let answer = run(&mut sbatch)?;
        let submitted = answer.lines().rev().find_map(SubmittedJob::parse);
        submitted.with_context(|| format!("sbatch gave no job id: {answer}"))
    }
}

impl SubmittedJob {
    /// Reads `NUMBER` or `NUMBER;CLUSTER`.
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.trim().splitn(2, ';');
        let number = fields.next()?.parse().ok()?;
        Some(Self { number, cluster: fields.next().map(str::to_owned) })
    }
}

impl fmt::Display for SubmittedJob {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cluster {
            Some(cluster) => write!(formatter, "{} on {cluster}", self.number),
            None => write!(formatter, "{}", self.number),
        }
    }
}

/// Asks squeue about jobs that are all on one cluster.
pub fn state_of(jobs: &[SubmittedJob]) -> Result<JobState> {
    let numbers: Vec<String> = jobs.iter().map(|job| job.number.to_string()).collect();
    let mut squeue =
        unfiltered_command("squeue", jobs.first().and_then(|job| job.cluster.as_deref()));
    squeue.args([
        "--noheader",
        "--all",
        "--states=all",
        "--format=%T",
        "--jobs",
        &numbers.join(","),
    ]);
    let listing = match run(&mut squeue) {
        // Slurm forgets a job some minutes after it ends.
        Err(error) if error.to_string().contains("Invalid job id") => String::new(),
        listing => listing?,
    };

    let mut state = JobState::Completed;
    for line in listing.lines().map(str::trim) {
        if FAILED_STATES.contains(&line) {
            state = JobState::Failed;
        } else if !line.is_empty() && !line.starts_with("CLUSTER:") && line != "COMPLETED" {
            return Ok(JobState::Active);
        }
    }
    Ok(state)
}

/// The last job goes first, or cancelling the array would release the job that waits on it.
pub fn cancel(jobs: &[SubmittedJob]) {
    for job in jobs.iter().rev() {
        let mut scancel = unfiltered_command("scancel", job.cluster.as_deref());
        // The job may have ended already.
        let _ = run(scancel.arg(job.number.to_string()));
    }
}

/// sbatch's error, with a hint if it may have come from a limit on the number of jobs.
fn explain_refusal(error: &anyhow::Error, task_count: usize) -> Diagnostic {
    let message = error.to_string().to_lowercase();
    let diagnostic = Diagnostic::from(error);
    if !["job array", "limit", "policy"].iter().any(|words| message.contains(words)) {
        return diagnostic;
    }
    diagnostic.help(format!(
        "The array has {task_count} tasks, and each counts as a job. If the site allows you fewer, \
         say how many with `--tasks N`."
    ))
}

/// The number after `name =` in what `scontrol show config` prints.
fn configured_number(configuration: &str, name: &str) -> Option<usize> {
    let (_, rest) = configuration.split_once(name)?;
    let value = rest.trim_start().strip_prefix('=')?.trim_start();
    value.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

fn cluster_option(cluster: &str) -> String {
    format!("--clusters={cluster}")
}

/// A command without the filters that a user's profile may set, which would hide kf's own jobs.
fn unfiltered_command(name: &str, cluster: Option<&str>) -> Command {
    let mut command = Command::new(name);
    for (variable, _) in env::vars_os() {
        let variable_name = variable.to_string_lossy();
        if variable_name.starts_with("SQUEUE_") || variable_name.starts_with("SCANCEL_") {
            command.env_remove(&variable);
        }
    }
    if let Some(cluster) = cluster {
        command.arg(cluster_option(cluster));
    }
    command
}

/// Returns what the command printed.
fn run(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    // Ctrl-C must not stop an sbatch whose job kf would then not know to cancel.
    platform::supervise(command);
    let output =
        command.stdin(Stdio::null()).output().with_context(|| format!("cannot run {name}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} failed: {}", complaint.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
