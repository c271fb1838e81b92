//! Samples what a GRAPH plots.

use glam::{DVec2, dvec2};

use super::trace::{TracePoint, WIDEST_STEP, traces, widened};
use crate::frames::Frame;
use crate::math::{PART_NAMES, Value};
use crate::timeline::{Chart, Query, Sample, Timeline};

/// The share of the values' range that stays clear above and below them.
const HEADROOM: f64 = 0.05;

/// One number over time: a value, or one part of a vector.
pub struct ChartCurve {
    pub name: String,
    /// The curve is broken wherever the number is not finite.
    pub pieces: Vec<Vec<DVec2>>,
}

/// Where the cursor is at one time.
pub struct Reading {
    pub x: f64,
    /// The number of each curve.
    pub values: Vec<f64>,
}

pub fn sample_curves(timeline: &Timeline, chart: &Chart) -> Vec<ChartCurve> {
    let frames @ [first, last] = shown_frames(timeline, chart);
    let widest_step = WIDEST_STEP * f64::from(last.0 - first.0);
    let mut curves = Vec::new();
    for trace in traces(timeline, &chart.values, frames) {
        for (line, part) in trace.lines.iter().zip(PART_NAMES) {
            let mut name = trace.name.clone();
            if trace.lines.len() > 1 {
                name = format!("{name}.{part}");
            }
            curves.push(ChartCurve { name, pieces: pieces_of(line, widest_step, timeline, chart) });
        }
    }
    curves
}

/// The first and the last output frame that show a chart.
fn shown_frames(timeline: &Timeline, chart: &Chart) -> [Frame; 2] {
    let timing = &timeline.timing;
    let first = (timing.frame_at(chart.times.start).ceil() as u32).clamp(1, timing.frames);
    let after_last = timing.frame_at(chart.times.end).ceil() as u32;
    [Frame(first), Frame(after_last.saturating_sub(1).clamp(first, timing.frames))]
}

fn pieces_of(
    line: &[TracePoint],
    widest_step: f64,
    timeline: &Timeline,
    chart: &Chart,
) -> Vec<Vec<DVec2>> {
    let steps = timeline.steps_for(chart.x.map(Query::Value));
    let mut sample = Sample::new(timeline);
    let mut pieces: Vec<Vec<DVec2>> = Vec::new();
    let mut last_frame = f64::NEG_INFINITY;
    for &[frame, value] in line {
        let time = timeline.timing.time_at(frame);
        sample.go_to(time, &steps);
        let x = x_of(&sample, time, timeline, chart);
        if !Value::number(x).is_writable() {
            continue;
        }
        match pieces.last_mut() {
            Some(piece) if frame - last_frame <= widest_step => piece.push(dvec2(x, value)),
            _ => pieces.push(vec![dvec2(x, value)]),
        }
        last_frame = frame;
    }
    pieces
}

fn x_of(sample: &Sample<'_>, time: f64, timeline: &Timeline, chart: &Chart) -> f64 {
    match chart.x {
        Some(probe) => sample.read(probe).part(0),
        None => timeline.timing.seconds_at(time),
    }
}

pub fn reading_at(timeline: &Timeline, chart: &Chart, time: f64) -> Reading {
    let mut sample = Sample::new(timeline);
    sample.go_to(time, &timeline.steps_for(chart.queries()));
    let mut values = Vec::new();
    for &(_, probe) in &chart.values {
        values.extend_from_slice(sample.read(probe).parts());
    }
    Reading { x: x_of(&sample, time, timeline, chart), values }
}

/// The values at the bottom left corner of a chart's axes, and at the top right.
pub fn corners_of(curves: &[ChartCurve], chart: &Chart) -> [DVec2; 2] {
    let points = curves.iter().flat_map(|curve| &curve.pieces).flatten().copied();
    let least = points.clone().reduce(DVec2::min).unwrap_or_default();
    let greatest = points.reduce(DVec2::max).unwrap_or_default();

    let headroom = HEADROOM * (greatest.y - least.y);
    let [low, high] = widened(least.y - headroom, greatest.y + headroom);
    // A limit that lies beyond all the values takes the other limit with it.
    let [low, high] = match (chart.style.min, chart.style.max) {
        (Some(min), Some(max)) => widened(min, max),
        (Some(min), None) => widened(min, high.max(min)),
        (None, Some(max)) => widened(low.min(max), max),
        (None, None) => [low, high],
    };
    let [left, right] = widened(least.x, greatest.x);
    [dvec2(left, low), dvec2(right, high)]
}
