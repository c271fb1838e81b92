//! A label beside a point of a picture, with a leader line from one to the other.

use glam::Vec2;

use super::{Anchor, Canvas, Colour, Lettering, LinearRgba, Picture};

/// These lengths are shares of the letters' size.
const LEADER_LENGTH: f32 = 2.0;
const LEADER_WIDTH: f32 = 0.07;
/// The room that the letters keep from the leader's end, and from the picture's edge.
const PADDING: f32 = 0.15;

/// These are multiples of the leader's width.
const DOT_RADIUS: f32 = 1.6;
const RIM_WIDTH: f32 = 0.7;

pub struct Callout<'a> {
    pub lettering: &'a Lettering,
    /// The point that is labelled, in pixels from the picture's top left corner.
    pub point: Vec2,
    /// The side of the point on which the label stands. At the centre, it has no leader.
    pub side: Anchor,
}

impl Callout<'_> {
    pub fn draw(&self, picture: &mut Picture, colour: Colour, opacity: f32) {
        let corner = self.corner_in(picture.layout.size());
        if self.side != Anchor::CENTER {
            self.draw_leader(picture, self.nearest_to_point(corner), colour, opacity);
        }
        let shift = (corner + PADDING * self.lettering.size - self.lettering.corner).round();
        self.lettering.draw_shifted(picture, shift, colour, opacity);
    }

    /// The label's width and height, with its padding.
    fn extent(&self) -> Vec2 {
        self.lettering.extent + 2.0 * PADDING * self.lettering.size
    }

    /// The label's top left corner. It slides along the picture's edge, and changes sides only
    /// where it would otherwise crowd the point.
    fn corner_in(&self, picture_size: Vec2) -> Vec2 {
        let wanted = self.corner_on(self.side, picture_size);
        let other = self.corner_on(self.side.opposite(), picture_size);
        let clearance = self.nearest_to_point(wanted).distance(self.point);
        let other_clearance = self.nearest_to_point(other).distance(self.point);
        let is_crowded = clearance < LEADER_LENGTH * self.lettering.size / 4.0;
        if is_crowded && other_clearance > clearance { other } else { wanted }
    }

    fn corner_on(&self, side: Anchor, picture_size: Vec2) -> Vec2 {
        let direction = (side.shares() - 0.5).normalize_or_zero();
        let leader_end = self.point + direction * LEADER_LENGTH * self.lettering.size;
        let corner = leader_end - side.opposite().shares() * self.extent();
        corner.min(picture_size - self.extent()).max(Vec2::ZERO)
    }

    /// The part of a label at `corner` that is nearest to the point.
    fn nearest_to_point(&self, corner: Vec2) -> Vec2 {
        self.point.clamp(corner, corner + self.extent())
    }

    fn draw_leader(&self, picture: &mut Picture, end: Vec2, colour: Colour, opacity: f32) {
        let width = (LEADER_WIDTH * self.lettering.size).max(1.0);
        let rim = RIM_WIDTH * width;
        let reach = DOT_RADIUS * width + rim;
        let corner = (self.point.min(end) - reach).floor();
        let mut canvas = Canvas::filled(self.point.max(end) + reach - corner, LinearRgba::ZERO);

        let start = self.point - corner;
        for (spread, ink) in [(rim, colour.contrasting()), (0.0, colour)] {
            canvas.line(&[start, end - corner], width + 2.0 * spread, ink);
            canvas.dot(start, DOT_RADIUS * width + spread, ink);
        }
        canvas.draw(picture, corner, opacity);
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::picture::{Font, PixelLayout};

    /// The edges of the label of a point, in a picture of 200 by 100 pixels.
    fn label_edges(point: Vec2, side: Anchor) -> [Vec2; 2] {
        let layout = PixelLayout::plain(200, 100);
        let lettering = Lettering::new(&Font::built_in(), "label", 0.1, side.opposite(), layout);
        let callout = Callout { lettering: &lettering, point, side };
        callout.draw(&mut Picture::blank(layout), Colour::WHITE, 1.0);
        let corner = callout.corner_in(layout.size());
        [corner, corner + callout.extent()]
    }

    #[test]
    fn a_label_stands_on_the_side_that_is_asked_for() {
        let [top_left, bottom_right] = label_edges(vec2(100.0, 50.0), Anchor::TOP_RIGHT);
        assert!(top_left.x > 100.0 && bottom_right.y < 50.0);
        let [top_left, bottom_right] = label_edges(vec2(100.0, 50.0), Anchor::LEFT);
        assert!(bottom_right.x < 100.0 && top_left.y < 50.0 && bottom_right.y > 50.0);
    }

    #[test]
    fn at_any_edge_a_label_stays_in_the_picture_and_off_its_point() {
        for (name, side) in &Anchor::NAMED[1..] {
            for (_, place) in Anchor::NAMED {
                let point = place.shares() * vec2(200.0, 100.0);
                let [start, end] = label_edges(point, *side);
                assert!(start.min_element() >= 0.0 && end.x < 200.01 && end.y < 100.01);
                assert!(point.clamp(start, end).distance(point) > 4.0, "{name} of {point}");
            }
        }
    }
}
