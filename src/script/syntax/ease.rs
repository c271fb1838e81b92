//! The eases that a script names.

use nom::bytes::complete::{tag, take_while, take_while1};
use nom::combinator::{all_consuming, opt};
use nom::sequence::delimited;
use nom::{IResult, Parser};

use super::expression::{SecondsAs, constant_value};
use super::field::Field;
use super::lexer::leading_word;
use super::value::number_list;
use crate::diagnostic::Diagnostic;
use crate::formula::{is_built_in_constant, is_function};

/// An ease by name, with any arguments, as in `bezier(0.2, 0, 0.8, 1)`.
#[derive(Clone, Debug, PartialEq)]
pub struct EaseCall {
    pub name: String,
    pub arguments: Vec<f64>,
}

pub fn ease(field: Field<'_>) -> Result<EaseCall, Diagnostic> {
    let Ok((_, (name, list))) = name_and_arguments(field.text) else {
        return Err(field.expected("an ease").help("`kf eases` lists them"));
    };
    let arguments = match list {
        Some(list) => number_list(field.slice(list))?,
        None => Vec::new(),
    };
    Ok(EaseCall { name: name.trim().to_owned(), arguments })
}

fn name_and_arguments(text: &str) -> IResult<&str, (&str, Option<&str>)> {
    let name = take_while1(|c: char| c.is_ascii_alphanumeric() || "_- ".contains(c));
    let arguments = delimited(tag("("), take_while(|c| c != ')'), tag(")"));
    all_consuming((name, opt(arguments))).parse(text)
}

/// Whether a field that could be a time, a value or an ease is meant as an ease.
pub fn is_ease(field: Field<'_>) -> bool {
    let Some(first_word) = leading_word(field.text) else { return false };
    if !may_be_expression(field, first_word) {
        return true;
    }
    // `bounce-out` is an ease even beside a mark called `bounce`, since it cannot be computed.
    field.text != "end"
        && ease(field).is_ok()
        && !matches!(constant_value(field, SecondsAs::Time), Ok(Some(_)))
}

/// Whether a constant expression could start with the field's first word.
fn may_be_expression(field: Field<'_>, first_word: &str) -> bool {
    let rest = &field.text[first_word.len()..];
    if rest.starts_with('[') || first_word == "end" || field.scope.value_of(first_word).is_some() {
        return true;
    }
    let is_built_in = if rest.starts_with('(') {
        is_function(first_word)
    } else {
        is_built_in_constant(first_word)
    };
    is_built_in && !field.scope.is_ease(first_word)
}
