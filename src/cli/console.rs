//! Everything that kf says. Results go to standard output, and the rest to standard error.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::diagnostic::{Diagnostic, Report, plural, printable};
use crate::files::write_whole;
use crate::output::prepare_product;
use crate::render::Observer;
use crate::survey::FolderReads;

/// Colour is dropped where standard error is no terminal, or NO_COLOR is set.
pub fn note(text: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn show(report: &Report) {
    report.texts(true).iter().for_each(|text| note(&format!("{text}\n")));
}

pub fn fail(error: &anyhow::Error) {
    let report = match error.downcast_ref::<Report>() {
        Some(report) => report.clone(),
        None => Diagnostic::from(error).into(),
    };
    note(&report.texts(true).join("\n\n"));
}

/// How much to say, and how strict to be.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct Reporting {
    /// Fail, and write nothing, if the script or the template draws a warning
    #[arg(long)]
    pub deny_warnings: bool,
    /// Print only errors and warnings
    #[arg(long, short)]
    pub quiet: bool,
}

impl Reporting {
    /// Shows the report, and passes on what was loaded only if the report allows it.
    pub fn accept<T>(self, loaded: Option<T>, report: &Report) -> Result<T> {
        show(report);
        self.judge(loaded, report)
    }

    /// As [`Self::accept`], without showing the report.
    pub fn judge<T>(self, loaded: Option<T>, report: &Report) -> Result<T> {
        match loaded.filter(|_| report.errors == 0) {
            None => bail!("stopped by {}", plural(report.errors, "error")),
            Some(_) if self.deny_warnings && report.warnings > 0 => {
                bail!("stopped by {}, under --deny-warnings", plural(report.warnings, "warning"))
            }
            Some(loaded) => Ok(loaded),
        }
    }

    pub fn summary(self, line: &str) -> Result<()> {
        if self.quiet { Ok(()) } else { print(&format!("{line}\n")) }
    }
}

impl Observer for Reporting {
    fn report(&self, report: &Report) {
        show(report);
    }

    fn status(&self, line: &str) {
        // A reader who has gone is no reason to stop the work.
        let _ = self.summary(line);
    }

    fn detail(&self, text: &str) {
        let _ = print(&format!("{}\n", printable(text.trim_end())));
    }

    /// The bar is drawn only on a terminal, and erased when dropped.
    fn stage(&self, verb: &'static str, frames: usize) -> Box<dyn Fn(usize) + Sync> {
        let layout = "{prefix} [{wide_bar}] {pos}/{len} frames, {per_sec:>10}, {eta} left";
        let style =
            ProgressStyle::with_template(layout).unwrap_or_else(|_| ProgressStyle::default_bar());
        let rate = |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = write!(out, "{:.1}/s", state.per_sec());
        };
        let bar = if self.quiet { ProgressBar::hidden() } else { ProgressBar::new(frames as u64) };
        let bar = bar
            .with_style(style.with_key("per_sec", rate).progress_chars("=> "))
            .with_prefix(verb)
            .with_finish(ProgressFinish::AndClear);
        Box::new(move |count| bar.inc(count as u64))
    }
}

pub fn print(text: &str) -> Result<()> {
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// Saves a picture that the user named, unless that is a file which `reads_in` says is an input.
pub fn save(path: &Path, text: &str, reads_in: impl FnOnce(&Path) -> FolderReads) -> Result<()> {
    prepare_product(path, "the picture", reads_in, |_| false)?;
    write_whole(path, text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
}
