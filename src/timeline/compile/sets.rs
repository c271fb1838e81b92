//! `--set`: replaces tracks with constants.

use std::collections::HashSet;

use super::builder::GraphBuilder;
use super::channels::{BoneChannel, channel_named, check_value};
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::describe_size;
use crate::math::Value;
use crate::script::{Name, Script, is_identifier};
use crate::source::Span;
use crate::timeline::dependencies::needs_at_any_time;
use crate::timeline::step::Step;
use crate::timeline::{Graph, TrackId, TrackOrigin};

/// A name from the command line, which is in no file.
fn unplaced(name: &str) -> Name {
    Span::default().holding(name.to_owned())
}

/// Adds a track for each morph target that is set but has none, for [`apply_sets`] to replace.
pub fn add_undriven_morphs(
    sets: &[(String, Value)],
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for (name, value) in sets {
        if !builder.graph.morphs_named(name).is_empty()
            && !builder.names.is_declared(name)
            && let Some(track) =
                builder.add_named_track(&unplaced(name), TrackOrigin::BoneOption, problems)
        {
            builder.set_constant(track, value.map(|_| 0.0));
        }
    }
}

/// The channels of bones that are set.
pub fn set_channels(sets: &[(String, Value)], graph: &Graph) -> HashSet<BoneChannel> {
    sets.iter().filter_map(|(name, _)| channel_named(graph, name)?.ok()).collect()
}

/// Replaces each track that is set. If the script `has_scene`, a name that it lacks gets a new
/// track, for the scene to declare.
pub fn apply_sets(
    sets: &[(String, Value)],
    has_scene: bool,
    script: &Script,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for (name, value) in sets {
        if has_scene && is_identifier(name) && !builder.names.is_declared(name) {
            add_scene_track(name, *value, builder, problems);
            continue;
        }

        // What is missing may be on a line that failed to parse, which has had its error.
        if let Err(error) = set_value(name, *value, builder)
            && !script.is_broken()
        {
            problems.push(Diagnostic::error(format!("cannot `--set {name}`: {}", error.to_line())));
        }
    }
}

fn add_scene_track(name: &str, value: Value, builder: &mut GraphBuilder, problems: &mut Problems) {
    if let Some(track) = builder.add_named_track(&unplaced(name), TrackOrigin::Set, problems) {
        builder.set_constant(track, value);
    }
}

fn set_value(name: &str, value: Value, builder: &mut GraphBuilder) -> Result<(), Diagnostic> {
    // A MARK has no track, and the parser has applied its new value already.
    if value.size() == 1 && builder.graph.marks.iter().any(|(mark, _)| mark == name) {
        return Ok(());
    }
    let track = settable_track(name, value, &builder.graph)?;
    stop_derived_tracks(track, builder);
    replace_with_constant(track, value, builder);
    Ok(())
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
