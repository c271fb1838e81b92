//! PATH.

use super::ranges::time_range;
use crate::diagnostic::Diagnostic;
use crate::math::Value;
use crate::script::spec::{
    Defines, FieldInfo, FieldLayout, Line, NameKind, NoteRule, OptionSpec, StatementInfo,
    StatementSpec, ValueKind, values,
};
use crate::script::syntax::{EaseCall, Field, Name, Time, ease, is_ease, value};
use crate::source::{Span, Spanned};

pub const PATH: StatementSpec<PathLine> = StatementSpec {
    info: StatementInfo {
        keyword: "PATH",
        summary: "A point that travels through others at a steady speed.",
        example: "PATH:Name:1:end:<0,0,0>:<1,2,3>",
        layout: FieldLayout::DottedName,
        fields: &[
            FieldInfo::new("name", ValueKind::Track, "The track's name. Lines of one name join."),
            FieldInfo::new("first", ValueKind::Time, "The time at the first point."),
            FieldInfo::new("last", ValueKind::Time, "The time at the last point."),
            FieldInfo::new(
                "point",
                ValueKind::CurvePart,
                "Two or more points, and perhaps an ease.",
            )
            .repeated(),
        ],
        options: &[&CLOSED, &ROUND],
        notes: NoteRule::ORIGINAL,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: Some(Defines { kind: NameKind::Track, name: |line| &line.name }),
};

const CLOSED: OptionSpec<()> =
    OptionSpec::new("closed", values::FLAG, "Returns to the first point.");
const ROUND: OptionSpec<()> = OptionSpec::new("round", values::FLAG, "Joins the points by arcs.");

#[derive(Debug)]
pub struct PathLine {
    pub name: Name,
    /// The first time and the last, with one span over both.
    pub times: Spanned<[Time; 2]>,
    /// The span of each of those times.
    pub time_spans: [Span; 2],
    pub points: Vec<Spanned<Value>>,
    pub ease: Option<Spanned<EaseCall>>,
    pub closed: bool,
    /// The word `round`. It is kept as an ease, because an older script may have one of that name.
    pub round: Option<Spanned<EaseCall>>,
}

fn parse(line: &Line<'_>) -> Result<PathLine, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let [first, last, rest @ ..] = fields.as_slice() else { return Err(incomplete(line)) };
    let mut path = PathLine {
        name,
        times: time_range(*first, *last)?,
        time_spans: [first.span(), last.span()],
        points: Vec::new(),
        ease: None,
        closed: false,
        round: None,
    };

    for &field in rest {
        add_field(&mut path, field)?;
    }
    if path.points.len() < 2 {
        return Err(incomplete(line));
    }
    Ok(path)
}

/// Adds a point, the ease or a flag, which may come in any order.
fn add_field(path: &mut PathLine, field: Field<'_>) -> Result<(), Diagnostic> {
    if field.text == CLOSED.info.name {
        path.closed = true;
    } else if field.text == ROUND.info.name {
        path.round = Some(field.spanned(ease)?);
    } else if matches!(field.text, "close" | "loop") {
        return Err(field.unknown("option", &[CLOSED.info.name]));
    } else if !is_ease(field) {
        path.points.push(field.spanned(value)?);
    } else if path.ease.is_none() {
        path.ease = Some(field.spanned(ease)?);
    } else {
        return Err(field.expected("a point or `closed`").help("a path takes one ease"));
    }
    Ok(())
}

fn incomplete(line: &Line<'_>) -> Diagnostic {
    line.shape_error("PATH needs a first and a last time, then two or more points")
}
