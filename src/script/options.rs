//! The options of a line.

use super::syntax::{Field, number};
use crate::diagnostic::{Diagnostic, quoted};

/// Splits each field at its `=`, refusing a key given twice. A bare key gets an empty value.
pub fn options<'a>(fields: &[Field<'a>]) -> Result<Vec<(Field<'a>, Field<'a>)>, Diagnostic> {
    let mut seen = std::collections::HashMap::new();
    let mut options = Vec::new();
    for field in fields {
        let nothing = field.slice(&field.text[field.text.len()..]);
        let (key, value) = field.split_once("=").unwrap_or((*field, nothing));
        if let Some(first) = seen.insert(key.text, key.span()) {
            let error = key.error(format!("{} is given twice", quoted(key.text)));
            return Err(error.label(first, "first here").help("remove one of them"));
        }
        options.push((key, value));
    }
    Ok(options)
}

/// An option that is on if it is there at all.
pub fn flag(key: Field<'_>, value: Field<'_>) -> Result<bool, Diagnostic> {
    if value.is_empty() {
        Ok(true)
    } else {
        Err(value.error(format!("`{}` takes no value", key.text)))
    }
}

/// A number for which `allowed` holds, which `rule` puts in words.
pub fn number_where(
    field: Field<'_>,
    rule: &str,
    allowed: impl Fn(f64) -> bool,
) -> Result<f64, Diagnostic> {
    let number = number(field)?;
    if allowed(number) { Ok(number) } else { Err(field.expected(rule)) }
}
