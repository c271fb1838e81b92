//! BONE.

use glam::DVec3;

use crate::diagnostic::Diagnostic;
use crate::math::{Axis, Order, Value};
use crate::rig::{Channel, Limit};
use crate::script::spec::{
    Defines, FieldInfo, Line, NameKind, NoteRule, OptionSpec, StatementInfo, StatementSpec,
    ValueKind, ValueSpec, values,
};
use crate::script::syntax::{Field, Name, evaluate_indices, range, value};
use crate::source::Spanned;

pub const BONE: StatementSpec<BoneLine> = StatementSpec {
    info: StatementInfo {
        keyword: "BONE",
        summary: "A bone. Its channels can be keyed, and the scene places shapes with its tokens.",
        example: "BONE:Name:parent=Other:length=2",
        fields: &[FieldInfo::new("name", ValueKind::NewName, "The bone's name.")],
        options: &[
            &PARENT,
            &FROM,
            &TO,
            &AXIS,
            &HEAD,
            &PIVOT,
            &HINGE,
            &ORDER,
            &LIMIT_X,
            &LIMIT_Y,
            &LIMIT_Z,
            &channel("angle", "Its turn about its hinge, in degrees."),
            &channel("rotate", "Its turns about x, y and z, in degrees."),
            &channel("rotate.x", "Its turn about x, in degrees."),
            &channel("rotate.y", "Its turn about y, in degrees."),
            &channel("rotate.z", "Its turn about z, in degrees."),
            &channel("orient", "Its rotation, blended along the shortest arc."),
            &channel("translate", "How far it is moved from its place."),
            &channel("scale", "The factor on its size."),
            &channel("length", "The distance from its joint to its tail."),
        ],
        notes: NoteRule::ORIGINAL,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: Some(Defines { kind: NameKind::Bone, name: |line| &line.name }),
};

const PARENT: OptionSpec<Name> = OptionSpec::new(
    "parent",
    ValueSpec { parse: parent, ..values::BONE },
    "The bone that carries it.",
);
const FROM: OptionSpec<DVec3> =
    OptionSpec::new("from", values::POINT, "Its joint in the world, at rest.");
const TO: OptionSpec<DVec3> =
    OptionSpec::new("to", values::POINT, "Its tail in the world, at rest.");
const AXIS: OptionSpec<DVec3> =
    OptionSpec::new("axis", DIRECTION, "The way that it points at rest.");
const HEAD: OptionSpec<DVec3> =
    OptionSpec::new("head", values::POINT, "Where its frame sits in its parent's.");
const PIVOT: OptionSpec<DVec3> =
    OptionSpec::new("pivot", values::POINT, "The point that it turns about.");
const HINGE: OptionSpec<Axis> =
    OptionSpec::new("hinge", AXIS_NAME, "The axis that `angle` turns it about.");
const ORDER: OptionSpec<Order> =
    OptionSpec::new("order", AXIS_ORDER, "The order in which `rotate` turns it.");
const LIMIT_X: OptionSpec<Limit> =
    OptionSpec::new("limit.x", LIMIT, "How far it may turn about x.");
const LIMIT_Y: OptionSpec<Limit> =
    OptionSpec::new("limit.y", LIMIT, "How far it may turn about y.");
const LIMIT_Z: OptionSpec<Limit> =
    OptionSpec::new("limit.z", LIMIT, "How far it may turn about z.");

/// The option that gives a channel its value for when no track drives it.
const fn channel(name: &'static str, help: &'static str) -> OptionSpec<Value> {
    let value = ValueSpec::new(ValueKind::Expression, "a number or a vector", "3", value);
    OptionSpec::new(name, value, help)
}

const AXIS_NAME: ValueSpec<Axis> =
    ValueSpec::new(ValueKind::Choice(axis_names), "x, y or z", "x", axis);
pub const DIRECTION: ValueSpec<DVec3> =
    ValueSpec::new(ValueKind::Choice(axis_names), "x, y or z, with a sign", "-y", direction);
const AXIS_ORDER: ValueSpec<Order> =
    ValueSpec::new(ValueKind::Verbatim, "x, y and z in some order", "zxy", order);
const LIMIT: ValueSpec<Limit> =
    ValueSpec::new(ValueKind::Expression, "a range of degrees", "-150..0", limit);

#[derive(Debug)]
pub struct BoneLine {
    pub name: Name,
    pub parent: Option<Name>,
    pub axis: Option<DVec3>,
    pub head: Option<DVec3>,
    pub pivot: Option<DVec3>,
    /// Its joint and its tail in the world, at rest.
    pub ends: Option<[DVec3; 2]>,
    pub hinge: Option<Axis>,
    pub order: Option<Order>,
    /// Its limits about x, y and z.
    pub limits: [Option<Limit>; 3],
    /// The channels' values when no track drives them.
    pub channels: Vec<(Channel, Spanned<Value>)>,
}

fn parse(line: &Line<'_>) -> Result<BoneLine, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let mut options = line.options(&fields)?;
    let mut bone = BoneLine {
        name,
        parent: options.take(&PARENT),
        axis: options.take(&AXIS),
        head: options.take(&HEAD),
        pivot: options.take(&PIVOT),
        ends: None,
        hinge: options.take(&HINGE),
        order: options.take(&ORDER),
        limits: [options.take(&LIMIT_X), options.take(&LIMIT_Y), options.take(&LIMIT_Z)],
        channels: Vec::new(),
    };
    for option in options.take_all_of_type::<Value>() {
        let channel = Channel::named(option.info.name).expect("only channels take a plain value");
        bone.channels.push((channel, option.value));
    }

    match (options.take(&FROM), options.take(&TO)) {
        (None, None) => {}
        (Some(from), Some(to)) if !is_placed(&bone) => bone.ends = Some([from, to]),
        _ => {
            let message =
                "`from` and `to` go together, in place of `head`, `pivot`, `axis` and `length`";
            return Err(Diagnostic::error(message).at(line.span()));
        }
    }
    Ok(bone)
}

/// Whether the bone has any of the options that `from` and `to` stand in for.
fn is_placed(bone: &BoneLine) -> bool {
    let has_length = bone.channels.iter().any(|(channel, _)| *channel == Channel::Length);
    bone.head.is_some() || bone.pivot.is_some() || bone.axis.is_some() || has_length
}

fn parent(field: Field<'_>) -> Result<Name, Diagnostic> {
    if field.is_empty() {
        return Err(field.expected("the parent's name"));
    }
    evaluate_indices(field)
}

fn axis_names() -> Vec<&'static str> {
    vec!["x", "y", "z"]
}

fn axis(field: Field<'_>) -> Result<Axis, Diagnostic> {
    Axis::named(field.text).ok_or_else(|| field.expected("x, y or z"))
}

fn direction(field: Field<'_>) -> Result<DVec3, Diagnostic> {
    let sign = if field.text.starts_with('-') { -1.0 } else { 1.0 };
    let name = field.text.strip_prefix(['-', '+']).unwrap_or(field.text);
    Ok(axis(field.slice(name))?.unit() * sign)
}

fn order(field: Field<'_>) -> Result<Order, Diagnostic> {
    Order::named(field.text).ok_or_else(|| field.expected("x, y and z in some order, as in `zxy`"))
}

fn limit(field: Field<'_>) -> Result<Limit, Diagnostic> {
    let [min, max] = range(field)?;
    Ok(Limit { min, max })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_channel_is_an_option() {
        for channel in Channel::ALL {
            assert!(BONE.info.option(channel.name()).is_some(), "{}", channel.name());
        }
    }
}
