//! Draws a labelled panel for each trace, one below another.

use glam::{DVec2, dvec2};

use super::svg::{PART_COLOURS, PLAIN_COLOUR, Svg, TextStyle};
use super::trace::Trace;
use crate::frames::Frame;
use crate::math::{PART_NAMES, Precision, denoise};

const AXIS_COLOUR: &str = "#999";
const MARK_COLOUR: &str = "#b07aa1";
const LONGEST_TITLE: usize = 60;

const PANEL_WIDTH: f64 = 900.0;
const PANEL_HEIGHT: f64 = 170.0;
/// The edges of the area that the curves fill, within a panel.
const LEFT: f64 = 76.0;
const RIGHT: f64 = PANEL_WIDTH - 30.0;
const TOP: f64 = 38.0;
const BOTTOM: f64 = 142.0;

/// The text of an SVG file that shows `traces` between two frames. Each of `marks` is a name and
/// its frame.
pub fn draw_traces(traces: &[Trace], marks: &[(&str, f64)], [first, last]: [Frame; 2]) -> String {
    // Even a single frame needs an axis of some width.
    let first_frame = f64::from(first.0);
    let last_frame = f64::from(last.0).max(first_frame + 1.0);

    let mut svg = Svg::new(PANEL_WIDTH, PANEL_HEIGHT * traces.len() as f64);
    for (index, trace) in traces.iter().enumerate() {
        let [low, high] = trace.range();
        let panel = Panel { top: PANEL_HEIGHT * index as f64, first_frame, last_frame, low, high };
        panel.draw_title(&mut svg, &trace.name);
        panel.draw_axes(&mut svg);
        panel.draw_marks(&mut svg, marks);
        panel.draw_curves(&mut svg, trace);
    }
    svg.finish()
}

/// Where one panel is on the picture, and the frames and values that it shows.
struct Panel {
    top: f64,
    first_frame: f64,
    last_frame: f64,
    low: f64,
    high: f64,
}

impl Panel {
    /// Where a value at a frame lies on the picture.
    fn place(&self, frame: f64, value: f64) -> DVec2 {
        let across = (frame - self.first_frame) / (self.last_frame - self.first_frame);
        let up = (value - self.low) / (self.high - self.low);
        dvec2(LEFT, self.top + BOTTOM) + dvec2(across, up) * dvec2(RIGHT - LEFT, TOP - BOTTOM)
    }

    fn draw_title(&self, svg: &mut Svg, name: &str) {
        let title: String = name.chars().take(LONGEST_TITLE).collect();
        svg.text(dvec2(LEFT, self.top + 24.0), TextStyle::Title, &title);
    }

    fn draw_axes(&self, svg: &mut Svg) {
        let Self { first_frame, last_frame, low, high, .. } = *self;

        for value in ticks(low, high, (high - low) / 5.0) {
            let on_axis = self.place(first_frame, value);
            svg.grid_line(on_axis, self.place(last_frame, value));
            svg.text(on_axis + dvec2(-8.0, 4.0), TextStyle::RightAligned, &value_label(value));
        }

        let least_frame_gap = ((last_frame - first_frame) / 12.0).max(1.0);
        for frame in ticks(first_frame, last_frame, least_frame_gap) {
            let on_axis = self.place(frame, low);
            svg.grid_line(on_axis, self.place(frame, high));
            svg.text(on_axis + dvec2(0.0, 17.0), TextStyle::Centred, &frame.to_string());
        }

        let origin = self.place(first_frame, low);
        svg.text(origin + dvec2(-20.0, 17.0), TextStyle::RightAligned, "frame");
        let axes = [self.place(first_frame, high), origin, self.place(last_frame, low)];
        svg.line(&axes, AXIS_COLOUR, 1.0);
    }

    fn draw_marks(&self, svg: &mut Svg, marks: &[(&str, f64)]) {
        for &(name, frame) in marks {
            if (self.first_frame..=self.last_frame).contains(&frame) {
                let top = self.place(frame, self.high);
                svg.line(&[self.place(frame, self.low), top], MARK_COLOUR, 1.0);
                svg.text(top + dvec2(0.0, -3.0), TextStyle::Centred, name);
            }
        }
    }

    fn draw_curves(&self, svg: &mut Svg, trace: &Trace) {
        let part_count = trace.lines.len();
        let is_vector = part_count > 1;
        for (part, line) in trace.lines.iter().enumerate() {
            let colour = if is_vector { PART_COLOURS[part] } else { PLAIN_COLOUR };
            let points: Vec<DVec2> =
                line.iter().map(|&[frame, value]| self.place(frame, value)).collect();
            svg.line(&points, colour, 1.6);

            for (frame, value) in &trace.keys {
                svg.dot(self.place(*frame, value.part(part).clamp(self.low, self.high)), colour);
            }
            if is_vector {
                self.draw_legend_entry(svg, part, part_count);
            }
        }
    }

    fn draw_legend_entry(&self, svg: &mut Svg, part: usize, part_count: usize) {
        let start = dvec2(RIGHT - 50.0 * (part_count - part) as f64, self.top + 20.0);
        svg.line(&[start, start + dvec2(16.0, 0.0)], PART_COLOURS[part], 3.0);
        svg.text(start + dvec2(21.0, 4.0), TextStyle::LeftAligned, PART_NAMES[part]);
    }
}

/// Round numbers from `low` to `high`, at least `least_gap` apart.
fn ticks(low: f64, high: f64, least_gap: f64) -> impl Iterator<Item = f64> {
    const MOST_TICKS: u32 = 20;

    let step = round_step(least_gap);
    let first_multiple = (low / step - 1e-9).ceil();
    (0..MOST_TICKS)
        .map(move |index| denoise((first_multiple + f64::from(index)) * step, step))
        .take_while(move |&tick| tick <= high + 1e-9 * step)
}

/// The smallest step of 1, 2 or 5 times a power of ten that is no less than `least`.
fn round_step(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least).floor());
    for factor in [1.0, 2.0, 5.0] {
        if factor * power >= least {
            return factor * power;
        }
    }
    10.0 * power
}

/// A value as a plain decimal, or with an exponent if that would not fit beside the axis.
fn value_label(value: f64) -> String {
    const LONGEST: usize = 10;

    let plain = Precision::default().to_string(value);
    if plain.len() <= LONGEST { plain } else { format!("{value:.2e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_rounding_loses_neither_end() {
        assert_eq!(ticks(-7.0, 12.0, 3.8).collect::<Vec<_>>(), [-5.0, 0.0, 5.0, 10.0]);

        let labels: Vec<String> = ticks(0.1, 0.3, 0.07).map(value_label).collect();
        assert_eq!(labels, ["0.1", "0.2", "0.3"]);
    }

    #[test]
    fn a_long_label_takes_an_exponent() {
        assert_eq!(value_label(2.5e12), "2.50e12");
    }
}
