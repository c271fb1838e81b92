//! Turns the argument of each `scale` that uses the script's values into a formula, which the audit
//! watches for zeros. An argument that kf's own expressions cannot follow goes unwatched.

use std::collections::HashSet;

use crate::diagnostic::Diagnostic;
use crate::formula::{Formula, Scope};
use crate::pov::{Cursor, Lexer, Token, is_reserved};
use crate::scene::binding::ScaleCheck;
use crate::script::parse_expression;
use crate::source::{Source, Spanned};
use crate::timeline::Probe;

/// A value that no round number cancels, to stand in for the scene's own variables.
const UNKNOWN_NUMBER: &str = "0.7390851332";
/// The most terms of an argument that are read.
const LONGEST_ARGUMENT: usize = 200;

/// One token of an argument, or several that name one value.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Term {
    /// A number, an operator or a function, which means the same in a script's expressions.
    Literal(String),
    /// A variable of the scene's.
    Unknown,
    /// One of the script's values.
    Value(Probe),
}

/// Makes the checks for one template. `arguments` are the offsets after each `scale`, and `values`
/// are the places that hold the script's values.
pub fn find_scale_checks(
    source: &Source,
    arguments: &[usize],
    mut values: Vec<Spanned<Probe>>,
) -> Vec<ScaleCheck> {
    values.sort_by_key(|value| value.span);
    let reader = ArgumentReader { lexer: Lexer::new(source), values: &values };

    let mut checks = Vec::new();
    let mut seen = HashSet::new();
    for &start in arguments {
        let Some(Spanned { value: terms, span }) = reader.read_argument(start) else { continue };
        let uses_script = terms.iter().any(|term| matches!(term, Term::Value(_)));
        if uses_script && seen.insert(terms.clone()) {
            let formulas = compile(&terms);
            checks.extend(formulas.into_iter().map(|formula| ScaleCheck { formula, span }));
        }
    }
    checks
}

/// Compiles terms as a script's expression, in which the values are named `p0`, `p1` and so on.
fn compile(terms: &[Term]) -> Option<Formula<Probe>> {
    let mut text = String::new();
    let mut probes = Vec::new();
    for term in terms {
        match term {
            Term::Literal(literal) => text += literal,
            Term::Unknown => text += UNKNOWN_NUMBER,
            Term::Value(probe) => {
                text += &format!("p{}", probes.len());
                probes.push(*probe);
            }
        }
        text.push(' ');
    }
    let expression = parse_expression(&text).ok()?;
    Formula::compile(&expression, &mut NumberedProbes(&probes)).ok()
}

/// Resolves the names `p0`, `p1` and so on.
struct NumberedProbes<'a>(&'a [Probe]);

impl Scope<Probe> for NumberedProbes<'_> {
    fn name(&mut self, name: &str) -> Option<Result<Probe, Diagnostic>> {
        let index: usize = name.strip_prefix('p')?.parse().ok()?;
        self.0.get(index).copied().map(Ok)
    }

    fn known_names(&self) -> Vec<&str> {
        Vec::new()
    }
}

struct ArgumentReader<'a> {
    lexer: Lexer<'a>,
    /// The places that hold the script's values, in order.
    values: &'a [Spanned<Probe>],
}

impl ArgumentReader<'_> {
    /// Reads the expression that follows the offset `start`.
    fn read_argument(&self, start: usize) -> Option<Spanned<Vec<Term>>> {
        let mut span = self.lexer.at(start).code().next()?.span;
        let mut offset = start;
        let mut terms = Vec::new();
        let mut depth = 0;
        let mut expects_operand = true;
        while terms.len() < LONGEST_ARGUMENT {
            let mut cursor = Cursor::new(self.lexer.at(offset));
            let Some(token) = cursor.next() else { break };
            if depth == 0 && !expects_operand && !token.is_any(b"+-*/(") {
                break;
            }

            let term = self.read_term(token);
            expects_operand = false;
            if let Term::Literal(_) = term.value {
                depth += i32::from(token.is_any(b"<(")) - i32::from(token.is_any(b">)"));
                expects_operand = token.is_any(b"+-*/<(,");
            }
            offset = term.span.end;
            terms.push(term.value);
        }
        span.end = offset;
        Some(Spanned { value: terms, span })
    }

    /// Reads the term that starts with `token`.
    fn read_term(&self, token: Token<'_>) -> Spanned<Term> {
        let index = self.values.partition_point(|value| value.span.start < token.span.start);
        if let Some(value) = self.values.get(index)
            && value.span.start == token.span.start
        {
            return Spanned { value: Term::Value(value.value), span: value.span };
        }

        let word = token.word();
        let term = if token.is_word() && (!is_reserved(word) || word == "clock") {
            Term::Unknown
        } else {
            Term::Literal(String::from_utf8_lossy(token.bytes).into_owned())
        };
        Spanned { value: term, span: token.span }
    }
}
