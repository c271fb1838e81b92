//! ANIMATIONPOINT, the statement of KF.jar.

use crate::diagnostic::{Diagnostic, plural};
use crate::math::Value;
use crate::script::spec::{
    Defines, FieldInfo, FieldLayout, Line, NameKind, NoteRule, StatementInfo, StatementSpec,
    ValueKind,
};
use crate::script::syntax::{
    EaseCall, Field, Name, Time, ease, evaluate_indices, is_ease, time, value,
};
use crate::source::{Span, Spanned};

pub const ANIMATION_POINT: StatementSpec<RangesLine> = StatementSpec {
    info: StatementInfo {
        keyword: "ANIMATIONPOINT",
        summary: "A value that runs from one number to another between two times, as in KF.jar.",
        example: "ANIMATIONPOINT:Name:first:last:from:to",
        layout: FieldLayout::FreeName,
        fields: &[
            FieldInfo::new("name", ValueKind::Track, "The track's name, which may be any text."),
            FieldInfo::new(
                "range",
                ValueKind::CurvePart,
                "Two times, two values, perhaps an ease.",
            )
            .repeated(),
        ],
        notes: NoteRule::ORIGINAL,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: Some(Defines { kind: NameKind::Track, name: |line| &line.name }),
};

/// An ANIMATIONPOINT.
#[derive(Debug)]
pub struct RangesLine {
    pub name: Name,
    /// Its ranges, in the order written.
    pub ranges: Vec<WrittenRange>,
    /// Whether its name is only text, even if it has brackets.
    pub name_is_text: bool,
}

/// One `first:last:from:to`, and perhaps an ease.
#[derive(Debug)]
pub struct WrittenRange {
    /// The first time and the last, with one span over both.
    pub times: Spanned<[Time; 2]>,
    /// The span of each of those times.
    pub time_spans: [Span; 2],
    /// The value at each of those times.
    pub values: [Spanned<Value>; 2],
    /// The ease is boxed, since a script may have very many ranges, and few of them have one.
    pub ease: Option<Box<Spanned<EaseCall>>>,
}

fn parse(line: &Line<'_>) -> Result<RangesLine, Diagnostic> {
    let (written_name, fields) = line.unchecked_name_and_fields()?;
    // KF.jar had no families, so the brackets of a name are only text unless a FOR repeats the line.
    let name_is_text = !line.is_repeated();
    let name =
        if name_is_text { written_name.to_spanned() } else { evaluate_indices(written_name)? };
    if fields.is_empty() {
        return Err(line.shape_error("ANIMATIONPOINT needs at least one range"));
    }

    let mut ranges = Vec::with_capacity(fields.len() / 4);
    let mut rest = fields.as_slice();
    while !rest.is_empty() {
        ranges.push(take_range(&mut rest)?);
    }
    Ok(RangesLine { name, ranges, name_is_text })
}

/// Takes one range from the front of `fields`, which is not empty.
fn take_range(fields: &mut &[Field<'_>]) -> Result<WrittenRange, Diagnostic> {
    let [first, last, from, to, after @ ..] = *fields else {
        return Err(incomplete_range(fields));
    };
    *fields = after;
    let mut range = WrittenRange {
        times: time_range(*first, *last)?,
        time_spans: [first.span(), last.span()],
        values: [from.spanned(value)?, to.spanned(value)?],
        ease: None,
    };

    if let [next, after_ease @ ..] = after
        && is_ease(*next)
    {
        range.ease = Some(Box::new(next.spanned(ease)?));
        *fields = after_ease;
    }
    Ok(range)
}

fn incomplete_range(fields: &[Field<'_>]) -> Diagnostic {
    let span = fields[0].span().to(fields[fields.len() - 1].span());
    let message = format!("this range has {} instead of 4", plural(fields.len(), "field"));
    Diagnostic::error(message).at(span).help("each range is `first:last:from:to`")
}

/// Reads a first and a last time.
pub fn time_range(first: Field<'_>, last: Field<'_>) -> Result<Spanned<[Time; 2]>, Diagnostic> {
    Ok(first.span().to(last.span()).holding([time(first)?, time(last)?]))
}
