//! `kf render --format json`: one object on a line of standard output for each event.

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::json::message_json;
use crate::diagnostic::{Diagnostic, Report, plural};
use crate::interrupt;
use crate::render::{Deliverables, EndedImage, Observer, Progress, Summary, Workload};

/// A stage tells its progress at its start, and then at most this many times.
const PROGRESS_STEPS: usize = 100;

/// An observer that prints events.
pub struct Events {
    /// Whether to leave out the `progress` and `status` events.
    pub is_quiet: bool,
}

/// One line of the output. Its name comes first, for those who read or search the lines as text.
#[derive(Serialize)]
struct Event<'a> {
    event: &'a str,
    #[serde(flatten)]
    fields: &'a Json,
}

fn emit(event: &str, fields: &Json) {
    if let Ok(line) = serde_json::to_string(&Event { event, fields }) {
        // A reader who has gone is no reason to stop the work.
        let _ = writeln!(io::stdout().lock(), "{line}");
    }
}

fn text_of(path: &Path) -> String {
    path.display().to_string()
}

impl Observer for Events {
    fn report(&self, report: &Report) {
        for message in report.messages() {
            emit("diagnostic", &message_json(message));
        }
    }

    fn status(&self, line: &str) {
        if !self.is_quiet {
            emit("status", &json!({ "message": line }));
        }
    }

    fn detail(&self, text: &str) {
        emit("debug", &json!({ "message": text }));
    }

    fn stage(&self, verb: &'static str, total: usize) -> Progress {
        if self.is_quiet {
            return Box::new(|_| ());
        }
        emit_progress(verb, 0, total);
        // The lock keeps the counts in order when several threads report.
        let done = Mutex::new(0);
        Box::new(move |count| {
            let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
            let step_before = step_of(*done, total);
            *done += count;
            if step_of(*done, total) > step_before {
                emit_progress(verb, *done, total);
            }
        })
    }

    fn workload(&self, workload: &Workload<'_>) {
        let production = workload.production;
        let mut reasons = Vec::new();
        for reason in &workload.reasons {
            for images in reason.images.chunk_by(|one, next| one.source == next.source) {
                let output = &production.outputs[images[0].source];
                reasons.push(json!({
                    "reason": reason.text,
                    "script": text_of(&output.project.script.source.path),
                    "folder": text_of(&output.folder),
                    "frames": images.iter().map(|image| image.frame.0).collect::<Vec<_>>(),
                }));
            }
        }
        let images = production.shot_frame_count();
        let plan = json!({
            "images": images,
            "render": workload.renders,
            "reuse": images - workload.renders,
            "blur_samples": workload.blur_samples,
            "light_files": workload.saved_lights,
            "reasons": reasons,
        });
        emit("plan", &plan);
    }

    fn submitted(&self, jobs: &[u64], log_folder: &Path) {
        emit("submitted", &json!({ "jobs": jobs, "logs": text_of(log_folder) }));
    }

    fn image_ended(&self, image: &EndedImage<'_>) {
        let frame = json!({
            "status": if image.has_failed { "failed" } else { "done" },
            "script": text_of(image.script),
            "frame": image.frame.0,
            "image": text_of(&image.path),
        });
        emit("frame", &frame);
    }
}

fn step_of(done: usize, total: usize) -> usize {
    done * PROGRESS_STEPS / total.max(1)
}

fn emit_progress(verb: &str, done: usize, total: usize) {
    emit("progress", &json!({ "stage": verb.to_lowercase(), "done": done, "total": total }));
}

/// Prints the last event of a run that has gone well.
pub fn emit_result(summary: &Summary, out: &Path, deliverables: &Deliverables, elapsed: Duration) {
    let mut result = match *summary {
        Summary::Done { images, renders } => json!({
            "status": "done", "images": images, "rendered": renders, "reused": images - renders,
        }),
        Summary::RoughCut { images, fresh } => {
            json!({ "status": "partial", "images": images, "fresh": fresh })
        }
        Summary::DryRun { .. } => json!({ "status": "dry-run" }),
        Summary::Detached => json!({ "status": "detached" }),
    };
    result["out"] = text_of(out).into();
    result["outputs"] = deliverables.paths().map(text_of).collect();
    result["seconds"] = elapsed.as_secs_f64().into();
    emit("result", &result);
}

impl Events {
    /// Prints the last events of a run that has been stopped.
    pub fn emit_failure(&self, error: &anyhow::Error, elapsed: Duration) {
        let seconds = elapsed.as_secs_f64();
        if interrupt::check().is_err() {
            emit("result", &json!({ "status": "interrupted", "seconds": seconds }));
            return;
        }

        let cause = match error.downcast_ref::<Report>() {
            Some(report) => {
                self.report(report);
                Diagnostic::error(format!("stopped by {}", plural(report.errors, "error")))
            }
            None => Diagnostic::from(error),
        };
        for message in Report::from(cause).messages() {
            emit("error", &message_json(message));
        }
        emit("result", &json!({ "status": "failed", "seconds": seconds }));
    }
}
