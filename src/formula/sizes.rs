//! The rules for the sizes of values: a number has size 1, and a vector has 2 to 5 parts.
//!
//! They are checked before a formula is ever run, so running one cannot fail.

use super::functions::{Function, Implementation};
use super::operation::Operation;
use crate::diagnostic::{Diagnostic, quoted};
use crate::math::PART_NAMES;

/// Puts a size in words, for a message.
pub fn describe_size(size: usize) -> String {
    if size == 1 { "a number".into() } else { format!("a vector of {size} parts") }
}

/// The error for `.name` where a vector's part was needed.
pub fn unknown_part(name: &str) -> Diagnostic {
    Diagnostic::error(format!("a vector has no part {}", quoted(name)))
        .help(format!("its parts are {}", PART_NAMES.join(", ")))
}

/// Checks that a value of this size has the part with this index.
pub fn check_part(part: usize, size: usize) -> Result<(), Diagnostic> {
    let is_vector = size > 1;
    if is_vector && part < size {
        return Ok(());
    }

    let message = format!("{} has no part `{}`", describe_size(size), PART_NAMES[part]);
    let mut error = Diagnostic::error(message);
    if is_vector {
        error = error.help(format!("its parts are {}", PART_NAMES[..size].join(", ")));
    }
    Err(error)
}

/// Gives the size of an operation's result from the sizes of its operands.
pub fn result_size<R: Copy>(
    operation: &Operation<R>,
    operands: &[usize],
    size_of: impl Fn(R) -> Result<usize, Diagnostic>,
) -> Result<usize, Diagnostic> {
    match *operation {
        Operation::Constant(value) => Ok(value.size()),
        Operation::Read(reference) => size_of(reference),
        Operation::ReadAt(reference) => {
            check_numbers(operands, "a time")?;
            size_of(reference)
        }
        Operation::Vector { parts } => {
            check_numbers(operands, "each part of a vector")?;
            Ok(parts)
        }
        Operation::AtOrBelow(_) => {
            check_numbers(operands, "a step")?;
            Ok(1)
        }
        Operation::Ground(_) if operands[0] == 3 => Ok(3),
        Operation::Ground(_) => {
            let message = format!("`ground` takes a point, not {}", describe_size(operands[0]));
            Err(Diagnostic::error(message).help("write it as `<3, 0, 4>`; its y does not matter"))
        }
        Operation::Part(part) => {
            check_part(part, operands[0])?;
            Ok(1)
        }
        Operation::Choose => {
            check_numbers(&operands[..1], "a condition")?;
            common_size(&operands[1..])
        }
        Operation::Negate | Operation::Not | Operation::Binary(_) => common_size(operands),
        Operation::Call { function, .. } => call_size(function, operands),
    }
}

fn call_size(function: &Function, arguments: &[usize]) -> Result<usize, Diagnostic> {
    let Implementation::Spatial { result_size, .. } = function.implementation else {
        return common_size(arguments);
    };
    if arguments.iter().any(|&size| size > 3) {
        let message = format!("`{}` takes vectors of at most 3 parts", function.name);
        return Err(Diagnostic::error(message));
    }

    // Only `vaxis_rotate` has a third argument.
    check_numbers(arguments.get(2..).unwrap_or_default(), "an angle")?;
    Ok(result_size)
}

/// Gives the size that operands share. A number goes with a vector of any size.
fn common_size(sizes: &[usize]) -> Result<usize, Diagnostic> {
    let largest = sizes.iter().copied().max().unwrap_or(1);
    if let Some(other) = sizes.iter().find(|&&size| size != 1 && size != largest) {
        let message = format!("this mixes vectors of {other} and {largest} parts");
        return Err(
            Diagnostic::error(message).help("build one of the right size, as in `<A.x, A.y, 0>`")
        );
    }
    Ok(largest)
}

/// Checks that no operand is a vector. `role` names the operands in the message.
fn check_numbers(sizes: &[usize], role: &str) -> Result<(), Diagnostic> {
    if let Some(&size) = sizes.iter().find(|&&size| size != 1) {
        let message = format!("{role} must be a number, not {}", describe_size(size));
        return Err(Diagnostic::error(message).help("take one part of it, as in `A.x`"));
    }
    Ok(())
}
