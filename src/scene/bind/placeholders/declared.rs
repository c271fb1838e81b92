//! Tracks that the scene declares: their values become slots, and their names stay.

use super::scan::Scan;
use super::{FileBinder, declaration};
use crate::diagnostic::Diagnostic;
use crate::formula::describe_size;
use crate::scene::Fill;
use crate::scene::bind::Binder;
use crate::source::{Source, Span};
use crate::timeline::{Quantity, Query, TrackId};

impl Binder<'_> {
    /// `names` are the places of the track's name in each of its declarations.
    pub(in crate::scene::bind) fn drive_declarations(&mut self, track: TrackId, names: &[Span]) {
        let name = &self.draft.graph.tracks[track].name;
        let is_text = self.draft.graph.tracks[track].is_text();
        let mut warning =
            Diagnostic::warning(format!("the template declares `{name}` {} times", names.len()));
        for (index, &span) in names.iter().enumerate() {
            let source = self.files.finder.sources().get(span.file);
            let Some(declared) = self.problems.note(declaration::read(&source, span, is_text))
            else {
                continue;
            };
            let replaced = names.len() == 1 || !declared.mentions_itself;
            if replaced && is_text {
                self.edits.replace(
                    &source,
                    declared.value,
                    vec![Fill::Query { query: Query::Text(track), guarded: false }],
                );
            } else if replaced {
                let size = self.check_size(track, span, declared.size);
                // Five parts make a colour by themselves.
                let prefix = [(1, "rgb "), (3, "rgb "), (4, "rgbf ")]
                    .into_iter()
                    .find(|(parts, _)| Some(*parts) == size);
                let prefix = prefix
                    .filter(|_| !declared.has_prefix && self.files.is_colour(&declared.tokens))
                    .map(|(_, word)| Fill::text(word));
                let value = Fill::value_of(track, declared.has_prefix || prefix.is_some());
                self.edits.replace(
                    &source,
                    declared.value,
                    prefix.into_iter().chain([value]).collect(),
                );
            }
            if index < 20 {
                warning = warning.label(
                    span,
                    if replaced { "replaced" } else { "left alone: it uses its own value" },
                );
            }
        }
        if names.len() > 1 {
            self.problems
                .push(warning.help("to animate only one of them, give that one a name of its own"));
        }
    }

    /// Whether kf can replace the value of the declaration whose name is here.
    pub(in crate::scene::bind) fn check_drivable(
        source: &Source,
        name: Span,
        is_text: bool,
    ) -> Result<(), Diagnostic> {
        declaration::read(source, name, is_text).map(drop)
    }

    /// Returns the track's size.
    fn check_size(&mut self, track: TrackId, name: Span, declared: usize) -> Option<usize> {
        let (graph, probe) = (&self.draft.graph, Quantity::Track(track).into());
        let size = graph.size_of(probe).ok().filter(|_| graph.has_size(probe))?;
        if size < declared {
            let message = format!(
                "this is declared with {declared} parts, but its track is {}",
                describe_size(size)
            );
            let hint = format!("give the track {declared} parts, or the others are lost");
            self.problems.push(Diagnostic::warning(message).at(name).help(hint));
        }
        Some(size)
    }
}

impl FileBinder<'_> {
    /// Finds the places where POV-Ray needs a name, and would be given a number.
    pub(super) fn check_bindings(&mut self, scan: &Scan) {
        let name = |track: TrackId| &self.graph.tracks[track].name;
        for &(track, span) in &scan.clashes {
            let error = Diagnostic::error(format!(
                "`{}` is a macro, a loop's counter or a function's parameter here, but the script animates it",
                name(track)
            ));
            self.problems.push(error.at(span).help("rename one of them"));
        }
        for &(track, span) in &scan.assignments {
            let problem = match self.declared.contains_key(&track) {
                true => Diagnostic::warning(format!(
                    "the scene gives `{}` a value of its own here, in place of the track's",
                    name(track)
                )),
                false => Diagnostic::error(format!(
                    "the scene gives `{}` a value of its own here, but the script animates it",
                    name(track)
                )),
            };
            self.problems.push(problem.at(span).help("rename one of them"));
        }
        for &(track, span) in
            scan.tests.iter().filter(|(track, _)| !self.declared.contains_key(track))
        {
            let warning = Diagnostic::warning(format!(
                "`{}` becomes a number here, so this test fails",
                name(track)
            ));
            self.problems.push(warning.at(span).help(format!(
                "add `#declare {} = 0;` above, and kf sets that instead",
                name(track)
            )));
        }
    }
}
