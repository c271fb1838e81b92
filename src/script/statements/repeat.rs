//! FOR.

use std::convert::Infallible;
use std::ops::RangeInclusive;

use crate::diagnostic::Diagnostic;
use crate::script::spec::{FieldInfo, FieldLayout, Line, StatementInfo, StatementSpec, ValueKind};
use crate::script::syntax::{Field, identifier, whole_number_in};

/// How many FORs one line may have around it.
pub const DEEPEST_NESTING: usize = 8;

/// A sound FOR is unrolled before its line would be parsed, so this parser can only fail.
pub const FOR: StatementSpec<Infallible> = StatementSpec {
    info: StatementInfo {
        keyword: "FOR",
        summary: "Repeats a statement for each value of a counter.",
        example: "FOR:i=0..9:EXPR:Bead[i]:i * time",
        layout: FieldLayout::Prefix,
        fields: &[
            FieldInfo::new(
                "counter",
                ValueKind::NewName,
                "A `name=first..last`, with both included.",
            )
            .paired_with(ValueKind::Expression),
            FieldInfo::new("statement", ValueKind::Statement, "Any statement, even another FOR."),
        ],
        ..StatementInfo::DEFAULT
    },
    parse: |line| Err(line.shape_error("this FOR is malformed")),
    defines: None,
};

/// A FOR, before it is unrolled.
pub struct Repeat<'a> {
    pub counter: String,
    pub range: RangeInclusive<i64>,
    /// The text of the statement to repeat.
    pub body: Field<'a>,
}

impl<'a> Repeat<'a> {
    /// `has_keyword` tells whether some text starts with a keyword.
    pub fn parse(line: &Line<'a>, has_keyword: fn(Field<'_>) -> bool) -> Result<Self, Diagnostic> {
        let Some(body) = repeated_statement(line) else { return Err(incomplete(line)) };
        let Some((counter, range)) = line.first_field().split_once("=") else {
            return Err(incomplete(line));
        };
        let range = counter_range(line, range)?;

        if !has_keyword(body) {
            return Err(body.expected("a statement"));
        }
        if line.scope().counters.len() == DEEPEST_NESTING {
            return Err(line.shape_error(format!("FOR nests at most {DEEPEST_NESTING} deep")));
        }
        Ok(Self { counter: identifier(counter)?, range, body })
    }
}

/// The text after a FOR's counter, whether or not the counter is sound.
pub fn repeated_statement<'a>(line: &Line<'a>) -> Option<Field<'a>> {
    if !line.has_colon() {
        return None;
    }
    line.unchecked_fields().get(1).copied()
}

fn counter_range(line: &Line<'_>, field: Field<'_>) -> Result<RangeInclusive<i64>, Diagnostic> {
    let Some((first, last)) = field.split_once("..") else { return Err(incomplete(line)) };
    let first = bound(first)?;
    let last = bound(last)?;
    // A range such as `0..i-1` may be empty.
    if first > last + 1 {
        let error = field.error(format!("this counts down, from {first} to {last}"));
        return Err(error.help("give the lower number first"));
    }
    Ok(first..=last)
}

fn bound(field: Field<'_>) -> Result<i64, Diagnostic> {
    Ok(whole_number_in(field, -1e9..=1e9, "a whole number")? as i64)
}

fn incomplete(line: &Line<'_>) -> Diagnostic {
    line.shape_error("FOR needs a counter, its range and a statement")
}
