//! Turns each term of an expression into an operation, by looking up its names.
//!
//! The caller's own names hide the built-in ones.

use super::built_in::{
    CONSTANT_NAMES, constant_named, function_named, function_names, is_function,
};
use super::expression::Term;
use super::measuring::MeasuringFunction;
use super::operation::{Operation, run};
use super::sizes::unknown_part;
use crate::diagnostic::{Diagnostic, did_you_mean, quoted};
use crate::math::{Value, part_index};
use crate::source::Spanned;
use crate::space::Measurements;

/// Gives an expression's names their meaning. `R` is whatever the caller wants handed back to it
/// when the value is needed.
pub trait Scope<R> {
    /// What `name` refers to, or `None` to leave it to the built-in constants.
    fn name(&mut self, name: &str) -> Option<Result<R, Diagnostic>>;

    /// What `name(time)` refers to, or `None` to leave it to the built-in functions.
    /// The time is given if it is a constant.
    fn call(&mut self, _name: &str, _time: Option<Spanned<f64>>) -> Option<Result<R, Diagnostic>> {
        None
    }

    /// Whether `name` is one of the caller's own, and so hides a function.
    fn defines(&self, _name: &str) -> bool {
        false
    }

    /// What is known of the scene's space, if the expression belongs to a script.
    fn measurements(&self) -> Option<&Measurements> {
        None
    }

    /// The names to suggest in place of an unknown one.
    fn known_names(&self) -> Vec<&str>;
}

/// The terms of an expression, with each measuring call that the caller's own name hides in its
/// other form.
pub fn visible_terms<'a, R>(
    terms: &'a [Spanned<Term>],
    scope: &impl Scope<R>,
) -> Vec<&'a Spanned<Term>> {
    let mut visible = Vec::new();
    for term in terms {
        match &term.value {
            Term::Measure { call, if_hidden } if scope.defines(call.function.name()) => {
                visible.extend(if_hidden);
            }
            _ => visible.push(term),
        }
    }
    visible
}

/// Resolves one term. `earlier` holds the operations of the terms before it.
pub fn resolve<R: Copy>(
    term: &Term,
    earlier: &[Spanned<Operation<R>>],
    scope: &mut impl Scope<R>,
) -> Result<Operation<R>, Diagnostic> {
    match *term {
        Term::Constant(value) => Ok(Operation::Constant(value)),
        Term::Name(ref name) => resolve_name(name, scope),
        Term::Call { ref name, arguments } => resolve_call(name, arguments, earlier, scope),
        Term::Measure { ref call, .. } => match scope.measurements() {
            Some(measurements) => call.operation(measurements),
            None => Err(Diagnostic::error("only a script can measure its scene")),
        },
        Term::Vector { parts: parts @ 2..=5 } => Ok(Operation::Vector { parts }),
        Term::Vector { .. } => Err(Diagnostic::error("a vector has 2 to 5 parts")),
        Term::Part(ref name) => match part_index(name) {
            Some(index) => Ok(Operation::Part(index)),
            None => Err(unknown_part(name)),
        },
        Term::Negate => Ok(Operation::Negate),
        Term::Not => Ok(Operation::Not),
        Term::Binary(operator) => Ok(Operation::Binary(operator)),
        Term::Choose => Ok(Operation::Choose),
    }
}

fn resolve_name<R>(name: &str, scope: &mut impl Scope<R>) -> Result<Operation<R>, Diagnostic> {
    if let Some(reference) = scope.name(name) {
        return Ok(Operation::Read(reference?));
    }
    if let Some(value) = constant_named(name) {
        return Ok(Operation::Constant(value));
    }
    if is_function(name) {
        return Err(Diagnostic::error(format!("`{name}` needs arguments")));
    }
    Err(unknown("name", name, scope.known_names()))
}

fn resolve_call<R: Copy>(
    name: &str,
    arguments: usize,
    earlier: &[Spanned<Operation<R>>],
    scope: &mut impl Scope<R>,
) -> Result<Operation<R>, Diagnostic> {
    if let Some(reference) = scope.call(name, constant_last_operand(earlier)) {
        if arguments != 1 {
            let message = format!("{} takes one argument: a time in frames", quoted(name));
            return Err(Diagnostic::error(message));
        }
        return Ok(Operation::ReadAt(reference?));
    }

    // The parser makes another kind of term for any call whose first argument is an object.
    if let Some(function) = MeasuringFunction::named(name) {
        return Err(function.usage_error());
    }
    let Some(function) = function_named(name) else {
        return Err(unknown("function", name, scope.known_names()));
    };
    function.check_count(arguments)?;
    Ok(Operation::Call { function, arguments })
}

/// The number that `operations` leave on top of the stack, if it depends on no reference.
fn constant_last_operand<R: Copy>(operations: &[Spanned<Operation<R>>]) -> Option<Spanned<f64>> {
    // Walk back until every operand that the last operation needs has been accounted for.
    let mut start = operations.len();
    let mut missing = 1;
    while missing > 0 {
        start = start.checked_sub(1)?;
        let operation = &operations[start].value;
        if operation.reference().is_some() {
            return None;
        }
        missing = missing - 1 + operation.operand_count();
    }

    let value = run(&operations[start..], &mut Vec::new(), |_, _| Value::ZERO);
    Some(operations[start].span.holding(value.as_number()?))
}

/// The error for an unknown name or function, with the nearest known name as a hint.
fn unknown(kind: &str, name: &str, mut known: Vec<&str>) -> Diagnostic {
    known.extend(CONSTANT_NAMES);
    for function in function_names() {
        known.push(function);
    }

    let mut hint = did_you_mean(name, known.iter().copied());
    if hint.is_none()
        && let Some((first_word, _)) = name.split_once('.')
    {
        hint = did_you_mean(first_word, known);
    }
    Diagnostic::error(format!("unknown {kind} {}", quoted(name)))
        .help("it is not one of the script's names, nor built in like `frame`, `frames` and `time`")
        .prefer_help(hint)
}
