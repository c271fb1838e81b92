//! BONE, POSE, IK, AIM and ATTACH.

use glam::DVec3;

use super::line::Line;
use super::options::flag;
use super::options::options;
use super::syntax::Field;
use super::syntax::count;
use super::syntax::number;
use super::syntax::time;
use super::syntax::value;
use super::{Expression, Keyword, Name, Time, expression};
use crate::diagnostic::Diagnostic;
use crate::math::{Axis, Order, Value};
use crate::rig::{Channel, Limit};
use crate::source::Spanned;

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
    pub limits: [Option<Limit>; 3],
    /// The channels' values when no track drives them.
    pub channels: Vec<(Channel, Spanned<Value>)>,
}

#[derive(Debug)]
pub struct PoseLine {
    pub name: Name,
    pub channels: Vec<(Name, Spanned<Value>)>,
}

/// An IK or an AIM.
#[derive(Debug)]
pub struct SolverLine {
    pub bone: Name,
    /// How many bones an IK turns; `None` for an AIM.
    pub chain: Option<u32>,
    pub target: Expression,
    /// An IK's pole, or an AIM's up.
    pub guide: Option<Expression>,
    pub weight: Option<Expression>,
}

#[derive(Debug)]
pub struct AttachLine {
    pub bone: Name,
    pub carrier: Name,
    pub from: Option<Time>,
    pub until: Option<Spanned<Time>>,
    pub snaps: bool,
}

fn point(field: Field<'_>) -> Result<DVec3, Diagnostic> {
    match value(field)? {
        point if point.size() == 3 => Ok(point.to_vec3()),
        _ => Err(field.expected("a point").help("write it like `<1,2,0>`")),
    }
}

fn axis(field: Field<'_>) -> Result<Axis, Diagnostic> {
    Axis::named(field.text).ok_or_else(|| field.expected("x, y or z"))
}

fn direction(field: Field<'_>) -> Result<DVec3, Diagnostic> {
    let sign = if field.text.starts_with('-') { -1.0 } else { 1.0 };
    let name = field.text.strip_prefix(['-', '+']).unwrap_or(field.text);
    Ok(axis(field.slice(name))?.unit() * sign)
}

fn limit(field: Field<'_>) -> Result<Limit, Diagnostic> {
    let malformed =
        || field.expected("`min..max`").help("give the lower angle first, as in `-150..0`");
    let (min, max) = field.split_once("..").ok_or_else(malformed)?;
    let limit = Limit { min: number(min)?, max: number(max)? };
    if limit.min <= limit.max { Ok(limit) } else { Err(malformed()) }
}

pub fn bone(line: &Line<'_>) -> Result<BoneLine, Diagnostic> {
    let (name, fields) = line.identifier_and_fields()?;
    let mut bone = BoneLine {
        name,
        parent: None,
        axis: None,
        head: None,
        pivot: None,
        ends: None,
        hinge: None,
        order: None,
        limits: [None; 3],
        channels: Vec::new(),
    };
    let (mut from, mut to) = (None, None);
    for (key, field) in options(&fields)? {
        match key.text {
            "from" => from = Some(point(field)?),
            "to" => to = Some(point(field)?),
            "parent" if field.is_empty() => return Err(field.expected("the parent's name")),
            "parent" => bone.parent = Some(super::syntax::indexed_name(field)?),
            "axis" => bone.axis = Some(direction(field)?),
            "head" => bone.head = Some(point(field)?),
            "pivot" => bone.pivot = Some(point(field)?),
            "hinge" => bone.hinge = Some(axis(field)?),
            "order" => {
                let malformed = || field.expected("x, y and z in some order, as in `zxy`");
                bone.order = Some(Order::named(field.text).ok_or_else(malformed)?);
            }
            other => {
                match (other.strip_prefix("limit.").and_then(Axis::named), Channel::named(other)) {
                    (Some(axis), _) => bone.limits[axis.index()] = Some(limit(field)?),
                    (_, Some(channel)) => bone.channels.push((channel, field.spanned(value)?)),
                    _ => return Err(line.keyword.unknown_option(key)),
                }
            }
        }
    }
    bone.ends = from.zip(to).map(Into::into);
    let is_placed = bone.head.or(bone.pivot).or(bone.axis).is_some()
        || bone.channels.iter().any(|(channel, _)| *channel == Channel::Length);
    if from.is_some() != to.is_some() || (from.is_some() && is_placed) {
        return Err(Diagnostic::error(
            "`from` and `to` go together, in place of `head`, `pivot`, `axis` and `length`",
        )
        .at(line.span()));
    }
    Ok(bone)
}

pub fn pose(line: &Line<'_>) -> Result<PoseLine, Diagnostic> {
    let (name, fields) = line.identifier_and_fields()?;
    let channels = options(&fields)?
        .into_iter()
        .map(|(channel, field)| Ok((super::syntax::indexed_name(channel)?, field.spanned(value)?)))
        .collect::<Result<_, Diagnostic>>()?;
    Ok(PoseLine { name, channels })
}

pub fn attach(line: &Line<'_>) -> Result<AttachLine, Diagnostic> {
    let (bone, fields) = line.identifier_and_fields()?;
    let (mut carrier, mut from, mut until, mut snaps) = (None, None, None, false);
    for (key, field) in options(&fields)? {
        match key.text {
            "to" => {
                carrier = Some(super::syntax::indexed_name(field)?).filter(|_| !field.is_empty())
            }
            "from" => from = Some(time(field)?),
            "until" => until = Some(field.spanned(time)?),
            "snap" => snaps = flag(key, field)?,
            _ => return Err(line.keyword.unknown_option(key)),
        }
    }
    let carrier = carrier.ok_or_else(|| line.misshapen("ATTACH needs `to=` and a bone"))?;
    Ok(AttachLine { bone, carrier, from, until, snaps })
}

pub fn solver(line: &Line<'_>) -> Result<SolverLine, Diagnostic> {
    let (bone, fields) = line.identifier_and_fields()?;
    let is_ik = line.keyword == Keyword::Ik;
    let known = line.keyword.options();
    let (mut target, mut guide, mut weight, mut chain) = (None, None, None, is_ik.then_some(2));
    for (key, field) in options(&fields)? {
        match key.text {
            other if !known.contains(&other) => return Err(line.keyword.unknown_option(key)),
            "chain" => chain = Some(count(field)?),
            "target" => target = Some(expression(field)?),
            "weight" => weight = Some(expression(field)?),
            _ => guide = Some(expression(field)?),
        }
    }
    let target =
        target.ok_or_else(|| line.misshapen(format!("{} needs a target", line.keyword)))?;
    Ok(SolverLine { bone, chain, target, guide, weight })
}
