//! Sums and means of pixels, in linear light.

use std::ops::Range;

use rayon::prelude::*;

use super::{LinearRgba, Picture, PixelLayout};

/// A weighted sum that takes its pictures one at a time, so that any number of them fit in memory.
pub struct Exposure {
    layout: PixelLayout,
    sums: Vec<LinearRgba>,
}

impl Exposure {
    pub fn new(layout: PixelLayout) -> Self {
        Self { layout, sums: vec![LinearRgba::ZERO; layout.width * layout.height] }
    }

    /// Adds a picture of the exposure's size.
    pub fn add(&mut self, picture: &Picture, weight: f32) {
        const LEAST_ROWS_PER_TASK: usize = 64;

        let width = self.layout.width;
        let rows = self.sums.par_chunks_mut(width).enumerate().with_min_len(LEAST_ROWS_PER_TASK);
        rows.for_each_init(
            || vec![LinearRgba::ZERO; width],
            |colours, (row, sums)| {
                picture.read(0, row, colours);
                add_weighted(sums, colours, weight);
            },
        );
    }

    /// The sum so far.
    pub fn picture(&self) -> Picture {
        let mut picture = Picture::blank(self.layout);
        picture.write(0, 0, &self.sums);
        picture
    }
}

fn add_weighted(sums: &mut [LinearRgba], colours: &[LinearRgba], weight: f32) {
    for (sum, colour) in sums.iter_mut().zip(colours) {
        *sum += *colour * weight;
    }
}

/// Lays `paint` over a colour, which shows as far as the paint is clear.
#[inline]
pub(super) fn paint_over(paint: LinearRgba, background: LinearRgba) -> LinearRgba {
    paint + background * (1.0 - paint.w)
}

/// The work of [`Picture::mix`].
pub(super) fn weighted_sum(
    mut layers: Vec<(Picture, f32)>,
    backdrop: LinearRgba,
    layout: PixelLayout,
) -> Picture {
    // Most frames are one picture as it is, which needs no decoding.
    let backdrop_shows = layout.has_alpha && backdrop != LinearRgba::ZERO;
    let is_one_whole_layer = matches!(&layers[..], [(only, 1.0)] if only.layout == layout);
    if is_one_whole_layer && !backdrop_shows {
        let (only, _) = layers.remove(0);
        return only;
    }

    let total_weight: f32 = layers.iter().map(|(_, weight)| weight).sum();
    let opaque_black = LinearRgba::new(0.0, 0.0, 0.0, 1.0);
    let shortfall = opaque_black * (1.0 - total_weight).max(0.0);

    let mut mixed = Picture::blank(layout);
    let mut sums = vec![LinearRgba::ZERO; layout.width];
    let mut colours = vec![LinearRgba::ZERO; layout.width];
    for row in 0..layout.height {
        sums.fill(shortfall);
        for (picture, weight) in &layers {
            picture.read(0, row, &mut colours);
            add_weighted(&mut sums, &colours, *weight);
        }
        for sum in &mut sums {
            *sum = paint_over(*sum, backdrop);
        }
        mixed.write(0, row, &sums);
    }
    mixed
}

/// The work of [`Picture::shrunk`].
pub(super) fn shrink(large: &Picture, width: usize, height: usize) -> Picture {
    let mut small = Picture::blank(PixelLayout { width, height, ..large.layout });
    let mut colours = vec![LinearRgba::ZERO; large.layout.width];
    let mut means = vec![LinearRgba::ZERO; width];
    for row in 0..height {
        means.fill(LinearRgba::ZERO);
        let large_rows = covered_by(row, height, large.layout.height);
        for large_row in large_rows.clone() {
            large.read(0, large_row, &mut colours);
            for (column, mean) in means.iter_mut().enumerate() {
                let covered = &colours[covered_by(column, width, large.layout.width)];
                let area = covered.len() * large_rows.len();
                *mean += covered.iter().sum::<LinearRgba>() / area as f32;
            }
        }
        small.write(0, row, &means);
    }
    small
}

/// The rows or columns of the large picture that the small one's row or column `index` covers.
fn covered_by(index: usize, small_size: usize, large_size: usize) -> Range<usize> {
    let start = index * large_size / small_size;
    let end = (index + 1) * large_size / small_size;
    start..end
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHITE: [u8; 4] = [255; 4];
    const CLEAR_GREEN: [u8; 4] = [0, 255, 0, 0];

    fn one_pixel() -> PixelLayout {
        PixelLayout { has_alpha: true, ..PixelLayout::plain(1, 1) }
    }

    fn pixel(bytes: [u8; 4]) -> Picture {
        Picture { layout: one_pixel(), bytes: bytes.into() }
    }

    #[test]
    fn half_of_white_is_188() {
        let mixed = Picture::mix(vec![(pixel(WHITE), 0.5)], LinearRgba::ZERO, one_pixel());
        assert_eq!(mixed.bytes, [188, 188, 188, 255]);
    }

    #[test]
    fn a_clear_pixel_lends_no_colour() {
        let red = pixel([255, 0, 0, 255]);

        let mut exposure = Exposure::new(one_pixel());
        exposure.add(&red, 0.5);
        exposure.add(&pixel(CLEAR_GREEN), 0.5);
        assert_eq!(exposure.picture().bytes, [255, 0, 0, 128]);

        let layers = vec![(red, 0.5), (pixel(CLEAR_GREEN), 0.5)];
        assert_eq!(Picture::mix(layers, LinearRgba::ZERO, one_pixel()).bytes, [255, 0, 0, 128]);
    }

    #[test]
    fn the_backdrop_shows_through_a_single_layer() {
        let mixed = Picture::mix(vec![(pixel(CLEAR_GREEN), 1.0)], LinearRgba::ONE, one_pixel());
        assert_eq!(mixed.bytes, WHITE);
    }

    #[test]
    fn shrinking_takes_the_mean_of_the_light() {
        let greys = [0, 255, 255, 255, 255, 0, 255, 255];
        let bytes = greys.into_iter().flat_map(|grey| [grey; 3]).collect();
        let large = Picture { layout: PixelLayout::plain(4, 2), bytes };
        assert_eq!(large.shrunk(2, 1).bytes, [188, 188, 188, 255, 255, 255]);
    }
}
