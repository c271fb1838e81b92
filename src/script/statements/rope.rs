//! ROPE.

use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::script::spec::{
    Defines, FieldInfo, Line, NameKind, NoteRule, OptionSpec, StatementInfo, StatementSpec,
    ValueKind, values,
};
use crate::script::syntax::Name;
use crate::source::Spanned;

pub const ROPE: StatementSpec<RopeLine> = StatementSpec {
    info: StatementInfo {
        keyword: "ROPE",
        summary: "A rope that hangs, swings and collides.",
        example: "ROPE:Line:from=<0,2,0>:to=<3,2,0>:length=4",
        fields: &[FieldInfo::new("name", ValueKind::NewName, "The rope's name.")],
        options: &[&FROM, &TO, &LENGTH, &RADIUS],
        notes: NoteRule::FILM_WORD,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: Some(Defines { kind: NameKind::SoftBody, name: |line| &line.name }),
};

const FROM: OptionSpec<Expression> =
    OptionSpec::new("from", values::VECTOR_EXPRESSION, "The point or the body that holds one end.");
const TO: OptionSpec<Expression> = OptionSpec::new(
    "to",
    values::VECTOR_EXPRESSION,
    "What holds the other end, which otherwise hangs loose.",
);
const LENGTH: OptionSpec<f64> =
    OptionSpec::new("length", values::POSITIVE, "Its length; it is just taut by default.");
const RADIUS: OptionSpec<f64> = OptionSpec::new(
    "radius",
    values::POSITIVE,
    "Half its thickness; a 200th of its length by default.",
);

#[derive(Debug)]
pub struct RopeLine {
    pub name: Name,
    pub from: Expression,
    pub to: Option<Expression>,
    pub length: Option<Spanned<f64>>,
    pub radius: Option<f64>,
}

fn parse(line: &Line<'_>) -> Result<RopeLine, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let mut options = line.options(&fields)?;
    let from = options.take(&FROM).ok_or_else(|| line.shape_error("ROPE needs `from=`"))?;
    let to = options.take(&TO);
    let length = options.take_spanned(&LENGTH);
    if to.is_none() && length.is_none() {
        return Err(line.shape_error("ROPE needs `to=` or `length=`"));
    }
    Ok(RopeLine { name, from, to, length, radius: options.take(&RADIUS) })
}
