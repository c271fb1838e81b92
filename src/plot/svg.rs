//! The few SVG elements that plots need. Users' text stays text.

use std::fmt::Write;

use glam::DVec2;

/// Safe for the common kinds of colour blindness. One for each part of a vector.
pub const COLOURS: [&str; 5] = ["#d55e00", "#009e73", "#0072b2", "#cc79a7", "#e69f00"];
pub const PLAIN_COLOUR: &str = COLOURS[2];

const STYLE: &str = "text{font:11px \
                     sans-serif;fill:#555}.title{font-weight:bold;font-size:13px;fill:#111}.\
                     end{text-anchor:end}.middle{text-anchor:middle}path{fill:none;\
                     stroke-linejoin:round}";

pub struct Svg(String);

impl Svg {
    pub fn new(width: f64, height: f64) -> Self {
        Self(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\">\n<style>{STYLE}</style>\n<rect width=\"100%\" \
             height=\"100%\" fill=\"#fff\"/>\n"
        ))
    }

    pub fn text(&mut self, at: DVec2, class: &str, text: &str) {
        let printable = text
            .replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
        let escaped = printable.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let _ = writeln!(
            self.0,
            "<text x=\"{:.0}\" y=\"{:.0}\" class=\"{class}\">{escaped}</text>",
            at.x, at.y
        );
    }

    /// Leaves out the points that would not visibly bend the line.
    pub fn line(&mut self, points: &[DVec2], colour: &str, width: f64) {
        let _ = write!(self.0, "<path stroke=\"{colour}\" stroke-width=\"{width}\" d=\"M");
        let mut anchor = 0;
        for (index, point) in points.iter().enumerate() {
            let strays = |next: &DVec2| {
                let chord = *next - points[anchor];
                points[anchor..=index].iter().map(|point| *point - points[anchor]).any(|offset| {
                    let along =
                        (offset.dot(chord) / chord.length_squared().max(1e-9)).clamp(0.0, 1.0);
                    offset.distance(chord * along) > 0.15
                })
            };
            if index == 0 || points.get(index + 1).is_none_or(strays) {
                let _ = write!(
                    self.0,
                    " {},{}",
                    (point.x * 10.0).round() / 10.0,
                    (point.y * 10.0).round() / 10.0
                );
                anchor = index;
            }
        }
        self.0.push_str("\"/>\n");
    }

    pub fn rule(&mut self, from: DVec2, to: DVec2) {
        self.line(&[from, to], "#e3e3e3", 1.0);
    }

    pub fn dot(&mut self, at: DVec2, colour: &str) {
        let _ = writeln!(
            self.0,
            "<circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"3\" fill=\"#fff\" stroke=\"{colour}\" \
             stroke-width=\"1.5\"/>",
            at.x, at.y
        );
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}
