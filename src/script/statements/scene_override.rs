//! What CAMERA, MOVE and REPLACE have in common: each overrides a part of a scene, with no edit to it.

use glam::DVec3;

use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::script::spec::{GivenOptions, ValueKind, ValueSpec};
use crate::script::syntax::{Field, Name, expression};
use crate::source::Spanned;
pub use crate::space::ObjectName;

/// A CAMERA, a MOVE or a REPLACE.
#[derive(Debug)]
pub struct OverrideLine {
    pub target: Spanned<OverrideTarget>,
    /// The values that it animates, in the order written.
    pub values: Vec<OverrideValue>,
    /// The bone that carries an object, or the model whose camera to look through.
    pub bone: Option<Name>,
    /// The options of a CAMERA that hold for the whole script, each with its name.
    pub settings: Vec<(Spanned<&'static str>, CameraSetting)>,
}

/// An option of CAMERA that does not change with time.
#[derive(Clone, Debug)]
pub enum CameraSetting {
    /// The object to keep in view, or `None` for the scene's subject.
    Fit(Option<Spanned<ObjectName>>),
    Margin(f64),
    /// Whether `fit` leaves a camera in a room or a landscape at its own distance.
    StaysInside(bool),
    /// The axis of the orbit, with a length of 1.
    Up(DVec3),
    Lights(Lights),
}

/// What becomes of a scene's light as CAMERA moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lights {
    #[default]
    Fixed,
    /// The lamps go round with the camera.
    Follow,
    /// The lamps stay, and soft ones are added.
    Fill,
}

impl Lights {
    pub const ALL: [Self; 3] = [Self::Fixed, Self::Follow, Self::Fill];

    /// The word for this choice, in a script and on the command line.
    pub fn word(self) -> &'static str {
        match self {
            Self::Fixed => "fixed",
            Self::Follow => "follow",
            Self::Fill => "fill",
        }
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|lights| lights.word() == word)
    }
}

/// The part of a scene that a line overrides.
#[derive(Clone, Debug, PartialEq)]
pub enum OverrideTarget {
    Camera,
    Object(ObjectName),
    /// Some of the scene's text, perhaps only in one file, and perhaps only its nth occurrence.
    Text {
        text: String,
        file: Option<Spanned<String>>,
        nth: Option<Spanned<u32>>,
    },
}

/// One option that an expression animates.
#[derive(Debug)]
pub struct OverrideValue {
    pub option: Spanned<&'static str>,
    /// The sizes that its value may have. Any size will do if there are none.
    pub sizes: &'static [usize],
    pub expression: Expression,
}

/// An expression whose size can be checked only once its names are resolved.
pub struct SizedExpression {
    expression: Expression,
    sizes: &'static [usize],
}

pub const NUMBER: ValueSpec<SizedExpression> =
    ValueSpec::new(ValueKind::Expression, "a number, as an expression", "10 * time", |field| {
        sized(field, &[1])
    });
pub const VECTOR: ValueSpec<SizedExpression> =
    ValueSpec::new(ValueKind::Expression, "a vector, as an expression", "<0, time, 0>", |field| {
        sized(field, &[3])
    });
pub const NUMBER_OR_VECTOR: ValueSpec<SizedExpression> = ValueSpec::new(
    ValueKind::Expression,
    "a number or a vector, as an expression",
    "1 + time",
    |field| sized(field, &[1, 3]),
);

fn sized(field: Field<'_>, sizes: &'static [usize]) -> Result<SizedExpression, Diagnostic> {
    Ok(SizedExpression { expression: expression(field)?, sizes })
}

/// Takes every option whose value is of one of the types above.
pub fn take_values(options: &mut GivenOptions) -> Vec<OverrideValue> {
    let mut values = Vec::new();
    for given in options.take_all_of_type() {
        let SizedExpression { expression, sizes } = given.value.value;
        let option = given.key_span.holding(given.info.name);
        values.push(OverrideValue { option, sizes, expression });
    }
    values
}
