//! IK and AIM.

use glam::DVec3;

use super::bone::DIRECTION;
use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::script::spec::{
    FieldInfo, FieldLayout, Line, NoteRule, OptionSpec, StatementInfo, StatementSpec, ValueKind,
    values,
};
use crate::script::syntax::Name;

pub const IK: StatementSpec<SolverLine> = StatementSpec {
    info: StatementInfo {
        keyword: "IK",
        summary: "Turns a chain of bones so that its tip meets a target.",
        example: "IK:Bone:target=<1,2,0>",
        layout: FieldLayout::DottedName,
        fields: &[FieldInfo::new("bone", ValueKind::Bone, "The last bone of the chain.")],
        options: &[&TARGET, &CHAIN, &POLE, &WEIGHT],
        notes: NoteRule::ORIGINAL,
        ..StatementInfo::DEFAULT
    },
    parse: parse_ik,
    defines: None,
};

pub const AIM: StatementSpec<SolverLine> = StatementSpec {
    info: StatementInfo {
        keyword: "AIM",
        summary: "Points a bone at a target.",
        example: "AIM:Bone:target=<1,2,0>",
        layout: FieldLayout::DottedName,
        fields: &[FieldInfo::new("bone", ValueKind::Bone, "The bone to turn.")],
        options: &[&TARGET, &UP, &AXIS, &WEIGHT],
        notes: NoteRule::ORIGINAL,
        ..StatementInfo::DEFAULT
    },
    parse: parse_aim,
    defines: None,
};

const TARGET: OptionSpec<Expression> =
    OptionSpec::new("target", values::VECTOR_EXPRESSION, "The point to reach, or to point at.");
const CHAIN: OptionSpec<u32> =
    OptionSpec::new("chain", values::COUNT, "How many bones turn; 2 by default.");
const POLE: OptionSpec<Expression> =
    OptionSpec::new("pole", values::VECTOR_EXPRESSION, "The point that the chain bends toward.");
const UP: OptionSpec<Expression> = OptionSpec::new(
    "up",
    values::VECTOR_EXPRESSION,
    "The direction that settles the bone's twist.",
);
const AXIS: OptionSpec<DVec3> =
    OptionSpec::new("axis", DIRECTION, "The bone's own axis that points, in place of its length.");
const WEIGHT: OptionSpec<Expression> = OptionSpec::new(
    "weight",
    values::EXPRESSION,
    "Blends from the keyed pose at 0 to the solved one at 1.",
);

const DEFAULT_CHAIN: u32 = 2;

/// An IK or an AIM.
#[derive(Debug)]
pub struct SolverLine {
    pub bone: Name,
    /// How many bones an IK turns. It is `None` for an AIM.
    pub chain: Option<u32>,
    pub target: Expression,
    /// An IK's `pole`, or an AIM's `up`.
    pub guide: Option<Expression>,
    /// An AIM's `axis`, in joint space.
    pub axis: Option<DVec3>,
    pub weight: Option<Expression>,
}

fn parse_ik(line: &Line<'_>) -> Result<SolverLine, Diagnostic> {
    let (bone, fields) = line.name_and_fields()?;
    let mut options = line.options(&fields)?;
    Ok(SolverLine {
        bone,
        chain: Some(options.take(&CHAIN).unwrap_or(DEFAULT_CHAIN)),
        target: options.take(&TARGET).ok_or_else(|| line.shape_error("IK needs a target"))?,
        guide: options.take(&POLE),
        axis: None,
        weight: options.take(&WEIGHT),
    })
}

fn parse_aim(line: &Line<'_>) -> Result<SolverLine, Diagnostic> {
    let (bone, fields) = line.name_and_fields()?;
    let mut options = line.options(&fields)?;
    Ok(SolverLine {
        bone,
        chain: None,
        target: options.take(&TARGET).ok_or_else(|| line.shape_error("AIM needs a target"))?,
        guide: options.take(&UP),
        axis: options.take(&AXIS),
        weight: options.take(&WEIGHT),
    })
}
