//! Draws a colour scale upright, with its name above it and its values beside it.

use glam::vec2;

use super::inset::{AXIS_COLOUR, TEXT_COLOUR, plate, shortened, thin_line, width_of};
use super::ticks::{label_to_unit, ticks, value_label};
use crate::picture::{Anchor, Canvas, ColourScale, PixelLayout};
use crate::timeline::ColourBar;

/// The plate's height and the letters' size, as shares of the picture's shorter side.
const HEIGHT: f32 = 0.3;
const TEXT_SIZE: f32 = 0.026;

/// These lengths are in units of the letters' size.
const PADDING: f32 = 0.6;
const STRIP_TOP: f32 = 2.6;
const STRIP_WIDTH: f32 = 1.2;
const TICK_LENGTH: f32 = 0.3;
const NUMBERS_LEFT: f32 = PADDING + STRIP_WIDTH + 2.0 * TICK_LENGTH;
const WIDEST_LABEL: f32 = 9.0;

/// The least distance between two numbers, as a share of the strip's height.
const LEAST_GAP: f64 = 0.14;
/// The numbers are exact to this share of the range.
const FINEST_SHARE: f64 = 0.01;

/// A number beside the strip.
struct Mark {
    /// How far up the strip it is, from 0 to 1.
    share: f32,
    text: String,
}

/// Draws a bar at the size that suits pictures of this layout.
pub fn draw_colour_bar(bar: &ColourBar, layout: PixelLayout) -> Canvas {
    let shorter_side = layout.size().min_element();
    let text_size = TEXT_SIZE * shorter_side;
    let label = shortened(&bar.label, text_size, WIDEST_LABEL * text_size);
    let marks = marks_of(bar);

    let mut right = PADDING * text_size + width_of(&label, text_size);
    for mark in &marks {
        right = right.max(NUMBERS_LEFT * text_size + width_of(&mark.text, text_size));
    }
    let mut canvas = plate(vec2(right + PADDING * text_size, HEIGHT * shorter_side));
    let label_top = vec2(canvas.size().x, PADDING * text_size) / 2.0;
    canvas.text(&label, text_size, label_top, Anchor::TOP, TEXT_COLOUR);

    let left = (PADDING * text_size).round();
    let width = (STRIP_WIDTH * text_size).round();
    let top = (STRIP_TOP * text_size).round();
    let height = (canvas.size().y - top - text_size).round();
    for row in 0..height as usize {
        let colour = ColourScale::at(1.0 - (row as f64 + 0.5) / f64::from(height));
        canvas.rectangle(vec2(left, top + row as f32), vec2(width, 1.0), colour);
    }

    let tick_size = vec2(TICK_LENGTH * text_size, thin_line(text_size));
    for Mark { share, text } in marks {
        let y = top + ((1.0 - share) * (height - tick_size.y)).round();
        canvas.rectangle(vec2(left + width, y), tick_size, AXIS_COLOUR);
        canvas.text(&text, text_size, vec2(NUMBERS_LEFT * text_size, y), Anchor::LEFT, TEXT_COLOUR);
    }
    canvas
}

/// Both ends of the range, and the round numbers between them that there is room for.
fn marks_of(bar: &ColourBar) -> Vec<Mark> {
    let ColourBar { low, high, .. } = *bar;
    let range = high - low;
    if !range.is_normal() {
        return vec![Mark { share: 0.5, text: value_label(low) }];
    }

    let unit = range.abs() * FINEST_SHARE;
    let mut marks = vec![
        Mark { share: 0.0, text: label_to_unit(low, unit) },
        Mark { share: 1.0, text: label_to_unit(high, unit) },
    ];
    for value in ticks(low.min(high), low.max(high), LEAST_GAP * range.abs()) {
        let share = (value - low) / range;
        if (LEAST_GAP..=1.0 - LEAST_GAP).contains(&share) {
            marks.push(Mark { share: share as f32, text: label_to_unit(value, unit) });
        }
    }
    marks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::Picture;

    fn texts(low: f64, high: f64) -> Vec<String> {
        let marks = marks_of(&ColourBar { label: String::new(), low, high });
        marks.into_iter().map(|mark| mark.text).collect()
    }

    #[test]
    fn a_bar_names_its_ends_and_round_values_that_do_not_crowd_them() {
        assert_eq!(texts(-2.13456, 4.2), ["-2.13", "4.2", "-1", "0", "1", "2", "3"]);
        assert_eq!(texts(7.0, 7.0), ["7"]);
    }

    #[test]
    fn the_high_end_is_at_the_top() {
        let layout = PixelLayout::plain(200, 200);
        let bar = ColourBar { label: "vx".into(), low: 0.0, high: 1.0 };
        let mut picture = Picture::blank(layout);
        draw_colour_bar(&bar, layout).draw(&mut picture, vec2(0.0, 0.0), 1.0);

        let column = picture.bytes.chunks(3).skip(5).step_by(200);
        let strip: Vec<&[u8]> = column.filter(|pixel| pixel[1] != pixel[2]).collect();
        assert!(matches!(strip[0], [240..=255, 220..=255, 0..50]), "yellow: {:?}", strip[0]);
        assert!(matches!(strip[strip.len() - 1], [60..80, 0..20, 80..100]), "violet");
    }
}
