//! The steps of a compiled formula, and the stack machine that runs them.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::sync::Arc;

use super::expression::Operator;
use super::functions::Function;
use super::operators;
use crate::math::Value;
use crate::source::Spanned;
use crate::space::Ground;

/// One step, which replaces its operands on the stack with its result. `R` is a reference to a
/// value that the caller supplies.
#[derive(Clone, Debug)]
pub enum Operation<R> {
    Constant(Value),
    /// Reads a reference at the present time.
    Read(R),
    /// Reads a reference at the time that is its operand.
    ReadAt(R),
    Call {
        function: &'static Function,
        arguments: usize,
    },
    /// Moves a point up or down onto an object.
    Ground(Arc<Ground>),
    /// Takes the last of these rising numbers that is at or below its operand, or else the first.
    AtOrBelow(Arc<[f64]>),
    Vector {
        parts: usize,
    },
    /// Takes the part of a vector that has this index.
    Part(usize),
    Negate,
    Not,
    Binary(Operator),
    Choose,
}

impl<R: Copy> Operation<R> {
    pub fn operand_count(&self) -> usize {
        match self {
            Self::Constant(_) | Self::Read(_) => 0,
            Self::AtOrBelow(_) => 1,
            Self::ReadAt(_) | Self::Ground(_) | Self::Part(_) | Self::Negate | Self::Not => 1,
            Self::Binary(_) => 2,
            Self::Choose => 3,
            Self::Call { arguments, .. } => *arguments,
            Self::Vector { parts } => *parts,
        }
    }

    /// The reference that this step reads, if it reads one.
    pub fn reference(&self) -> Option<R> {
        match *self {
            Self::Read(reference) | Self::ReadAt(reference) => Some(reference),
            _ => None,
        }
    }

    pub fn hash_without_reference(&self, state: &mut impl Hasher) {
        discriminant(self).hash(state);
        self.operand_count().hash(state);
        match self {
            Self::Constant(value) => {
                value.size().hash(state);
                for part in value.parts() {
                    part.to_bits().hash(state);
                }
            }
            Self::Call { function, .. } => function.name.hash(state),
            Self::Ground(ground) => ground.hash(state),
            Self::AtOrBelow(numbers) => {
                for number in numbers.iter() {
                    number.to_bits().hash(state);
                }
            }
            Self::Part(index) => index.hash(state),
            Self::Binary(operator) => operator.hash(state),
            Self::Read(_) | Self::ReadAt(_) | Self::Vector { .. } => {}
            Self::Negate | Self::Not | Self::Choose => {}
        }
    }
}

/// Runs the operations of one whole expression. The caller lends the stack, so that a run allocates
/// nothing.
pub fn run<R: Copy>(
    operations: &[Spanned<Operation<R>>],
    stack: &mut Vec<Value>,
    mut read: impl FnMut(R, Option<f64>) -> Value,
) -> Value {
    stack.clear();
    for Spanned { value: operation, .. } in operations {
        let base = stack.len() - operation.operand_count();
        let operands = &stack[base..];
        let result = match *operation {
            Operation::Constant(value) => value,
            Operation::Read(reference) => read(reference, None),
            Operation::ReadAt(reference) => read(reference, Some(operands[0].part(0))),
            Operation::Call { function, .. } => function.apply(operands),
            Operation::Ground(ref ground) => Value::from_vec3(ground.under(operands[0].to_vec3())),
            Operation::AtOrBelow(ref numbers) => {
                Value::number(at_or_below(numbers, operands[0].part(0)))
            }
            Operation::Vector { parts } => Value::from_fn(parts, |part| operands[part].part(0)),
            Operation::Part(part) => Value::number(operands[0].part(part)),
            Operation::Negate => operands[0] * -1.0,
            Operation::Not => operands[0].map(operators::not),
            Operation::Binary(operator) => operators::apply(operator, operands[0], operands[1]),
            Operation::Choose => operators::choose(operands[0], operands[1], operands[2]),
        };
        stack.truncate(base);
        stack.push(result);
    }
    stack[0]
}

fn at_or_below(numbers: &[f64], wanted: f64) -> f64 {
    /// A sum that should be 7 may come to 6.999999999, so it is raised by this share.
    const ROUNDING: f64 = 1e-11;

    if !wanted.is_finite() {
        return wanted;
    }
    let limit = wanted + ROUNDING * wanted.abs().max(1.0);
    numbers[numbers.partition_point(|&number| number <= limit).saturating_sub(1)]
}
