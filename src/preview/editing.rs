//! Writes a page's changes to the script. The file on disk is the truth: nothing is written unless
//! it is still the text that the page was shown, and the result loads.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::curves::Selection;
use super::{Shared, lock};
use crate::diagnostic::Severity;
use crate::edit::{Editor, Splice};
use crate::files::{decode, name_of, real_path, with_replaced, write_whole};
use crate::frames::rounded_time;
use crate::math::{Precision, Value};
use crate::project::{CompiledScript, Loader};
use crate::timeline::{Query, Sample};

const MOST_UNDOS: usize = 200;

#[derive(Deserialize)]
pub struct EditRequest {
    revision: u64,
    #[serde(flatten)]
    change: Change,
    /// If given, nothing is written, and the answer has the track's lines as they would be.
    trial: Option<Selection>,
}

/// Frames are output frames. A `part` is a part of the value, with its new number.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Change {
    Move { track: String, key: usize, frame: Option<f64>, part: Option<(usize, f64)> },
    Add { track: String, frame: f64, part: Option<(usize, f64)> },
    Delete { track: String, key: usize },
    Ease { track: String, key: usize, ease: Option<String> },
    Mark { name: String, frame: f64 },
    Undo,
    Redo,
}

pub enum Refusal {
    /// The script has changed since the page saw it.
    Conflict,
    Other(String),
}

impl<T: Into<String>> From<T> for Refusal {
    fn from(reason: T) -> Self {
        Self::Other(reason.into())
    }
}

struct Rewrite {
    path: PathBuf,
    before: Vec<u8>,
    after: Vec<u8>,
}

#[derive(Default)]
pub struct History {
    done: Vec<Rewrite>,
    undone: Vec<Rewrite>,
}

fn read(path: &Path) -> Result<Vec<u8>, Refusal> {
    fs::read(path).map_err(|_| Refusal::Conflict)
}

impl Rewrite {
    fn new(script: &CompiledScript, mut splices: Vec<Splice>) -> Result<Option<Self>, Refusal> {
        let Some(source) = splices.first().map(|(span, _)| script.sources.get(span.file)) else {
            return Ok(None);
        };
        if splices.iter().any(|(span, text)| span.file != source.id || !text.is_ascii()) {
            return Err("this change is one to make by hand".into());
        }
        let before = read(&source.path)?;
        if decode(before.clone()) != source.text().whole {
            return Err(Refusal::Conflict);
        }
        // From the end, so that the earlier places stay true.
        splices.sort_by_key(|(span, _)| std::cmp::Reverse(*span));
        let after = splices.iter().fold(before.clone(), |bytes, (span, text)| {
            with_replaced(&bytes, span.start..span.end, text)
        });
        Ok(Some(Self { path: source.path.clone(), before, after }))
    }

    /// Writes it, and gives the rewrite that undoes that.
    fn write(&self) -> Result<Self, Refusal> {
        let Self { path, before, after } = self;
        if read(path)? != *before {
            return Err(Refusal::Conflict);
        }
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(format!("{} is read-only", name_of(path)).into());
        }
        write_whole(path, after)
            .map_err(|cause| format!("cannot write {}: {cause}", name_of(path)))?;
        Ok(Self { path: path.clone(), before: after.clone(), after: before.clone() })
    }

    fn compile(&self, shared: &Shared) -> Result<CompiledScript, Refusal> {
        let mut loader = Loader::with(
            [(real_path(&self.path), decode(self.after.clone()).into())].into(),
            Arc::clone(&shared.models),
        );
        loader.script_of_scene(&shared.options.script, &shared.options.loading).ok_or_else(|| {
            let error =
                loader.report.messages().iter().find(|message| message.severity == Severity::Error);
            error.map_or("the script would not load", |error| &error.title).into()
        })
    }
}

impl Change {
    fn splices(&self, script: &CompiledScript) -> Result<Vec<Splice>, String> {
        let (editor, timeline) = (Editor::new(script), &script.timeline);
        let time_at = |frame: f64| rounded_time(timeline.timing.time_at(frame));
        let keys_with = |track: &str, key: usize| {
            let keys = editor.keys(track);
            if key < keys.len() {
                Ok(keys)
            } else if keys.is_empty() {
                Err(editor.origin(track))
            } else {
                Err("there is no such key".into())
            }
        };
        match self {
            Self::Move { track, key, frame, part } => {
                editor.move_key(&keys_with(track, *key)?[*key], frame.map(time_at), *part)
            }
            Self::Delete { track, key } => editor.delete_key(&keys_with(track, *key)?, *key),
            Self::Ease { track, key, ease } => {
                editor.set_ease(&keys_with(track, *key)?, *key, ease.as_deref())
            }
            Self::Mark { name, frame } => editor.move_mark(name, time_at(*frame)),
            Self::Add { track, frame, part } => {
                let (keys, probe) = (
                    keys_with(track, 0)?,
                    timeline.graph.probe(track).map_err(|error| error.to_string())?,
                );
                let mut sample = Sample::new(timeline);
                sample.go_to(time_at(*frame), &timeline.steps_for([Query::Value(probe)]));
                let shortened =
                    |number: f64| Precision::DISPLAY.to_string(number).parse().unwrap_or(number);
                let on_curve = sample.read(probe).map(shortened);
                let value = Value::from_fn(on_curve.size(), |index| {
                    part.filter(|(own, _)| *own == index)
                        .map_or(on_curve.part(index), |(_, number)| number)
                });
                editor.add_key(&keys, time_at(*frame), value)
            }
            Self::Undo | Self::Redo => Ok(Vec::new()),
        }
    }
}

/// Writes the last of `from`, and moves what undoes that to `to`.
fn step(from: &mut Vec<Rewrite>, to: &mut Vec<Rewrite>, verb: &str) -> Result<Json, Refusal> {
    to.push(from.last().ok_or_else(|| format!("there is nothing to {verb}"))?.write()?);
    from.pop();
    Ok(json!({ "written": true }))
}

pub fn apply(request: &EditRequest, shared: &Shared) -> Result<Json, Refusal> {
    // One edit at a time, from however many pages.
    let History { done, undone } = &mut *lock(&shared.history);
    match request.change {
        Change::Undo => return step(done, undone, "undo"),
        Change::Redo => return step(undone, done, "redo"),
        _ => {}
    }
    let shown = Some(shared.state.borrow())
        .filter(|state| state.revision == request.revision)
        .and_then(|state| state.shown.clone());
    let script = Arc::clone(&shown.ok_or(Refusal::Conflict)?.film.script);
    let Some(rewrite) = Rewrite::new(&script, request.change.splices(&script)?)? else {
        return Ok(json!({ "written": false }));
    };
    let changed = rewrite.compile(shared)?;
    match (&request.trial, &request.change) {
        (Some(selection), Change::Move { track, .. }) => {
            Ok(json!({ "written": false, "lines": selection.lines(&changed, track) }))
        }
        (Some(_), _) => Ok(json!({ "written": false })),
        (None, _) => {
            done.push(rewrite.write()?);
            done.drain(..done.len().saturating_sub(MOST_UNDOS));
            undone.clear();
            Ok(json!({ "written": true }))
        }
    }
}
