//! CONST and MARK.

use super::line::Line;
use super::syntax::frame;
use super::syntax::value;
use super::{Keyword, Name};
use crate::diagnostic::Diagnostic;
use crate::math::Value;
use crate::source::Span;

#[derive(Debug)]
pub struct ConstantLine {
    pub name: Name,
    pub value: Value,
    /// Where its value is written.
    pub span: Span,
    pub is_mark: bool,
}

pub fn constant(line: &Line<'_>) -> Result<ConstantLine, Diagnostic> {
    let (name, fields) = line.identifier_and_fields()?;
    let is_mark = line.keyword == Keyword::Mark;
    let [field] = fields[..] else {
        return Err(line.misshapen(format!(
            "{} takes a name and one {}",
            line.keyword,
            if is_mark { "time" } else { "value" }
        )));
    };
    if ["end", "frame", "frames", "fps", "time", "clock", "closed", "round"]
        .contains(&name.value.as_str())
    {
        return Err(Diagnostic::error(format!("`{}` has a meaning of its own", name.value))
            .at(name.span)
            .help("choose another name"));
    }
    let value = if is_mark { Value::number(frame(field)?) } else { value(field)? };
    Ok(ConstantLine { name, value, span: field.span(), is_mark })
}
