//! Tracks that the scene declares. Their declared values become slots, and their names stay.

use std::collections::BTreeMap;

use super::colours::is_colour;
use super::declared_value::DeclaredValue;
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::describe_size;
use crate::scene::edits::Edits;
use crate::scene::files::SceneFiles;
use crate::scene::fill::{Fill, value_of};
use crate::source::Span;
use crate::timeline::{Graph, Quantity, Query, TrackId};

/// The most declarations that one warning points at.
const MOST_LABELS: usize = 20;

/// The tracks that the scene declares, each with the place of its name in every declaration.
pub type DeclaredTracks = BTreeMap<TrackId, Vec<Span>>;

/// Replaces the values of a track's declarations. `names` has the place of the name in each.
pub fn drive_track(
    files: &SceneFiles,
    graph: &Graph,
    track: TrackId,
    names: &[Span],
    edits: &mut Edits,
    problems: &mut Problems,
) {
    let message =
        format!("the template declares `{}` {} times", graph.tracks[track].name, names.len());
    let mut repetition_warning = Diagnostic::warning(message);

    for (index, &name) in names.iter().enumerate() {
        let source = files.source(name.file);
        let Some(value) = problems.note(DeclaredValue::read(&source, name, graph, track)) else {
            continue;
        };

        let is_replaced = names.len() == 1 || !value.mentions_itself;
        if is_replaced {
            check_size(graph, track, name, &value, problems);
            edits.replace(&source, value.span, replacement(files, graph, track, &value));
        }
        if index < MOST_LABELS {
            let label = if is_replaced { "replaced" } else { "left alone: it uses its own value" };
            repetition_warning = repetition_warning.label(name, label);
        }
    }

    if names.len() > 1 {
        let hint = "to animate only one of them, give that one a name of its own";
        problems.push(repetition_warning.help(hint));
    }
}

/// The fills that take the place of a declared value. A colour stays a colour.
fn replacement(
    files: &SceneFiles,
    graph: &Graph,
    track: TrackId,
    value: &DeclaredValue<'_>,
) -> Vec<Fill> {
    if graph.tracks[track].is_text() {
        return vec![Fill::unguarded(Query::Text(track))];
    }
    if value.has_colour_prefix {
        return vec![Fill::guarded(value_of(track))];
    }

    // Five components make a colour by themselves.
    let colour_prefix = match size_of(graph, track) {
        Some(1 | 3) => Some("rgb "),
        Some(4) => Some("rgbf "),
        _ => None,
    };
    match colour_prefix {
        Some(prefix) if is_colour(files, &value.tokens) => {
            vec![Fill::text(prefix), Fill::guarded(value_of(track))]
        }
        _ => vec![Fill::unguarded(value_of(track))],
    }
}

/// The number of components in a track's value, unless it is a TEXT or has an error.
fn size_of(graph: &Graph, track: TrackId) -> Option<usize> {
    let probe = Quantity::Track(track).into();
    if graph.tracks[track].is_text() || !graph.has_size(probe) {
        return None;
    }
    graph.size_of(probe).ok()
}

/// Warns if a track has fewer components than the value that it replaces.
fn check_size(
    graph: &Graph,
    track: TrackId,
    name: Span,
    value: &DeclaredValue<'_>,
    problems: &mut Problems,
) {
    let declared = value.size();
    if let Some(size) = size_of(graph, track)
        && size < declared
    {
        let size = describe_size(size);
        let message = format!("this is declared with {declared} parts, but its track is {size}");
        let hint = format!("give the track {declared} parts, or the others are lost");
        problems.push(Diagnostic::warning(message).at(name).help(hint));
    }
}
