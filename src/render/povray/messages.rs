//! POV-Ray's errors and warnings: each once, and against the template instead of a frame.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitStatus;

use super::{Job, JobId};
use crate::diagnostic::{Diagnostic, Report, line_span};
use crate::files::name_of;
use crate::frames::{Frame, FrameSet};
use crate::source::Sources;

/// The column at which POV-Ray breaks a line, even inside a file's name.
const WRAP: usize = 80;
/// POV-Ray calls this a warning.
const PHOTON_NEWS: &str = "Starting the load of photon file";
const MOST_WARNINGS: usize = 50;

/// A file and a line.
type Place = Option<(PathBuf, usize)>;

/// Each distinct message, with the jobs that it stopped: none, for a warning.
#[derive(Debug, Default)]
pub struct Messages(BTreeMap<(Place, String), Vec<(JobId, Frame)>>);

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
    with_places_inline(messages)
}

/// A log file gives the place on a line of its own, and then some lines of the scene.
fn with_places_inline(messages: Vec<String>) -> Vec<String> {
    let mut place: Option<String> = None;
    let inline = |message: String| {
        let named = message.strip_prefix("File:").and_then(|rest| rest.rsplit_once(" Line: "));
        if let Some((file, line)) = named {
            place = Some(format!("File '{}' line {line}: ", file.trim()));
            return None;
        }
        let is_message = message.starts_with("Parse ") || message.starts_with("Possible Parse ");
        (is_message || place.is_none()).then(|| place.take().unwrap_or_default() + &message)
    };
    messages.into_iter().filter_map(inline).collect()
}

/// The place, the text, and whether it is fatal.
fn parse(
    message: &str,
    original_of: &impl Fn(&str) -> Option<PathBuf>,
) -> Option<(Place, String, bool)> {
    let placed = || {
        let (file, rest) = message.strip_prefix("File '")?.split_once("' line ")?;
        let (line, rest) = rest.split_once(": ")?;
        let place = original_of(file).zip(line.parse().ok());
        Some((place, rest))
    };
    let (place, rest) = placed().unwrap_or((None, message));
    let (kind, text) = rest.split_once(": ")?;
    let is_fatal = kind.ends_with("Error") && !kind.starts_with("Possible");
    (kind.len() < 30 && (kind.ends_with("Error") || kind.ends_with("Warning")))
        .then(|| (place, text.trim().to_owned(), is_fatal))
}

impl Messages {
    /// Takes in one process's log, with the job that it failed on and how it ended.
    pub(super) fn read(
        &mut self,
        log: &str,
        original_of: impl Fn(&str) -> Option<PathBuf>,
        failure: Option<(&Job, ExitStatus)>,
    ) {
        let lines = unwrapped(log);
        let mut fatal = None;
        for (place, text, is_fatal) in lines.iter().filter_map(|line| parse(line, &original_of)) {
            if is_fatal {
                fatal.get_or_insert((place, text));
            } else if self.0.len() < MOST_WARNINGS && !text.starts_with(PHOTON_NEWS) {
                self.0.entry((place, text)).or_default();
            }
        }
        let Some((job, exit)) = failure else { return };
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
            (None, text)
        };
        self.0
            .entry(fatal.unwrap_or_else(unexplained))
            .or_default()
            .push((job.id, job.moment.frame));
    }

    pub(super) fn forget_errors_after(&mut self, last: JobId) {
        self.0.retain(|_, stopped| {
            let is_warning = stopped.is_empty();
            stopped.retain(|&(job, _)| job <= last);
            is_warning || !stopped.is_empty()
        });
    }

    pub fn report(&self) -> Report {
        let (sources, mut report) = (Sources::default(), Report::default());
        let mut messages: Vec<_> = self.0.iter().collect();
        // The scene's own come before those of its includes.
        messages.sort_by_key(|((place, _), _)| {
            place.as_ref().is_none_or(|(path, _)| !name_of(path).ends_with(".pov"))
        });
        for ((place, text), stopped) in messages {
            let diagnostic = match stopped.iter().map(|&(_, frame)| frame).collect::<FrameSet>() {
                _ if stopped.is_empty() => Diagnostic::warning(format!("POV-Ray: {text}")),
                frames => Diagnostic::error(format!("POV-Ray failed on {frames}: {text}")),
            };
            let Some((path, line)) = place else {
                report.push(diagnostic);
                continue;
            };
            let source =
                sources.read_bytes(path).unwrap_or_else(|_| sources.add_bytes(path, Vec::new()));
            report.add(
                &sources,
                source.id,
                line_span(&source, *line).into_iter().fold(diagnostic, Diagnostic::at),
            );
            sources.release(source.id);
        }
        report
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn messages_in(log: &str) -> Vec<(Place, String, bool)> {
        let original_of = |name: &str| Some(PathBuf::from(name.rsplit('/').next()?));
        unwrapped(log).iter().filter_map(|line| parse(line, &original_of)).collect()
    }

    #[test]
    fn a_message_is_joined_wherever_it_was_wrapped() {
        let log = format!(
            "File '{}\n{}/a.inc' line 12: Parse Error: Expected 'object', undeclared\n identifier found\nRender failed",
            "d".repeat(74),
            "d".repeat(9)
        );
        let text = "Expected 'object', undeclared identifier found";
        assert_eq!(messages_in(&log), [(Some(("a.inc".into(), 12)), text.into(), true)]);
    }

    #[test]
    fn a_log_file_gives_the_place_apart() {
        let log = "File: /x/a.inc  Line: 2\nFile Context (5 lines):\n// Error: no\nParse Error: odd\nParse Warning: old";
        let place = Some(("a.inc".into(), 2));
        assert_eq!(messages_in(log), [(place, "odd".into(), true), (None, "old".into(), false)]);
    }

    #[test]
    fn only_a_definite_error_is_fatal_and_other_lines_are_no_messages() {
        let log =
            "Parser Options\n  Input file: a.pov\nPossible Parse Error: odd\nParse Warning: old";
        assert_eq!(messages_in(log), [(None, "odd".into(), false), (None, "old".into(), false)]);
    }
}
