//! What the passes for CAMERA, MOVE and REPLACE have in common.

use std::collections::BTreeMap;

use crate::diagnostic::Problems;
use crate::scene::edits::Edits;
use crate::scene::files::SceneFiles;
use crate::scene::fill::{Fill, value_of};
use crate::source::Span;
use crate::timeline::{Query, SceneOverride, TrackId, option_given_twice};

/// The track of each option of a CAMERA or a MOVE, by the option's name.
pub type OptionTracks = BTreeMap<&'static str, TrackId>;

/// Joins the options of several lines about one thing. No option may be given twice.
pub fn join_options(lines: &[&SceneOverride], problems: &mut Problems) -> OptionTracks {
    let mut tracks = BTreeMap::new();
    let mut spans = BTreeMap::new();
    for &(option, track) in lines.iter().flat_map(|line| &line.values) {
        tracks.insert(option.value, track);
        if let Some(first) = spans.insert(option.value, option.span) {
            problems.push(option_given_twice(option, first));
        }
    }
    tracks
}

/// What the scene's code asks of the timeline, leaving out its comments. This counts the CAMERA,
/// MOVE and REPLACE lines whether or not they have been bound yet.
pub fn code_queries(edits: &Edits, lines: &[SceneOverride]) -> Vec<Query> {
    let in_code = edits.fills.iter().filter(|fill| !matches!(fill, Fill::ValueInComment(_)));
    let mut queries: Vec<Query> = in_code.filter_map(Fill::query).collect();
    for line in lines {
        queries.extend(line.values.iter().map(|&(_, track)| value_of(track)));
        if let Some(bone) = line.bone {
            queries.push(Query::Deform(bone.value));
        }
    }
    queries
}

/// Puts a call to a macro around the code of an object. `opening` ends with the call's bracket.
pub fn insert_call(files: &SceneFiles, edits: &mut Edits, object: Span, opening: String) {
    let source = files.source(object.file);
    edits.insert(&source, object.start, [Fill::Text(opening)]);
    edits.insert(&source, object.end, [Fill::text(")")]);
}
