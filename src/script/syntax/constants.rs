//! The values that are known while a script is read: its constants, its marks and its counters.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::{Diagnostic, did_you_mean, quoted};
use crate::formula::{Expression, Formula, Scope, is_built_in_constant};
use crate::frames::MOST_FRAMES;
use crate::math::{Value, snap_to_whole};
use crate::space::Measurements;

/// The rate of a script that has no FPS line.
pub const DEFAULT_FPS: f64 = 24.0;

/// Searching for a near spelling is slow, so a hint looks at no more constants than this.
const MOST_HINT_CANDIDATES: usize = 1000;

/// All that a script's lines can know before any track exists.
#[derive(Debug, Default)]
pub struct Constants {
    /// The value of each CONST and each MARK, after any `--set`.
    pub values: HashMap<String, Value>,
    /// The constants that have a line, but no value so far.
    pub pending: HashSet<String>,
    /// The script's own eases, which hide the built-in names where an ease can stand.
    pub eases: HashSet<String>,
    pub fps: Option<f64>,
    /// The last frame, which is the value of `end` and `frames`.
    pub end: Option<f64>,
    /// What is known of the scene's space.
    pub measurements: Arc<Measurements>,
    is_end_used: AtomicBool,
}

impl Constants {
    /// The constants before any line has been read.
    pub fn new(measurements: &Arc<Measurements>) -> Self {
        Self { measurements: Arc::clone(measurements), ..Self::default() }
    }

    /// The value of a CONST or a MARK, after any `--set`.
    pub fn value(&self, name: &str) -> Option<Value> {
        self.values.get(name).copied()
    }

    /// Whether any line did arithmetic with `end`.
    pub fn is_end_used(&self) -> bool {
        self.is_end_used.load(Ordering::Relaxed)
    }

    /// Sets the last frame of a script that has no FRAMES, once its length has been found.
    pub fn set_end(&mut self, frames: u32) {
        self.end = Some(f64::from(frames));
    }
}

/// The name of a FOR's counter, and its present value.
pub type Counter = (String, f64);

/// The constants that one line can use. Text from the command line may have none.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConstantScope<'a> {
    pub constants: Option<&'a Constants>,
    /// The counters of the FOR lines around the line, outermost first.
    pub counters: &'a [Counter],
}

impl ConstantScope<'_> {
    /// The script's rate, or `None` for text that belongs to no script.
    pub fn fps(self) -> Option<f64> {
        Some(self.constants?.fps.unwrap_or(DEFAULT_FPS))
    }

    /// The value of a counter, a CONST or a MARK. The innermost counter of that name wins.
    pub fn value_of(self, name: &str) -> Option<Value> {
        match self.counters.iter().rfind(|(counter, _)| counter == name) {
            Some(&(_, value)) => Some(Value::number(value)),
            None => self.constants?.value(name),
        }
    }

    pub fn is_counter(self, name: &str) -> bool {
        self.counters.iter().any(|(counter, _)| counter == name)
    }

    /// Whether the script has an EASE of this name.
    pub fn is_ease(self, name: &str) -> bool {
        self.constants.is_some_and(|constants| constants.eases.contains(name))
    }

    /// Whether a constant of this name has a line, but no value so far.
    pub fn is_pending(self, name: &str) -> bool {
        self.constants.is_some_and(|constants| constants.pending.contains(name))
    }

    /// Whether the scope has no names at all, as in any script that is older than constants.
    pub fn is_empty(self) -> bool {
        self.counters.is_empty()
            && self.constants.is_none_or(|constants| constants.values.is_empty())
    }

    /// A hint that names the constant of which `word` may be a misspelling.
    pub fn spelling_hint(self, word: &str) -> Option<String> {
        if word.len() <= 2 {
            return None;
        }
        let names = self.constants?.values.keys().take(MOST_HINT_CANDIDATES);
        did_you_mean(word, names.map(String::as_str))
    }

    /// Computes an expression that may use only constants.
    pub fn evaluate(mut self, expression: &Expression) -> Result<Value, Diagnostic> {
        let formula =
            Formula::compile(expression, &mut self).map_err(|mut errors| errors.remove(0))?;
        // The parser has put in the constants' values, so only numbers such as `fps` are left to read.
        formula.size(|_| Ok(1))?;

        let value = formula.run(&mut Vec::new(), |value, _| value);
        if !value.is_writable() {
            let error = Diagnostic::error("this is not finite, or is beyond 1e100");
            return Err(error.at(expression.span));
        }
        Ok(value)
    }

    /// Computes the number in a family's brackets.
    pub fn evaluate_index(self, expression: &Expression) -> Result<i64, Diagnostic> {
        match self.evaluate(expression)?.as_number().map(snap_to_whole) {
            Some(index) if index.fract() == 0.0 && index.abs() <= f64::from(MOST_FRAMES) => {
                Ok(index as i64)
            }
            _ => Err(Diagnostic::error("an index must be a whole number").at(expression.span)),
        }
    }

    fn not_constant(self, name: &str) -> Diagnostic {
        if self.is_pending(name) {
            return Diagnostic::error(format!("`{name}` has no value"))
                .help("its own line has an error, or it depends on itself");
        }
        Diagnostic::error(format!("{} is not a constant", quoted(name)))
            .help("only a CONST, a MARK or a FOR's counter can stand here; an EXPR can use tracks")
            .prefer_help(self.spelling_hint(name))
    }
}

impl Scope<Value> for ConstantScope<'_> {
    fn name(&mut self, name: &str) -> Option<Result<Value, Diagnostic>> {
        if is_built_in_constant(name) {
            return None;
        }
        let number = match (name, self.constants) {
            ("fps", _) => self.fps(),
            ("end" | "frames", Some(constants)) => {
                constants.is_end_used.store(true, Ordering::Relaxed);
                constants.end
            }
            _ => None,
        };
        Some(number.map(Value::number).ok_or_else(|| self.not_constant(name)))
    }

    fn measurements(&self) -> Option<&Measurements> {
        Some(&self.constants?.measurements)
    }

    fn known_names(&self) -> Vec<&str> {
        Vec::new()
    }
}
