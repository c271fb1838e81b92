//! EXPR and EASE, which each give a name to an expression.

use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::script::spec::{
    Defines, FieldInfo, FieldLayout, Line, NameKind, NoteRule, StatementInfo, StatementSpec,
    ValueKind,
};
use crate::script::syntax::{Name, expression};

pub const EXPR: StatementSpec<FormulaLine> = StatementSpec {
    info: StatementInfo {
        keyword: "EXPR",
        summary: "A value worked out from others.",
        example: "EXPR:Name:2 * sin(time)",
        layout: FieldLayout::DottedName,
        fields: &[
            FieldInfo::new("name", ValueKind::Track, "The track's name."),
            FieldInfo::new("expression", ValueKind::Expression, "It may use any other track."),
        ],
        notes: NoteRule::ORIGINAL,
        synonyms: &["EXPRESSION"],
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: Some(Defines { kind: NameKind::Track, name: |line| &line.name }),
};

pub const EASE: StatementSpec<FormulaLine> = StatementSpec {
    info: StatementInfo {
        keyword: "EASE",
        summary: "An ease of your own, as a formula in t.",
        example: "EASE:name:t * t",
        fields: &[
            FieldInfo::new("name", ValueKind::NewName, "The ease's name."),
            FieldInfo::new("expression", ValueKind::Expression, "In it, `t` runs from 0 to 1."),
        ],
        notes: NoteRule::ORIGINAL,
        synonyms: &["EASING"],
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: Some(Defines { kind: NameKind::Ease, name: |line| &line.name }),
};

/// An EXPR or an EASE.
#[derive(Debug)]
pub struct FormulaLine {
    pub name: Name,
    pub expression: Expression,
}

fn parse(line: &Line<'_>) -> Result<FormulaLine, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let Some((&written, rest)) = fields.split_first() else {
        return Err(line.shape_error(format!("{} needs an expression", line.keyword())));
    };

    let expression = expression(written)?;
    if let Some(extra) = rest.first() {
        return Err(extra.expected("the end of the line").help("a colon ends the expression"));
    }
    Ok(FormulaLine { name, expression })
}
