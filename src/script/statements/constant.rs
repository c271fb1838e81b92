//! CONST and MARK.

use crate::diagnostic::Diagnostic;
use crate::math::Value;
use crate::script::spec::{
    Defines, FieldInfo, Line, NameKind, StatementInfo, StatementSpec, ValueKind,
};
use crate::script::syntax::{Field, Name, frame, value};
use crate::source::Span;

pub const CONST: StatementSpec<ConstantLine> = StatementSpec {
    info: StatementInfo {
        keyword: "CONST",
        summary: "A named value, which `--set` can change.",
        example: "CONST:Size:2.5",
        fields: &[
            FieldInfo::new("name", ValueKind::Track, "The constant's name."),
            FieldInfo::new("value", ValueKind::Expression, "It may use other constants and marks."),
        ],
        ..StatementInfo::DEFAULT
    },
    parse: parse_constant,
    defines: Some(Defines { kind: NameKind::Constant, name: |line| &line.name }),
};

pub const MARK: StatementSpec<ConstantLine> = StatementSpec {
    info: StatementInfo {
        keyword: "MARK",
        summary: "A named time.",
        example: "MARK:grab:3.75s",
        fields: &[
            FieldInfo::new("name", ValueKind::NewName, "The mark's name."),
            FieldInfo::new("time", ValueKind::Expression, "It may use other marks and constants."),
        ],
        ..StatementInfo::DEFAULT
    },
    parse: parse_mark,
    defines: Some(Defines { kind: NameKind::Mark, name: |line| &line.name }),
};

/// The words that mean something else where a constant could stand.
const RESERVED_NAMES: [&str; 8] =
    ["end", "frame", "frames", "fps", "time", "clock", "closed", "round"];

/// A CONST or a MARK.
#[derive(Debug)]
pub struct ConstantLine {
    pub name: Name,
    /// The value as written, before any `--set`. A mark's value is a frame.
    pub value: Value,
    /// Where the value is written.
    pub span: Span,
    pub is_mark: bool,
}

fn parse_constant(line: &Line<'_>) -> Result<ConstantLine, Diagnostic> {
    let (name, field) = name_and_one_field(line, "CONST takes a name and one value")?;
    Ok(ConstantLine { name, value: value(field)?, span: field.span(), is_mark: false })
}

fn parse_mark(line: &Line<'_>) -> Result<ConstantLine, Diagnostic> {
    let (name, field) = name_and_one_field(line, "MARK takes a name and one time")?;
    let value = Value::number(frame(field)?);
    Ok(ConstantLine { name, value, span: field.span(), is_mark: true })
}

fn name_and_one_field<'a>(
    line: &Line<'a>,
    shape_message: &str,
) -> Result<(Name, Field<'a>), Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let [field] = fields[..] else { return Err(line.shape_error(shape_message)) };
    if RESERVED_NAMES.contains(&name.value.as_str()) {
        let error = Diagnostic::error(format!("`{}` has a meaning of its own", name.value));
        return Err(error.at(name.span).help("choose another name"));
    }
    Ok((name, field))
}
