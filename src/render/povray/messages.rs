//! POV-Ray's errors and warnings: each once, and against the template instead of a frame.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitStatus;

use crate::diagnostic::{Diagnostic, Report, line_span};
use crate::files::name_of;
use crate::frames::{Frame, FrameSet};
use crate::programs::{LogMessage, unwrapped_lines};
use crate::render::product::ProductId;
use crate::render::runner::Job;
use crate::source::Sources;

/// POV-Ray gives this news as a warning.
const PHOTON_NEWS: &str = "Starting the load of photon file";
/// Rounding alone draws this warning from a large camera that CAMERA has turned. A camera that is
/// really skewed draws it on its own line too.
const SKEWED_CAMERA: &str = "Camera vectors are not perpendicular";
const MOST_WARNINGS: usize = 50;
/// The starts of the warnings that kf's own camera draws, when it renders many views at once.
const MESH_CAMERA_NEWS: [&str; 3] = [
    "More than one camera in scene",
    "This rendering uses the following experimental feature(s): mesh camera",
    SKEWED_CAMERA,
];

/// Each distinct message, with the jobs that it stopped. A warning has stopped none.
#[derive(Debug, Default)]
pub struct Messages(BTreeMap<PovrayMessage, Vec<StoppedJob>>);

/// The job that a process was working on when it ended.
pub struct Failure<'a> {
    pub job: &'a Job,
    pub exit_status: ExitStatus,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct PovrayMessage {
    place: Option<SceneLine>,
    text: String,
}

/// A line in one of the user's files.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SceneLine {
    pub path: PathBuf,
    pub number: usize,
    /// Whether it is a line of the script that stands for the code that kf wrote for it.
    pub is_in_script: bool,
}

#[derive(Debug)]
struct StoppedJob {
    product: ProductId,
    frame: Frame,
}

impl Messages {
    /// Takes in one process's log. `original_of` gives the user's line behind a file's name and a
    /// line's number in it.
    pub fn read(
        &mut self,
        log: &str,
        original_of: impl Fn(&str, usize) -> Option<SceneLine>,
        has_views: bool,
        failure: Option<Failure<'_>>,
    ) {
        let lines = unwrapped_lines(log);
        let mut first_error = None;
        for logged in lines.iter().filter_map(|line| LogMessage::parse(line)) {
            if has_views && MESH_CAMERA_NEWS.iter().any(|news| logged.text.starts_with(news)) {
                continue;
            }
            let place = logged.place.and_then(|(name, number)| original_of(name, number));
            if place.as_ref().is_some_and(|line| line.is_in_script)
                && logged.text.starts_with(SKEWED_CAMERA)
            {
                continue;
            }
            let message = PovrayMessage { place, text: logged.text.to_owned() };
            if logged.is_fatal {
                first_error.get_or_insert(message);
            } else if self.0.len() < MOST_WARNINGS && !logged.text.starts_with(PHOTON_NEWS) {
                self.0.entry(message).or_default();
            }
        }

        if let Some(Failure { job, exit_status }) = failure {
            let error = first_error.unwrap_or_else(|| describe_exit(exit_status, &lines));
            let stopped = StoppedJob { product: job.product, frame: job.moment.frame };
            self.0.entry(error).or_default().push(stopped);
        }
    }

    pub fn forget_errors_after(&mut self, last: ProductId) {
        self.0.retain(|_, stopped| {
            let is_warning = stopped.is_empty();
            stopped.retain(|job| job.product <= last);
            is_warning || !stopped.is_empty()
        });
    }

    pub fn report(&self) -> Report {
        let mut messages: Vec<_> = self.0.iter().collect();
        // The scene's own come before those of its includes.
        messages.sort_by_key(|(message, _)| !message.is_in_main_file());

        let mut report = Report::default();
        for (PovrayMessage { place, text }, stopped) in messages {
            let diagnostic = if stopped.is_empty() {
                Diagnostic::warning(format!("POV-Ray: {text}"))
            } else {
                let frames: FrameSet = stopped.iter().map(|job| job.frame).collect();
                Diagnostic::error(format!("POV-Ray failed on {frames}: {text}"))
            };
            match place {
                Some(line) => add_with_excerpt(&mut report, diagnostic, line),
                None => report.push(diagnostic),
            }
        }
        report
    }
}

impl PovrayMessage {
    fn is_in_main_file(&self) -> bool {
        self.place.as_ref().is_some_and(|line| name_of(&line.path).ends_with(".pov"))
    }
}

/// The message for a process that failed without giving an error.
fn describe_exit(exit_status: ExitStatus, lines: &[String]) -> PovrayMessage {
    let text = match exit_status.code() {
        Some(0) => {
            let temporary = std::env::temp_dir();
            format!("it left no whole image; is the disk under {} full?", temporary.display())
        }
        Some(_) => {
            let last =
                lines.iter().rfind(|line| !line.trim().is_empty() && *line != "Render failed");
            format!("it stopped with {exit_status}: {}", last.map_or("", String::as_str))
        }
        None => format!("it was ended by {exit_status}"),
    };
    PovrayMessage { place: None, text }
}

fn add_with_excerpt(report: &mut Report, mut diagnostic: Diagnostic, line: &SceneLine) {
    let sources = Sources::default();
    // A file that has gone is still named.
    let source = sources
        .read_bytes(&line.path)
        .unwrap_or_else(|_| sources.add_bytes(&line.path, Vec::new()));
    if let Some(span) = line_span(&source, line.number) {
        diagnostic = diagnostic.at(span);
    }
    report.add(&sources, source.id, diagnostic);
}
