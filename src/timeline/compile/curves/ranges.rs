//! Builds a curve from the ranges of ANIMATIONPOINT lines.

use super::{BuiltCurve, CurveContext, common_size, frame_range, resized};
use crate::curve::{Ease, Interval, Range, Ranges, Shape};
use crate::diagnostic::{Diagnostic, Problems};
use crate::rig::Channel;
use crate::script::RangesLine;
use crate::source::Spanned;

pub fn ranges_curve(
    lines: &[&RangesLine],
    channel: Option<Channel>,
    context: &CurveContext<'_>,
    problems: &mut Problems,
) -> Option<BuiltCurve> {
    let groups = lines.iter().flat_map(|line| &line.ranges);
    let size = common_size(groups.clone().flat_map(|group| &group.values), channel, problems);

    // The eases and the times are checked even if the values do not fit together.
    let mut ranges = Vec::new();
    for group in groups {
        let ease = match &group.ease {
            Some(call) => context.eases.find(call, problems),
            None => Ease::default(),
        };
        let Some(Interval { first, last }) =
            problems.note(frame_range(&group.times, &context.timing))
        else {
            continue;
        };
        let [from, to] = group.values.map(|end| match size {
            Some(size) => resized(end.value, size),
            None => end.value,
        });
        ranges.push(group.times.span.holding(Range { first, last, from, to, ease }));
    }
    if ranges.is_empty() {
        return None;
    }

    ranges.sort_by(|a, b| {
        a.value.first.total_cmp(&b.value.first).then(a.value.last.total_cmp(&b.value.last))
    });
    report_overlaps(&ranges, problems);

    let ranges: Vec<Range> = ranges.into_iter().map(|range| range.value).collect();
    let has_custom_ease = ranges.iter().any(|range| range.ease.is_custom);
    Some(BuiltCurve { shape: Shape::Ranges(Ranges(ranges)), size: size?, has_custom_ease })
}

/// `ranges` must be in order of their first frames, and not empty.
fn report_overlaps(ranges: &[Spanned<Range>], problems: &mut Problems) {
    // Each range is compared with the earlier one that ends last.
    let mut earlier = &ranges[0];
    for range in &ranges[1..] {
        if range.value.first < earlier.value.last || range.value.last == earlier.value.first {
            let error = Diagnostic::error("these ranges overlap")
                .label(range.span, describe(&range.value))
                .label(earlier.span, describe(&earlier.value))
                .help("the ranges of one track may share only an end frame");
            problems.push(error);
        }
        if range.value.last >= earlier.value.last {
            earlier = range;
        }
    }
}

fn describe(range: &Range) -> String {
    format!("frames {} to {}", range.first, range.last)
}
