//! The nine places at which text and insets can stand, within a picture's margins.

use glam::{Vec2, vec2};

use super::PixelLayout;

/// The share of the picture's shorter side that stays clear at each edge.
const MARGIN: f32 = 0.04;

/// Where text sits across the picture and down it, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    across: f32,
    down: f32,
}

impl Anchor {
    pub const CENTER: Self = Self::new(0.5, 0.5);
    pub const TOP: Self = Self::new(0.5, 0.0);
    pub const BOTTOM: Self = Self::new(0.5, 1.0);
    pub const TOP_RIGHT: Self = Self::new(1.0, 0.0);
    pub const LEFT: Self = Self::new(0.0, 0.5);
    pub const RIGHT: Self = Self::new(1.0, 0.5);
    pub const BOTTOM_RIGHT: Self = Self::new(1.0, 1.0);
    /// Every anchor, by the name that a script gives it.
    pub const NAMED: [(&str, Self); 9] = [
        ("center", Self::CENTER),
        ("top", Self::TOP),
        ("bottom", Self::BOTTOM),
        ("left", Self::LEFT),
        ("right", Self::RIGHT),
        ("top-left", Self::new(0.0, 0.0)),
        ("top-right", Self::TOP_RIGHT),
        ("bottom-left", Self::new(0.0, 1.0)),
        ("bottom-right", Self::BOTTOM_RIGHT),
    ];

    const fn new(across: f32, down: f32) -> Self {
        Self { across, down }
    }

    /// The anchor on the other side of the centre.
    pub fn opposite(self) -> Self {
        Self::new(1.0 - self.across, 1.0 - self.down)
    }

    pub(super) fn shares(self) -> Vec2 {
        vec2(self.across, self.down)
    }

    /// The top left corner of a box of `size` pixels that stands here, within a picture's margins.
    pub fn place(self, size: Vec2, layout: PixelLayout) -> Vec2 {
        let room = room_in(layout);
        (layout.size() - room) / 2.0 + self.shares() * (room - size)
    }
}

/// The pixels that stay clear at each of a picture's edges.
pub(super) fn margin_of(layout: PixelLayout) -> f32 {
    MARGIN * layout.size().min_element()
}

/// The width and the height that lie within a picture's margins.
pub fn room_in(layout: PixelLayout) -> Vec2 {
    layout.size() - 2.0 * margin_of(layout)
}
