//! Tracks and placeholders in a scene's includes.

use std::collections::HashSet;
use std::sync::Arc;

use super::Binder;
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::pov::{Declaration, Lexer, declarations};
use crate::script::Script;
use crate::source::{Source, Span};
use crate::timeline::{Origin, TrackId};

impl Binder<'_> {
    /// The main file, and those that TEMPLATE lines name.
    pub(super) fn templates(&mut self, script: &Script) -> Vec<Arc<Source>> {
        let mut templates = vec![Arc::clone(&self.files.main)];
        for line in script.templates() {
            match self.files.named(&line.file) {
                Ok(source) if templates.iter().all(|known| known.id != source.id) => {
                    templates.push(source)
                }
                Ok(_) => {}
                Err(error) if !line.may_be_note => self.problems.push(error),
                Err(error) if line.file.value.ends_with(".inc") => {
                    self.problems.push(error.into_warning("this line is ignored"))
                }
                Err(_) => {}
            }
        }
        templates
    }

    /// The places where files that are not templates declare `name`, outside macros.
    pub(super) fn declared_in_includes(
        &self,
        name: &str,
        templates: &[Arc<Source>],
        wanted: impl Fn(&Declaration<'_>) -> bool,
    ) -> Vec<Span> {
        let mut places = Vec::new();
        for source in self
            .files
            .declaring(name)
            .iter()
            .filter(|source| templates.iter().all(|template| template.id != source.id))
        {
            let found = declarations(Lexer::new(source))
                .into_iter()
                .filter(|found| found.name.word() == name && !found.in_macro);
            places.extend(found.filter(&wanted).map(|found| found.name.span));
        }
        places
    }

    /// A `--set` of a name that is not the script's must find a declaration.
    pub(super) fn check_sets(&mut self) {
        let graph = &self.draft.graph;
        for (_, track) in graph
            .tracks
            .iter_enumerated()
            .filter(|(id, track)| track.origin == Origin::Set && !self.declared.contains_key(id))
        {
            let declared = self.files.survey().walk.files.iter().flat_map(|file| &file.declared);
            let hint = did_you_mean(
                &track.name,
                graph
                    .names
                    .keys()
                    .filter(|name| **name != track.name)
                    .chain(declared)
                    .map(String::as_str),
            );
            let message = format!(
                "cannot `--set {0}`: the script has no `{0}`, and the scene declares no such value",
                track.name
            );
            self.problems.push(Diagnostic::error(message).prefer_help(hint));
        }
    }

    /// A track that no template uses drives the declaration of its name in an include.
    pub(super) fn drive_includes(&mut self, templates: &[Arc<Source>]) {
        let graph = &self.draft.graph;
        let placed: HashSet<TrackId> =
            self.edits.fills.iter().filter_map(|fill| fill.query()?.track()).collect();
        let is_loose = |track: &TrackId| {
            matches!(graph.tracks[*track].origin, Origin::Set | Origin::Constant)
                && !placed.contains(track)
        };
        for track in graph
            .unused_tracks(self.code_queries())
            .into_iter()
            .chain(graph.tracks.indices().filter(is_loose))
        {
            let mut names =
                self.declared_in_includes(&graph.tracks[track].name, templates, |_| true);
            let sources = self.files.finder.sources();
            // A scene's own `Brass` is meant, rather than the one in `colors.inc` that it replaces.
            let is_own =
                |name: &Span| !self.files.finder.options.is_standard(&sources.path(name.file));
            if names.iter().any(is_own) || graph.tracks[track].origin == Origin::Constant {
                names.retain(is_own);
            }
            // Otherwise the track is only unused, and gets that warning.
            if !names.is_empty()
                && names.iter().all(|name| {
                    Self::check_drivable(
                        &sources.get(name.file),
                        *name,
                        graph.tracks[track].is_text(),
                    )
                    .is_ok()
                })
            {
                self.drive_declarations(track, &names);
                self.declared.insert(track, names);
            }
        }
    }
}
