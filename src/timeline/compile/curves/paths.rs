//! Builds a curve from PATH lines, which follow one another in time.

use std::sync::Arc;

use super::{BuiltCurve, CurveContext, common_size, frame_range, resized};
use crate::curve::{Ease, Interval, Path, PathOptions, Route, Shape};
use crate::diagnostic::{Diagnostic, Problems};
use crate::math::Value;
use crate::rig::Channel;
use crate::script::PathLine;
use crate::source::Span;

/// One PATH line's path, with its frames and the place where they are written.
struct TimedPath {
    path: Path,
    first: f64,
    last: f64,
    span: Span,
    has_custom_ease: bool,
}

pub fn path_curve(
    lines: &[&PathLine],
    channel: Option<Channel>,
    context: &CurveContext<'_>,
    problems: &mut Problems,
) -> Option<BuiltCurve> {
    curve_through(lines, channel, |point| point, context, problems)
}

/// The curve through the same points at a height of 0. Its errors are left to [`path_curve`].
pub fn level_path_curve(lines: &[&PathLine], context: &CurveContext<'_>) -> Option<BuiltCurve> {
    curve_through(lines, None, without_height, context, &mut Problems::default())
}

fn without_height(point: Value) -> Value {
    Value::from_fn(point.size(), |part| if part == 1 { 0.0 } else { point.part(part) })
}

/// The curve through the lines' points, after `place` has moved each.
fn curve_through(
    lines: &[&PathLine],
    channel: Option<Channel>,
    place: fn(Value) -> Value,
    context: &CurveContext<'_>,
    problems: &mut Problems,
) -> Option<BuiltCurve> {
    let size = common_size(lines.iter().flat_map(|line| &line.points), channel, problems);
    let mut paths: Vec<TimedPath> =
        lines.iter().filter_map(|line| build_path(line, size, place, context, problems)).collect();
    if paths.is_empty() {
        return None;
    }

    paths.sort_by(|a, b| a.first.total_cmp(&b.first).then(a.last.total_cmp(&b.last)));
    report_overlaps(&paths, problems);

    let has_custom_ease = paths.iter().any(|timed| timed.has_custom_ease);
    let route = Route::new(paths.into_iter().map(|timed| timed.path).collect());
    Some(BuiltCurve { shape: Shape::Path(Arc::new(route)), size: size?, has_custom_ease })
}

/// The ease and the times are checked even if the points have no common `size`.
fn build_path(
    line: &PathLine,
    size: Option<usize>,
    place: fn(Value) -> Value,
    context: &CurveContext<'_>,
    problems: &mut Problems,
) -> Option<TimedPath> {
    // An older script may have an ease of its own called `round`, and the word still means that.
    let mut ease_call = line.ease.as_ref();
    let mut is_round = line.round.is_some();
    if is_round && ease_call.is_none() && context.eases.contains("round") {
        ease_call = line.round.as_ref();
        is_round = false;
    }
    let ease = match ease_call {
        Some(call) => context.eases.find(call, problems),
        None => Ease::default(),
    };
    let interval = problems.note(frame_range(&line.times, &context.timing))?;

    let size = size?;
    let points = line.points.iter().map(|point| place(resized(point.value, size))).collect();
    let has_custom_ease = ease.is_custom;
    let path =
        Path::through(points, PathOptions { interval, ease, closed: line.closed, round: is_round });
    let Interval { first, last } = interval;
    Some(TimedPath { path, first, last, span: line.times.span, has_custom_ease })
}

/// `paths` must be in order of their first frames.
fn report_overlaps(paths: &[TimedPath], problems: &mut Problems) {
    for [earlier, later] in paths.array_windows() {
        if later.first < earlier.last || later.last == earlier.first {
            let error = Diagnostic::error("these paths overlap in time")
                .at(later.span)
                .label(earlier.span, "the other one")
                .help("the paths of one track may share only an end frame");
            problems.push(error);
        }
    }
}
