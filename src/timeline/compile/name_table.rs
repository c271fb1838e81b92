//! Which names a script has declared, where, and which of their definitions failed.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Diagnostic, Problems, did_you_mean, quoted};
use crate::script::Name;
use crate::source::Span;

/// How many of a dotted or indexed name's prefixes are compared with the broken names.
const MOST_PREFIXES: usize = 6;

/// How often one place in a script gets a search of every name for a hint. Only a FOR repeats a
/// place, and this many different errors would end the hints anyway.
const MOST_SEARCHES_OF_A_PLACE: usize = 100;

/// Names whose definitions failed. A mention of one deserves no second error.
#[derive(Clone, Debug)]
pub struct BrokenNames(HashSet<String>);

impl BrokenNames {
    /// Whether `name` is broken, or is a part or a member of something that is.
    pub fn covers(&self, name: &str) -> bool {
        let mut separators = name.match_indices(['.', '[']).take(MOST_PREFIXES);
        self.0.contains(name) || separators.any(|(end, _)| self.0.contains(&name[..end]))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The script's one namespace, which tracks, bones, marks and POSEKEYS share.
pub struct NameTable {
    declared_at: HashMap<String, Span>,
    broken: BrokenNames,
    /// How often a name at each place has failed to resolve.
    failures: HashMap<Span, usize>,
}

impl NameTable {
    /// `broken` holds the names on lines that failed to parse.
    pub fn new(broken: HashSet<String>) -> Self {
        Self { declared_at: HashMap::new(), broken: BrokenNames(broken), failures: HashMap::new() }
    }

    /// Claims a name. If it is taken, this reports an error and returns false.
    pub fn claim(&mut self, name: &Name, problems: &mut Problems) -> bool {
        if let Some(earlier) = self.declaration_of(&name.value) {
            problems.push(defined_twice(name, earlier));
            return false;
        }
        self.declared_at.insert(name.value.clone(), name.span);
        true
    }

    pub fn declaration_of(&self, name: &str) -> Option<Span> {
        self.declared_at.get(name).copied()
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.declared_at.contains_key(name)
    }

    /// Every declared name with its place, in no particular order.
    pub fn declarations(&self) -> impl Iterator<Item = (&str, Span)> {
        self.declared_at.iter().map(|(name, &span)| (name.as_str(), span))
    }

    /// Notes that the definition of a name has failed, and that its error is reported.
    pub fn mark_broken(&mut self, name: &str) {
        self.broken.0.insert(name.to_owned());
    }

    pub fn broken(&self) -> &BrokenNames {
        &self.broken
    }

    pub fn into_broken(self) -> BrokenNames {
        self.broken
    }

    /// Whether a name that fails at `place` is worth a search of every name for a hint.
    ///
    /// A FOR repeats one mistake, and defines more names each time. Its identical errors count as
    /// one problem, so the number of problems alone would never end the searches.
    pub fn wants_hint_at(&self, place: Span, problems: &Problems) -> bool {
        let failures = self.failures.get(&place).copied().unwrap_or(0);
        problems.wants_hints() && failures < MOST_SEARCHES_OF_A_PLACE
    }

    /// Notes that a name at `place` has failed to resolve.
    pub fn note_failure_at(&mut self, place: Span) {
        *self.failures.entry(place).or_default() += 1;
    }

    /// The error for a name that is not among the `known` names of its `kind`, such as "bone".
    /// There is none for a broken name.
    pub fn unknown<'k>(
        &mut self,
        kind: &str,
        name: &Name,
        known: impl IntoIterator<Item = &'k str>,
        problems: &Problems,
    ) -> Option<Diagnostic> {
        if self.broken.covers(&name.value) {
            return None;
        }
        let error = Diagnostic::error(format!("unknown {kind} {}", quoted(&name.value)))
            .at(name.span)
            .help(format!("check the spelling, or define the {kind}"));
        if !self.wants_hint_at(name.span, problems) {
            return Some(error);
        }
        self.note_failure_at(name.span);
        Some(error.prefer_help(did_you_mean(&name.value, known)))
    }

    /// Reports the error that [`Self::unknown`] gives, if any.
    pub fn report_unknown<'k>(
        &mut self,
        kind: &str,
        name: &Name,
        known: impl IntoIterator<Item = &'k str>,
        problems: &mut Problems,
    ) {
        if let Some(error) = self.unknown(kind, name, known, problems) {
            problems.push(error);
        }
    }
}

/// The error for a name that was declared at `earlier` too.
pub fn defined_twice(name: &Name, earlier: Span) -> Diagnostic {
    let shown = quoted(&name.value);
    if name.span == earlier {
        return Diagnostic::error(format!("this FOR defines {shown} more than once"))
            .at(earlier)
            .help("give the name an index, as in `Bead[i]`");
    }
    Diagnostic::error(format!("{shown} is defined twice"))
        .at(name.span.max(earlier))
        .label(name.span.min(earlier), "first defined here")
        .help("rename or remove one of them")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_mistake_searches_the_names_a_bounded_number_of_times() {
        let mut names = NameTable::new(HashSet::new());
        let mut problems = Problems::default();
        let misspelt = Span::default().holding("Roto".to_owned());

        let mut searches = 0;
        for _ in 0..1000 {
            let known = ["Root"].into_iter().inspect(|_| searches += 1);
            names.report_unknown("bone", &misspelt, known, &mut problems);
        }
        assert_eq!(searches, 100);
        assert_eq!(problems.count(), 1);
    }
}
