//! BODY.

use glam::DVec3;

use super::scene_override::ObjectName;
use crate::diagnostic::Diagnostic;
use crate::math::{Order, Transform};
use crate::physics::{BodyOptions, Role};
use crate::script::spec::{
    Conflict, Defines, Doubt, FieldInfo, FieldLayout, GivenOptions, Line, LooseLine, NameKind,
    NoteRule, OptionSpec, StatementInfo, StatementSpec, ValueKind, ValueSpec, notes, values,
};
use crate::script::syntax::{self, Field, Name, Time, identifier, number_in, object_name};
use crate::source::Spanned;
use crate::space::ShapeKind;

pub const BODY: StatementSpec<BodyLine> = StatementSpec {
    info: StatementInfo {
        keyword: "BODY",
        summary: "Makes an object or a model fall and collide.",
        example: "BODY:Ball:bounce=0.8",
        layout: FieldLayout::NoName,
        fields: &[FieldInfo::new(
            "name",
            ValueKind::SceneObject,
            "A declared name, `@line`, `file@line`, a MODEL, or a new name for a copy.",
        )],
        options: &[
            &FIXED, &DRIVEN, &FROM, &OBJECT, &AT, &ROTATE, &SCALE, &SHAPE, &MASS, &FRICTION,
            &BOUNCE, &DAMPING, &VELOCITY, &SPIN,
        ],
        notes: NoteRule {
            loose_line: LooseLine::NoteWithWarning,
            doubt: Doubt::UnlessOptions,
            ..NoteRule::FILM_WORD
        },
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: Some(Defines { kind: NameKind::Bone, name: |line| &line.name }),
};

const ONE_ROLE: Conflict = Conflict::keep_one("a body takes one of `fixed`, `driven` and `from`");

const FIXED: OptionSpec<()> =
    OptionSpec::new("fixed", values::FLAG, "It never moves.").with_conflict(ONE_ROLE);
const DRIVEN: OptionSpec<()> = OptionSpec::new(
    "driven",
    values::FLAG,
    "It follows its MOVE, bone or ATTACH for ever, and pushes others.",
)
.with_conflict(ONE_ROLE);
const FROM: OptionSpec<Time> =
    OptionSpec::new("from", values::TIME, "It is driven until then, and flies free after.")
        .with_conflict(ONE_ROLE);
const OBJECT: OptionSpec<String> = OptionSpec::new(
    "object",
    ValueSpec::new(ValueKind::SceneObject, "a name that the scene declares", "Tile", identifier),
    "Makes the body a new copy of this object.",
);
const AT: OptionSpec<DVec3> =
    OptionSpec::new("at", values::POINT, "How far a copy or a model is moved.");
const ROTATE: OptionSpec<DVec3> =
    OptionSpec::new("rotate", values::POINT, "How a copy or a model is turned first, in degrees.");
const SCALE: OptionSpec<f64> =
    OptionSpec::new("scale", values::POSITIVE, "The factor on the size of a copy or a model.");
const SHAPE: OptionSpec<ShapeKind> = OptionSpec::new(
    "shape",
    ValueSpec::new(ValueKind::Choice(shape_words), "a kind of shape", "hull", shape),
    "The shape with which it collides, in place of the one that kf finds.",
);
const MASS: OptionSpec<f64> =
    OptionSpec::new("mass", values::POSITIVE, "Its mass in kilograms; as wood by default.");
const FRICTION: OptionSpec<f64> =
    OptionSpec::new("friction", AMOUNT, "Its grip, from 0 for ice; 0.5 by default.");
const BOUNCE: OptionSpec<f64> = OptionSpec::new(
    "bounce",
    ValueSpec::new(ValueKind::Expression, "a number from 0 to 1", "0.6", |field| {
        number_in(field, 0.0..=1.0, "a number from 0 to 1")
    }),
    "The share of its speed that it keeps in a bounce.",
);
const DAMPING: OptionSpec<f64> =
    OptionSpec::new("damping", AMOUNT, "How fast the air slows it; 0 by default.");
const VELOCITY: OptionSpec<DVec3> = OptionSpec::new(
    "velocity",
    values::POINT,
    "The speed that it is given as it is freed, in units a second.",
);
const SPIN: OptionSpec<DVec3> =
    OptionSpec::new("spin", values::POINT, "The spin that it is given, in degrees a second.");

pub const AMOUNT: ValueSpec<f64> =
    ValueSpec::new(ValueKind::Expression, "a number from 0 to 100", "0.5", |field| {
        number_in(field, 0.0..=100.0, "a number from 0 to 100")
    });

#[derive(Debug)]
pub struct BodyLine {
    /// An object that is named by its line has that as its name, which no expression can mention.
    pub name: Name,
    /// The scene's object that has this name, unless the name has an index.
    pub own_object: Option<ObjectName>,
    /// The declared object that the body is a copy of.
    pub copied: Option<Name>,
    /// What `scale`, `rotate` and `at` say.
    pub placement: Option<Transform>,
    pub role: Option<Role<Time>>,
    pub shape: Option<ShapeKind>,
    pub options: BodyOptions,
    /// Whether the line is a note unless the scene or the script has the name.
    pub may_be_note: bool,
}

fn parse(line: &Line<'_>) -> Result<BodyLine, Diagnostic> {
    let fields = line.fields()?;
    let name = body_name(fields[0])?;
    let mut options = line.options(&fields[1..])?;
    let role = take_role(&mut options);
    if matches!(role, Some(Role::Fixed | Role::Driven))
        && let Some(Spanned { value, span }) = options.names_among(&[&VELOCITY, &SPIN]).pop()
    {
        return Err(
            Diagnostic::error(format!("only a body that flies free has a `{value}`")).at(span)
        );
    }

    Ok(BodyLine {
        name,
        may_be_note: notes::may_be_note(line),
        own_object: object_name(fields[0]).ok(),
        copied: options.take_spanned(&OBJECT),
        placement: take_placement(&mut options),
        role,
        shape: options.take(&SHAPE),
        options: BodyOptions {
            mass: options.take(&MASS),
            friction: options.take(&FRICTION),
            bounce: options.take(&BOUNCE),
            damping: options.take(&DAMPING).unwrap_or(0.0),
            velocity: options.take(&VELOCITY).unwrap_or_default(),
            spin: options.take(&SPIN).unwrap_or_default(),
        },
    })
}

/// Reads `Ball`, `Domino[i]` or `@12`.
pub fn body_name(field: Field<'_>) -> Result<Name, Diagnostic> {
    let name = if field.text.contains('@') {
        object_name(field)?.to_string()
    } else {
        syntax::name(field)?
    };
    Ok(field.span().holding(name))
}

fn take_role(options: &mut GivenOptions) -> Option<Role<Time>> {
    if options.take_flag(&FIXED) {
        return Some(Role::Fixed);
    }
    if options.take_flag(&DRIVEN) {
        return Some(Role::Driven);
    }
    options.take(&FROM).map(Role::FreeFrom)
}

fn take_placement(options: &mut GivenOptions) -> Option<Transform> {
    let at = options.take(&AT);
    let degrees = options.take(&ROTATE);
    let scale = options.take(&SCALE);
    if at.is_none() && degrees.is_none() && scale.is_none() {
        return None;
    }
    let rotation = Order::XYZ.rotation(degrees.unwrap_or_default());
    Some(Transform { scale: scale.unwrap_or(1.0), rotation, translation: at.unwrap_or_default() })
}

fn shape_words() -> Vec<&'static str> {
    ShapeKind::ALL.map(ShapeKind::word).to_vec()
}

fn shape(field: Field<'_>) -> Result<ShapeKind, Diagnostic> {
    let kind = ShapeKind::ALL.into_iter().find(|kind| kind.word() == field.text);
    kind.ok_or_else(|| field.unknown("shape", &shape_words()))
}
