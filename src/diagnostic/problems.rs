//! Collects diagnostics while input is read, so that one run can report many mistakes.

use super::{Diagnostic, Severity};

/// Diagnostics of one severity beyond this many are counted but not kept.
const MOST_KEPT: usize = 1000;
/// Once there are this many problems, no more hints are looked for.
const MOST_HINTED: usize = 100;

/// Diagnostics on their way to a report.
#[derive(Debug, Default)]
pub struct Problems {
    pub(super) kept: Vec<Diagnostic>,
    pub(super) errors: usize,
    pub(super) warnings: usize,
}

impl Problems {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        // A FOR would say the same thing each time round.
        if let Some(last) = self.kept.last()
            && last.labels == diagnostic.labels
            && last.message == diagnostic.message
        {
            return;
        }

        let has_room = match diagnostic.severity {
            Severity::Error => {
                self.errors += 1;
                self.errors <= MOST_KEPT
            }
            Severity::Warning => {
                self.warnings += 1;
                self.warnings <= MOST_KEPT
            }
            Severity::Note => true,
        };
        if has_room {
            self.kept.push(diagnostic);
        }
    }

    pub fn append(&mut self, other: Self) {
        self.extend(other.kept);
    }

    /// Takes over the errors and the notes of some work whose warnings are given elsewhere.
    pub fn add_all_but_warnings(&mut self, other: Self) {
        self.extend(other.kept.into_iter().filter(|kept| kept.severity != Severity::Warning));
    }

    /// Records a failure, so that the caller can go on to find the next one.
    pub fn note<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(diagnostic) => {
                self.push(diagnostic);
                None
            }
        }
    }

    /// How many errors and warnings there have been.
    pub fn count(&self) -> usize {
        self.errors + self.warnings
    }

    pub fn into_first_error(self) -> Option<Diagnostic> {
        self.kept.into_iter().find(|kept| kept.severity == Severity::Error)
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether to search for a near spelling. That is slow, and no help to a script with a great
    /// deal wrong.
    pub fn wants_hints(&self) -> bool {
        self.count() < MOST_HINTED
    }
}

impl Extend<Diagnostic> for Problems {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        for diagnostic in diagnostics {
            self.push(diagnostic);
        }
    }
}

impl From<Diagnostic> for Problems {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut problems = Self::default();
        problems.push(diagnostic);
        problems
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_counts_once() {
        let mut problems = Problems::default();
        problems.extend(["same", "same", "other"].map(Diagnostic::error));
        assert_eq!(problems.count(), 2);
    }

    #[test]
    fn a_flood_of_warnings_leaves_room_for_an_error() {
        let mut problems = Problems::default();
        problems.extend((0..1500).map(|number| Diagnostic::warning(number.to_string())));
        problems.push(Diagnostic::error("fatal"));

        assert_eq!(problems.count(), 1501);
        assert_eq!(problems.kept.len(), 1001);
        assert_eq!(problems.kept[1000].message, "fatal");
    }
}
