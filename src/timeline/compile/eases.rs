//! EASE: defines the script's own eases, and finds any ease by name.

use std::collections::HashMap;

use super::name_table::{BrokenNames, NameTable, defined_twice};
use crate::bake::KeyHasher;
use crate::curve::{Ease, Eases, Interpolator};
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::{Formula, Scope};
use crate::math::{Precision, Value};
use crate::script::{EaseCall, FormulaLine, Script};
use crate::source::Spanned;
use crate::space::Measurements;

/// An ease may miss 0 at its start, or 1 at its end, by this much without a warning.
const END_TOLERANCE: f64 = 0.01;

/// The eases that a script can name: the built-in ones, the caller's, and its own.
pub struct EaseTable {
    eases: Eases,
    broken: BrokenNames,
}

impl EaseTable {
    /// Adds the script's EASE lines to the eases that the caller has `registered`.
    pub fn define(
        script: &Script,
        registered: &Eases,
        names: &mut NameTable,
        problems: &mut Problems,
    ) -> Self {
        let mut eases = registered.clone();
        let mut defined_at = HashMap::new();
        for line in script.eases() {
            if let Some(earlier) = defined_at.insert(&line.name.value, line.name.span) {
                problems.push(defined_twice(&line.name, earlier));
            }
            match FormulaEase::compile(line, script) {
                Ok(ease) => {
                    problems.note(ease.check_ends(line));
                    eases.register_defined(&line.name.value, &ease.definition(), ease);
                }
                Err(errors) => {
                    problems.extend(errors);
                    names.mark_broken(&line.name.value);
                }
            }
        }
        Self { eases, broken: names.broken().clone() }
    }

    /// Whether there is an ease of this name that takes no arguments.
    pub fn contains(&self, name: &str) -> bool {
        self.eases.find(name, &[]).is_ok()
    }

    /// The ease that a line names. After an error, it is linear.
    pub fn find(&self, call: &Spanned<EaseCall>, problems: &mut Problems) -> Ease {
        match self.eases.find(&call.value.name, &call.value.arguments) {
            Ok(ease) => ease,
            Err(error) => {
                if !self.broken.covers(&call.value.name) {
                    problems.push(error.at(call.span));
                }
                Ease::default()
            }
        }
    }
}

/// The formula of an EASE line. Its one variable is `t`.
struct FormulaEase(Formula<()>);

impl FormulaEase {
    fn compile(line: &FormulaLine, script: &Script) -> Result<Self, Vec<Diagnostic>> {
        if matches!(line.name.value.as_str(), "end" | "closed") {
            let error = Diagnostic::error("this word has another meaning where an ease can stand")
                .at(line.name.span)
                .help("rename the ease");
            return Err(vec![error]);
        }

        let formula =
            Formula::compile(&line.expression, &mut EaseScope(&script.constants.measurements))?;
        let size = formula.size(|()| Ok(1)).map_err(|error| vec![error])?;
        if size != 1 {
            let error = Diagnostic::error("an ease must give a number, not a vector");
            return Err(vec![error.at(line.name.span)]);
        }
        Ok(Self(formula))
    }

    /// A text that differs for any other formula, by which the keys of bakes know the ease.
    fn definition(&self) -> String {
        let mut hasher = KeyHasher::default();
        self.0.hash_operations(&mut hasher);
        format!("{:?}", hasher.key())
    }

    /// Gives a warning if the ease does not run from 0 to 1.
    fn check_ends(&self, line: &FormulaLine) -> Result<(), Diagnostic> {
        let start = self.progress(0.0);
        let end = self.progress(1.0);
        if start.abs() > END_TOLERANCE || (end - 1.0).abs() > END_TOLERANCE {
            let start = Precision::DISPLAY.to_string(start);
            let end = Precision::DISPLAY.to_string(end);
            let message = format!("this ease runs from {start} to {end}, not from 0 to 1");
            return Err(Diagnostic::warning(message)
                .at(line.expression.span)
                .help("keys are always met exactly, so the value will jump"));
        }
        Ok(())
    }
}

impl Interpolator for FormulaEase {
    fn progress(&self, t: f64) -> f64 {
        self.0.run(&mut Vec::new(), |(), _| Value::number(t)).part(0)
    }
}

/// The scope of an EASE line's expression, whose only name is `t`.
struct EaseScope<'a>(&'a Measurements);

impl Scope<()> for EaseScope<'_> {
    fn name(&mut self, name: &str) -> Option<Result<(), Diagnostic>> {
        if name == "t" { Some(Ok(())) } else { None }
    }

    fn measurements(&self) -> Option<&Measurements> {
        Some(self.0)
    }

    fn known_names(&self) -> Vec<&str> {
        vec!["t"]
    }
}
