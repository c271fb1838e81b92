//! Includes as templates, and tracks that drive the declarations in includes.

use std::collections::HashSet;

use super::declarations::{DeclaredTracks, drive_track};
use super::declared_value::DeclaredValue;
use super::overrides::code_queries;
use crate::diagnostic::{Diagnostic, Problems, did_you_mean};
use crate::scene::edits::Edits;
use crate::scene::files::SceneFiles;
use crate::script::Script;
use crate::source::{FileId, Span};
use crate::timeline::{Graph, PartialTimeline, TrackId, TrackOrigin};

/// The files that may have placeholders: the main file, and those that TEMPLATE lines name.
pub fn find_templates(files: &SceneFiles, script: &Script, problems: &mut Problems) -> Vec<FileId> {
    let mut templates = Vec::new();
    // The stage is kf's own text, in which a script's names stand for nothing.
    if script.source.is_some() {
        templates.push(files.main.id);
    }
    for line in script.templates() {
        match files.named(&line.file) {
            Ok(file) if templates.contains(&file) => {}
            Ok(file) => templates.push(file),
            Err(error) if !line.may_be_note => problems.push(error),
            Err(error) if line.file.value.ends_with(".inc") => {
                problems.push(error.into_warning("this line is ignored"));
            }
            Err(_) => {}
        }
    }
    templates
}

/// Lets each track that no template uses drive the declarations of its name in other files.
pub fn drive_declarations(
    files: &SceneFiles,
    templates: &[FileId],
    timeline: &PartialTimeline,
    edits: &mut Edits,
    problems: &mut Problems,
) -> DeclaredTracks {
    let graph = &timeline.graph;
    let mut declared = DeclaredTracks::new();
    for track in tracks_outside_templates(timeline, edits) {
        let names = declarations_to_drive(files, templates, graph, track);
        // A track whose declarations cannot all be driven is merely unused, and gets that warning.
        let is_drivable = names
            .iter()
            .all(|&name| DeclaredValue::read(&files.source(name.file), name, graph, track).is_ok());
        if !names.is_empty() && is_drivable {
            drive_track(files, graph, track, &names, edits, problems);
            declared.insert(track, names);
        }
    }
    declared
}

/// The tracks that nothing uses, and the constants and `--set` values that are in no template.
fn tracks_outside_templates(timeline: &PartialTimeline, edits: &Edits) -> Vec<TrackId> {
    let graph = &timeline.graph;
    let in_templates: HashSet<TrackId> =
        edits.queries().filter_map(|query| query.track()).collect();

    let mut tracks = timeline.unused_tracks(code_queries(edits, &timeline.overrides));
    for (id, track) in graph.tracks.iter_enumerated() {
        if matches!(track.origin, TrackOrigin::Set | TrackOrigin::Constant)
            && !in_templates.contains(&id)
        {
            tracks.push(id);
        }
    }
    tracks
}

/// The place of a track's name in each of the declarations that it is meant for.
fn declarations_to_drive(
    files: &SceneFiles,
    templates: &[FileId],
    graph: &Graph,
    track: TrackId,
) -> Vec<Span> {
    let track = &graph.tracks[track];
    let mut names = files.find_declarations(&track.name, templates, |_| true);

    // A scene's own `Brass` is meant, and not the one in `colors.inc` that it replaces.
    let has_own = names.iter().any(|name| !files.is_standard(name.file));
    if has_own || track.origin == TrackOrigin::Constant {
        names.retain(|name| !files.is_standard(name.file));
    }
    names
}

/// Reports each `--set` of a name that is neither the script's nor declared in the scene.
pub fn check_sets(
    files: &SceneFiles,
    graph: &Graph,
    declared: &DeclaredTracks,
    problems: &mut Problems,
) {
    for (id, track) in graph.tracks.iter_enumerated() {
        if track.origin != TrackOrigin::Set || declared.contains_key(&id) {
            continue;
        }
        let name = &track.name;
        let script_names = graph.names.keys().map(String::as_str).filter(|other| other != name);
        let hint = did_you_mean(name, script_names.chain(files.declared_names()));
        let message = format!(
            "cannot `--set {name}`: the script has no `{name}`, and the scene declares no such value"
        );
        problems.push(Diagnostic::error(message).prefer_help(hint));
    }
}
