//! `--set`: replaces tracks with constant values, or with fixed words.

use std::collections::HashSet;

use super::builder::GraphBuilder;
use super::channels::{BoneChannel, channel_named, check_value};
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::describe_size;
use crate::math::Value;
use crate::script::{Name, Script, SetOption, SetValue, is_identifier};
use crate::source::Span;
use crate::timeline::dependencies::needs_at_any_time;
use crate::timeline::step::Step;
use crate::timeline::track::Phrase;
use crate::timeline::{Entity, Graph, TrackId, TrackOrigin};

/// A name from the command line, which is in no file.
fn unplaced(name: &str) -> Name {
    Span::default().holding(name.to_owned())
}

/// Adds a track for each morph target that is set but has none, for [`apply_sets`] to replace.
pub fn add_undriven_morphs(
    sets: &[SetOption],
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for SetOption { name, value } in sets {
        if builder.graph.morphs_named(name).is_empty() || builder.names.is_declared(name) {
            continue;
        }
        // The track takes the size that is given, so that a wrong one is reported as a morph's.
        let zero = match value {
            SetValue::Value(value) => value.map(|_| 0.0),
            SetValue::Text(_) => Value::ZERO,
        };
        if let Some(track) =
            builder.add_named_track(&unplaced(name), TrackOrigin::BoneOption, problems)
        {
            builder.set_constant(track, zero);
        }
    }
}

/// The channels of bones that are set.
pub fn set_channels(sets: &[SetOption], graph: &Graph) -> HashSet<BoneChannel> {
    sets.iter().filter_map(|set| channel_named(graph, &set.name)?.ok()).collect()
}

/// Replaces each track that is set. If the script `has_scene`, a name that it lacks gets a new
/// track, for the scene to declare.
pub fn apply_sets(
    sets: &[SetOption],
    has_scene: bool,
    script: &Script,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for SetOption { name, value } in sets {
        if has_scene && is_identifier(name) && !builder.names.is_declared(name) {
            add_scene_track(name, value, builder, problems);
            continue;
        }

        let outcome = match value {
            SetValue::Value(value) => set_value(name, *value, builder),
            SetValue::Text(words) => set_text(name, words, builder),
        };
        // What is missing may be on a line that failed to parse, which has had its error.
        if let Err(error) = outcome
            && !script.is_broken()
        {
            problems.push(Diagnostic::error(format!("cannot `--set {name}`: {}", error.to_line())));
        }
    }
}

fn add_scene_track(
    name: &str,
    value: &SetValue,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    let Some(track) = builder.add_named_track(&unplaced(name), TrackOrigin::Set, problems) else {
        return;
    };
    match value {
        SetValue::Value(value) => builder.set_constant(track, *value),
        SetValue::Text(words) => replace_with_words(track, words, builder),
    }
}

fn set_value(name: &str, value: Value, builder: &mut GraphBuilder) -> Result<(), Diagnostic> {
    // A MARK has no track, and the parser has applied its new value already.
    if value.size() == 1 && is_mark(name, &builder.graph) {
        return Ok(());
    }
    if text_named(name, &builder.graph).is_some() {
        let hint = format!("put its words in double quotes, as in `{name}=\"Take 2\"`");
        return Err(Diagnostic::error("it is a TEXT").help(hint));
    }

    let track = settable_track(name, value, &builder.graph)?;
    stop_derived_tracks(track, builder);
    replace_with_constant(track, value, builder);
    Ok(())
}

fn set_text(name: &str, words: &str, builder: &mut GraphBuilder) -> Result<(), Diagnostic> {
    let graph = &builder.graph;
    let Some(track) = text_named(name, graph) else {
        let size = if is_mark(name, graph) { 1 } else { graph.size_of(graph.probe(name)?)? };
        return Err(Diagnostic::error(format!("it is {}, not a text", describe_size(size))));
    };
    replace_with_words(track, words, builder);
    Ok(())
}

fn is_mark(name: &str, graph: &Graph) -> bool {
    graph.marks.iter().any(|(mark, _)| mark == name)
}

fn text_named(name: &str, graph: &Graph) -> Option<TrackId> {
    match graph.names.get(name) {
        Some(&Entity::Track(track)) if graph.tracks[track].is_text() => Some(track),
        _ => None,
    }
}

/// Makes a track a TEXT with one text, which is exactly `words`.
fn replace_with_words(track: TrackId, words: &str, builder: &mut GraphBuilder) {
    replace_with_constant(track, Value::ZERO, builder);
    builder.graph.tracks[track].texts = vec![vec![Phrase::Words(words.to_owned())]];
}

fn replace_with_constant(track: TrackId, value: Value, builder: &mut GraphBuilder) {
    let former_needs = needs_at_any_time(&builder.graph, Step::Track(track));
    builder.graph.tracks[track].former_needs = former_needs;
    builder.set_constant(track, value);
}

/// The track that `name` means, if it can take `value`.
fn settable_track(name: &str, value: Value, graph: &Graph) -> Result<TrackId, Diagnostic> {
    let probe = graph.probe(name)?;
    let (Some(track), None) = (graph.track_of(probe), probe.part) else {
        return Err(Diagnostic::error("only a whole track or channel can be set"));
    };

    if let Some(Ok(target)) = channel_named(graph, name) {
        check_value(target.channel, &Span::default().holding(value))?;
    } else if let Some(size) = graph.tracks[track].size
        && size != value.size()
    {
        let message = format!("it is {}, not {}", describe_size(size), describe_size(value.size()));
        return Err(Diagnostic::error(message));
    }
    Ok(track)
}

/// A PATH that is replaced keeps its length and its first direction, and covers no distance.
fn stop_derived_tracks(path: TrackId, builder: &mut GraphBuilder) {
    for id in builder.graph.tracks.indices() {
        let track = &builder.graph.tracks[id];
        if track.origin.path() == Some(path)
            && let Some(curve) = track.curve()
        {
            let first_value = curve.at(curve.shape.interval().first);
            builder.set_constant(id, first_value);
        }
    }
}
