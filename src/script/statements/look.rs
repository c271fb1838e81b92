//! LOOK.

use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::script::spec::{
    FieldInfo, FieldLayout, Line, NoteRule, OptionSpec, StatementInfo, StatementSpec, ValueKind,
    values,
};
use crate::script::syntax::Name;

pub const LOOK: StatementSpec<LookLine> = StatementSpec {
    info: StatementInfo {
        keyword: "LOOK",
        summary: "Turns a figure's face toward a point.",
        example: "LOOK:Hero:target=<1,2,0>",
        layout: FieldLayout::DottedName,
        fields: &[FieldInfo::new(
            "figure",
            ValueKind::Figure,
            "A MODEL, or a MOTION that has a PLAY.",
        )],
        options: &[&TARGET, &WEIGHT],
        notes: NoteRule::FILM_WORD,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const TARGET: OptionSpec<Expression> =
    OptionSpec::new("target", values::VECTOR_EXPRESSION, "The point to look at.");
const WEIGHT: OptionSpec<Expression> = OptionSpec::new(
    "weight",
    values::EXPRESSION,
    "Blends from the clip's own pose at 0 to the look at 1.",
);

#[derive(Debug)]
pub struct LookLine {
    pub figure: Name,
    pub target: Expression,
    pub weight: Option<Expression>,
}

fn parse(line: &Line<'_>) -> Result<LookLine, Diagnostic> {
    let (figure, fields) = line.name_and_fields()?;
    let mut options = line.options(&fields)?;
    Ok(LookLine {
        figure,
        target: options.take(&TARGET).ok_or_else(|| line.shape_error("LOOK needs a target"))?,
        weight: options.take(&WEIGHT),
    })
}
