//! Lays copies of an image side by side, since POV-Ray can only repeat one, not mirror or clamp it.

use super::material::Wrap;

/// Coordinates that pass an edge by less than this are rounding, and need no further tile.
const EDGE_TOLERANCE: f64 = 1e-4;

/// Which tiles to make along one axis. The image itself is tile 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tiling {
    wrap: Wrap,
    pub first: i32,
    pub count: i32,
}

impl Tiling {
    /// Enough tiles for coordinates from `low` to `high`, given that POV-Ray repeats the result.
    /// A clamped image gets at most two more on either side.
    pub fn covering(wrap: Wrap, low: f64, high: f64) -> Self {
        let first = (low + EDGE_TOLERANCE).floor().clamp(-2.0, 0.0) as i32;
        let end = (high - EDGE_TOLERANCE).ceil().clamp(1.0, 3.0) as i32;
        match wrap {
            Wrap::Clamp => Self { wrap, first, count: end - first },
            Wrap::Mirror if end - first > 1 => Self { wrap, first: 0, count: 2 },
            _ => Self { wrap: Wrap::Repeat, first: 0, count: 1 },
        }
    }

    /// For every `step`th pixel across the tiles, the pixel that it shows of an image `size` across.
    pub(super) fn source_pixels(self, size: usize, step: usize) -> Vec<usize> {
        let size = size as i32;
        let across_tiles = self.first * size..(self.first + self.count) * size;
        let sources = across_tiles.step_by(step).map(|pixel| match self.wrap {
            Wrap::Mirror if pixel >= size => 2 * size - 1 - pixel,
            _ => pixel.clamp(0, size - 1),
        });
        sources.map(|source| source as usize).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_repeat_mirror_or_clamp_the_image() {
        assert_eq!(Tiling::covering(Wrap::Repeat, -1.0, 2.0).source_pixels(2, 1), [0, 1]);
        assert_eq!(Tiling::covering(Wrap::Mirror, 0.0, 5.0).source_pixels(2, 1), [0, 1, 1, 0]);
        assert_eq!(
            Tiling::covering(Wrap::Clamp, -0.5, 1.5).source_pixels(2, 1),
            [0, 0, 0, 1, 1, 1]
        );
    }

    #[test]
    fn coordinates_within_the_image_need_one_tile() {
        assert_eq!(Tiling::covering(Wrap::Clamp, -0.00001, 1.00001).count, 1);
    }
}
