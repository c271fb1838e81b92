//! The script's own eases, and finding any ease by name.

use std::collections::HashMap;

use super::{Compiler, defined_twice};
use crate::curve::Ease;
use crate::diagnostic::Diagnostic;
use crate::formula::{Formula, Scope};
use crate::math::{Precision, Value};
use crate::script::{EaseCall, FormulaLine};
use crate::source::Spanned;

/// An ease knows only `t`.
struct EaseScope;

impl Scope<()> for EaseScope {
    fn name(&mut self, name: &str) -> Option<Result<(), Diagnostic>> {
        (name == "t").then_some(Ok(()))
    }

    fn known_names(&self) -> Vec<&str> {
        vec!["t"]
    }
}

fn formula_of(line: &FormulaLine) -> Result<Formula<()>, Vec<Diagnostic>> {
    let error = |message: &str| Diagnostic::error(message).at(line.name.span);
    if matches!(line.name.value.as_str(), "end" | "closed") {
        return Err(vec![
            error("this word has another meaning where an ease can stand").help("rename the ease"),
        ]);
    }
    let formula = Formula::compile(&line.expression, &mut EaseScope)?;
    match formula.size(|()| Ok(1)) {
        Ok(1) => Ok(formula),
        Ok(_) => Err(vec![error("an ease must give a number, not a vector")]),
        Err(error) => Err(vec![error]),
    }
}

impl Compiler<'_> {
    pub(super) fn define_eases(&mut self) {
        let mut defined = HashMap::new();
        for line in self.script.eases() {
            if let Some(earlier) = defined.insert(&line.name.value, line.name.span) {
                self.problems.push(defined_twice(&line.name, earlier));
            }
            let formula = match formula_of(line) {
                Ok(formula) => formula,
                Err(errors) => {
                    errors.into_iter().for_each(|error| self.problems.push(error));
                    self.broken.0.insert(line.name.value.clone());
                    continue;
                }
            };
            let progress =
                move |t: f64| formula.run(&mut Vec::new(), |(), _| Value::number(t)).part(0);
            let ends = [progress(0.0), progress(1.0)];
            if ends[0].abs() > 0.01 || (ends[1] - 1.0).abs() > 0.01 {
                let [start, end] = ends.map(|end| Precision::DISPLAY.to_string(end));
                let warning = Diagnostic::warning(format!(
                    "this ease runs from {start} to {end}, not from 0 to 1"
                ));
                self.problems.push(
                    warning
                        .at(line.expression.span)
                        .help("keys are always met exactly, so the value will jump"),
                );
            }
            self.eases.register(&line.name.value, progress);
        }
    }

    pub(super) fn ease(&mut self, call: &Spanned<EaseCall>) -> Ease {
        let found = self.eases.find(&call.value.name, &call.value.arguments);
        if self.broken.covers(&call.value.name) {
            return found.unwrap_or_default();
        }
        self.problems.note(found.map_err(|error| error.at(call.span))).unwrap_or_default()
    }
}
