//! One labelled panel for each trace.

use glam::{DVec2, dvec2};

use super::Trace;
use super::svg::{COLOURS, PLAIN_COLOUR, Svg};
use crate::frames::Frame;
use crate::math::{PART_NAMES, Precision, denoise};

const MARK_COLOUR: &str = "#b07aa1";
const WIDTH: f64 = 900.0;
const LEFT: f64 = 76.0;
const RIGHT: f64 = WIDTH - 30.0;
const PANEL_HEIGHT: f64 = 170.0;
/// The top and the bottom of the curves, within a panel.
const TOP: f64 = 38.0;
const BOTTOM: f64 = 142.0;

pub fn draw_traces(traces: &[Trace], marks: &[(&str, f64)], [first, last]: [Frame; 2]) -> String {
    let mut svg = Svg::new(WIDTH, PANEL_HEIGHT * traces.len() as f64);
    let frames = [first.0, last.0.max(first.0 + 1)].map(f64::from);
    for (index, trace) in traces.iter().enumerate() {
        draw_panel(&mut svg, trace, marks, frames, PANEL_HEIGHT * index as f64);
    }
    svg.finish()
}

fn draw_panel(
    svg: &mut Svg,
    trace: &Trace,
    marks: &[(&str, f64)],
    [first, last]: [f64; 2],
    top: f64,
) {
    let [low, high] = trace.range();
    let place = |frame: f64, value: f64| {
        let share = dvec2((frame - first) / (last - first), (value - low) / (high - low));
        dvec2(LEFT, top + BOTTOM) + share * dvec2(RIGHT - LEFT, TOP - BOTTOM)
    };
    svg.text(dvec2(LEFT, top + 24.0), "title", &trace.name.chars().take(60).collect::<String>());
    for value in ticks(low, high, (high - low) / 5.0) {
        svg.rule(place(first, value), place(last, value));
        svg.text(place(first, value) + dvec2(-8.0, 4.0), "end", &label(value));
    }
    for frame in ticks(first, last, ((last - first) / 12.0).max(1.0)) {
        svg.rule(place(frame, low), place(frame, high));
        svg.text(place(frame, low) + dvec2(0.0, 17.0), "middle", &frame.to_string());
    }
    svg.text(place(first, low) + dvec2(-20.0, 17.0), "end", "frame");
    svg.line(&[place(first, high), place(first, low), place(last, low)], "#999", 1.0);
    for &(name, frame) in marks.iter().filter(|(_, frame)| (first..=last).contains(frame)) {
        svg.line(&[place(frame, low), place(frame, high)], MARK_COLOUR, 1.0);
        svg.text(place(frame, high) + dvec2(0.0, -3.0), "middle", name);
    }

    let is_vector = trace.lines.len() > 1;
    for (part, line) in trace.lines.iter().enumerate() {
        let colour = if is_vector { COLOURS[part] } else { PLAIN_COLOUR };
        let points: Vec<DVec2> = line.iter().map(|&[frame, value]| place(frame, value)).collect();
        svg.line(&points, colour, 1.6);
        for (frame, value) in &trace.keys {
            svg.dot(place(*frame, value.part(part).clamp(low, high)), colour);
        }
        if is_vector {
            let swatch = dvec2(RIGHT - 50.0 * (trace.lines.len() - part) as f64, top + 20.0);
            svg.line(&[swatch, swatch + dvec2(16.0, 0.0)], colour, 3.0);
            svg.text(swatch + dvec2(21.0, 4.0), "", PART_NAMES[part]);
        }
    }
}

/// Round numbers from `low` to `high`, at least `gap` apart.
fn ticks(low: f64, high: f64, gap: f64) -> impl Iterator<Item = f64> {
    let power = libm::exp10(libm::log10(gap).floor());
    let step = [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&step| step >= gap)
        .unwrap_or(10.0 * power);
    let first = (low / step - 1e-9).ceil();
    (0..20)
        .map(move |count| denoise((first + f64::from(count)) * step, step))
        .take_while(move |&tick| tick <= high + 1e-9 * step)
}

fn label(value: f64) -> String {
    let plain = Precision::default().to_string(value);
    if plain.len() <= 10 { plain } else { format!("{value:.2e}") }
}
