//! Carries out a page's edits. Nothing is written unless the script is still the one that the page
//! was shown, and the result loads.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::curves::TrackSelection;
use super::history::{EditError, FileChange, History};
use super::state::{PreviewSession, lock};
use crate::diagnostic::Severity;
use crate::edit::{EditResult, Editor, PartChange};
use crate::files::{decode, real_path};
use crate::frames::rounded_time;
use crate::math::{Precision, Value};
use crate::project::{CompiledScript, Loader};
use crate::source::Unsaved;
use crate::timeline::{Query, Sample, Timeline};

#[derive(Deserialize)]
pub struct EditRequest {
    /// The revision of the animation that the page has.
    revision: u64,
    #[serde(flatten)]
    action: EditAction,
    /// With this, a key or a mark is not written, and the answer has the lines as they would be.
    trial: Option<TrackSelection>,
}

/// What a page can ask for. Each `frame` is an output frame, and each `key` an index.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum EditAction {
    Move { track: String, key: usize, frame: Option<f64>, part: Option<PartChange> },
    Add { track: String, frame: f64, part: Option<PartChange> },
    Delete { track: String, key: usize },
    Ease { track: String, key: usize, ease: Option<String> },
    Mark { name: String, frame: f64 },
    Undo,
    Redo,
}

/// Carries out a request, and returns the answer for the page.
pub fn apply(request: &EditRequest, session: &PreviewSession) -> Result<Json, EditError> {
    // Holding this lock allows one edit at a time, from however many pages.
    let mut history = lock(&session.history);
    match request.action {
        EditAction::Undo => history.undo()?,
        EditAction::Redo => history.redo()?,
        _ => return edit_script(request, &mut history, session),
    }
    Ok(json!({ "written": true }))
}

/// Changes a key or a mark, if the script would still load.
fn edit_script(
    request: &EditRequest,
    history: &mut History,
    session: &PreviewSession,
) -> Result<Json, EditError> {
    let script = script_at_revision(session, request.revision)?;
    let splices = request.action.splices(&script)?;
    let Some(first) = splices.first() else { return Ok(json!({ "written": false })) };
    let change = FileChange::new(&script.sources.get(first.span.file), splices)?;
    let changed_script = compile_with(&change, session)?;
    if let Some(selection) = &request.trial {
        return Ok(trial_answer(&request.action, selection, &changed_script));
    }
    history.write(&change)?;
    Ok(json!({ "written": true }))
}

fn script_at_revision(
    session: &PreviewSession,
    revision: u64,
) -> Result<Arc<CompiledScript>, EditError> {
    let state = session.state.borrow();
    match &state.shown {
        Some(shown) if state.revision == revision => Ok(Arc::clone(&shown.film.script)),
        _ => Err(EditError::Conflict),
    }
}

/// Compiles the script as it would be after `change`. Its first error, if any, is the refusal.
fn compile_with(
    change: &FileChange,
    session: &PreviewSession,
) -> Result<CompiledScript, EditError> {
    let text = decode(change.after.clone());
    let unsaved = Unsaved::from([(real_path(&change.path), text.into())]);
    let mut loader = Loader::with(unsaved, Arc::clone(&session.load_cache));
    if let Some(script) = loader.script_of_scene(&session.options.script, &session.options.loading)
    {
        return Ok(script);
    }
    let error = loader.report.messages().iter().find(|message| message.severity == Severity::Error);
    let reason = error.map_or("the script would not load", |error| &error.title);
    Err(EditError::Refused(reason.into()))
}

fn trial_answer(action: &EditAction, selection: &TrackSelection, script: &CompiledScript) -> Json {
    match action {
        EditAction::Move { track, .. } => {
            json!({ "written": false, "lines": selection.lines(script, track) })
        }
        _ => json!({ "written": false }),
    }
}

impl EditAction {
    fn splices(&self, script: &CompiledScript) -> EditResult {
        let editor = Editor::new(script);
        let timeline = &script.timeline;
        match self {
            Self::Move { track, key, frame, part } => {
                let time = frame.map(|frame| time_at(timeline, frame));
                editor.track(track)?.move_key(*key, time, part.as_slice())
            }
            Self::Add { track, frame, part } => {
                let keys = editor.track(track)?;
                let time = time_at(timeline, *frame);
                keys.add_key(time, value_of_new_key(timeline, track, time, *part)?)
            }
            Self::Delete { track, key } => editor.track(track)?.delete_key(*key),
            Self::Ease { track, key, ease } => editor.track(track)?.set_ease(*key, ease.as_deref()),
            Self::Mark { name, frame } => editor.move_mark(name, time_at(timeline, *frame)),
            Self::Undo | Self::Redo => Ok(Vec::new()),
        }
    }
}

fn time_at(timeline: &Timeline, frame: f64) -> f64 {
    rounded_time(timeline.timing.time_at(frame))
}

/// The track's own value at `time`, as the page displays it, except for the `part` that the user set.
fn value_of_new_key(
    timeline: &Timeline,
    track: &str,
    time: f64,
    part: Option<PartChange>,
) -> Result<Value, String> {
    let probe = timeline.graph.probe(track).map_err(|error| error.to_string())?;
    let mut sample = Sample::new(timeline);
    sample.go_to(time, &timeline.steps_for([Query::Value(probe)]));
    let on_curve = sample.read(probe).map(as_displayed);

    Ok(Value::from_fn(on_curve.size(), |index| match part {
        Some(part) if part.index == index => part.number,
        _ => on_curve.part(index),
    }))
}

fn as_displayed(number: f64) -> f64 {
    Precision::DISPLAY.to_string(number).parse().unwrap_or(number)
}
