//! Warnings about tracks that change less of the scene than was meant, or more.

use std::collections::BTreeSet;

use super::declarations::DeclaredTracks;
use super::overrides::code_queries;
use super::unused::{reserved_name_warning, warn_of_unused};
use crate::dependencies::SceneDependencies;
use crate::diagnostic::{Diagnostic, Problems};
use crate::pov::Declaration;
use crate::scene::edits::Edits;
use crate::scene::files::SceneFiles;
use crate::source::{FileId, Span};
use crate::timeline::{PartialTimeline, Query, TrackId, TrackOrigin};

/// How many tokens of a declared value are searched for its own name.
const LONGEST_VALUE: usize = 200;

/// Checks how the bound scene uses each of the script's tracks.
pub fn check_tracks(
    files: &SceneFiles,
    templates: &[FileId],
    timeline: &PartialTimeline,
    declared: &DeclaredTracks,
    edits: &Edits,
    problems: &mut Problems,
) {
    let graph = &timeline.graph;
    let in_slots: BTreeSet<TrackId> = edits.queries().filter_map(|query| query.track()).collect();
    let code_queries = code_queries(edits, &timeline.overrides);

    // Looking into includes means outlining the scene, which one with no includes is spared.
    if memchr::memmem::find(files.main.bytes(), b"include").is_some() {
        for &track in in_slots.iter().filter(|track| !declared.contains_key(track)) {
            warn_if_undriven(files, templates, &graph.tracks[track].name, problems);
        }
    }
    for &track in &in_slots {
        let track = &graph.tracks[track];
        if track.origin != TrackOrigin::Set
            && let Some(warning) = reserved_name_warning(&track.name)
        {
            problems.push(warning.at(track.span));
        }
    }
    warn_of_unused(files, timeline, &code_queries, edits, problems);
    warn_of_unread(files, timeline, declared, &code_queries, problems);
    for (&track, names) in declared {
        warn_if_redeclared(files, templates, &graph.tracks[track].name, names, problems);
    }
}

/// Warns if a name is replaced in a template while one of the user's includes declares it, because
/// that declaration is left alone.
fn warn_if_undriven(files: &SceneFiles, templates: &[FileId], name: &str, problems: &mut Problems) {
    let declarations = files.find_declarations(name, templates, |_| true);
    let Some(&own) = declarations.iter().find(|span| !files.is_standard(span.file)) else { return };

    let message =
        format!("`{name}` is replaced in the template, but this declaration keeps its value");
    let file_name = files.file_name(own.file);
    let hint = format!("to drive the declaration instead, add the line `TEMPLATE:{file_name}`");
    problems.push(Diagnostic::warning(message).at(own).help(hint));
}

/// Warns of each track that only drives a declaration which nothing reads.
fn warn_of_unread(
    files: &SceneFiles,
    timeline: &PartialTimeline,
    declared: &DeclaredTracks,
    code_queries: &[Query],
    problems: &mut Problems,
) {
    let graph = &timeline.graph;
    let mut unread: BTreeSet<TrackId> = declared.keys().copied().collect();
    unread.retain(|&track| !may_read(files.dependencies(), &graph.tracks[track].name));
    if unread.is_empty() {
        return;
    }

    let mut other_queries = code_queries.to_vec();
    other_queries.retain(|query| query.track().is_none_or(|track| !unread.contains(&track)));
    for track in timeline.unused_tracks(other_queries) {
        if unread.contains(&track) {
            let name = &graph.tracks[track].name;
            let message = format!(
                "the scene declares `{name}` but never reads it, so its track changes nothing"
            );
            let hint = "the scene may have the value written out instead; REPLACE or CAMERA can drive that";
            problems.push(Diagnostic::warning(message).at(declared[&track][0]).help(hint));
        }
    }
}

/// Whether the scene mentions a name, or has code that kf cannot see and that might.
fn may_read(dependencies: &SceneDependencies, name: &str) -> bool {
    dependencies.has_unseen_code
        || dependencies.uncacheable_reason.is_some()
        || dependencies.code.builds_words()
        || dependencies.mentions_any(&[name])
}

/// Warns if a later include overrules the main file's declaration of a track.
fn warn_if_redeclared(
    files: &SceneFiles,
    templates: &[FileId],
    name: &str,
    declarations: &[Span],
    problems: &mut Problems,
) {
    let in_main = declarations.iter().filter(|span| span.file == files.main.id);
    let Some(&last_in_main) = in_main.max() else { return };

    let overruling = files.find_declarations(name, templates, overrules);
    let dependencies = files.dependencies();
    let later =
        overruling.iter().find(|span| is_included_after(dependencies, span.file, last_in_main));
    if let Some(&later) = later {
        let message =
            format!("an include declares `{name}` again, so its track changes nothing after that");
        let hint = "remove the template's declaration, and kf drives the include's instead";
        let warning = Diagnostic::warning(message).at(last_in_main);
        problems.push(warning.label(later, "this one wins").help(hint));
    }
}

/// Whether a declaration ignores any earlier value of its name.
fn overrules(declaration: &Declaration<'_>) -> bool {
    let tokens = declaration.value.clone().take(LONGEST_VALUE);
    let mut value = tokens.take_while(|token| !token.is_any(b";#"));
    !declaration.is_default && !value.any(|token| token.bytes == declaration.name.bytes)
}

/// Whether an `#include` that comes after `place`, in the same file, leads to `included`.
fn is_included_after(dependencies: &SceneDependencies, included: FileId, place: Span) -> bool {
    let includers = dependencies.with_includers([included]);
    dependencies.references.iter().any(|reference| {
        let keyword = reference.site.keyword;
        let is_later = keyword.file == place.file && keyword > place;
        is_later && reference.includes.iter().any(|(_, file)| includers.contains(file))
    })
}
