//! Names, and the families of names that differ only in their indices.

use super::expression::expression;
use super::field::Field;
use super::lexer::{is_identifier, leading_suffix};
use crate::diagnostic::Diagnostic;
use crate::source::Spanned;

/// A name, with the place where it is written.
pub type Name = Spanned<String>;

/// The family's name and the indices, if `name` is that of a member such as `Link[4]`.
pub fn family_of(name: &str) -> Option<(&str, Vec<usize>)> {
    let (family, written_indices) = name.strip_suffix(']')?.split_once('[')?;
    if !is_identifier(family) {
        return None;
    }

    let mut indices = Vec::new();
    for index in written_indices.split("][") {
        indices.push(index.parse().ok()?);
    }
    Some((family, indices))
}

/// Whether `text` is an identifier, or names a member of a family.
pub fn is_name(text: &str) -> bool {
    is_identifier(text) || family_of(text).is_some()
}

/// Whether `text` is a name with any number of suffixes, such as `Hero.head.angle`.
pub fn is_dotted_name(text: &str) -> bool {
    let mut parts = text.split('.');
    parts.next().is_some_and(is_name) && parts.all(|part| is_name(part) || is_suffix(part))
}

fn is_suffix(word: &str) -> bool {
    let suffix = format!(".{word}");
    leading_suffix(&suffix) == Some(&suffix)
}

/// Reads a name that POV-Ray would take, with no indices.
pub fn identifier(field: Field<'_>) -> Result<String, Diagnostic> {
    if field.text.contains('=') {
        return Err(field.expected("a name and then a colon"));
    }
    if !is_identifier(field.text) {
        let rule = "a name has letters, digits and `_`, and does not start with a digit";
        return Err(field.expected("a name").help(rule));
    }
    Ok(field.text.to_owned())
}

/// Reads an identifier, perhaps with indices.
pub fn name(field: Field<'_>) -> Result<String, Diagnostic> {
    let name = evaluate_indices(field)?.value;
    if is_name(&name) {
        return Ok(name);
    }
    if name.contains("[-") {
        return Err(field.error(format!("this is `{name}`, but indices start at 0")));
    }
    // This always fails, and says why the name is wrong.
    identifier(field)
}

/// Takes any text as a name, and computes what is in its brackets, so that `Link[i-1]` may become
/// `Link[4]`.
pub fn evaluate_indices(field: Field<'_>) -> Result<Name, Diagnostic> {
    let Some(bracket) = field.text.find('[') else { return Ok(field.to_spanned()) };
    let (family, mut rest) = field.text.split_at(bracket);
    if !is_identifier(family) {
        return Ok(field.to_spanned());
    }

    let mut name = family.to_owned();
    while let Some(after_bracket) = rest.strip_prefix('[')
        && let Some((inside, after)) = after_bracket.split_once(']')
    {
        let index = expression(field.slice(inside).trim())?;
        name += &format!("[{}]", field.scope.evaluate_index(&index)?);
        rest = after;
    }
    Ok(field.span().holding(name + rest))
}
