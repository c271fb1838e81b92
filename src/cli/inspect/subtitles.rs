//! Describes a file of subtitles, by listing its cues as kf reads them.

use std::path::Path;

use anyhow::{Context, Result};

use crate::cli::console::Reporting;
use crate::diagnostic::{Problems, Report, plural};
use crate::script::quoted_if_needed;
use crate::source::Sources;
use crate::subtitles::{self, LARGEST_FILE};

const MOST_LISTED: usize = 10;

pub fn describe_subtitles(path: &Path) -> Result<String> {
    let sources = Sources::default();
    let source = sources
        .read_text(path, LARGEST_FILE)
        .with_context(|| format!("cannot read {}", path.display()))?;
    let mut problems = Problems::default();
    let cues = subtitles::read(source.text(), &mut problems);
    let cues = problems.note(cues);
    let mut report = Report::default();
    report.add(&sources, source.id, problems);
    let cues = Reporting::default().accept(cues, &report)?;

    let mut text = format!("{}\n", plural(cues.len(), "cue"));
    for cue in cues.iter().take(MOST_LISTED) {
        text += &format!(
            "{:8.3} s to {:8.3} s  {}\n",
            cue.start,
            cue.end,
            cue.text.replace('\n', " / ")
        );
    }
    if cues.len() > MOST_LISTED {
        text += &format!("and {} more\n", cues.len() - MOST_LISTED);
    }
    text += &format!("\nSUBTITLES:{}\n", quoted_if_needed(&path.display().to_string()));
    Ok(text)
}
