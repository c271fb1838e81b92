//! Turns the argument of each `scale` that uses the script's values into a formula, which the audit
//! watches for zeros. An argument that kf's own expressions cannot follow goes unwatched.

use std::collections::HashSet;

use super::families::read_member_suffix;
use crate::diagnostic::Diagnostic;
use crate::formula::{Formula, Scope};
use crate::pov::{Cursor, Lexer, Token, is_reserved};
use crate::scene::binding::ScaleCheck;
use crate::script::parse_expression;
use crate::source::{Source, Spanned};
use crate::timeline::{Graph, Probe, Query};

/// A value that no round number cancels, to stand in for the scene's own variables.
const UNKNOWN_NUMBER: &str = "0.7390851332";
/// The most terms of an argument that are read.
const LONGEST_ARGUMENT: usize = 200;

/// One token of an argument, or several that name one value.
#[derive(Clone, PartialEq, Eq, Hash)]
enum ArgumentTerm {
    /// A number, an operator or a function, which means the same in a script's expressions.
    Literal(String),
    /// A variable of the scene's.
    Unknown,
    /// One of the script's values.
    Value(Probe),
    /// A member of a family that the scene chooses as it runs, such as `Size[K].x`.
    Member(MemberTerm),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct MemberTerm {
    family: String,
    /// The indices as they are written. Terms with the same indices mean the same member.
    indices: Vec<u8>,
    suffix: String,
}

/// Makes the checks for one template. `arguments` are the offsets after each `scale`, and `values`
/// are the places that hold the script's values.
pub fn find_scale_checks(
    source: &Source,
    arguments: &[usize],
    mut values: Vec<Spanned<Probe>>,
    graph: &Graph,
) -> Vec<ScaleCheck> {
    values.sort_by_key(|value| value.span);
    let reader = ArgumentReader { lexer: Lexer::new(source), values: &values, graph };

    let mut checks = Vec::new();
    let mut seen = HashSet::new();
    for &start in arguments {
        let Some(Spanned { value: terms, span }) = reader.read_argument(start) else { continue };
        let uses_script = terms
            .iter()
            .any(|term| matches!(term, ArgumentTerm::Value(_) | ArgumentTerm::Member(_)));
        if uses_script && seen.insert(terms.clone()) {
            let formulas = formulas_of(&terms, graph);
            checks.extend(formulas.into_iter().map(|formula| ScaleCheck { formula, span }));
        }
    }
    checks
}

/// The formulas that an argument may come to. Each of its family terms is tried with every member
/// in turn, while the others count as unknown.
fn formulas_of(terms: &[ArgumentTerm], graph: &Graph) -> Vec<Formula<Probe>> {
    let mut formulas = Vec::new();
    if terms.iter().any(|term| matches!(term, ArgumentTerm::Value(_))) {
        formulas.extend(compile(terms));
    }

    for (index, term) in terms.iter().enumerate() {
        let ArgumentTerm::Member(member) = term else { continue };
        if terms[..index].contains(term) {
            continue;
        }
        for probe in member_probes(member, graph) {
            let mut substituted = terms.to_vec();
            for same_term in substituted.iter_mut().filter(|other| *other == term) {
                *same_term = ArgumentTerm::Value(probe);
            }
            formulas.extend(compile(&substituted));
        }
    }
    formulas
}

fn member_probes(term: &MemberTerm, graph: &Graph) -> Vec<Probe> {
    let mut probes = Vec::new();
    for indices in &graph.families[&term.family].members {
        let name = format!("{}{indices}{}", term.family, term.suffix);
        if let Some(Ok(Query::Value(probe))) = graph.token(&name) {
            probes.push(probe);
        }
    }
    probes
}

/// Compiles terms as a script's expression, in which the values are named `p0`, `p1` and so on.
fn compile(terms: &[ArgumentTerm]) -> Option<Formula<Probe>> {
    let mut text = String::new();
    let mut probes = Vec::new();
    for term in terms {
        match term {
            ArgumentTerm::Literal(literal) => text += literal,
            ArgumentTerm::Unknown | ArgumentTerm::Member(_) => text += UNKNOWN_NUMBER,
            ArgumentTerm::Value(probe) => {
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
    graph: &'a Graph,
}

impl ArgumentReader<'_> {
    /// Reads the expression that follows the offset `start`.
    fn read_argument(&self, start: usize) -> Option<Spanned<Vec<ArgumentTerm>>> {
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

            let term = self.read_term(token, cursor);
            expects_operand = false;
            if let ArgumentTerm::Literal(_) = term.value {
                if token.is_any(b"<(") {
                    depth += 1;
                } else if token.is_any(b">)") {
                    depth -= 1;
                }
                expects_operand = token.is_any(b"+-*/<(,");
            }
            offset = term.span.end;
            terms.push(term.value);
        }
        span.end = offset;
        Some(Spanned { value: terms, span })
    }

    /// Reads the term that starts with `token`, given a cursor that has just taken that.
    fn read_term(&self, token: Token<'_>, after: Cursor<'_>) -> Spanned<ArgumentTerm> {
        let index = self.values.partition_point(|value| value.span.start < token.span.start);
        if let Some(value) = self.values.get(index)
            && value.span.start == token.span.start
        {
            return Spanned { value: ArgumentTerm::Value(value.value), span: value.span };
        }

        let word = token.word();
        if after.is_at(b'[') && self.graph.families.contains_key(word) {
            let suffix = read_member_suffix(token.span, after.clone());
            let index_tokens = after.tokens_before(suffix.span.start);
            let indices = index_tokens.flat_map(|token| token.bytes).copied().collect();
            let member = MemberTerm { family: word.to_owned(), indices, suffix: suffix.text };
            return Spanned {
                value: ArgumentTerm::Member(member),
                span: token.span.to(suffix.span),
            };
        }

        let term = if token.is_word() && (!is_reserved(word) || word == "clock") {
            ArgumentTerm::Unknown
        } else {
            ArgumentTerm::Literal(String::from_utf8_lossy(token.bytes).into_owned())
        };
        Spanned { value: term, span: token.span }
    }
}
