//! The names that a script's expressions can use.

use super::Compiler;
use crate::diagnostic::Diagnostic;
use crate::formula::{Expression, Formula, Scope, Term};
use crate::math::Value;
use crate::source::Spanned;
use crate::timeline::graph::{Pin, ShiftId};
use crate::timeline::{Reference, Variable};

const VARIABLES: [(&str, Variable); 6] = [
    ("end", Variable::Frames),
    ("frame", Variable::Frame),
    ("frames", Variable::Frames),
    ("fps", Variable::Fps),
    ("time", Variable::Time),
    ("clock", Variable::Clock),
];

/// The script's names come first, so that a new built-in name can never break a script.
impl Scope<Reference> for Compiler<'_> {
    fn name(&mut self, name: &str) -> Option<Result<Reference, Diagnostic>> {
        let variable = || {
            VARIABLES
                .iter()
                .find(|(known, _)| *known == name)
                .map(|&(_, variable)| Ok(Reference::Variable(variable)))
        };
        self.graph.lookup(name).map(|found| found.map(Reference::Now)).or_else(variable)
    }

    fn call(
        &mut self,
        name: &str,
        time: Option<Spanned<f64>>,
    ) -> Option<Result<Reference, Diagnostic>> {
        Some(self.graph.lookup(name)?.map(|probe| {
            if let Some(time) = time.filter(|time| time.value.is_finite() && self.is_carried(probe))
            {
                return Reference::Pinned(
                    probe,
                    self.graph.pins.push(Pin { probe, time, value: Value::ZERO }),
                );
            }
            self.shift_count += 1;
            Reference::Shifted(probe, ShiftId::new(self.shift_count - 1))
        }))
    }

    fn known_names(&self) -> Vec<&str> {
        let own =
            self.graph.names.keys().map(String::as_str).take_while(|_| self.problems.wants_hints());
        own.chain(VARIABLES.map(|(name, _)| name)).collect()
    }
}

impl Compiler<'_> {
    pub(super) fn formula(&mut self, expression: &Expression) -> Option<Formula<Reference>> {
        let errors = match Formula::compile(expression, self) {
            Ok(formula) => return Some(formula),
            Err(errors) => errors,
        };
        let follows_another_error = expression.terms.iter().any(|term| match &term.value {
            Term::Name(name) | Term::Call { name, .. } => self.broken.covers(name),
            _ => false,
        });
        if !follows_another_error {
            errors.into_iter().for_each(|error| self.problems.push(error));
        }
        None
    }
}
