//! POV-Ray's operators. On vectors they work part by part.

use super::Operator;
use crate::math::Value;

/// POV-Ray takes numbers this close together as equal, and this close to zero as false.
const EPSILON: f64 = 1e-10;

fn is_true(number: f64) -> bool {
    number.abs() > EPSILON
}

/// 1 or 0, unless an operand is not a number: a test must not hide that.
fn verdict(holds: bool, operand: f64) -> f64 {
    if operand.is_nan() { operand } else { f64::from(holds) }
}

pub fn not(number: f64) -> f64 {
    verdict(!is_true(number), number)
}

pub fn apply(operator: Operator, left: Value, right: Value) -> Value {
    let test = |holds: fn(f64, f64) -> bool| {
        left.zip(right, |a, b| verdict(holds(a, b), a.abs() + b.abs()))
    };
    match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left.zip(right, |a, b| a * b),
        Operator::Divide => left.zip(right, |a, b| a / b),
        Operator::Less => test(|a, b| a < b),
        Operator::Greater => test(|a, b| a > b),
        Operator::AtMost => test(|a, b| a <= b || !is_true(a - b)),
        Operator::AtLeast => test(|a, b| a >= b || !is_true(a - b)),
        Operator::Equal => test(|a, b| !is_true(a - b)),
        Operator::Unequal => test(|a, b| is_true(a - b)),
        Operator::And => test(|a, b| is_true(a) && is_true(b)),
        Operator::Or => test(|a, b| is_true(a) || is_true(b)),
    }
}

/// The result has the size of the larger branch, whichever is taken.
pub fn choose(condition: Value, yes: Value, no: Value) -> Value {
    match condition.part(0) {
        condition if condition.is_nan() => yes.zip(no, |_, _| condition),
        condition => yes.zip(no, |yes, no| if is_true(condition) { yes } else { no }),
    }
}
