//! `kf SCRIPT [OUT]`.

use anyhow::Result;

use super::arguments::Job;
use super::console::Manner;
use crate::diagnostic::plural;
use crate::generate::{Output, Tally};
use crate::render::LoopFiles;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    job: Job,
    /// Also write an INI file and a driver, for rendering in POV-Ray's own loop
    #[arg(long)]
    ini: bool,
}

pub fn write_frames(output: &Output<'_>, manner: Manner) -> Result<Tally> {
    let bar = manner.progress("Writing", output.frames.len());
    output.generate(&|count| bar.inc(count as u64))
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let loaded = arguments.job.load(None)?;
    let (output, manner) = (loaded.output(), arguments.job.manner);
    let loop_files = arguments.ini.then(|| LoopFiles::new(&output)).transpose()?;
    let Tally { written, unchanged, removed } = write_frames(&output, manner)?;

    let mut line = format!(
        "{} in {}: {written} written",
        plural(output.frames.len(), "frame"),
        output.folder.display()
    );
    for (count, what) in [(unchanged, "unchanged"), (removed, "surplus removed")] {
        if count > 0 {
            line += &format!(", {count} {what}");
        }
    }
    if let Some(files) = loop_files {
        line += &format!("; run `povray {}` there", files.write()?);
    }
    manner.summary(&line)
}
