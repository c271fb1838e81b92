//! JOINT.

use glam::DVec3;

use super::body::{AMOUNT, body_name};
use super::spring::HERTZ;
use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::physics::{JointKind, JointRule, Spring};
use crate::script::spec::{
    AnyOption, Conflict, FieldInfo, FieldLayout, GivenOptions, Line, NoteRule, OptionSpec,
    StatementInfo, StatementSpec, ValueKind, ValueSpec, values,
};
use crate::script::syntax::{Field, Name, range};
use crate::source::Spanned;

pub const JOINT: StatementSpec<JointLine> = StatementSpec {
    info: StatementInfo {
        keyword: "JOINT",
        summary: "Joins a body to another, or to the world.",
        example: "JOINT:Door:at=<0,1,0>:hinge=y",
        layout: FieldLayout::NoName,
        fields: &[FieldInfo::new("body", ValueKind::Bone, "The body that is joined.")],
        options: &[
            &TO, &AT, &HINGE, &SLIDE, &BALL, &ROPE, &SPRING, &DAMPING, &LIMIT, &MOTOR, &END,
            &LENGTH,
        ],
        notes: NoteRule::FILM_WORD,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const ONE_KIND: Conflict =
    Conflict::keep_one("a joint takes one of `hinge`, `slide`, `ball` and `rope`");
const ONE_FORCE: Conflict =
    Conflict::keep_one("a joint takes a `spring` or a `motor`, but not both");

const TO: OptionSpec<Name> = OptionSpec::new(
    "to",
    ValueSpec::new(ValueKind::Bone, "a body's name", "Frame", body_name),
    "The body that it is joined to; the world by default.",
);
const AT: OptionSpec<DVec3> =
    OptionSpec::new("at", values::POINT, "Where the joint is on the first frame.");
const HINGE: OptionSpec<DVec3> =
    OptionSpec::new("hinge", AXIS, "It turns about this axis.").with_conflict(ONE_KIND);
const SLIDE: OptionSpec<DVec3> =
    OptionSpec::new("slide", AXIS, "It slides along this axis.").with_conflict(ONE_KIND);
const BALL: OptionSpec<()> =
    OptionSpec::new("ball", values::FLAG, "It turns any way.").with_conflict(ONE_KIND);
const ROPE: OptionSpec<()> =
    OptionSpec::new("rope", values::FLAG, "It hangs on an unseen rope.").with_conflict(ONE_KIND);
const SPRING: OptionSpec<f64> =
    OptionSpec::new("spring", HERTZ, "A spring of this frequency draws it back.")
        .with_conflict(ONE_FORCE);
const DAMPING: OptionSpec<f64> = OptionSpec::new(
    "damping",
    AMOUNT,
    "The spring's damping, of which 1 is critical; 0.1 by default.",
);
const LIMIT: OptionSpec<[f64; 2]> = OptionSpec::new(
    "limit",
    ValueSpec::new(ValueKind::Expression, "a range", "-90..0", range),
    "How far it may turn in degrees, or slide.",
);
const MOTOR: OptionSpec<Expression> = OptionSpec::new(
    "motor",
    values::EXPRESSION,
    "The speed of a hinge in degrees a second, or of a slide.",
)
.with_conflict(ONE_FORCE);
const END: OptionSpec<DVec3> = OptionSpec::new(
    "end",
    values::POINT,
    "Where a rope or a spring meets the body; its centre by default.",
);
const LENGTH: OptionSpec<f64> = OptionSpec::new(
    "length",
    values::POSITIVE,
    "The length of a rope or a spring; as it starts by default.",
);

const AXIS: ValueSpec<DVec3> = ValueSpec::new(ValueKind::Expression, "a direction", "z", axis);

#[derive(Debug)]
pub struct JointLine {
    pub body: Name,
    pub base: Option<Name>,
    pub at: Option<DVec3>,
    pub end: Option<DVec3>,
    pub rule: JointRule,
    pub motor: Option<Expression>,
}

fn parse(line: &Line<'_>) -> Result<JointLine, Diagnostic> {
    let fields = line.fields()?;
    let body = body_name(fields[0])?;
    if fields.len() == 1 {
        return Err(line.shape_error("JOINT needs at least one option"));
    }
    let mut options = line.options(&fields[1..])?;
    let frequency = options.take(&SPRING);
    let kind = take_kind(&mut options, frequency.is_some());
    if kind == JointKind::Rope && frequency.is_some() {
        return Err(line.shape_error("a joint takes `rope` or `spring`, but not both"));
    }
    check_options(kind, frequency.is_some(), &options)?;

    let base = options.take(&TO);
    let at = options.take(&AT);
    if kind.has_length() && base.is_none() && at.is_none() {
        return Err(
            line.shape_error("a rope or a spring needs `to=` or `at=`, to say what it hangs from")
        );
    }
    let damping = options.take(&DAMPING).unwrap_or(0.1);
    let rule = JointRule {
        kind,
        limit: options.take(&LIMIT),
        spring: frequency.map(|frequency| Spring { frequency, damping }),
        length: options.take(&LENGTH),
    };
    Ok(JointLine { body, base, at, end: options.take(&END), rule, motor: options.take(&MOTOR) })
}

fn take_kind(options: &mut GivenOptions, has_spring: bool) -> JointKind {
    if let Some(axis) = options.take(&HINGE) {
        JointKind::Hinge(axis)
    } else if let Some(axis) = options.take(&SLIDE) {
        JointKind::Slide(axis)
    } else if options.take_flag(&BALL) {
        JointKind::Ball
    } else if options.take_flag(&ROPE) {
        JointKind::Rope
    } else if has_spring {
        JointKind::Spring
    } else {
        JointKind::Weld
    }
}

/// Refuses an option that means nothing for this kind of joint.
fn check_options(
    kind: JointKind,
    has_spring: bool,
    options: &GivenOptions,
) -> Result<(), Diagnostic> {
    if !has_spring {
        refuse(&[&DAMPING], "`spring`", options)?;
    }
    if !kind.has_length() {
        refuse(&[&END, &LENGTH], "`rope`, or a `spring` by itself", options)?;
    }
    if !matches!(kind, JointKind::Hinge(_) | JointKind::Slide(_)) {
        refuse(&[&MOTOR], "`hinge` or `slide`", options)?;
    }
    if kind.has_length() || kind == JointKind::Weld {
        refuse(&[&LIMIT], "`hinge`, `slide` or `ball`", options)?;
    }
    Ok(())
}

fn refuse(
    refused: &[&dyn AnyOption],
    needed: &str,
    options: &GivenOptions,
) -> Result<(), Diagnostic> {
    match options.names_among(refused).first() {
        Some(Spanned { value, span }) => {
            Err(Diagnostic::error(format!("`{value}` goes only with {needed}")).at(*span))
        }
        None => Ok(()),
    }
}

fn axis(field: Field<'_>) -> Result<DVec3, Diagnostic> {
    let vector = (values::POINT.parse)(field)?;
    vector.try_normalize().ok_or_else(|| field.expected("a direction, such as `y` or `<1,1,0>`"))
}
