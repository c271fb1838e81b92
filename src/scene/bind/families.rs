//! A family inside POV-Ray's own loops: its members are declared as an array on the scene's first line.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Binder;
use crate::diagnostic::Diagnostic;
use crate::pov::{Cursor, Lexer, is_reserved};
use crate::scene::Fill;
use crate::source::{Source, Span};
use crate::timeline::{Family, Query};

/// `Link[K].world`, or a bare `Link` that `dimension_size` asks about.
struct Mention {
    family: String,
    name: Span,
    /// What follows the brackets, and its place.
    suffix: (String, Span),
}

impl Binder<'_> {
    pub(super) fn bind_families(&mut self, templates: &[Arc<Source>]) {
        let graph = &self.draft.graph;
        if graph.families.is_empty() {
            return;
        }
        // A family of tracks is an array under its own name, which includes and macros can see too.
        let mut arrays: BTreeMap<String, Option<Query>> = BTreeMap::new();
        let own = self.files.users_own();
        let is_own = |source: &Arc<Source>| own.iter().any(|file| file.id == source.id);
        for (name, family) in &graph.families {
            let has_values = graph
                .token(&format!("{name}{}", family.members[0]))
                .is_some_and(|query| query.is_ok());
            if !has_values || !self.files.those(|outline| outline.has_word(name)).iter().any(is_own)
            {
                continue;
            }
            let declared = self.declared_in_includes(name, &[], |_| true).into_iter().next();
            if let Some(place) = declared {
                let error = Diagnostic::error(format!(
                    "the scene declares `{name}`, but it is a family of the script's"
                ))
                .at(place);
                self.problems
                    .push(error.label(family.span, "defined here").help("rename one of them"));
            } else if is_reserved(name) {
                self.problems.push(
                    Diagnostic::error(format!("POV-Ray reserves the word `{name}`"))
                        .at(family.span)
                        .help("rename the family"),
                );
            }
            arrays.insert(name.clone(), self.declare_array(name, name, "", family.span));
        }
        for source in templates {
            for Mention { family, name, suffix: (suffix, place) } in self.family_mentions(source) {
                if suffix.is_empty() && arrays.contains_key(&family) {
                    continue;
                }
                // POV-Ray tells names apart by their first 40 characters.
                let array = format!(
                    "Kf_{:08x}{}",
                    xxhash_rust::xxh3::xxh3_64(format!("{family}{suffix}").as_bytes()) as u32,
                    suffix.replace('.', "_")
                );
                let kind = *arrays.entry(array.clone()).or_insert_with(|| {
                    self.declare_array(&array, &family, &suffix, name.to(place))
                });
                let (opening, closing) = match kind {
                    None | Some(Query::Value(_) | Query::Text(_)) => ("", ""),
                    Some(Query::Figure(_) | Query::Model(_)) => ("object { ", " }"),
                    Some(_) => ("transform { ", " }"),
                };
                self.edits.replace(source, name, vec![Fill::Text(format!("{opening}{array}"))]);
                self.edits.replace(source, place, vec![Fill::text(closing)]);
            }
        }
    }

    /// Those with a plain number as their index have been replaced already.
    fn family_mentions(&self, source: &Source) -> Vec<Mention> {
        let stencil = self.edits.stencil(source);
        let (mut cursor, mut previous, mut found) =
            (Cursor::new(Lexer::of_masked(source.id, &stencil)), [""; 2], Vec::new());
        while let Some(token) = cursor.next() {
            let is_measured = matches!(previous[1], "dimension_size" | "dimensions");
            previous = [token.word(), previous[0]];
            if !self.draft.graph.families.contains_key(token.word()) {
                continue;
            }
            let mut after = cursor.clone();
            while after.skip_brackets(crate::pov::Bracket::Square).is_some() {}
            let (start, mut suffix) = (after.end, String::new());
            let mut end = start;
            while start > cursor.end && after.eat(b".") {
                let Some(word) =
                    after.next().filter(|word| !word.word().is_empty() && word.word() != "gray")
                else {
                    break;
                };
                (suffix, end) = (format!("{suffix}.{}", word.word()), after.end);
            }
            if is_measured || !suffix.is_empty() {
                found.push(Mention {
                    family: token.word().to_owned(),
                    name: token.span,
                    suffix: (suffix, source.span(start, end)),
                });
            }
        }
        found
    }

    /// Returns what its first element holds. A family of bones has nothing to hold without a suffix.
    fn declare_array(
        &mut self,
        array: &str,
        name: &str,
        suffix: &str,
        place: Span,
    ) -> Option<Query> {
        let graph = &self.draft.graph;
        let Family { sizes, members, .. } = &graph.families[name];
        let sizes: String = sizes.iter().map(|size| format!("[{size}]")).collect();
        let (mut fills, mut first) =
            (vec![Fill::Text(format!("#declare {array} = array{sizes}; "))], None);
        for member in members {
            let query = match graph.token(&format!("{name}{member}{suffix}"))? {
                Ok(Query::Value(probe)) if graph.has_size(probe) => {
                    graph.size_of(probe).map(|_| Query::Value(probe))
                }
                Err(_) if suffix.is_empty() => break,
                other => other,
            };
            let query = self.problems.note(query.map_err(|error| error.at(place)))?;
            let (opening, closing) = match query {
                Query::Value(_) | Query::Text(_) => ("", "; "),
                Query::Figure(_) | Query::Model(_) => ("", " "),
                _ => ("transform { ", " } "),
            };
            fills.extend([
                Fill::Text(format!("#declare {array}{member}={opening}")),
                Fill::Query { query, guarded: false },
                Fill::text(closing),
            ]);
            first.get_or_insert(query);
        }
        self.edits.prepend(fills);
        first
    }
}
