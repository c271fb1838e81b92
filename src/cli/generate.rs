//! `kf SCRIPT [OUT]`.

use anyhow::Result;

use super::arguments::FrameArguments;
use crate::diagnostic::plural;
use crate::output::Tally;
use crate::project::PovrayContext;
use crate::render::{LoopFiles, Observer};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    job: FrameArguments,
    /// Also write an INI file and a driver, for rendering in POV-Ray's own loop
    #[arg(long)]
    ini: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let output = arguments.job.load(None, PovrayContext::default())?;
    let reporting = arguments.job.reporting;
    let loop_files = arguments.ini.then(|| LoopFiles::new(&output)).transpose()?;
    let Tally { written, unchanged, removed } =
        output.generate(&reporting.stage("Writing", output.frames.len()))?;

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
