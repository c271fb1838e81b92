//! `kf SCRIPT [OUT]`.

use anyhow::{Result, ensure};

use super::arguments::FrameArguments;
use crate::diagnostic::plural;
use crate::output::Tally;
use crate::project::{BlurChoice, PovrayContext};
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
    let production = arguments.job.load(None, PovrayContext::default(), BlurChoice::Sharp)?;
    let reporting = arguments.job.reporting;
    ensure!(
        !arguments.ini || production.film.as_plain().is_some(),
        "POV-Ray's own loop cannot make a film; give `--ini` one of its shots"
    );
    let loop_files = arguments.ini.then(|| LoopFiles::new(&production.outputs[0])).transpose()?;
    let Tally { written, unchanged, removed } =
        production.generate(&reporting.stage("Writing", production.shot_frame_count()))?;

    let mut line = format!(
        "{} in {}: {written} written",
        plural(production.shot_frame_count(), "frame"),
        production.folder.display()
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
