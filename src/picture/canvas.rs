//! A clear sheet to draw lines, shapes and words on, which can then be laid over many pictures.

use glam::{Vec2, vec2};
use swash::zeno::{self, Cap, Command, Join, Mask, PathBuilder, Stroke, Style, Transform};

use super::lettering::LINE_HEIGHT;
use super::mix::paint_over;
use super::{Anchor, Colour, Font, LinearRgba, Picture};

/// Positions are in pixels from the top left corner, so the first pixel's middle is at (0.5, 0.5).
/// Whatever falls outside is left out.
#[derive(Clone)]
pub struct Canvas {
    /// The width and the height, which are whole numbers.
    size: Vec2,
    pixels: Vec<LinearRgba>,
}

impl Canvas {
    /// A canvas of at least one pixel, covered with `paint`.
    pub fn filled(size: Vec2, paint: LinearRgba) -> Self {
        let size = size.ceil().max(Vec2::ONE);
        Self { size, pixels: vec![paint; size.x as usize * size.y as usize] }
    }

    pub fn size(&self) -> Vec2 {
        self.size
    }

    pub fn rectangle(&mut self, corner: Vec2, size: Vec2, colour: Colour) {
        let mut path = Vec::new();
        path.add_rect(corner.to_array(), size.x, size.y);
        self.paint(&path, Style::default(), colour);
    }

    pub fn dot(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        let mut path = Vec::new();
        path.add_circle(centre.to_array(), radius);
        self.paint(&path, Style::default(), colour);
    }

    /// Draws a line through `points`, with round ends and corners.
    pub fn line(&mut self, points: &[Vec2], width: f32, colour: Colour) {
        let [first, rest @ ..] = points else { return };
        let mut path = Vec::new();
        path.move_to(first.to_array());
        for point in rest {
            path.line_to(point.to_array());
        }
        let mut stroke = Stroke::new(width);
        stroke.join(Join::Round).cap(Cap::Round);
        self.paint(&path, stroke.into(), colour);
    }

    /// Draws one line in the built-in font. `anchor` is the part of it that lies at `position`.
    pub fn text(&mut self, text: &str, size: f32, position: Vec2, anchor: Anchor, colour: Colour) {
        let outline = Font::built_in().outline(text);
        let extent = vec2(outline.width, LINE_HEIGHT) * size;
        let corner = position - anchor.shares() * extent;
        let path: Vec<Command> =
            outline.placed(size, corner.x, corner.y + extent.y / 2.0).collect();
        self.paint(&path, Style::default(), colour);
    }

    /// Lays another canvas over this one, which it must fit into. `corner` is in whole pixels.
    pub fn overlay(&mut self, other: &Self, corner: Vec2) {
        for (row, paints) in other.pixels.chunks(other.size.x as usize).enumerate() {
            let first = self.index_of(corner + vec2(0.0, row as f32));
            for (pixel, &paint) in self.pixels[first..].iter_mut().zip(paints) {
                *pixel = paint_over(paint, *pixel);
            }
        }
    }

    /// Lays the canvas over a picture, with its top left corner at the pixel nearest to `corner`.
    pub fn draw(&self, picture: &mut Picture, corner: Vec2, opacity: f32) {
        let corner = corner.round();
        let start = corner.max(Vec2::ZERO);
        let end = (corner + self.size).min(picture.layout.size());
        if start.cmpge(end).any() {
            return;
        }

        let mut pixels = vec![LinearRgba::ZERO; (end.x - start.x) as usize];
        for row in start.y as usize..end.y as usize {
            let first = self.index_of(vec2(start.x, row as f32) - corner);
            picture.read(start.x as usize, row, &mut pixels);
            for (pixel, &paint) in pixels.iter_mut().zip(&self.pixels[first..]) {
                *pixel = paint_over(paint * opacity, *pixel);
            }
            picture.write(start.x as usize, row, &pixels);
        }
    }

    fn index_of(&self, pixel: Vec2) -> usize {
        pixel.y as usize * self.size.x as usize + pixel.x as usize
    }

    fn paint(&mut self, path: &[Command], style: Style<'_>, colour: Colour) {
        let bounds = zeno::bounds(path, style, None);
        let start = vec2(bounds.min.x, bounds.min.y).floor().max(Vec2::ZERO);
        let end = vec2(bounds.max.x, bounds.max.y).ceil().min(self.size);
        if start.cmpge(end).any() {
            return;
        }

        let size = (end - start).as_uvec2();
        let shift = Transform::translation(-start.x, -start.y);
        let (coverage, _) =
            Mask::new(path).style(style).transform(Some(shift)).size(size.x, size.y).render();
        let ink = colour.to_linear();
        for (row, coverage_row) in (start.y as usize..).zip(coverage.chunks(size.x as usize)) {
            let first = self.index_of(vec2(start.x, row as f32));
            for (pixel, &covered) in self.pixels[first..].iter_mut().zip(coverage_row) {
                if covered > 0 {
                    *pixel = paint_over(ink * (f32::from(covered) / 255.0), *pixel);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::PixelLayout;

    #[test]
    fn what_overhangs_the_canvas_or_the_picture_is_left_out() {
        let mut canvas = Canvas::filled(vec2(3.0, 3.0), LinearRgba::ZERO);
        canvas.rectangle(vec2(1.0, -5.0), vec2(9.0, 7.0), Colour::WHITE);
        let mut picture = Picture::blank(PixelLayout::plain(3, 2));
        canvas.draw(&mut picture, vec2(-1.0, -1.0), 1.0);
        canvas.draw(&mut picture, vec2(7.0, 0.0), 1.0);

        let reds: Vec<u8> = picture.bytes.iter().copied().step_by(3).collect();
        assert_eq!(reds, [255, 255, 0, 0, 0, 0]);
    }
}
