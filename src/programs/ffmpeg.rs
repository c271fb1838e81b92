//! One run of ffmpeg, in a scratch folder.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, PipeReader};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::interrupt;
use crate::process::Process;

pub struct Ffmpeg {
    process: Process,
    log: PathBuf,
}

/// Where a run in `folder` leaves what it has to say.
pub fn log_in(folder: &Path) -> PathBuf {
    folder.join("log")
}

impl Ffmpeg {
    pub fn start(
        program: &Path,
        folder: &Path,
        arguments: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Result<Self> {
        Self::start_with(program, folder, arguments, Stdio::null())
    }

    /// Starts a run whose output is `-`, and gives the pipe to read that from.
    pub fn start_writing_to_pipe(
        program: &Path,
        folder: &Path,
        arguments: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Result<(Self, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        Ok((Self::start_with(program, folder, arguments, writer.into())?, reader))
    }

    fn start_with(
        program: &Path,
        folder: &Path,
        arguments: impl IntoIterator<Item: AsRef<OsStr>>,
        output: Stdio,
    ) -> Result<Self> {
        let log = log_in(folder);
        let mut command = Command::new(program);
        command.args(["-y", "-v", "error", "-nostats"]).args(arguments).current_dir(folder);
        command.stdin(Stdio::piped()).stdout(output).stderr(File::create(&log)?);
        let process = Process::start(&mut command).context("cannot start ffmpeg")?;
        Ok(Self { process, log })
    }

    pub fn take_stdin(&self) -> Result<ChildStdin> {
        self.process.take_stdin().context("ffmpeg has no input")
    }

    /// Waits for ffmpeg to end. It can report a full disk and still exit with 0, so any of the
    /// `fatal_words` in its log counts as a failure too.
    pub fn finish(self, fatal_words: &[&str]) -> Result<()> {
        drop(self.process.take_stdin());
        let status = self.process.wait(Duration::MAX).context("ffmpeg never ended")?;
        interrupt::check()?;

        let bytes = fs::read(&self.log).unwrap_or_default();
        let log = String::from_utf8_lossy(&bytes);
        let complains = fatal_words.iter().any(|word| log.to_lowercase().contains(word));
        ensure!(status.success() && !complains, "ffmpeg failed ({status}): {}", log.trim());
        Ok(())
    }
}
