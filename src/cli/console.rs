//! Everything that kf says. Results go to standard output, and the rest to standard error.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::dependencies::FolderInputs;
use crate::diagnostic::{Diagnostic, Report, plural, printable};
use crate::files::write_whole;
use crate::measure::{MeasureOptions, MeasureWatcher};
use crate::output::prepare_product;
use crate::render::Observer;

const PROGRESS_LAYOUT: &str = "{prefix} [{wide_bar}] {pos}/{len} frames, {per_sec:>10}, {eta} left";

pub fn print(text: &str) -> Result<()> {
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// Prints a line. Its colour is dropped where standard error is no terminal, or NO_COLOR is set.
pub fn print_to_stderr(line: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(anstream::stderr(), "{line}");
}

fn show_report(report: &Report) {
    for text in report.styled_texts() {
        print_to_stderr(&format!("{text}\n"));
    }
}

/// Shows the error that has stopped kf.
pub fn show_error(error: &anyhow::Error) {
    let report = match error.downcast_ref::<Report>() {
        Some(report) => report.clone(),
        None => Diagnostic::from(error).into(),
    };
    print_to_stderr(&report.styled_texts().join("\n\n"));
}

/// How much to say, and how strict to be.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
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
        show_report(report);
        self.accept_silently(loaded, report)
    }

    /// As [`Self::accept`], without showing the report.
    pub fn accept_silently<T>(self, loaded: Option<T>, report: &Report) -> Result<T> {
        let loaded = match loaded {
            Some(loaded) if report.errors == 0 => loaded,
            _ => bail!("stopped by {}", plural(report.errors, "error")),
        };
        if self.deny_warnings && report.warnings > 0 {
            bail!("stopped by {}, under --deny-warnings", plural(report.warnings, "warning"));
        }
        Ok(loaded)
    }

    /// Prints a line that `--quiet` leaves out.
    pub fn summary(self, line: &str) -> Result<()> {
        if self.quiet { Ok(()) } else { print(&format!("{line}\n")) }
    }
}

impl Observer for Reporting {
    fn report(&self, report: &Report) {
        show_report(report);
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
        let bar = if self.quiet { ProgressBar::hidden() } else { ProgressBar::new(frames as u64) };
        let bar = bar
            .with_style(progress_style())
            .with_prefix(verb)
            .with_finish(ProgressFinish::AndClear);
        Box::new(move |count| bar.inc(count as u64))
    }
}

impl Reporting {
    /// The options with which a long measurement or simulation shows its progress.
    pub fn measuring(self) -> MeasureOptions {
        MeasureOptions { watcher: Some(Arc::new(self)), ..MeasureOptions::default() }
    }
}

impl MeasureWatcher for Reporting {
    fn start(&self, verb: &'static str, steps: usize) -> Box<dyn Fn(usize) + Sync> {
        self.stage(verb, steps)
    }
}

fn progress_style() -> ProgressStyle {
    ProgressStyle::with_template(PROGRESS_LAYOUT)
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .with_key("per_sec", write_rate)
        .progress_chars("=> ")
}

fn write_rate(state: &ProgressState, out: &mut dyn fmt::Write) {
    // The bar is written to a string, which cannot fail.
    let _ = write!(out, "{:.1}/s", state.per_sec());
}

/// Saves a picture at a path that the user gave, unless `inputs_in` says that kf reads that file.
pub fn save_picture(
    path: &Path,
    svg: &str,
    inputs_in: impl FnOnce(&Path) -> FolderInputs,
) -> Result<()> {
    prepare_product(path, "the picture", inputs_in, |_| false)?;
    write_whole(path, svg.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
}
