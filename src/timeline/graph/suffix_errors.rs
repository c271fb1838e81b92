//! The errors for a track's or a bone's name that is followed by a suffix that it does not have.

use super::Graph;
use crate::diagnostic::{Diagnostic, did_you_mean, nearest, quoted};
use crate::formula::unknown_part;
use crate::rig::{BoneId, Channel};
use crate::timeline::ids::TrackId;
use crate::timeline::query::{BONE_TOKENS, BodyToken, Entity, FigureToken};
use crate::timeline::track::TrackOrigin;

const PATH_SUFFIXES: [&str; 3] = ["direction", "length", "distance"];

pub fn unknown_track_suffix(graph: &Graph, track: TrackId, suffix: &str) -> Diagnostic {
    if graph.tracks[track].is_text() {
        return Diagnostic::error("a TEXT has no parts");
    }
    let hint = match nearest(suffix, PATH_SUFFIXES) {
        Some(near) if !is_path(graph, track) => Some(format!("only a PATH has a `{near}`")),
        _ => did_you_mean(suffix, PATH_SUFFIXES),
    };
    unknown_part(suffix).prefer_help(hint)
}

fn is_path(graph: &Graph, track: TrackId) -> bool {
    let name = format!("{}.direction", graph.tracks[track].name);
    let Some(&Entity::Track(direction)) = graph.names.get(&name) else { return false };
    graph.tracks[direction].origin == TrackOrigin::Heading(track)
}

pub fn unknown_bone_suffix(graph: &Graph, bone: BoneId, suffix: &str) -> Diagnostic {
    let rigged = &graph.bones[bone];
    let name = &rigged.bone.name;
    if suffix.is_empty() && graph.trajectory_of(bone).is_some() {
        return Diagnostic::error(format!("`{name}` is a trajectory, not a value"))
            .help(format!("say what of it, such as `{name}[1]` or `{name}.step`"));
    }
    if suffix.is_empty() && rigged.body.is_some() {
        return Diagnostic::error(format!("`{name}` is a body, not a value"))
            .help(format!("say what of it, such as `{name}.position`"));
    }
    if suffix.is_empty() && graph.player_carried_by(bone).is_some() {
        return Diagnostic::error(format!("`{name}` is a figure, not a value"))
            .help(format!("say what of it, such as `{name}.position`"));
    }
    if suffix.is_empty() {
        return Diagnostic::error(format!("`{name}` is a bone, not a value"))
            .help(format!("say what of it, such as `{name}.tail` or `{name}.angle`"));
    }

    let shown = quoted(suffix);
    if FigureToken::ALL.iter().any(|token| token.name() == suffix) {
        return Diagnostic::error(format!("`{name}` has no token {shown}"))
            .help("a MODEL has it, and so does a MOTION that has a PLAY; any bone has `head`");
    }
    let error = if rigged.is_top_of_figure() {
        Diagnostic::error(format!("`{name}` has no joint or token {shown}"))
            .help("`kf inspect` lists a recording's joints")
    } else {
        Diagnostic::error(format!("`{name}` has no token {shown}"))
            .help(format!("a bone has {} and its channels", BONE_TOKENS.join(", ")))
    };
    match guess_bone_suffix(graph, bone, suffix) {
        Some(guess) => error.help(format!("did you mean `{name}.{guess}`?")),
        None => error,
    }
}

/// The token, channel or joint that is nearest to `suffix`, or else to its first word.
fn guess_bone_suffix<'a>(graph: &'a Graph, bone: BoneId, suffix: &str) -> Option<&'a str> {
    let mut known = Vec::from(BONE_TOKENS);
    known.extend(Channel::ALL.map(Channel::name));
    if graph.player_carried_by(bone).is_some() {
        known.extend(FigureToken::ALL.map(FigureToken::name));
    }
    if graph.bones[bone].body.is_some() {
        known.extend(BodyToken::ALL.map(BodyToken::name));
    }
    known.extend(dotted_names_under(graph, bone));

    if let Some(guess) = nearest(suffix, known.iter().copied()) {
        return Some(guess);
    }
    let first_word = suffix.split('.').next()?;
    if BONE_TOKENS.contains(&first_word) {
        return None;
    }
    nearest(first_word, known)
}

/// What follows the bone's name in each name that starts with it and a dot.
///
/// Only a figure's joints and morph targets, a trajectory's tracks, and the measures of a PATH on a
/// channel have such names. Other bones skip the search, which a FOR could repeat for many bones.
fn dotted_names_under(graph: &Graph, bone: BoneId) -> Vec<&str> {
    let rigged = &graph.bones[bone];
    let has_path = rigged.channels.into_iter().flatten().any(|track| is_path(graph, track));
    if !rigged.is_top_of_figure() && !has_path && graph.trajectory_of(bone).is_none() {
        return Vec::new();
    }
    let names = graph.names.keys();
    names.filter_map(|name| name.strip_prefix(&rigged.bone.name)?.strip_prefix('.')).collect()
}
