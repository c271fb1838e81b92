//! Carries out a page's edits.
//!
//! An edit is made to the script as it is on disk, which may be newer than what the page shows. It
//! names what it changes by an id, so it changes that very thing or is refused. Nothing is written
//! unless the result loads.

use std::sync::Arc;

use super::actions::{Proposal, propose};
use super::history::{EditError, FileChange, History};
use super::placed_script::PlacedScript;
use super::protocol::{Action, EditAnswer, EditRequest, KeyName};
use super::selection;
use super::space::{ShownScene, sketch};
use super::state::{PreviewSession, lock};
use super::view::AnimationView;
use crate::diagnostic::Severity;
use crate::edit::{Change, Editor};
use crate::files::{decode, real_path};
use crate::project::Loader;
use crate::source::Unsaved;

/// The scripts that an edit works on, as in [`AnimationView::scripts`].
pub struct EditedScripts {
    all: Vec<PlacedScript>,
    /// The index of the one that the request names.
    named_index: usize,
}

impl EditedScripts {
    pub fn previewed(&self) -> &PlacedScript {
        &self.all[0]
    }

    pub fn named(&self) -> &PlacedScript {
        &self.all[self.named_index]
    }
}

/// Carries out a request, and returns the answer for the page.
pub fn apply(request: &EditRequest, session: &PreviewSession) -> Result<EditAnswer, EditError> {
    // Holding this lock allows one edit at a time, from however many pages.
    let mut history = lock(&session.history);
    let mut answer = EditAnswer { written: true, ..EditAnswer::default() };
    match request.action {
        Action::Undo => history.undo()?,
        Action::Redo => history.redo()?,
        _ => answer = edit_script(request, &mut history, session)?,
    }
    if answer.written {
        answer.writes = session.count_write();
    }
    Ok(answer)
}

fn edit_script(
    request: &EditRequest,
    history: &mut History,
    session: &PreviewSession,
) -> Result<EditAnswer, EditError> {
    let shown = shown_animation(request, session)?;
    let shot = named_shot(request, &shown, session)?;
    let scripts = current_scripts(request, shot.as_deref(), &shown, session)?;
    let Proposal { source, change, view } = propose(&request.action, &scripts, &shown, session)?;
    let Change { splices, side_effects } = change;
    let mut answer = EditAnswer::default();
    let Some(source) = source else { return Ok(answer) };

    let change = FileChange::new(&source, splices)?;
    let unsaved = Unsaved::from([(real_path(&change.path), decode(change.after.clone()).into())]);
    let all = load_scripts(shot.is_some(), unsaved, session)?;
    if all.len() <= scripts.named_index {
        return Err(EditError::Conflict);
    }
    let changed = EditedScripts { all, named_index: scripts.named_index };

    let changed_timeline = &changed.named().script.timeline;
    if view.is_some_and(|view| !view.is_given_by(changed_timeline)) {
        return Err(EditError::Refused("CAMERA's other options do not allow this view".into()));
    }

    if let Some(frame) = request.trial_frame {
        answer.sketch = Some(sketch(changed_timeline, changed.named().time_at(frame.into())));
    } else if let Some(selection) = &request.trial {
        if let Action::Move { track, .. } = &request.action {
            answer.lines = Some(selection::lines(selection, changed.named(), track));
        }
    } else if !side_effects.is_empty() && request.confirmed != Some(true) {
        answer.question = Some(side_effects.join(" "));
    } else {
        history.write(&change)?;
        answer.written = true;
        answer.id = id_after(&request.action, &scripts, &changed);
    }
    Ok(answer)
}

/// The animation that is shown, unless the request is only for another revision.
fn shown_animation(
    request: &EditRequest,
    session: &PreviewSession,
) -> Result<Arc<AnimationView>, EditError> {
    let state = session.state.borrow();
    let is_right_revision = match request.revision {
        Some(revision) => revision == state.revision,
        None => !request.action.has_key_index(),
    };
    match &state.shown {
        Some(shown) if is_right_revision => Ok(Arc::clone(shown)),
        _ => Err(EditError::Conflict),
    }
}

/// The id of the shot that a request is about. A view belongs to the shot that its picture shows.
fn named_shot(
    request: &EditRequest,
    shown: &AnimationView,
    session: &PreviewSession,
) -> Result<Option<String>, String> {
    let Action::View { picture, .. } = request.action else { return Ok(request.shot.clone()) };
    let scene = ShownScene::of(picture, shown, session).map_err(|error| error.to_line())?;
    Ok(scene.placed.shot_id().map(str::to_owned))
}

/// The scripts of the request's revision, or else as they are on disk.
fn current_scripts(
    request: &EditRequest,
    shot: Option<&str>,
    shown: &AnimationView,
    session: &PreviewSession,
) -> Result<EditedScripts, EditError> {
    let is_outdated = shown.film.script.sources.revisions().changed().next().is_some();
    let all = if is_outdated && request.revision.is_none() {
        load_scripts(shot.is_some(), Unsaved::new(), session)?
    } else {
        shown.scripts.clone()
    };
    let named_index = all.iter().position(|placed| placed.shot_id() == shot);
    let named_index =
        named_index.ok_or_else(|| "that shot has been changed elsewhere".to_owned())?;
    Ok(EditedScripts { all, named_index })
}

/// Loads the script, and perhaps its shots, with `unsaved` texts in place of their files. The first
/// error, if there is one, is the refusal.
fn load_scripts(
    needs_shots: bool,
    unsaved: Unsaved,
    session: &PreviewSession,
) -> Result<Vec<PlacedScript>, EditError> {
    let options = &session.options;
    let mut loader = Loader::with(unsaved, Arc::clone(&session.load_cache));
    if needs_shots {
        if let Some(film) = loader.film(&options.script, &options.loading) {
            return Ok(PlacedScript::all_in(&film));
        }
    } else if let Some(script) = loader.script_of_scene(&options.script, &options.loading) {
        return Ok(vec![PlacedScript::previewed(Arc::new(script))]);
    }
    let error = loader.report.messages().iter().find(|message| message.severity == Severity::Error);
    let reason = error.map_or("the script would not load", |error| &error.title);
    Err(EditError::Refused(reason.into()))
}

/// The id that the key or the shot has in the `changed` scripts, if the action moved one.
fn id_after(action: &Action, scripts: &EditedScripts, changed: &EditedScripts) -> Option<String> {
    match action {
        Action::Trim { .. } => changed.named().shot_id().map(str::to_owned),
        Action::Move { track, key: KeyName::Id(id), frame, .. } => {
            let editor = Editor::new(&scripts.named().script);
            let changed_editor = Editor::new(&changed.named().script);
            let keys = editor.track(track).ok()?;
            let time = frame.map(|frame| scripts.named().time_at(frame));
            keys.id_after_move(keys.index_of(id).ok()?, time, &changed_editor.track(track).ok()?)
        }
        _ => None,
    }
}
