//! The types of value that options take, and those of them that several statements share.

use glam::DVec3;

use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::script::syntax::{self, Field, Name, Time};
use crate::source::Spanned;

/// What a field or an option holds, as far as an editor needs to know to colour and complete it.
#[derive(Clone, Copy, Debug)]
pub enum ValueKind {
    /// Nothing, since the option is on if it is there at all.
    Flag,
    /// A number or a vector, which may be computed.
    Expression,
    /// The time of a key.
    Time,
    /// A time, a value or an ease of a curve.
    CurvePart,
    /// One of the words that the function lists.
    Choice(fn() -> Vec<&'static str>),
    /// A text in quotes with values in braces, or the name of a TEXT.
    Text,
    /// The name of a file.
    File,
    /// Words that only another file gives a meaning to, such as a column's header.
    Verbatim,
    /// A name that the line introduces.
    NewName,
    /// The name of a track, which may be new, or be one that the scene declares.
    Track,
    /// An object that the scene declares.
    SceneObject,
    Bone,
    Pose,
    /// A MODEL, a MOTION, or the root of the script's own bones.
    Figure,
    /// A clip of the figure that the line's first field names, or the name of a file.
    Clip,
    /// A joint of the figure that the line's first field names.
    Joint,
    /// Another whole statement.
    Statement,
}

/// The description of a type of value.
#[derive(Debug)]
pub struct ValueInfo {
    pub kind: ValueKind,
    /// The type in a few words, such as "a time".
    pub description: &'static str,
    /// One value of the type, as a script writes it.
    pub example: &'static str,
}

/// A type of value, with its parser.
pub struct ValueSpec<T> {
    pub info: ValueInfo,
    pub parse: fn(Field<'_>) -> Result<T, Diagnostic>,
}

impl<T> ValueSpec<T> {
    pub const fn new(
        kind: ValueKind,
        description: &'static str,
        example: &'static str,
        parse: fn(Field<'_>) -> Result<T, Diagnostic>,
    ) -> Self {
        Self { info: ValueInfo { kind, description, example }, parse }
    }
}

pub const FLAG: ValueSpec<()> = ValueSpec::new(ValueKind::Flag, "no value", "", |_| Ok(()));

pub const POSITIVE: ValueSpec<f64> =
    ValueSpec::new(ValueKind::Expression, "a number above 0", "1.5", syntax::positive);

pub const COUNT: ValueSpec<u32> =
    ValueSpec::new(ValueKind::Expression, "a whole number from 1", "3", syntax::count);

pub const TIME: ValueSpec<Time> =
    ValueSpec::new(ValueKind::Expression, "a frame, seconds or `end`", "12", syntax::time);

/// A length of time, which is given in frames.
pub const DURATION: ValueSpec<f64> =
    ValueSpec::new(ValueKind::Expression, "a length in frames or seconds", "6", syntax::duration);

pub const EXPRESSION: ValueSpec<Expression> =
    ValueSpec::new(ValueKind::Expression, "an expression", "time / 2", syntax::expression);

pub const VECTOR_EXPRESSION: ValueSpec<Expression> = ValueSpec::new(
    ValueKind::Expression,
    "a vector, as an expression",
    "<1,2,0>",
    syntax::expression,
);

pub const POINT: ValueSpec<DVec3> =
    ValueSpec::new(ValueKind::Expression, "a vector", "<1,2,0>", point);

pub const BONE: ValueSpec<Name> =
    ValueSpec::new(ValueKind::Bone, "a bone's name", "Arm", syntax::evaluate_indices);

pub const FILE: ValueSpec<Spanned<String>> =
    ValueSpec::new(ValueKind::File, "a file's name", "name.ext", |field| Ok(field.to_unquoted()));

/// Reads a choice between two words, and tells whether it is the second.
pub fn is_second_choice(field: Field<'_>, [first, second]: [&str; 2]) -> Result<bool, Diagnostic> {
    if field.text != first && field.text != second {
        return Err(field.expected(&format!("`{first}` or `{second}`")));
    }
    Ok(field.text == second)
}

fn point(field: Field<'_>) -> Result<DVec3, Diagnostic> {
    let point = syntax::value(field)?;
    if point.size() != 3 {
        return Err(field.expected("a point").help("write it like `<1,2,0>`"));
    }
    Ok(point.to_vec3())
}
