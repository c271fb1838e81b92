//! Gathers names such as `Bead[0]` and `Bead[1]` into families.

use super::{Compiler, defined_twice};
use crate::diagnostic::Diagnostic;
use crate::script::{TrackLine, family_of};
use crate::timeline::Family;
use std::collections::HashSet;

/// POV-Ray's arrays have at most five dimensions, and take memory for every element.
const MOST_INDICES: usize = 5;
const MOST_ELEMENTS: usize = 10_000_000;

impl Compiler<'_> {
    pub(super) fn gather_families(&mut self) {
        let classic = self
            .script
            .tracks()
            .filter(|line| matches!(line, TrackLine::Ranges(line) if line.is_classic));
        let classic: HashSet<&str> = classic.map(|line| line.name().value.as_str()).collect();
        let mut members: Vec<_> = self
            .declared_at
            .iter()
            .filter_map(|(name, &span)| Some((family_of(name)?, span, name)))
            .collect();
        // An older script's `P[0]` is only text, unless a newer line makes it one of a family.
        members.sort_by_key(|&((family, ref indices), _, name)| {
            (classic.contains(name.as_str()), family, indices.clone())
        });
        for ((name, indices), span, whole) in members {
            if classic.contains(whole.as_str()) && !self.graph.families.contains_key(name) {
                continue;
            }
            let family = self.graph.families.entry(name.to_owned()).or_insert_with(|| Family {
                span,
                sizes: vec![0; indices.len()],
                members: Vec::new(),
            });
            family
                .sizes
                .iter_mut()
                .zip(&indices)
                .for_each(|(size, index)| *size = (*size).max(index.saturating_add(1)));
            family.members.push(whole[name.len()..].to_owned());
            let elements =
                family.sizes.iter().fold(1, |product: usize, &size| product.saturating_mul(size));
            let problem = match self.declared_at.get(name) {
                Some(&other) => defined_twice(&family.span.holding(name.to_owned()), other),
                None if indices.len() != family.sizes.len() => Diagnostic::error(format!("the members of `{name}` differ in their number of indices")).at(span).label(family.span, "another one"),
                None if indices.len() > MOST_INDICES || elements > MOST_ELEMENTS => {
                    Diagnostic::error(format!("`{name}` is too large a family")).at(span).help(format!("it may have {MOST_INDICES} indices, whose ranges multiply to {MOST_ELEMENTS}"))
                }
                None => continue,
            };
            self.problems.push(problem);
        }
    }
}
