//! Works out what each of the page's actions would change in a script's text.

use std::sync::Arc;

use super::editing::EditedScripts;
use super::placed_script::PlacedScript;
use super::protocol::{Action, KeyName, ShotEdge};
use super::selection::displayed;
use super::space::{KeyedView, ShownScene, key_view};
use super::state::PreviewSession;
use super::view::AnimationView;
use crate::edit::{Change, EditResult, Editor, PartChange, TrackEditor, TrimOption};
use crate::frames::rounded_time;
use crate::math::{Precision, Value};
use crate::project::CompiledScript;
use crate::source::Source;
use crate::timeline::Timeline;

/// A change that has not been written.
pub struct Proposal {
    /// The file that it changes, if it changes anything.
    pub source: Option<Arc<Source>>,
    pub change: Change,
    /// The view that the changed script must give.
    pub view: Option<KeyedView>,
}

impl Proposal {
    fn new(script: &CompiledScript, change: impl Into<Change>) -> Self {
        let change = change.into();
        let source = change.splices.first().map(|first| script.sources.get(first.span.file));
        Self { source, change, view: None }
    }
}

impl Action {
    /// Whether it names a key by its index, which means nothing without a revision.
    pub fn has_key_index(&self) -> bool {
        match self {
            Self::Move { key, .. } | Self::Delete { key, .. } | Self::Ease { key, .. } => {
                matches!(key, KeyName::Index(_))
            }
            _ => false,
        }
    }
}

/// The error is the reason for a refusal.
pub fn propose(
    action: &Action,
    scripts: &EditedScripts,
    shown: &AnimationView,
    session: &PreviewSession,
) -> Result<Proposal, String> {
    let placed = scripts.named();
    let editor = Editor::new(&placed.script);
    let splices = match action {
        Action::Move { track, key, frame, part, value } => {
            let keys = editor.track(track)?;
            let time = frame.map(|frame| placed.time_at(frame));
            let mut parts = PartChange::of_all(value.as_deref().unwrap_or_default());
            if parts.is_empty() {
                parts.extend(part.map(part_change));
            }
            keys.move_key(index_of(key, &keys)?, time, &parts)?
        }
        Action::Add { track, frame, pose: Some(pose), .. } => {
            editor.track(track)?.add_pose_key(placed.time_at(*frame), pose)?
        }
        Action::Add { track, frame, part, pose: None } => {
            let keys = editor.track(track)?;
            let time = placed.time_at(*frame);
            let value =
                value_of_new_key(&placed.script.timeline, track, time, part.map(part_change))?;
            keys.add_key(time, value)?
        }
        Action::Delete { track, key } => {
            return propose_deletion(placed, &editor.track(track)?, key);
        }
        Action::Ease { track, key, ease } => {
            let keys = editor.track(track)?;
            keys.set_ease(index_of(key, &keys)?, ease.as_deref())?
        }
        Action::Mark { name, frame, from } => {
            editor.move_mark(name, from.map(|from| placed.time_at(from)), placed.time_at(*frame))?
        }
        Action::Trim { edge, by } => {
            let film = &scripts.previewed().script;
            return Ok(Proposal::new(film, trim(film, placed, *edge, *by)?));
        }
        Action::Point { name, frame, from, shift } => {
            let change =
                editor.move_point(name, placed.time_at(*frame), (*from).into(), (*shift).into())?;
            return Ok(Proposal::new(&placed.script, change));
        }
        Action::View { picture, viewpoint } => {
            let scene =
                ShownScene::of(*picture, shown, session).map_err(|error| error.to_line())?;
            let (change, view) =
                key_view(&scene, &placed.script, *viewpoint).map_err(|error| error.to_line())?;
            return Ok(Proposal { view: Some(view), ..Proposal::new(&placed.script, change) });
        }
        Action::Undo | Action::Redo => Vec::new(),
    };
    Ok(Proposal::new(&placed.script, splices))
}

fn part_change((index, number): (usize, f64)) -> PartChange {
    PartChange { index, number }
}

fn index_of(key: &KeyName, keys: &TrackEditor<'_>) -> Result<usize, String> {
    match key {
        KeyName::Id(id) => keys.index_of(id),
        KeyName::Index(index) => Ok(*index),
    }
}

fn propose_deletion(
    placed: &PlacedScript,
    keys: &TrackEditor<'_>,
    key: &KeyName,
) -> Result<Proposal, String> {
    let index = index_of(key, keys)?;
    let mut proposal = Proposal::new(&placed.script, keys.delete_key(index)?);
    // A client that names keys by their indices is too old to know of questions.
    if let KeyName::Id(_) = key
        && let Some(time) = keys.also_deleted(index)
    {
        let frame = displayed(placed.frame_at(time));
        proposal.change.side_effects.push(format!(
            "This key is one end of a range. Deleting it also deletes the other end, on frame {frame}."
        ));
    }
    Ok(proposal)
}

/// Moves one end of the shot that shows `placed` by some frames of the film.
fn trim(film: &CompiledScript, placed: &PlacedScript, edge: ShotEdge, frames: f64) -> EditResult {
    let cut = &placed.shot.as_ref().ok_or("only a shot can be trimmed")?.cut;
    let film_timing = &film.timeline.timing;
    let timing = &placed.script.timeline.timing;
    let (option, old_time) = match edge {
        ShotEdge::Start => (TrimOption::From, cut.from),
        ShotEdge::End => (TrimOption::To, cut.to),
    };
    let shift = frames * cut.step * film_timing.script_fps / film_timing.fps;
    let time = rounded_time(old_time + shift).clamp(1.0, f64::from(timing.script_frames) + 1.0);
    if time == old_time {
        return Ok(Vec::new());
    }
    Editor::new(film).trim(cut, option, time, timing)
}

/// The track's own value at `time`, as the page displays it, except for the `part` that the user set.
fn value_of_new_key(
    timeline: &Timeline,
    track: &str,
    time: f64,
    part: Option<PartChange>,
) -> Result<Value, String> {
    if timeline.graph.text_named(track).is_some() {
        return Ok(Value::ZERO);
    }
    let probe = timeline.graph.probe(track).map_err(|error| error.to_string())?;
    let on_curve = timeline.value_at(probe, time).map(Precision::as_displayed);

    Ok(Value::from_fn(on_curve.size(), |index| match part {
        Some(part) if part.index == index => part.number,
        _ => on_curve.part(index),
    }))
}
