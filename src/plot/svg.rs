//! The few SVG elements that plots need. A user's text never becomes markup.

use std::fmt::Write;

use glam::DVec2;

/// A colour for each part of a vector. They are safe for the common kinds of colour blindness.
pub const PART_COLOURS: [&str; 5] = ["#d55e00", "#009e73", "#0072b2", "#cc79a7", "#e69f00"];
/// The colour of a curve that has only one part.
pub const PLAIN_COLOUR: &str = PART_COLOURS[2];
const GRID_COLOUR: &str = "#e3e3e3";

const STYLE_SHEET: &str = concat!(
    "text{font:11px sans-serif;fill:#555}",
    ".title{font-weight:bold;font-size:13px;fill:#111}",
    ".end{text-anchor:end}",
    ".middle{text-anchor:middle}",
    "path{fill:none;stroke-linejoin:round}",
);

/// How a text looks, and how it lies beside its position.
#[derive(Clone, Copy)]
pub enum TextStyle {
    Title,
    LeftAligned,
    Centred,
    RightAligned,
}

impl TextStyle {
    fn class(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::LeftAligned => "",
            Self::Centred => "middle",
            Self::RightAligned => "end",
        }
    }
}

/// An SVG file that is being written. Positions are in pixels, from the top left.
pub struct Svg(String);

impl Svg {
    pub fn new(width: f64, height: f64) -> Self {
        Self(format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<style>{STYLE_SHEET}</style>
<rect width="100%" height="100%" fill="#fff"/>
"##
        ))
    }

    pub fn text(&mut self, position: DVec2, style: TextStyle, text: &str) {
        let DVec2 { x, y } = position;
        let class = style.class();
        let text = escaped(text);
        let _ = writeln!(self.0, r#"<text x="{x:.0}" y="{y:.0}" class="{class}">{text}</text>"#);
    }

    /// Draws a line through `points`, less those that would not visibly bend it.
    pub fn line(&mut self, points: &[DVec2], colour: &str, width: f64) {
        let _ = write!(self.0, r#"<path stroke="{colour}" stroke-width="{width}" d="M"#);
        for point in simplified(points) {
            let _ = write!(self.0, " {},{}", to_tenths(point.x), to_tenths(point.y));
        }
        self.0.push_str("\"/>\n");
    }

    pub fn grid_line(&mut self, from: DVec2, to: DVec2) {
        self.line(&[from, to], GRID_COLOUR, 1.0);
    }

    pub fn dot(&mut self, centre: DVec2, colour: &str) {
        let DVec2 { x, y } = centre;
        let _ = writeln!(
            self.0,
            r##"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="#fff" stroke="{colour}" stroke-width="1.5"/>"##
        );
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}

fn escaped(text: &str) -> String {
    text.replace(is_unfit_for_xml, "\u{fffd}")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

fn is_unfit_for_xml(character: char) -> bool {
    character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}')
}

fn to_tenths(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

/// The two ends of a line, and each point between them that it cannot do without.
fn simplified(points: &[DVec2]) -> Vec<DVec2> {
    let mut kept = Vec::new();
    let mut last_kept = 0;
    for (index, &point) in points.iter().enumerate() {
        let is_end = index == 0 || index + 1 == points.len();
        if is_end || visibly_bends(&points[last_kept..=index + 1]) {
            kept.push(point);
            last_kept = index;
        }
    }
    kept
}

/// Whether any of `points` strays visibly from the straight line between the first and the last.
fn visibly_bends(points: &[DVec2]) -> bool {
    const TOLERANCE: f64 = 0.15;

    let [first, between @ .., last] = points else { return false };
    let chord = last - first;
    between.iter().any(|point| {
        let offset = point - first;
        let along = (offset.dot(chord) / chord.length_squared().max(1e-9)).clamp(0.0, 1.0);
        offset.distance(chord * along) > TOLERANCE
    })
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn a_line_keeps_its_ends_and_corners_and_a_spike_that_doubles_back() {
        let corner = [dvec2(0.0, 0.0), dvec2(5.0, 0.1), dvec2(10.0, 0.0), dvec2(10.0, 10.0)];
        assert_eq!(simplified(&corner), [corner[0], corner[2], corner[3]]);

        let spike = [dvec2(0.0, 0.0), dvec2(0.0, 9.0), dvec2(0.0, 1.0)];
        assert_eq!(simplified(&spike), spike);
    }

    #[test]
    fn markup_and_control_codes_are_escaped() {
        assert_eq!(escaped("<b>&\0"), "&lt;b&gt;&amp;\u{fffd}");
    }
}
