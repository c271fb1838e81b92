//! A choice among the blocks of an image, such as those that moving parts can reach.
//!
//! POV-Ray renders an image in square blocks, and anti-aliases each by itself. So a block has the
//! same pixels whichever others are rendered with it.

use anyhow::{Result, ensure};

use crate::picture::{LinearRgba, Picture};

/// The side of POV-Ray's blocks, in pixels.
pub const BLOCK: usize = 32;
/// A pixel that is not below this has touched a stand-in, or else is too bright to tell.
const BRIGHTEST_UNTOUCHED: f32 = 1e4;

/// Which of an image's blocks must be traced. They are numbered row by row, as POV-Ray does.
#[derive(Debug, PartialEq, Eq)]
pub struct BlockMask {
    columns: usize,
    is_traced: Vec<bool>,
}

impl BlockMask {
    /// The blocks of an image of this size that are wanted, as told by each one's top left pixel.
    pub fn with([width, height]: [usize; 2], is_wanted: impl Fn(usize, usize) -> bool) -> Self {
        let mut is_traced = Vec::new();
        for top in (0..height).step_by(BLOCK) {
            is_traced.extend((0..width).step_by(BLOCK).map(|left| is_wanted(left, top)));
        }
        Self { columns: width.div_ceil(BLOCK), is_traced }
    }

    /// The blocks that stand-ins have marked in `picture`, where a block is `side` pixels square.
    pub fn of(picture: &Picture, side: usize) -> Self {
        let width = picture.layout.width;
        let height = picture.layout.height;
        let columns = width.div_ceil(side);
        let mut is_traced = vec![false; columns * height.div_ceil(side)];
        let mut colours = vec![LinearRgba::ZERO; width];
        for y in 0..height {
            picture.read(0, y, &mut colours);
            for (x, colour) in colours.iter().enumerate() {
                if colour.to_array().iter().all(|part| part.abs() < BRIGHTEST_UNTOUCHED) {
                    continue;
                }
                // Anti-aliasing compares a pixel with the one on its left and the one above it.
                for [column, row] in [[x, y], [x + 1, y], [x, y + 1]] {
                    if column < width && row < height {
                        is_traced[row / side * columns + column / side] = true;
                    }
                }
            }
        }
        Self { columns, is_traced }
    }

    /// The share of the blocks that must be traced, from 0 to 1.
    pub fn share(&self) -> f64 {
        let traced = self.is_traced.iter().filter(|&&is_traced| is_traced).count();
        traced as f64 / self.is_traced.len() as f64
    }

    /// The numbers of the other blocks, in order.
    pub fn skipped(&self) -> impl Iterator<Item = usize> {
        (0..self.is_traced.len()).filter(|&number| !self.is_traced[number])
    }

    /// The file of a whole image, from one that has only the traced blocks and one for the rest.
    pub fn lay_over(&self, patch_file: &[u8], plate_file: &[u8]) -> Result<Vec<u8>> {
        let patch = Picture::decode(patch_file)?;
        let mut whole = Picture::decode(plate_file)?;
        let layout = whole.layout;
        let block_count = layout.width.div_ceil(BLOCK) * layout.height.div_ceil(BLOCK);
        ensure!(
            patch.layout == layout && block_count == self.is_traced.len(),
            "povray wrote images of different sizes or kinds for one scene"
        );

        for number in (0..block_count).filter(|&number| self.is_traced[number]) {
            let left = number % self.columns * BLOCK;
            let top = number / self.columns * BLOCK;
            let size = [BLOCK.min(layout.width - left), BLOCK.min(layout.height - top)];
            whole.paste(&patch.cropped(left, top, size), left, top);
        }
        whole.encode_like(patch_file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::{Depth, PixelLayout};

    /// The mask of an image of three blocks by two, in which one pixel has this green.
    fn mask_with(x: usize, y: usize, green: f32) -> BlockMask {
        let layout = PixelLayout { depth: Depth::Float, ..PixelLayout::plain(70, 40) };
        let mut picture = Picture::blank(layout);
        picture.write(x, y, &[LinearRgba::new(0.0, green, 0.0, 1.0)]);
        BlockMask::of(&Picture::decode(&picture.encode().unwrap()).unwrap(), BLOCK)
    }

    #[test]
    fn a_pixel_that_is_not_finite_marks_its_block_and_any_that_compares_with_it() {
        assert_eq!(Vec::from_iter(mask_with(5, 5, 900.0).skipped()), [0, 1, 2, 3, 4, 5]);
        assert_eq!(Vec::from_iter(mask_with(32, 0, f32::NAN).skipped()), [0, 2, 3, 4, 5]);
        assert_eq!(Vec::from_iter(mask_with(31, 31, f32::INFINITY).skipped()), [2, 4, 5]);
        assert_eq!(mask_with(69, 39, f32::NEG_INFINITY).share(), 1.0 / 6.0);
    }

    #[test]
    fn only_the_traced_blocks_are_laid_over_the_plate() {
        let plate = Picture::blank(PixelLayout::plain(70, 40));
        let patch = Picture { bytes: vec![9; plate.bytes.len()], ..plate };
        let mask = mask_with(69, 39, f32::NAN);
        let whole = mask.lay_over(&patch.encode().unwrap(), &plate.encode().unwrap()).unwrap();
        let whole = Picture::decode(&whole).unwrap();
        assert_eq!(whole.bytes.iter().filter(|&&byte| byte == 9).count(), 6 * 8 * 3);
        assert_eq!(whole.cropped(64, 32, [6, 8]).bytes, [9; 6 * 8 * 3]);
    }
}
