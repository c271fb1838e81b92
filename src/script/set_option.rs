//! The values that `--set` and a SHOT's `set=` put in place of a script's own.

use super::syntax::{Field, evaluate_indices, literal_text, value};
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

/// Reads `NAME=VALUE` from a script.
pub fn set_option(field: Field<'_>) -> Result<SetOption, Diagnostic> {
    let Some((name, given)) = field.split_once("=") else {
        return Err(field.expected("a name and a value, as in `set=Zoom=2`"));
    };
    Ok(SetOption { name: evaluate_indices(name)?.value, value: set_value(given)? })
}

fn set_value(field: Field<'_>) -> Result<SetValue, Diagnostic> {
    match literal_text(field) {
        Some(words) => Ok(SetValue::Text(words)),
        None => value(field).map(SetValue::Value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_in_quotes_is_taken_literally() {
        let option = parse_set(r#"Label="x={y}: ""a"" \"b\"""#).unwrap();
        assert_eq!(option.name, "Label");
        assert_eq!(option.value, SetValue::Text(r#"x={y}: "a" "b""#.into()));
    }

    #[test]
    fn a_name_may_hold_an_equals_sign_before_a_number() {
        let option = parse_set("a=b = 2 * 3").unwrap();
        assert_eq!(option.name, "a=b");
        assert_eq!(option.value, SetValue::Value(Value::number(6.0)));
    }
}
