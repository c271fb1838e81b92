//! PHYSICS.

use glam::DVec3;

use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::script::spec::{
    FieldLayout, Line, NoteRule, OptionSpec, StatementInfo, StatementSpec, ValueKind, ValueSpec,
    values,
};
use crate::script::syntax::number_in;
use crate::source::Spanned;

pub const PHYSICS: StatementSpec<PhysicsLine> = StatementSpec {
    info: StatementInfo {
        keyword: "PHYSICS",
        summary: "The gravity and the wind that bodies, ropes and cloth feel.",
        example: "PHYSICS:gravity=<0,-9.81,0>:rate=240",
        layout: FieldLayout::NoName,
        options: &[&GRAVITY, &WIND, &RATE],
        notes: NoteRule::FILM_WORD,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const GRAVITY: OptionSpec<DVec3> = OptionSpec::new(
    "gravity",
    values::POINT,
    "The acceleration of a fall; `<0,-9.81,0>` by default, which suits metres.",
);
const WIND: OptionSpec<Expression> = OptionSpec::new(
    "wind",
    values::VECTOR_EXPRESSION,
    "The velocity of the air, in units a second.",
);
const RATE: OptionSpec<f64> = OptionSpec::new(
    "rate",
    ValueSpec::new(ValueKind::Expression, "a number from 30 to 100000", "480", |field| {
        number_in(field, 30.0..=1e5, "a number from 30 to 100000")
    }),
    "The steps in a second; 240 by default.",
);

#[derive(Debug)]
pub struct PhysicsLine {
    pub gravity: Option<Spanned<DVec3>>,
    pub wind: Option<Spanned<Expression>>,
    pub rate: Option<Spanned<f64>>,
}

fn parse(line: &Line<'_>) -> Result<PhysicsLine, Diagnostic> {
    let mut options = line.options(&line.fields()?)?;
    Ok(PhysicsLine {
        gravity: options.take_spanned(&GRAVITY),
        wind: options.take_spanned(&WIND),
        rate: options.take_spanned(&RATE),
    })
}
