//! Numbers and vectors. Wherever one goes, so does a constant expression that gives one.

use std::ops::RangeInclusive;

use super::expression::{SecondsAs, constant_value};
use super::field::Field;
use super::lexer::is_number;
use super::number::plain_number;
use crate::diagnostic::Diagnostic;
use crate::math::Value;

pub fn number(field: Field<'_>) -> Result<f64, Diagnostic> {
    if is_number(field.text) {
        return plain_number(field);
    }
    match constant_number(field, SecondsAs::Duration)? {
        Some(number) => Ok(number),
        None => plain_number(field),
    }
}

/// As [`constant_value`], for a place where a vector will not do.
pub fn constant_number(field: Field<'_>, seconds: SecondsAs) -> Result<Option<f64>, Diagnostic> {
    let Some(value) = constant_value(field, seconds)? else { return Ok(None) };
    match value.as_number() {
        Some(number) => Ok(Some(number)),
        None => Err(field.expected("a number")),
    }
}

/// Reads a number within `range`. `wanted` puts that range in words, for the error.
pub fn number_in(
    field: Field<'_>,
    range: RangeInclusive<f64>,
    wanted: &str,
) -> Result<f64, Diagnostic> {
    let number = number(field)?;
    if range.contains(&number) { Ok(number) } else { Err(field.expected(wanted)) }
}

/// As [`number_in`], for a number with no fraction.
pub fn whole_number_in(
    field: Field<'_>,
    range: RangeInclusive<f64>,
    wanted: &str,
) -> Result<f64, Diagnostic> {
    let number = number_in(field, range, wanted)?;
    if number.fract() == 0.0 { Ok(number) } else { Err(field.expected(wanted)) }
}

pub fn positive(field: Field<'_>) -> Result<f64, Diagnostic> {
    number_in(field, 1e-9..=1e9, "a number from 1e-9 to 1e9")
}

/// Reads a whole number from 1 up.
pub fn count(field: Field<'_>) -> Result<u32, Diagnostic> {
    Ok(whole_number_in(field, 1.0..=1e9, "a whole number from 1 to 1e9")? as u32)
}

/// Reads `min..max`.
pub fn range(field: Field<'_>) -> Result<[f64; 2], Diagnostic> {
    if let Some((low, high)) = field.split_once("..") {
        let ends = [number(low)?, number(high)?];
        if ends[0] <= ends[1] {
            return Ok(ends);
        }
    }
    Err(field.expected("`min..max`").help("give the lower end first, as in `-150..0`"))
}

/// Reads numbers between commas.
pub fn number_list(field: Field<'_>) -> Result<Vec<f64>, Diagnostic> {
    field.comma_separated().map(number).collect()
}

/// Reads a number, or a vector such as `<1,2,3>`.
pub fn value(field: Field<'_>) -> Result<Value, Diagnostic> {
    // Most values have no arithmetic, and are quicker to read without the expression parser.
    let looks_plain =
        field.text.bytes().all(|byte| byte.is_ascii_digit() || b"<>,.-+ ".contains(&byte));
    if looks_plain && let Ok(value) = plain_value(field) {
        return Ok(value);
    }
    match constant_value(field, SecondsAs::Duration)? {
        Some(value) => Ok(value),
        None => plain_value(field),
    }
}

/// Reads a value that came from outside a script.
pub fn parse_value(text: &str) -> Result<Value, Diagnostic> {
    value(Field::in_no_file(text).trim())
}

fn plain_value(field: Field<'_>) -> Result<Value, Diagnostic> {
    let Some(after_bracket) = field.text.strip_prefix('<') else {
        return Ok(Value::number(plain_number(field)?));
    };
    match after_bracket.split_once('>') {
        Some((inside, "")) if (2..=5).contains(&inside.split(',').count()) => {
            Ok(Value::from_parts(&number_list(field.slice(inside))?))
        }
        _ => Err(field.expected("a vector of 2 to 5 parts").help("write it like `<1,2,3>`")),
    }
}
