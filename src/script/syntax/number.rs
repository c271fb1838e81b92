//! Numbers that are written in digits, and the hints for those that are miswritten.

use super::field::Field;
use super::lexer::is_number;
use crate::diagnostic::{Diagnostic, quoted};
use crate::math::LARGEST;

/// Reads a number with no arithmetic and no names in it.
pub fn plain_number(field: Field<'_>) -> Result<f64, Diagnostic> {
    if !is_number(field.text) {
        return Err(not_a_number(field));
    }
    match field.text.parse::<f64>() {
        Ok(number) if number.abs() <= LARGEST => Ok(number),
        _ => Err(field.error("this number is too large").help("the limit is 1e100")),
    }
}

/// Whether `text` is a number, or would be one if its decimal comma were a point.
pub fn is_meant_as_number(text: &str) -> bool {
    is_number(&text.replace(',', "."))
}

fn not_a_number(field: Field<'_>) -> Diagnostic {
    if is_meant_as_number(field.text) {
        let with_point = quoted(&field.text.replace(',', "."));
        return field
            .error(format!("{} has a decimal comma", quoted(field.text)))
            .help(format!("use a point, as in {with_point}, and nothing between thousands"));
    }

    let error = field.expected("a number");
    // Word processors turn a hyphen into a minus sign or a dash.
    let with_hyphen = field.text.replace(['\u{2212}', '\u{2013}'], "-");
    if is_number(&with_hyphen) {
        return error.help(format!("use a plain minus sign: `{with_hyphen}`"));
    }
    error
        .help("numbers look like 5, -0.5 or 1e3")
        .prefer_help(field.scope.spelling_hint(field.text))
}
