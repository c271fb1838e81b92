//! The values that `--set` and a SHOT's `set=` put in place of a script's own.

use super::syntax::Field;
use super::syntax::value;
use crate::diagnostic::Diagnostic;
use crate::math::Value;

/// One `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq)]
pub struct SetOption {
    pub name: String,
    pub value: SetValue,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SetValue {
    /// A number or a vector.
    Value(Value),
    /// The words for a TEXT. Braces in them are only braces.
    Text(String),
}

/// Reads `NAME=VALUE` from the command line.
pub fn parse_set(text: &str) -> Result<SetOption, Diagnostic> {
    // A text may hold a `=`. Where the value is no text, an ANIMATIONPOINT's name may hold one.
    let parts = match text.split_once('=') {
        Some((name, given)) if given.trim_start().starts_with('"') => Some((name, given)),
        _ => text.rsplit_once('='),
    };
    let Some((name, given)) = parts else {
        return Err(Diagnostic::error("write NAME=VALUE, as in Height=2 or 'Tint=<1,0,0>'"));
    };
    let value = set_value(Field::in_no_file(given).trim())?;
    Ok(SetOption { name: name.trim().to_owned(), value })
}

/// Reads a text in quotes, or else a constant value.
pub fn set_value(field: Field<'_>) -> Result<SetValue, Diagnostic> {
    if field.unquoted() == field.text {
        return value(field).map(SetValue::Value);
    }
    Ok(SetValue::Text(field.unquoted().replace("\"\"", "\"").replace("\\\"", "\"")))
}
