//! Expressions with their names resolved.
//!
//! An [`Expression`] is what the parser gives. [`Formula::compile`] resolves its names once, through
//! a [`Scope`], and the formula is then run on a stack for every frame. Both are flat lists in
//! postfix order, so nothing here recurses, however long a sum someone writes.

mod built_in;
mod compiled;
mod expression;
mod functions;
mod measuring;
mod operation;
mod operators;
mod random;
mod resolve;
mod sizes;

pub use built_in::{function_names, is_built_in_constant, is_function};
pub use compiled::Formula;
pub use expression::{Expression, Operator, Term};
pub use measuring::{MeasuringCall, MeasuringFunction};
pub use resolve::Scope;
pub use sizes::{check_part, describe_size, unknown_part};
