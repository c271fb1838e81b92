//! One run of ffmpeg, in a scratch folder.

use std::fs::{self, File};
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
        arguments: impl IntoIterator<Item: AsRef<std::ffi::OsStr>>,
    ) -> Result<Self> {
        let (mut command, log) = (Command::new(program), log_in(folder));
        command.args(["-y", "-v", "error", "-nostats"]).args(arguments).current_dir(folder);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(File::create(&log)?);
        Ok(Self { process: Process::start(&mut command).context("cannot start ffmpeg")?, log })
    }

    pub fn input(&self) -> Result<ChildStdin> {
        self.process.input().context("ffmpeg has no input")
    }

    /// It can report a full disk and still exit with 0, so any of the `fatal` words counts too.
    pub fn finish(self, fatal: &[&str]) -> Result<()> {
        drop(self.process.input());
        let status = self.process.wait(Duration::MAX).context("ffmpeg never ended")?;
        interrupt::check()?;
        let log = String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned();
        let complains = fatal.iter().any(|word| log.to_lowercase().contains(word));
        ensure!(status.success() && !complains, "ffmpeg failed ({status}): {}", log.trim());
        Ok(())
    }
}
