//! Draws a labelled panel for each trace, one below another.

use glam::{DVec2, dvec2};

use super::svg::{PART_COLOURS, PLAIN_COLOUR, Svg, TextStyle};
use super::ticks::{ticks, value_label};
use super::trace::Trace;
use crate::frames::Frame;
use crate::math::PART_NAMES;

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
