//! Warns of tracks that the scene never uses, with the likeliest reason for each.

use std::collections::{BTreeSet, HashMap};

use super::placeholders::splits_word;
use crate::diagnostic::{Diagnostic, Problems, nearest, quoted};
use crate::pov::{Lexer, is_reserved, is_reserved_in_3_8};
use crate::scene::edits::Edits;
use crate::scene::files::SceneFiles;
use crate::script::family_of;
use crate::source::Source;
use crate::timeline::{Graph, PartialTimeline, Query, TrackId};

/// Looking for a reason means searching the whole template, so only the first few tracks get one.
const MOST_EXPLAINED: usize = 20;

/// Warns of each track that none of `code_queries` needs.
pub fn warn_of_unused(
    files: &SceneFiles,
    timeline: &PartialTimeline,
    code_queries: &[Query],
    edits: &Edits,
    problems: &mut Problems,
) {
    let graph = &timeline.graph;
    let unused = one_for_each_family(graph, timeline.unused_tracks(code_queries.iter().copied()));
    if unused.is_empty() {
        return;
    }
    let queries_with_comments = edits.queries().chain(code_queries.iter().copied());
    let unused_even_in_comments =
        BTreeSet::from_iter(timeline.unused_tracks(queries_with_comments));
    let words: BTreeSet<&str> = Lexer::new(&files.main).map(|token| token.word()).collect();

    for (index, id) in unused.into_iter().enumerate() {
        let track = &graph.tracks[id];
        let reason =
            if index < MOST_EXPLAINED { explain(files, graph, &track.name, &words) } else { None };
        // A value in a comment may be all that was wanted.
        if reason.is_none() && !unused_even_in_comments.contains(&id) {
            continue;
        }

        let name = family_name(graph, id).unwrap_or(&track.name);
        let warning = Diagnostic::warning(format!("the template never uses {}", quoted(name)));
        let hint = "put its name where the scene needs its value, or remove the track";
        problems.push(warning.at(track.span).help(hint).prefer_help(reason));
        if let Some(warning) = reserved_name_warning(&track.name) {
            problems.push(warning.at(track.span));
        }
    }
}

fn family_name(graph: &Graph, track: TrackId) -> Option<&str> {
    let (name, _) = family_of(&graph.tracks[track].name)?;
    if graph.families.contains_key(name) { Some(name) } else { None }
}

/// Leaves out the members of families, but for the last member of a family that is wholly unused.
/// A scene need not show the whole of a family, and one warning does for all of it.
fn one_for_each_family(graph: &Graph, unused: Vec<TrackId>) -> Vec<TrackId> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let mut kept = Vec::new();
    for track in unused {
        if let Some(family) = family_name(graph, track) {
            let count = counts.entry(family).or_default();
            *count += 1;
            if *count != graph.families[family].members.len() {
                continue;
            }
        }
        kept.push(track);
    }
    kept
}

/// The likeliest reason why a track is unused. `words` are those of the main file.
fn explain(
    files: &SceneFiles,
    graph: &Graph,
    name: &str,
    words: &BTreeSet<&str>,
) -> Option<String> {
    explain_as_channel(graph, name)
        .or_else(|| explain_by_includes(files, name))
        .or_else(|| explain_as_misspelling(graph, name, words))
}

fn explain_as_channel(graph: &Graph, name: &str) -> Option<String> {
    let (bone, _) = name.split_once('.')?;
    if graph.names.contains_key(bone) {
        return Some(format!(
            "nothing in the template follows that bone; place a shape with `{bone}.world`"
        ));
    }
    let similar = nearest(bone, graph.bone_names())?;
    Some(format!("did you mean a channel of the bone `{similar}`?"))
}

fn explain_by_includes(files: &SceneFiles, name: &str) -> Option<String> {
    let main = files.main.id;
    if let Some(file) = files.declaring(name).find(|&file| file != main) {
        return Some(format!(
            "{} declares it, but in a macro, or not as a value that kf can replace; try MOVE or REPLACE",
            files.file_name(file)
        ));
    }

    let mut includes = files.own_files().filter(|&file| file != main);
    let file_name = files.file_name(includes.find(|&file| has_in_code(&files.source(file), name))?);
    Some(format!(
        "it is only in the included file {file_name}; add the line `TEMPLATE:{file_name}`"
    ))
}

fn explain_as_misspelling(graph: &Graph, name: &str, words: &BTreeSet<&str>) -> Option<String> {
    if let Some(longer) = words.iter().find(|word| word.len() > name.len() && word.contains(name)) {
        return Some(format!(
            "it is only inside the longer word {}; correct the name, or pass `--substring`",
            quoted(longer)
        ));
    }
    let unknown_words =
        words.iter().copied().filter(|word| !graph.names.contains_key(*word) && !is_reserved(word));
    let similar = nearest(name, unknown_words)?;
    Some(format!("did you mean `{similar}`, which the template has?"))
}

/// Whether a name, which may be several tokens, stands whole in a file's code.
fn has_in_code(source: &Source, name: &str) -> bool {
    let bytes = source.bytes();
    if memchr::memmem::find(bytes, name.as_bytes()).is_none() {
        return false;
    }
    Lexer::new(source).code().any(|token| {
        let start = token.span.start;
        bytes[start..].starts_with(name.as_bytes()) && !splits_word(bytes, start + name.len())
    })
}

/// The warning for a track whose name is one of POV-Ray's own words.
pub fn reserved_name_warning(name: &str) -> Option<Diagnostic> {
    let program = if is_reserved(name) {
        "POV-Ray"
    } else if is_reserved_in_3_8(name) {
        "POV-Ray 3.8"
    } else {
        return None;
    };
    let message =
        format!("{program} reserves the word `{name}`, and kf replaces it wherever it stands");
    Some(Diagnostic::warning(message).help(format!("rename the track, for example to `My_{name}`")))
}
