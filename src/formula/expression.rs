//! An expression as it was written, in postfix order.

use crate::math::Value;
use crate::source::{Span, Spanned};

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub terms: Vec<Spanned<Term>>,
    pub span: Span,
}

impl Expression {
    /// Whether the two say the same, wherever they stand and however they are spaced.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.terms.iter().map(|term| &term.value).eq(other.terms.iter().map(|term| &term.value))
    }
}

/// Each term takes its operands from the terms before it.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Constant(Value),
    /// A name with any dotted suffixes.
    Name(String),
    Call {
        name: String,
        arguments: usize,
    },
    Vector {
        parts: usize,
    },
    /// `.x` after a bracket.
    Part(String),
    Negate,
    Not,
    Binary(Operator),
    /// `condition ? a : b`.
    Choose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
    And,
    Or,
}
