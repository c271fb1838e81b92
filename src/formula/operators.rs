//! POV-Ray's operators. On vectors they work part by part.

use super::expression::Operator;
use crate::math::Value;

/// POV-Ray takes numbers this close together as equal, and this close to zero as false.
const EPSILON: f64 = 1e-10;

fn is_true(number: f64) -> bool {
    number.abs() > EPSILON
}

/// Gives 1 or 0 for a test. An operand that is NaN is passed on, so that a test cannot hide it.
fn truth_value(holds: bool, operand: f64) -> f64 {
    if operand.is_nan() { operand } else { f64::from(holds) }
}

fn test_parts(left: Value, right: Value, holds: fn(f64, f64) -> bool) -> Value {
    // The sum of the two sizes is NaN only if one of the operands is.
    left.zip(right, |a, b| truth_value(holds(a, b), a.abs() + b.abs()))
}

pub fn not(number: f64) -> f64 {
    truth_value(!is_true(number), number)
}

pub fn apply(operator: Operator, left: Value, right: Value) -> Value {
    match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left.zip(right, |a, b| a * b),
        Operator::Divide => left.zip(right, |a, b| a / b),
        Operator::Less => test_parts(left, right, |a, b| a < b),
        Operator::Greater => test_parts(left, right, |a, b| a > b),
        Operator::AtMost => test_parts(left, right, |a, b| a <= b || !is_true(a - b)),
        Operator::AtLeast => test_parts(left, right, |a, b| a >= b || !is_true(a - b)),
        Operator::Equal => test_parts(left, right, |a, b| !is_true(a - b)),
        Operator::Unequal => test_parts(left, right, |a, b| is_true(a - b)),
        Operator::And => test_parts(left, right, |a, b| is_true(a) && is_true(b)),
        Operator::Or => test_parts(left, right, |a, b| is_true(a) || is_true(b)),
    }
}

/// Evaluates `condition ? yes : no`. The result has the size of the larger branch, whichever is
/// taken.
pub fn choose(condition: Value, yes: Value, no: Value) -> Value {
    let condition = condition.part(0);
    if condition.is_nan() {
        return yes.zip(no, |_, _| condition);
    }
    yes.zip(no, |yes, no| if is_true(condition) { yes } else { no })
}
