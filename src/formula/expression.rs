//! An expression as it was written, in postfix order.

use super::measuring::MeasuringCall;
use crate::math::Value;
use crate::source::{Span, Spanned};

/// A parsed expression, whose names have not been resolved.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub terms: Vec<Spanned<Term>>,
    pub span: Span,
}

impl Expression {
    /// Whether two expressions say the same, wherever they stand and however they are spaced.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let own_terms = self.terms.iter().map(|term| &term.value);
        let other_terms = other.terms.iter().map(|term| &term.value);
        own_terms.eq(other_terms)
    }
}

/// One step of an expression. Each term takes its operands from the terms before it.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Constant(Value),
    /// A name with any dotted suffixes.
    Name(String),
    /// A function, or a name that is read at another time.
    Call {
        name: String,
        arguments: usize,
    },
    /// A call such as `center(Chair)`.
    Measure {
        call: MeasuringCall,
        /// The terms that stand in its place if the script has a name like the function's. The
        /// call then reads that name at another time.
        if_hidden: Vec<Spanned<Term>>,
    },
    /// A vector that is built from this many numbers.
    Vector {
        parts: usize,
    },
    /// One part of a vector, such as the `.x` after a closing bracket.
    Part(String),
    Negate,
    Not,
    Binary(Operator),
    /// The conditional, `condition ? a : b`.
    Choose,
}

/// An operator that stands between two operands.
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
