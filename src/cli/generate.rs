//! `kf SCRIPT [OUT]`.

use anyhow::{Result, ensure};

use super::arguments::FrameArguments;
use crate::diagnostic::plural;
use crate::files::Access;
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
    let reporting = arguments.job.reporting;
    let production = arguments.job.load(
        None,
        PovrayContext::default(),
        BlurChoice::Sharp,
        Access::ReadWrite,
        &reporting,
    )?;
    let mut loop_files = None;
    if arguments.ini {
        ensure!(
            production.film.as_plain().is_some(),
            "POV-Ray's own loop cannot make a film; give `--ini` one of its shots"
        );
        ensure!(
            production.outputs[0].project.step_pattern().is_none(),
            "POV-Ray's own loop cannot give each step its options; use `kf render`"
        );
        loop_files = Some(LoopFiles::new(&production.outputs[0])?);
    }

    let count = production.shot_frame_count();
    let tally = production.generate(&reporting.stage("Writing", count))?;

    let out = production.folder.display();
    let mut line = format!("{} in {out}: {} written", plural(count, "frame"), tally.written);
    if tally.unchanged > 0 {
        line += &format!(", {} unchanged", tally.unchanged);
    }
    if tally.removed > 0 {
        line += &format!(", {} surplus removed", tally.removed);
    }
    if let Some(files) = loop_files {
        line += &format!("; run `povray {}` there", files.write()?);
    }
    reporting.summary(&line)
}
