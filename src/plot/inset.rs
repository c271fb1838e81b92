//! The look that graphs and colour bars share: light marks on a dark plate, which reads on any scene.

use glam::Vec2;

use crate::picture::{Canvas, Colour, LinearRgba, text_width};

pub const TEXT_COLOUR: Colour = Colour::WHITE;
pub const AXIS_COLOUR: Colour = Colour([0.8; 3]);
/// The plate is black, and lets this little of the scene's light through.
const PLATE_PAINT: LinearRgba = LinearRgba::new(0.0, 0.0, 0.0, 0.95);
/// The width of an axis, as a share of the letters' size.
const THIN_LINE: f32 = 0.07;

pub fn plate(size: Vec2) -> Canvas {
    Canvas::filled(size, PLATE_PAINT)
}

/// The width of axes and ticks, in whole pixels, beside letters of this size.
pub fn thin_line(text_size: f32) -> f32 {
    (THIN_LINE * text_size).round().max(1.0)
}

pub fn width_of(text: &str, text_size: f32) -> f32 {
    text_width(text, text_size) as f32
}

/// A text that is cut short, if it would be wider than `room`.
pub fn shortened(text: &str, text_size: f32, room: f32) -> String {
    const MOST_CHARACTERS: usize = 100;

    let mut kept: String = text.chars().take(MOST_CHARACTERS).collect();
    if kept == text && width_of(text, text_size) <= room {
        return kept;
    }
    while !kept.is_empty() && width_of(&format!("{kept}…"), text_size) > room {
        kept.pop();
    }
    kept + "…"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_text_that_is_too_wide_is_cut_short() {
        // In DejaVu Sans a digit is 0.64 of the size wide, and an ellipsis as wide as the size.
        assert_eq!(shortened("12345", 100.0, 320.0), "12345");
        assert_eq!(shortened("123456", 100.0, 320.0), "123…");
    }
}
