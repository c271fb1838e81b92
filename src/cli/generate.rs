//! `kf SCRIPT [OUT]`.

use anyhow::Result;

use super::arguments::FrameArguments;
use super::console::Reporting;
use crate::diagnostic::plural;
use crate::generate::{Output, Tally};
use crate::render::LoopFiles;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    job: FrameArguments,
    /// Also write an INI file and a driver, for rendering in POV-Ray's own loop
    #[arg(long)]
    ini: bool,
}

pub fn write_frames(output: &Output<'_>, reporting: Reporting) -> Result<Tally> {
    let bar = reporting.progress("Writing", output.frames.len());
    output.generate(&|count| bar.inc(count as u64))
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let loaded = arguments.job.load(None)?;
    let (output, reporting) = (loaded.output(), arguments.job.reporting);
    let loop_files = arguments.ini.then(|| LoopFiles::new(&output)).transpose()?;
    let Tally { written, unchanged, removed } = write_frames(&output, reporting)?;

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
    reporting.summary(&line)
}
