//! The names of a scene's objects: `Chair`, `@12` and `lamp.inc@3`.

use super::field::Field;
use super::lexer::is_identifier;
use super::name::identifier;
use super::value::count;
use crate::diagnostic::Diagnostic;
use crate::space::ObjectName;

pub fn object_name(field: Field<'_>) -> Result<ObjectName, Diagnostic> {
    let Some((file, line_number)) = field.text.rsplit_once('@') else {
        return Ok(ObjectName::Declared(identifier(field)?));
    };
    let file = field.slice(file).trim();
    let include = if file.is_empty() { None } else { Some(file.unquoted().to_owned()) };
    Ok(ObjectName::OnLine(include, count(field.slice(line_number).trim())?))
}

/// The first of a call's `arguments`, if it looks like an object's name.
pub fn leading_object(arguments: Field<'_>) -> Option<Field<'_>> {
    let end = arguments.text.find([',', ')'])?;
    let first = arguments.slice(&arguments.text[..end]).trim();
    if is_identifier(first.text) || first.text.contains('@') { Some(first) } else { None }
}
