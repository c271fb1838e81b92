//! How a picture's bytes stand for its pixels.

use glam::{Vec2, vec2};

use super::transfer::Transfer;

/// The type of each sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Eight,
    /// Each sample has its high byte first.
    Sixteen,
    /// Samples are linear and multiplied by alpha, and may be brighter than white.
    Float,
}

impl Depth {
    pub(super) fn sample_bytes(self) -> usize {
        match self {
            Self::Eight => 1,
            Self::Sixteen => 2,
            Self::Float => 4,
        }
    }
}

/// A picture's size and the form of its samples. Rows run from the top, and a pixel is red, green,
/// blue and perhaps alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelLayout {
    pub width: usize,
    pub height: usize,
    pub depth: Depth,
    /// With whole-number samples alpha is straight, so the colour is not multiplied by it.
    pub has_alpha: bool,
    pub transfer: Transfer,
}

impl PixelLayout {
    /// The layout that screens show: opaque sRGB, in eight bits.
    pub fn plain(width: usize, height: usize) -> Self {
        Self { width, height, depth: Depth::Eight, has_alpha: false, transfer: Transfer::Srgb }
    }

    /// This layout, with at least the depth and the alpha of `other`.
    pub fn widened_for(self, other: Self) -> Self {
        Self {
            depth: self.depth.max(other.depth),
            has_alpha: self.has_alpha || other.has_alpha,
            ..self
        }
    }

    pub(super) fn pixel_bytes(&self) -> usize {
        let samples = if self.has_alpha { 4 } else { 3 };
        samples * self.depth.sample_bytes()
    }

    pub(super) fn row_bytes(&self) -> usize {
        self.width * self.pixel_bytes()
    }

    pub(super) fn total_bytes(&self) -> usize {
        self.height * self.row_bytes()
    }

    /// Where the bytes of a pixel start.
    pub(super) fn offset(&self, column: usize, row: usize) -> usize {
        (row * self.width + column) * self.pixel_bytes()
    }

    /// The width and the height, for geometry.
    pub fn size(self) -> Vec2 {
        vec2(self.width as f32, self.height as f32)
    }
}
