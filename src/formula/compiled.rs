//! A formula: an expression that is ready to run.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::expression::Expression;
use super::operation::{self, Operation};
use super::resolve::{Scope, resolve, visible_terms};
use super::sizes::result_size;
use crate::diagnostic::Diagnostic;
use crate::math::Value;
use crate::source::{Span, Spanned};

/// How many errors one expression may report.
const MOST_ERRORS: usize = 10;

/// An expression whose names have been resolved to references of type `R`.
#[derive(Clone, Debug)]
pub struct Formula<R> {
    operations: Vec<Spanned<Operation<R>>>,
    pub span: Span,
}

impl<R: Copy> Formula<R> {
    /// Resolves every name, or returns an error for each that cannot be resolved.
    pub fn compile(
        expression: &Expression,
        scope: &mut impl Scope<R>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut operations = Vec::new();
        let mut errors = Vec::new();
        for term in visible_terms(&expression.terms, scope) {
            match resolve(&term.value, &operations, scope) {
                Ok(operation) => operations.push(term.span.holding(operation)),
                Err(_) if errors.len() == MOST_ERRORS => break,
                Err(error) => errors.push(error.at(term.span)),
            }
        }
        if errors.is_empty() { Ok(Self { operations, span: expression.span }) } else { Err(errors) }
    }

    /// Gives the size of the result, after checking that the sizes of all operands fit together.
    pub fn size(
        &self,
        size_of: impl Fn(R) -> Result<usize, Diagnostic>,
    ) -> Result<usize, Diagnostic> {
        let mut stack = Vec::new();
        for operation in &self.operations {
            let base = stack.len() - operation.value.operand_count();
            let size = result_size(&operation.value, &stack[base..], &size_of)
                .map_err(|error| error.at(operation.span))?;
            stack.truncate(base);
            stack.push(size);
        }
        Ok(stack[0])
    }

    /// The formula that rounds this one's result down to one of some rising `numbers`.
    pub fn rounded_down_to(mut self, numbers: Arc<[f64]>) -> Self {
        self.operations.push(self.span.holding(Operation::AtOrBelow(numbers)));
        self
    }

    /// How many operations one run takes.
    pub fn cost(&self) -> usize {
        self.operations.len()
    }

    /// Whether the formula calls `ground`.
    pub fn reads_ground(&self) -> bool {
        self.operations.iter().any(|operation| matches!(operation.value, Operation::Ground(_)))
    }

    /// Everything that the formula reads, at the present time or at another.
    pub fn references(&self) -> impl Iterator<Item = R> {
        self.operations.iter().filter_map(|operation| operation.value.reference())
    }

    /// Feeds `state` with all that decides the result, except what the references refer to.
    pub fn hash_operations(&self, state: &mut impl Hasher) {
        self.operations.len().hash(state);
        for operation in &self.operations {
            operation.value.hash_without_reference(state);
        }
    }

    /// Computes the value. `read` gets a reference, and the time if the expression gave one.
    pub fn run(&self, stack: &mut Vec<Value>, read: impl FnMut(R, Option<f64>) -> Value) -> Value {
        operation::run(&self.operations, stack, read)
    }
}
