//! Works out whether a formula gives a number or a vector, before it is ever run.

use super::functions::Body;
use super::{Formula, Op, check_part, describe_size};
use crate::diagnostic::Diagnostic;

/// The size that operands share. A number goes with a vector of any size.
fn common(sizes: &[usize]) -> Result<usize, Diagnostic> {
    let largest = sizes.iter().copied().max().unwrap_or(1);
    match sizes.iter().find(|&&size| size != 1 && size != largest) {
        None => Ok(largest),
        Some(other) => {
            Err(Diagnostic::error(format!("this mixes vectors of {other} and {largest} parts"))
                .help("build one of the right size, as in `<A.x, A.y, 0>`"))
        }
    }
}

fn numbers(sizes: &[usize], role: &str) -> Result<(), Diagnostic> {
    match sizes.iter().find(|&&size| size != 1) {
        None => Ok(()),
        Some(&size) => {
            Err(Diagnostic::error(format!("{role} must be a number, not {}", describe_size(size)))
                .help("take one part of it, as in `A.x`"))
        }
    }
}

impl<R: Copy> Formula<R> {
    pub fn size(
        &self,
        size_of: impl Fn(R) -> Result<usize, Diagnostic>,
    ) -> Result<usize, Diagnostic> {
        let mut stack: Vec<usize> = Vec::new();
        for op in &self.ops {
            let base = stack.len() - op.value.operands();
            let operands = &stack[base..];
            let size = match op.value {
                Op::Constant(value) => Ok(value.size()),
                Op::Read(reference) => size_of(reference),
                Op::ReadAt(reference) => numbers(operands, "a time").and(size_of(reference)),
                Op::Vector(size) => numbers(operands, "each part of a vector").map(|()| size),
                Op::Part(part) => check_part(part, operands[0]).map(|()| 1),
                Op::Choose => numbers(&operands[..1], "a condition").and(common(&operands[1..])),
                Op::Negate | Op::Not | Op::Binary(_) => common(operands),
                Op::Call(function, _) => match function.body {
                    Body::Spatial(..) if operands.iter().any(|&size| size > 3) => {
                        Err(Diagnostic::error(format!(
                            "`{}` takes vectors of at most 3 parts",
                            function.name
                        )))
                    }
                    Body::Spatial(_, size) => {
                        numbers(operands.get(2..).unwrap_or(&[]), "an angle").map(|()| size)
                    }
                    _ => common(operands),
                },
            };
            stack.truncate(base);
            stack.push(size.map_err(|error| error.at(op.span))?);
        }
        Ok(stack[0])
    }
}
