//! Tracks that the template declares: their values become slots, and their names stay.

use std::collections::BTreeMap;

use super::scan::Scan;
use super::{Binder, declaration};
use crate::diagnostic::Diagnostic;
use crate::formula::describe_size;
use crate::scene::Fill;
use crate::source::Span;
use crate::timeline::{Quantity, Query, TrackId};

impl Binder<'_> {
    pub(super) fn bind_declarations(&mut self, scan: &Scan) {
        for &(track, span) in &scan.clashes {
            let name = &self.graph.tracks[track].name;
            let error = Diagnostic::error(format!(
                "`{name}` is a macro, a loop's counter or a function's parameter here, but the \
                 script animates it"
            ));
            self.problems.push(error.at(span).help("rename one of them"));
        }
        let mut by_track: BTreeMap<TrackId, Vec<Span>> = BTreeMap::new();
        scan.declarations
            .iter()
            .for_each(|&(track, name)| by_track.entry(track).or_default().push(name));
        for (track, names) in by_track {
            self.declared.insert(track);
            let query = Query::Value(Quantity::Track(track).into());
            let name = &self.graph.tracks[track].name;
            let mut warning = Diagnostic::warning(format!(
                "the template declares `{name}` {} times",
                names.len()
            ));
            for (index, &span) in names.iter().enumerate() {
                let Some(declared) = self.problems.note(declaration::read(self.source, span))
                else {
                    continue;
                };
                let replaced = names.len() == 1 || !declared.mentions_itself;
                if replaced {
                    self.check_size(track, span, declared.size);
                    self.edits.replace(
                        self.source,
                        declared.value,
                        vec![Fill::Query { query, guarded: declared.guarded }],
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
                self.problems.push(
                    warning.help("to animate only one of them, give that one a name of its own"),
                );
            }
        }
        self.slots().sort_by_key(|slot| slot.span);
    }

    pub(super) fn warn_of_tests(&mut self, scan: &Scan) {
        for &(track, span) in scan.tests.iter().filter(|(track, _)| !self.declared.contains(track))
        {
            let name = &self.graph.tracks[track].name;
            let warning =
                Diagnostic::warning(format!("`{name}` becomes a number here, so this test fails"));
            self.problems.push(
                warning
                    .at(span)
                    .help(format!("add `#declare {name} = 0;` above, and kf sets that instead")),
            );
        }
    }

    fn check_size(&mut self, track: TrackId, name: Span, declared: usize) {
        let probe = Quantity::Track(track).into();
        if let Ok(size) = self.graph.size_of(probe)
            && self.graph.has_size(probe)
            && size < declared
        {
            let message = format!(
                "this is declared with {declared} parts, but its track is {}",
                describe_size(size)
            );
            let hint = format!("give the track {declared} parts, or the others are lost");
            self.problems.push(Diagnostic::warning(message).at(name).help(hint));
        }
    }
}
