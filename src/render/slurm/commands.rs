//! Slurm's own commands.

use std::ffi::OsString;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::JobFolder;
use crate::diagnostic::Diagnostic;
use crate::platform;

const DEFAULT_MAX_ARRAY_SIZE: usize = 1001;

pub struct Slurm {
    /// The user's options for sbatch.
    options: Vec<String>,
    /// The arguments of this `kf render`, which each job is given too.
    arguments: Vec<OsString>,
    /// Whether to return once the jobs are submitted.
    pub detaches: bool,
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
    pub fn new(options: &str, arguments: Vec<OsString>, detaches: bool) -> Result<Self> {
        for name in ["sbatch", "squeue", "scancel"] {
            ensure!(which::which(name).is_ok(),
                Diagnostic::error(format!("{name} is not on PATH")).help("Run kf on one of the cluster's login nodes, or install Slurm's client with `sudo apt install slurm-client`."));
        }
        let options = shlex::split(options).context("`--sbatch` has an unclosed quote")?;
        Ok(Self { options, arguments, detaches })
    }

    /// Submits `kf render`, and returns the job's id.
    pub(super) fn submit(&self, job: &JobFolder, option: &str) -> Result<String> {
        // kf's output goes to the job script's log. This one is for Slurm's own last words, but
        // Slurm fails without a trace on a path that looks like a pattern.
        let own_log = job.folder.to_str().filter(|path| !path.contains(['%', '\\']));
        let own_log = own_log.map_or("/dev/null".into(), |folder| format!("{folder}/slurm-%j.log"));
        let mut command = Command::new("sbatch");
        command
            .args(["--parsable", "--job-name=kf", "--output", &own_log])
            .args(&self.options)
            .arg(option);
        command.arg("--chdir").arg(std::env::current_dir()?).env_remove("SLURM_ARRAY_TASK_ID");
        command.args([job.script(), job.folder.clone(), std::env::current_exe()?]);
        let answer =
            run(command.args(["render", "--slurm-job"]).arg(&job.folder).args(&self.arguments))?;
        let id = answer.trim().split(';').next().filter(|id| id.parse::<u64>().is_ok());
        Ok(id.with_context(|| format!("sbatch gave no job id: {answer}"))?.to_owned())
    }
}

/// `MaxArraySize` bounds the index, so with indices from 0 it is also the count.
pub fn most_tasks() -> usize {
    let configuration = run(Command::new("scontrol").args(["show", "config"])).unwrap_or_default();
    let setting = configuration
        .lines()
        .find_map(|line| line.strip_prefix("MaxArraySize")?.split('=').nth(1)?.trim().parse().ok());
    setting.unwrap_or(DEFAULT_MAX_ARRAY_SIZE).max(1)
}

pub fn is_active(ids: &[String]) -> Result<bool> {
    match run(Command::new("squeue").args(["--noheader", "--format=%i", "--jobs", &ids.join(",")]))
    {
        // Slurm forgets a job some minutes after it ends.
        Err(error) if error.to_string().contains("Invalid job id") => Ok(false),
        listed => Ok(!listed?.trim().is_empty()),
    }
}

/// The last goes first, or cancelling the array would release the job that waits on it.
pub fn cancel(ids: &[String]) {
    for id in ids.iter().rev() {
        // The job may have ended already.
        let _ = run(Command::new("scancel").arg(id));
    }
}
