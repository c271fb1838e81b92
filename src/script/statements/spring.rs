//! SPRING and SWAY, which each put something on a damped spring.

use super::body::AMOUNT;
use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::physics::Spring;
use crate::script::spec::{
    Defines, Doubt, FieldInfo, FieldLayout, GivenOptions, Line, LooseLine, NameKind, NoteRule,
    OptionSpec, StatementInfo, StatementSpec, ValueKind, ValueSpec, notes, values,
};
use crate::script::syntax::{Name, number_in};

pub const SPRING: StatementSpec<SpringLine> = StatementSpec {
    info: StatementInfo {
        keyword: "SPRING",
        summary: "A track that chases a value, as a damped spring does.",
        example: "SPRING:Lag:follow=floor(time):frequency=2:damping=0.3",
        layout: FieldLayout::DottedName,
        fields: &[FieldInfo::new("name", ValueKind::Track, "The track's name.")],
        options: &[&FOLLOW, &FREQUENCY, &DAMPING],
        notes: NoteRule::FILM_WORD,
        ..StatementInfo::DEFAULT
    },
    parse: parse_spring,
    defines: Some(Defines { kind: NameKind::Track, name: |line| &line.name }),
};

pub const SWAY: StatementSpec<SwayLine> = StatementSpec {
    info: StatementInfo {
        keyword: "SWAY",
        summary: "Makes a bone and those below it trail and settle, as a tail does.",
        example: "SWAY:Tail:frequency=2:damping=0.3",
        layout: FieldLayout::DottedName,
        fields: &[FieldInfo::new("bone", ValueKind::Bone, "The first bone that sways.")],
        options: &[&FREQUENCY, &DAMPING],
        notes: NoteRule {
            loose_line: LooseLine::NoteWithWarning,
            doubt: Doubt::UnlessOptions,
            ..NoteRule::FILM_WORD
        },
        ..StatementInfo::DEFAULT
    },
    parse: parse_sway,
    defines: None,
};

const FOLLOW: OptionSpec<Expression> =
    OptionSpec::new("follow", values::EXPRESSION, "The number or the vector to chase.");
const FREQUENCY: OptionSpec<f64> =
    OptionSpec::new("frequency", HERTZ, "Its swings in a second with no damping; 2 by default.");
const DAMPING: OptionSpec<f64> = OptionSpec::new(
    "damping",
    AMOUNT,
    "With 0 it swings for ever, and from 1 up it never overshoots; 0.3 by default.",
);

pub const HERTZ: ValueSpec<f64> =
    ValueSpec::new(ValueKind::Expression, "a frequency in hertz", "3", |field| {
        number_in(field, 0.001..=100.0, "a frequency from 0.001 to 100 hertz")
    });

#[derive(Debug)]
pub struct SpringLine {
    pub name: Name,
    pub target: Expression,
    pub spring: Spring,
}

#[derive(Debug)]
pub struct SwayLine {
    pub bone: Name,
    pub spring: Spring,
    /// Whether the line is a note unless there is such a bone.
    pub may_be_note: bool,
}

fn parse_spring(line: &Line<'_>) -> Result<SpringLine, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let mut options = line.options(&fields)?;
    let target = options.take(&FOLLOW).ok_or_else(|| line.shape_error("SPRING needs `follow=`"))?;
    Ok(SpringLine { name, target, spring: take_spring(&mut options) })
}

fn parse_sway(line: &Line<'_>) -> Result<SwayLine, Diagnostic> {
    let (bone, fields) = line.name_and_fields()?;
    let spring = take_spring(&mut line.options(&fields)?);
    Ok(SwayLine { bone, spring, may_be_note: notes::may_be_note(line) })
}

fn take_spring(options: &mut GivenOptions) -> Spring {
    Spring {
        frequency: options.take(&FREQUENCY).unwrap_or(2.0),
        damping: options.take(&DAMPING).unwrap_or(0.3),
    }
}
