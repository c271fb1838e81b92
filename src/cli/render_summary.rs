//! The line with which `kf render` ends.

use std::path::Path;
use std::time::Duration;

use crate::diagnostic::plural;
use crate::render::{Deliverables, Summary};

/// The last line of a run. There is none if the work has been left to Slurm.
pub fn describe_summary(
    summary: &Summary,
    out: &Path,
    deliverables: &Deliverables,
    elapsed: Duration,
) -> Option<String> {
    let out = out.display();
    let time = format!("({:.1} s)", elapsed.as_secs_f64());
    let mut verb = "wrote";
    let mut line = match *summary {
        Summary::Done { images, renders } => {
            let reused = images - renders;
            format!(
                "{} in {out}: {renders} rendered, {reused} reused {time}",
                plural(images, "image")
            )
        }
        Summary::RoughCut { images, fresh } => {
            format!("{} in {out}: {fresh} fresh so far {time}", plural(images, "image"))
        }
        Summary::DryRun { images, renders, blur_samples, saved_lights } => {
            verb = "would write";
            let reused = images - renders;
            let mut line = format!(
                "{} in {out}: {renders} to render, {reused} to reuse",
                plural(images, "image")
            );
            if blur_samples > 0 {
                line += &format!("; would render {}", plural(blur_samples, "blur sample"));
            }
            if saved_lights > 0 {
                line += &format!("; would gather {} of light", plural(saved_lights, "file"));
            }
            line
        }
        Summary::Detached => return None,
    };
    for path in deliverables.paths() {
        line += &format!("; {verb} {}", path.display());
    }
    Some(line)
}
