//! POV-Ray's errors and warnings: each once, and against the template instead of a frame.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitStatus;

use super::RenderPlan;
use crate::diagnostic::{Diagnostic, Report, Severity, line_span};
use crate::frames::{Frame, FrameSet};
use crate::project::Project;
use crate::source::Source;

/// The column at which POV-Ray breaks a line, even inside a file's name.
const WRAP: usize = 80;
const MOST_WARNINGS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Template(usize),
    Included(String, usize),
    Nowhere,
}

/// Each distinct message, with the frames that it stopped: none, for a warning.
#[derive(Debug, Default)]
pub struct Messages(BTreeMap<(Place, String), Vec<Frame>>);

fn unwrapped(log: &str) -> Vec<String> {
    let mut messages: Vec<String> = Vec::new();
    let mut was_full = false;
    for line in log.lines() {
        let goes_on = line.starts_with(' ')
            || (was_full && (!line.contains(' ') || line.contains("' line ")));
        match messages.last_mut().filter(|_| goes_on && !line.starts_with("File '")) {
            Some(message) => message.push_str(line),
            None => messages.push(line.to_owned()),
        }
        was_full = line.len() >= WRAP;
    }
    messages
}

/// The place, the text, and whether it is fatal.
fn parse(message: &str, scratch: &Path) -> Option<(Place, String, bool)> {
    let placed = || {
        let (file, rest) = message.strip_prefix("File '")?.split_once("' line ")?;
        let (line, rest) = rest.split_once(": ")?;
        let place = match Path::new(file).strip_prefix(scratch) {
            Ok(own) if own.extension().is_some() => Place::Template(line.parse().ok()?),
            Ok(_) => Place::Nowhere,
            Err(_) => Place::Included(file.to_owned(), line.parse().ok()?),
        };
        Some((place, rest))
    };
    let (place, rest) = placed().unwrap_or((Place::Nowhere, message));
    let (kind, text) = rest.split_once(": ")?;
    let is_fatal = kind.ends_with("Error") && !kind.starts_with("Possible");
    (kind.len() < 30 && (kind.ends_with("Error") || kind.ends_with("Warning")))
        .then(|| (place, text.trim().to_owned(), is_fatal))
}

impl Messages {
    /// Takes in one process's log, with the frame that it failed on and how it ended.
    pub(super) fn read(&mut self, log: &str, scratch: &Path, failure: Option<(Frame, ExitStatus)>) {
        let lines = unwrapped(log);
        let mut fatal = None;
        for (place, text, is_fatal) in lines.iter().filter_map(|line| parse(line, scratch)) {
            if is_fatal {
                fatal.get_or_insert((place, text));
            } else if self.0.len() < MOST_WARNINGS {
                self.0.entry((place, text)).or_default();
            }
        }
        let Some((frame, exit)) = failure else { return };
        let unexplained = || {
            let last =
                lines.iter().rev().find(|line| !line.trim().is_empty() && *line != "Render failed");
            let text = match exit.code() {
                Some(0) => format!(
                    "it left no whole image; is the disk under {} full?",
                    std::env::temp_dir().display()
                ),
                Some(_) => format!("it stopped with {exit}: {}", last.map_or("", String::as_str)),
                None => format!("it was ended by {exit}"),
            };
            (Place::Nowhere, text)
        };
        self.0.entry(fatal.unwrap_or_else(unexplained)).or_default().push(frame);
    }

    pub fn report(&self, project: &Project, plan: &RenderPlan) -> Report {
        let mut report = Report::default();
        for ((place, text), frames) in &self.0 {
            let diagnostic = match frames.iter().copied().collect::<FrameSet>() {
                _ if frames.is_empty() => {
                    Diagnostic::new(Severity::Warning, format!("POV-Ray: {text}"))
                }
                frames => Diagnostic::error(format!("POV-Ray failed on {frames}: {text}")),
            };
            let mut add = |source: &Source, line: usize| {
                let placed =
                    line_span(source, line).into_iter().fold(diagnostic.clone(), Diagnostic::at);
                report.add(project.sources(), source.id, placed);
            };
            match place {
                Place::Template(line) => add(&project.template.source, *line),
                Place::Included(name, line) => {
                    let mut candidates = plan.setup.library.candidates(name, &["inc"]).into_iter();
                    let found =
                        candidates.find_map(|path| project.sources().read_bytes(&path).ok());
                    add(
                        &found.unwrap_or_else(|| {
                            project.sources().add_bytes(name.as_ref(), Vec::new())
                        }),
                        *line,
                    );
                }
                Place::Nowhere => report.push(diagnostic),
            }
        }
        report
    }
}
