//! Lays copies of an image side by side, since POV-Ray can only repeat one, not mirror or clamp it.

use glam::{DAffine2, DVec2};

use super::material::{Texture, Wrap};
use super::pixels::MAX_PIXELS;

/// Coordinates that pass an edge by less than this are rounding, and need no further tile.
const EDGE_TOLERANCE: f64 = 1e-4;

/// How an image is laid out in the file that POV-Ray reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageLayout {
    across: Tiling,
    down: Tiling,
    /// Many tiles of a large image are thinned out to every so many pixels.
    step: usize,
}

/// Which tiles to make along one axis. The image itself is tile 0.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Tiling {
    wrap: Wrap,
    first: i32,
    count: i32,
    /// The pixels in one tile.
    size: i32,
    /// The further pixels at each end. POV-Ray blends the last pixel of an image into the first,
    /// and these keep that away from what is seen.
    margin: i32,
}

impl ImageLayout {
    /// The layout that covers `uvs`, for an image of this width and height.
    pub(super) fn covering(uvs: &[DVec2], texture: Texture, [width, height]: [usize; 2]) -> Self {
        let low = uvs.iter().copied().fold(DVec2::ZERO, DVec2::min);
        let high = uvs.iter().copied().fold(DVec2::ONE, DVec2::max);
        let mut across = Tiling::covering(texture.wraps[0], low.x, high.x, width);
        let mut down = Tiling::covering(texture.wraps[1], low.y, high.y, height);

        let tile_count = (across.count * down.count) as usize;
        let step = (width * height * tile_count).div_ceil(MAX_PIXELS).isqrt();
        for tiling in [&mut across, &mut down] {
            if tiling.wrap == Wrap::Clamp && texture.is_smooth {
                tiling.margin = step as i32;
            }
        }
        Self { across, down, step }
    }

    /// Takes a model's texture coordinates to POV-Ray's for the laid-out image.
    pub fn to_image(self, uv: DVec2) -> DVec2 {
        // glTF counts rows from the top, and POV-Ray from the bottom.
        DVec2::new(self.across.share_at(uv.x), 1.0 - self.down.share_at(uv.y))
    }

    /// What [`Self::to_image`] does, as a transform.
    pub fn transform(self) -> DAffine2 {
        let origin = self.to_image(DVec2::ZERO);
        DAffine2::from_cols(
            self.to_image(DVec2::X) - origin,
            self.to_image(DVec2::Y) - origin,
            origin,
        )
    }

    /// For each column of the laid-out image, the column of the original that it shows.
    pub(super) fn source_columns(self) -> Vec<usize> {
        self.across.source_pixels(self.step)
    }

    pub(super) fn source_rows(self) -> Vec<usize> {
        self.down.source_pixels(self.step)
    }
}

impl Tiling {
    /// Enough tiles for coordinates from `low` to `high`, given that POV-Ray repeats the result.
    /// A clamped image gets at most two more on either side.
    fn covering(wrap: Wrap, low: f64, high: f64, size: usize) -> Self {
        let first = (low + EDGE_TOLERANCE).floor().clamp(-2.0, 0.0) as i32;
        let end = (high - EDGE_TOLERANCE).ceil().clamp(1.0, 3.0) as i32;
        let single = Self { wrap, first: 0, count: 1, size: size as i32, margin: 0 };
        match wrap {
            Wrap::Repeat => single,
            Wrap::Mirror if end - first > 1 => Self { count: 2, ..single },
            // Within one tile, a mirrored image ends as a clamped one does.
            Wrap::Mirror | Wrap::Clamp => {
                Self { wrap: Wrap::Clamp, first, count: end - first, ..single }
            }
        }
    }

    /// How far across all the tiles a coordinate is, from 0 to 1.
    fn share_at(self, coordinate: f64) -> f64 {
        let margin = f64::from(self.margin) / f64::from(self.size);
        (coordinate - f64::from(self.first) + margin) / (f64::from(self.count) + 2.0 * margin)
    }

    fn source_pixels(self, step: usize) -> Vec<usize> {
        let Self { wrap, first, count, size, margin } = self;
        let across_tiles = first * size - margin..(first + count) * size + margin;
        let sources = across_tiles.step_by(step).map(|pixel| match wrap {
            Wrap::Mirror if pixel >= size => 2 * size - 1 - pixel,
            _ => pixel.clamp(0, size - 1),
        });
        sources.map(|source| source as usize).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(wrap: Wrap, right: f64, is_smooth: bool) -> ImageLayout {
        let texture = Texture { image: 0, wraps: [wrap; 2], is_smooth };
        ImageLayout::covering(&[DVec2::new(right, 0.5)], texture, [2, 2])
    }

    #[test]
    fn tiles_repeat_mirror_or_clamp() {
        assert_eq!(layout(Wrap::Repeat, 2.0, true).source_columns(), [0, 1]);
        assert_eq!(layout(Wrap::Mirror, 2.0, true).source_columns(), [0, 1, 1, 0]);
        assert_eq!(layout(Wrap::Clamp, 2.0, false).source_columns(), [0, 1, 1, 1]);
    }

    #[test]
    fn a_smooth_image_that_does_not_repeat_gets_a_margin() {
        for wrap in [Wrap::Clamp, Wrap::Mirror] {
            let padded = layout(wrap, 1.0, true);
            assert_eq!(padded.source_rows(), [0, 0, 1, 1]);
            assert_eq!(padded.to_image(DVec2::ZERO), DVec2::new(0.25, 0.75));
        }
    }
}
