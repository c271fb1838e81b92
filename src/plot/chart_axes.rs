//! The axes of a GRAPH: where its values lie in pixels, and the numbers along its edges.

use glam::{DVec2, Vec2, dvec2, vec2};

use super::inset::{AXIS_COLOUR, TEXT_COLOUR, thin_line, width_of};
use super::ticks::{label_to_unit, round_step, ticks};
use crate::picture::{Anchor, Canvas, Colour};

const GRID_COLOUR: Colour = Colour([0.36; 3]);
/// A point is drawn at most this many of the axes' lengths outside them.
const FURTHEST_OVERSHOOT: f64 = 20.0;
const MOST_TICKS: f32 = 8.0;

/// These lengths are in units of the letters' size.
const TICK_LENGTH: f32 = 0.3;
/// The distance from an axis to its numbers.
pub const NUMBER_OFFSET: f32 = 0.5;
const LEAST_ROW_HEIGHT: f32 = 1.15;
const LEAST_NUMBER_GAP: f32 = 0.6;

/// A number on an axis.
pub struct Tick {
    value: f64,
    pub text: String,
}

pub struct Axes {
    /// The top left corner of the area within the axes, in whole pixels.
    pub corner: Vec2,
    /// That area's width and height, in whole pixels.
    pub size: Vec2,
    /// The values at its bottom left corner.
    pub least: DVec2,
    /// The values at its top right corner.
    pub greatest: DVec2,
    pub text_size: f32,
}

impl Axes {
    /// Whether the area has any pixels. A thumbnail may have no room for anything but the plate.
    pub fn have_room(&self) -> bool {
        self.size.min_element() >= 1.0
    }

    /// Where a point lies, in pixels from the area's top left corner.
    pub fn place(&self, point: DVec2) -> Vec2 {
        let shares = (point - self.least) / (self.greatest - self.least);
        let limit = DVec2::splat(FURTHEST_OVERSHOOT);
        let shares = shares.clamp(-limit, limit).as_vec2();
        vec2(shares.x, 1.0 - shares.y) * self.size
    }

    /// The numbers up the left side. They depend on the area's height, but not on its width.
    pub fn y_ticks(&self) -> Vec<Tick> {
        let rows = self.size.y / (LEAST_ROW_HEIGHT * self.text_size);
        ticks_between(self.least.y, self.greatest.y, rows.clamp(1.0, MOST_TICKS))
    }

    /// The numbers along the bottom, as many as fit side by side.
    fn x_ticks(&self) -> Vec<Tick> {
        let mut parts = MOST_TICKS;
        loop {
            let found = ticks_between(self.least.x, self.greatest.x, parts);
            let room = widest(&found, self.text_size) + LEAST_NUMBER_GAP * self.text_size;
            let is_crowded = matches!(&found[..], [first, second, ..]
                if self.x_of(second.value) - self.x_of(first.value) < room);
            if !is_crowded || parts <= 1.0 {
                return found;
            }
            parts -= 1.0;
        }
    }

    fn x_of(&self, value: f64) -> f32 {
        self.place(dvec2(value, self.least.y)).x
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let Self { corner, size, text_size, .. } = *self;
        let thin = thin_line(text_size);
        let tick_length = (TICK_LENGTH * text_size).round();
        let bottom = corner.y + size.y;

        for Tick { value, text } in self.y_ticks() {
            let y = corner.y + self.place(dvec2(self.least.x, value)).y;
            let start = vec2(corner.x, (y - thin / 2.0).round());
            canvas.rectangle(start, vec2(size.x, thin), GRID_COLOUR);
            canvas.rectangle(start, vec2(-tick_length - thin, thin), AXIS_COLOUR);
            let position = vec2(corner.x - NUMBER_OFFSET * text_size, y);
            canvas.text(&text, text_size, position, Anchor::RIGHT, TEXT_COLOUR);
        }
        for Tick { value, text } in self.x_ticks() {
            let x = corner.x + self.x_of(value);
            let start = vec2((x - thin / 2.0).round(), bottom);
            canvas.rectangle(start, vec2(thin, tick_length + thin), AXIS_COLOUR);
            let furthest = canvas.size().x - width_of(&text, text_size) / 2.0 - tick_length;
            let position = vec2(x.min(furthest), bottom + tick_length + thin);
            canvas.text(&text, text_size, position, Anchor::TOP, TEXT_COLOUR);
        }
        canvas.rectangle(corner, vec2(-thin, size.y + thin), AXIS_COLOUR);
        canvas.rectangle(vec2(corner.x, bottom), vec2(size.x, thin), AXIS_COLOUR);
    }
}

/// The width of the widest number.
pub fn widest(ticks: &[Tick], text_size: f32) -> f32 {
    ticks.iter().map(|tick| width_of(&tick.text, text_size)).fold(0.0, f32::max)
}

/// Round numbers that cut a range into at most so many `parts`. One number alone would give no
/// scale, so the range's ends stand in if there are fewer than two.
fn ticks_between(low: f64, high: f64, parts: f32) -> Vec<Tick> {
    const FINEST_SHARE: f64 = 0.01;

    let least_gap = (high - low) / f64::from(parts);
    let mut values: Vec<f64> = ticks(low, high, least_gap).collect();
    let mut unit = round_step(least_gap);
    if values.len() < 2 {
        values = vec![low, high];
        unit = FINEST_SHARE * (high - low);
    }
    values.into_iter().map(|value| Tick { value, text: label_to_unit(value, unit) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn x_numbers(width: f32, greatest: f64) -> Vec<String> {
        let axes = Axes {
            corner: Vec2::ZERO,
            size: vec2(width, 50.0),
            least: DVec2::ZERO,
            greatest: DVec2::splat(greatest),
            text_size: 10.0,
        };
        axes.x_ticks().into_iter().map(|tick| tick.text).collect()
    }

    #[test]
    fn a_narrow_axis_has_fewer_numbers_but_at_least_two() {
        assert_eq!(
            x_numbers(400.0, 4000.0),
            ["0", "500", "1000", "1500", "2000", "2500", "3000", "3500", "4000"]
        );
        assert_eq!(x_numbers(100.0, 4000.0), ["0", "2000", "4000"]);
        assert_eq!(x_numbers(20.0, 4321.0), ["0", "4320"]);
    }
}
