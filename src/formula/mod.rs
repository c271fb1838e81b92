//! Expressions with their names resolved: checked once, then run on a stack for every frame.

mod expression;
mod functions;
mod operators;
mod sizes;

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use glam::DVec3;

use crate::diagnostic::{Diagnostic, did_you_mean, quoted};
use crate::math::{PART_NAMES, Value, part_index};
use crate::source::{Span, Spanned};
pub use expression::{Expression, Operator, Term};
use functions::{FUNCTIONS, Function};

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

    /// The names to suggest in place of an unknown one.
    fn known_names(&self) -> Vec<&str>;
}

#[derive(Clone, Debug)]
enum Op<R> {
    Constant(Value),
    Read(R),
    /// Takes a time from the stack.
    ReadAt(R),
    Call(&'static Function, usize),
    Vector(usize),
    Part(usize),
    Negate,
    Not,
    Binary(Operator),
    Choose,
}

impl<R> Op<R> {
    fn operands(&self) -> usize {
        match self {
            Self::Constant(_) | Self::Read(_) => 0,
            Self::ReadAt(_) | Self::Part(_) | Self::Negate | Self::Not => 1,
            Self::Binary(_) => 2,
            Self::Choose => 3,
            Self::Call(_, count) | Self::Vector(count) => *count,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Formula<R> {
    ops: Vec<Spanned<Op<R>>>,
    pub span: Span,
}

const CONSTANTS: [&str; 4] = ["pi", "x", "y", "z"];

fn constant(name: &str) -> Option<Value> {
    match CONSTANTS.iter().position(|constant| *constant == name)? {
        0 => Some(Value::number(std::f64::consts::PI)),
        axis => Some(Value::from_vec3(DVec3::AXES[axis - 1])),
    }
}

/// The error for `.name` where a vector's part was needed.
pub fn unknown_part(name: &str) -> Diagnostic {
    Diagnostic::error(format!("a vector has no part {}", quoted(name)))
        .help(format!("its parts are {}", PART_NAMES.join(", ")))
}

/// The error for a part that a value is too small to have, if it is.
pub fn check_part(part: usize, size: usize) -> Result<(), Diagnostic> {
    if size > 1 && part < size {
        return Ok(());
    }
    let error =
        Diagnostic::error(format!("{} has no part `{}`", describe_size(size), PART_NAMES[part]));
    Err(if size > 1 {
        error.help(format!("its parts are {}", PART_NAMES[..size].join(", ")))
    } else {
        error
    })
}

pub fn describe_size(size: usize) -> String {
    if size == 1 { "a number".into() } else { format!("a vector of {size} parts") }
}

/// Whether a word is a built-in constant, or if `is_called` a built-in function.
pub fn is_built_in(word: &str, is_called: bool) -> bool {
    if is_called {
        FUNCTIONS.iter().any(|function| function.name == word)
    } else {
        CONSTANTS.contains(&word)
    }
}

/// The number that `ops` leave last, if it depends on nothing.
fn last_constant<R: Copy>(ops: &[Spanned<Op<R>>]) -> Option<Spanned<f64>> {
    let (mut start, mut wanted) = (ops.len(), 1);
    while wanted > 0 {
        start = start
            .checked_sub(1)
            .filter(|&at| !matches!(ops[at].value, Op::Read(_) | Op::ReadAt(_)))?;
        wanted += ops[start].value.operands();
        wanted -= 1;
    }
    let argument = Formula { ops: ops[start..].to_vec(), span: ops[start].span };
    Some(argument.span.holding(argument.run(&mut Vec::new(), |_, _| Value::ZERO).as_number()?))
}

fn resolve<R: Copy>(
    term: &Term,
    earlier: &[Spanned<Op<R>>],
    scope: &mut impl Scope<R>,
) -> Result<Op<R>, Diagnostic> {
    let function = |name: &str| FUNCTIONS.iter().find(|function| function.name == name);
    let unknown = |kind: &str, name: &str, known: Vec<&str>| {
        let known = known
            .into_iter()
            .chain(CONSTANTS)
            .chain(FUNCTIONS.iter().map(|function| function.name));
        let hint = did_you_mean(name, known.clone())
            .or_else(|| did_you_mean(name.split('.').next()?, known));
        Diagnostic::error(format!("unknown {kind} {}", quoted(name)))
            .help(
                "it is not one of the script's names, nor built in like `frame`, `frames` and \
                 `time`",
            )
            .prefer_help(hint)
    };
    match *term {
        Term::Constant(value) => Ok(Op::Constant(value)),
        Term::Name(ref name) => match (scope.name(name), constant(name)) {
            (Some(found), _) => found.map(Op::Read),
            (None, Some(value)) => Ok(Op::Constant(value)),
            _ if function(name).is_some() => {
                Err(Diagnostic::error(format!("`{name}` needs arguments")))
            }
            _ => Err(unknown("name", name, scope.known_names())),
        },
        Term::Call { ref name, arguments } => {
            match (scope.call(name, last_constant(earlier)), function(name)) {
                (Some(_), _) if arguments != 1 => Err(Diagnostic::error(format!(
                    "{} takes one argument: a time in frames",
                    quoted(name)
                ))),
                (Some(found), _) => found.map(Op::ReadAt),
                (None, Some(function)) => {
                    function.check_count(arguments).map(|()| Op::Call(function, arguments))
                }
                (None, None) => Err(unknown("function", name, scope.known_names())),
            }
        }
        Term::Vector { parts: parts @ 2..=5 } => Ok(Op::Vector(parts)),
        Term::Vector { .. } => Err(Diagnostic::error("a vector has 2 to 5 parts")),
        Term::Part(ref name) => part_index(name).map(Op::Part).ok_or_else(|| unknown_part(name)),
        Term::Negate => Ok(Op::Negate),
        Term::Not => Ok(Op::Not),
        Term::Binary(operator) => Ok(Op::Binary(operator)),
        Term::Choose => Ok(Op::Choose),
    }
}

impl<R: Copy> Formula<R> {
    /// Resolves every name, or returns an error for each that cannot be.
    pub fn compile(
        expression: &Expression,
        scope: &mut impl Scope<R>,
    ) -> Result<Self, Vec<Diagnostic>> {
        const MOST_ERRORS: usize = 10;
        let (mut ops, mut errors) = (Vec::new(), Vec::new());
        for term in &expression.terms {
            match resolve(&term.value, &ops, scope) {
                Ok(op) => ops.push(term.span.holding(op)),
                Err(_) if errors.len() == MOST_ERRORS => break,
                Err(error) => errors.push(error.at(term.span)),
            }
        }
        if errors.is_empty() { Ok(Self { ops, span: expression.span }) } else { Err(errors) }
    }

    /// How many operations one run takes.
    pub fn cost(&self) -> usize {
        self.ops.len()
    }

    /// Everything that it reads, now or at another time.
    pub fn references(&self) -> impl Iterator<Item = R> {
        self.ops.iter().filter_map(|op| match op.value {
            Op::Read(reference) | Op::ReadAt(reference) => Some(reference),
            _ => None,
        })
    }

    /// Feeds `state` with all that decides the result, except what the references refer to.
    pub fn hash_operations(&self, state: &mut impl Hasher) {
        self.ops.len().hash(state);
        for op in &self.ops {
            discriminant(&op.value).hash(state);
            match op.value {
                Op::Constant(value) => {
                    value.size().hash(state);
                    for part in value.parts() {
                        part.to_bits().hash(state);
                    }
                }
                Op::Call(function, arguments) => (function.name, arguments).hash(state),
                Op::Vector(number) | Op::Part(number) => number.hash(state),
                Op::Binary(operator) => operator.hash(state),
                Op::Read(_) | Op::ReadAt(_) | Op::Negate | Op::Not | Op::Choose => {}
            }
        }
    }

    /// `read` gets a reference, and the time if the expression gave one.
    pub fn run(
        &self,
        stack: &mut Vec<Value>,
        mut read: impl FnMut(R, Option<f64>) -> Value,
    ) -> Value {
        stack.clear();
        for Spanned { value: op, .. } in &self.ops {
            let base = stack.len() - op.operands();
            let operands = &stack[base..];
            let result = match *op {
                Op::Constant(value) => value,
                Op::Read(reference) => read(reference, None),
                Op::ReadAt(reference) => read(reference, Some(operands[0].part(0))),
                Op::Call(function, _) => function.apply(operands),
                Op::Vector(size) => Value::from_fn(size, |part| operands[part].part(0)),
                Op::Part(part) => Value::number(operands[0].part(part)),
                Op::Negate => operands[0] * -1.0,
                Op::Not => operands[0].map(operators::not),
                Op::Binary(operator) => operators::apply(operator, operands[0], operands[1]),
                Op::Choose => operators::choose(operands[0], operands[1], operands[2]),
            };
            stack.truncate(base);
            stack.push(result);
        }
        stack[0]
    }
}

pub fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|function| function.name)
}
