//! ANIMATIONPOINT, KEYS, PATH, LOOP, EXPR and EASE.

use super::line::Line;
use super::options::options;
use super::syntax::Field;
use super::syntax::count;
use super::syntax::ease;
use super::syntax::is_ease;
use super::syntax::lexer::leading_word;
use super::syntax::time;
use super::syntax::value;
use super::{EaseCall, Expression, Name, TextPiece, Time, expression};
use crate::curve::{Cycle, Loop};
use crate::diagnostic::{Diagnostic, plural};
use crate::math::Value;
use crate::source::{Span, Spanned};

/// A line that defines a track, or a part of one.
#[derive(Debug)]
pub enum TrackLine {
    Ranges(RangesLine),
    Keys(KeysLine<Value>),
    Path(Box<PathLine>),
    Formula(FormulaLine),
    Text(KeysLine<Vec<TextPiece>>),
}

impl TrackLine {
    pub fn name(&self) -> &Name {
        match self {
            Self::Ranges(line) => &line.name,
            Self::Keys(line) => &line.name,
            Self::Path(line) => &line.name,
            Self::Formula(line) => &line.name,
            Self::Text(line) => &line.name,
        }
    }
}

/// An ANIMATIONPOINT.
#[derive(Debug)]
pub struct RangesLine {
    pub name: Name,
    pub groups: Vec<Group>,
    /// Whether its name is only text, even if it has brackets.
    pub is_classic: bool,
}

/// `first:last:from:to`, and perhaps an ease.
#[derive(Debug)]
pub struct Group {
    pub times: Spanned<[Time; 2]>,
    pub time_spans: [Span; 2],
    pub values: [Spanned<Value>; 2],
    pub ease: Option<Box<Spanned<EaseCall>>>,
}

/// A KEYS line, whose keys hold values, or a POSEKEYS line, whose keys hold names.
#[derive(Debug)]
pub struct KeysLine<T> {
    pub name: Name,
    pub keys: Vec<WrittenKey<T>>,
}

#[derive(Debug)]
pub struct WrittenKey<T> {
    pub time: Spanned<Time>,
    pub value: Spanned<T>,
    /// Shapes the stretch that starts at this key.
    pub ease: Option<Spanned<EaseCall>>,
}

#[derive(Debug)]
pub struct PathLine {
    pub name: Name,
    pub times: Spanned<[Time; 2]>,
    pub time_spans: [Span; 2],
    pub points: Vec<Spanned<Value>>,
    pub ease: Option<Spanned<EaseCall>>,
    pub closed: bool,
    pub round: Option<Spanned<EaseCall>>,
}

#[derive(Debug)]
pub struct LoopLine {
    pub name: Name,
    pub looping: Loop,
}

/// An EXPR or an EASE.
#[derive(Debug)]
pub struct FormulaLine {
    pub name: Name,
    pub expression: Expression,
}

fn span_of(fields: &[Field<'_>]) -> Span {
    fields[0].span().to(fields[fields.len() - 1].span())
}

fn times(first: Field<'_>, last: Field<'_>) -> Result<Spanned<[Time; 2]>, Diagnostic> {
    Ok(first.span().to(last.span()).holding([time(first)?, time(last)?]))
}

pub fn ranges(line: &Line<'_>) -> Result<RangesLine, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    if fields.is_empty() {
        return Err(line.misshapen("ANIMATIONPOINT needs at least one range"));
    }
    let mut groups = Vec::with_capacity(fields.len() / 4);
    let mut rest = fields.as_slice();
    while !rest.is_empty() {
        let [first, last, from, to, after @ ..] = rest else {
            let message = format!("this range has {} instead of 4", plural(rest.len(), "field"));
            let error = Diagnostic::error(message).at(span_of(rest));
            return Err(error.help("each range is `first:last:from:to`"));
        };
        let times = times(*first, *last)?;
        let values = [from.spanned(value)?, to.spanned(value)?];
        let eased = after.first().filter(|field| is_ease(**field));
        let ease = eased.map(|field| field.spanned(ease).map(Box::new)).transpose()?;
        rest = &after[usize::from(ease.is_some())..];
        groups.push(Group { times, time_spans: [first.span(), last.span()], values, ease });
    }
    Ok(RangesLine { name, groups, is_classic: !line.is_repeated() })
}

pub fn keys<T>(
    line: &Line<'_>,
    parse: impl Fn(Field<'_>) -> Result<T, Diagnostic>,
) -> Result<KeysLine<T>, Diagnostic> {
    let (name, fields) = line.identifier_and_fields()?;
    let mut keys: Vec<WrittenKey<T>> = Vec::new();
    for field in fields {
        if let Some((when, what)) = field.split_once("=") {
            let (time, value) = (when.spanned(time)?, what.spanned(&parse)?);
            keys.push(WrittenKey { time, value, ease: None });
            continue;
        }
        match keys.last_mut() {
            Some(key)
                if key.ease.is_none()
                    && field.text != "end"
                    && leading_word(field.text).is_some() =>
            {
                key.ease = Some(field.spanned(ease)?);
            }
            _ => {
                let rule = "a key is `time=value`, and one ease may stand between two keys";
                return Err(field.expected("a key").help(rule));
            }
        }
    }
    if keys.is_empty() {
        return Err(line.misshapen(format!("{} needs at least one key", line.keyword)));
    }
    Ok(KeysLine { name, keys })
}

pub fn path(line: &Line<'_>) -> Result<PathLine, Diagnostic> {
    let (name, fields) = line.identifier_and_fields()?;
    let incomplete =
        || line.misshapen("PATH needs a first and a last time, then two or more points");
    let [first, last, rest @ ..] = fields.as_slice() else { return Err(incomplete()) };
    let (times, time_spans) = (times(*first, *last)?, [first.span(), last.span()]);
    let mut path = PathLine {
        name,
        times,
        time_spans,
        points: Vec::new(),
        ease: None,
        closed: false,
        round: None,
    };
    for field in rest {
        match field.text {
            "closed" => path.closed = true,
            // An older script may have an ease of this name.
            "round" => path.round = Some(field.spanned(ease)?),
            "close" | "loop" => return Err(field.unknown("option", &["closed"])),
            _ if !is_ease(*field) => path.points.push(field.spanned(value)?),
            _ if path.ease.is_none() => path.ease = Some(field.spanned(ease)?),
            _ => return Err(field.expected("a point or `closed`").help("a path takes one ease")),
        }
    }
    if path.points.len() < 2 { Err(incomplete()) } else { Ok(path) }
}

pub fn looping(line: &Line<'_>) -> Result<LoopLine, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let Some((kind, rest)) = fields.split_first() else {
        return Err(line.misshapen("LOOP needs repeat, pingpong or offset"));
    };
    let cycle = match kind.text {
        "repeat" => Cycle::Repeat,
        "pingpong" => Cycle::PingPong,
        "offset" => Cycle::Offset,
        _ => return Err(kind.unknown("kind of loop", &["repeat", "pingpong", "offset"])),
    };
    let mut times = None;
    for (key, value) in options(rest)? {
        match key.text {
            "times" => times = Some(count(value)?),
            _ => return Err(line.keyword.unknown_option(key)),
        }
    }
    Ok(LoopLine { name, looping: Loop { cycle, times } })
}

pub fn formula(line: &Line<'_>) -> Result<FormulaLine, Diagnostic> {
    let (name, fields) = line.identifier_and_fields()?;
    let Some((text, extra)) = fields.split_first() else {
        return Err(line.misshapen(format!("{} needs an expression", line.keyword)));
    };
    let expression = expression(*text)?;
    match extra.first() {
        Some(extra) => {
            Err(extra.expected("the end of the line").help("a colon ends the expression"))
        }
        None => Ok(FormulaLine { name, expression }),
    }
}
