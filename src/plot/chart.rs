//! Draws a GRAPH: once with its axes and its curves, and then for each frame with its cursor.

use glam::{DVec2, Vec2, dvec2, vec2};

use super::chart_axes::{Axes, NUMBER_OFFSET, widest};
use super::chart_curves::{ChartCurve, corners_of, reading_at, sample_curves};
use super::inset::{AXIS_COLOUR, TEXT_COLOUR, plate, shortened, thin_line, width_of};
use crate::picture::{Anchor, Canvas, Colour, LinearRgba, PixelLayout, room_in};
use crate::script::GraphStyle;
use crate::timeline::{Chart, Timeline};

/// The curves' colours in turn. They are light, and the first five suit the colour-blind.
const CURVE_COLOURS: [u32; 8] =
    [0x56B4E9, 0xFFA630, 0x2FD6A2, 0xF08CC4, 0xF0E442, 0xFF6B57, 0xB4A0FF, 0xDDDDDD];
/// The plate's width over its height, unless the script gives a width.
const USUAL_ASPECT: f32 = 1.7;
/// The letters are no larger than these shares of the plate's height and of its width.
const TEXT_SHARE_OF_HEIGHT: f32 = 0.085;
const TEXT_SHARE_OF_WIDTH: f32 = 0.065;
/// Nor are they larger than this share of the picture's shorter side.
const TEXT_SHARE_OF_PICTURE: f32 = 0.034;
/// The share of the plate's height that the heading and the legend may take.
const MOST_HEADER: f32 = 0.45;

/// These lengths are in units of the letters' size.
const PADDING: f32 = 0.6;
const ROW_HEIGHT: f32 = 1.25;
const FOOTER_HEIGHT: f32 = 3.0;
const SWATCH_WIDTH: f32 = 1.0;
const SWATCH_GAP: f32 = 0.35;
const CURVE_WIDTH: f32 = 0.13;
const DOT_RADIUS: f32 = 0.28;

/// All of a chart that is the same on every frame, for pictures of one size.
pub struct ChartDrawing {
    canvas: Canvas,
    axes: Axes,
}

impl ChartDrawing {
    pub fn new(timeline: &Timeline, chart: &Chart, layout: PixelLayout) -> Self {
        let curves = sample_curves(timeline, chart);
        let mut canvas = plate(plate_size(&chart.style, layout));
        let size = canvas.size();
        let text_size = text_size_for(size, layout);
        let header_height = draw_header(&mut canvas, chart, &curves, text_size);
        let axes = fit_axes(corners_of(&curves, chart), size, header_height, text_size);

        if axes.have_room() {
            axes.draw(&mut canvas);
            canvas.overlay(&draw_curves(&curves, &axes), axes.corner);
            let label = shortened(&chart.x_label, text_size, axes.size.x);
            let middle = axes.corner.x + axes.size.x / 2.0;
            let position = vec2(middle, size.y - PADDING * text_size / 2.0);
            canvas.text(&label, text_size, position, Anchor::BOTTOM, AXIS_COLOUR);
        }
        Self { canvas, axes }
    }

    /// The chart with its cursor at a time, and a dot where that meets each curve.
    pub fn with_cursor(&self, timeline: &Timeline, chart: &Chart, time: f64) -> Canvas {
        let axes = &self.axes;
        let mut canvas = self.canvas.clone();
        let reading = reading_at(timeline, chart, time);
        if !reading.x.is_finite() || !axes.have_room() {
            return canvas;
        }

        // A slowed shot goes on a little beyond its last frame.
        let x = reading.x.clamp(axes.least.x, axes.greatest.x);
        let ends = [axes.least.y, axes.greatest.y].map(|y| axes.corner + axes.place(dvec2(x, y)));
        canvas.line(&ends, thin_line(axes.text_size), TEXT_COLOUR);

        let radius = DOT_RADIUS * axes.text_size;
        for (index, value) in reading.values.into_iter().enumerate() {
            if (axes.least.y..=axes.greatest.y).contains(&value) {
                let centre = axes.corner + axes.place(dvec2(x, value));
                canvas.dot(centre, radius + thin_line(axes.text_size), TEXT_COLOUR);
                canvas.dot(centre, radius, curve_colour(index));
            }
        }
        canvas
    }
}

fn plate_size(style: &GraphStyle, layout: PixelLayout) -> Vec2 {
    let height = style.height as f32 * layout.size().y;
    let width = style.width.map_or(USUAL_ASPECT * height, |share| share as f32 * layout.size().x);
    vec2(width, height).min(room_in(layout)).floor()
}

fn text_size_for(plate_size: Vec2, layout: PixelLayout) -> f32 {
    let by_height = TEXT_SHARE_OF_HEIGHT * plate_size.y;
    let by_width = TEXT_SHARE_OF_WIDTH * plate_size.x;
    let by_picture = TEXT_SHARE_OF_PICTURE * layout.size().min_element();
    by_height.min(by_width).min(by_picture)
}

/// Axes between two corners' values, which fill the plate below its header.
fn fit_axes(
    [least, greatest]: [DVec2; 2],
    plate_size: Vec2,
    header_height: f32,
    text_size: f32,
) -> Axes {
    let top = (header_height + PADDING * text_size).round();
    let height = (plate_size.y - top - FOOTER_HEIGHT * text_size).floor();
    let mut axes =
        Axes { corner: vec2(0.0, top), size: vec2(0.0, height), least, greatest, text_size };

    // The height decides the numbers up the side, and those decide how much width is left.
    let numbers_width = widest(&axes.y_ticks(), text_size);
    axes.corner.x = (numbers_width + (PADDING + NUMBER_OFFSET) * text_size).round();
    axes.size.x = (plate_size.x - axes.corner.x - 1.5 * PADDING * text_size).floor();
    axes
}

fn curve_colour(index: usize) -> Colour {
    Colour::from_hex(CURVE_COLOURS[index % CURVE_COLOURS.len()])
}

/// Draws the heading and the legend, and returns how far down they reach. A heading is all the
/// name that a single curve needs.
fn draw_header(canvas: &mut Canvas, chart: &Chart, curves: &[ChartCurve], text_size: f32) -> f32 {
    let left = PADDING * text_size;
    let room = canvas.size().x - 2.0 * left;
    let row_height = ROW_HEIGHT * text_size;
    let mut pen = vec2(left, (left + row_height) / 2.0);
    if let Some(label) = &chart.style.label {
        canvas.text(&shortened(label, text_size, room), text_size, pen, Anchor::LEFT, TEXT_COLOUR);
        if curves.len() == 1 {
            return pen.y + row_height / 2.0;
        }
        pen.y += row_height;
    }

    let indent = (SWATCH_WIDTH + SWATCH_GAP) * text_size;
    for (index, curve) in curves.iter().enumerate() {
        let name = shortened(&curve.name, text_size, room - indent);
        let width = indent + width_of(&name, text_size);
        if pen.x > left && pen.x + width > left + room {
            if pen.y + row_height > MOST_HEADER * canvas.size().y {
                let end = vec2(canvas.size().x, pen.y);
                canvas.text("…", text_size, end, Anchor::RIGHT, TEXT_COLOUR);
                break;
            }
            pen = vec2(left, pen.y + row_height);
        }
        let swatch = [pen, pen + vec2(SWATCH_WIDTH * text_size, 0.0)];
        canvas.line(&swatch, 2.0 * CURVE_WIDTH * text_size, curve_colour(index));
        canvas.text(&name, text_size, pen + vec2(indent, 0.0), Anchor::LEFT, TEXT_COLOUR);
        pen.x += width + text_size;
    }
    pen.y + row_height / 2.0
}

/// The curves have a canvas of their own, which cuts them off at the axes.
fn draw_curves(curves: &[ChartCurve], axes: &Axes) -> Canvas {
    let mut canvas = Canvas::filled(axes.size, LinearRgba::ZERO);
    let width = (CURVE_WIDTH * axes.text_size).max(1.0);
    for (index, curve) in curves.iter().enumerate() {
        for piece in &curve.pieces {
            let points: Vec<Vec2> = piece.iter().map(|&point| axes.place(point)).collect();
            match points[..] {
                [alone] => canvas.dot(alone, width / 2.0, curve_colour(index)),
                _ => canvas.line(&points, width, curve_colour(index)),
            }
        }
    }
    canvas
}
