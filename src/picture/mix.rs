//! Weighted sums of pictures, in linear light.

use rayon::prelude::*;

use super::{Layout, Light, Picture};

/// A sum that takes its pictures one at a time, so that any number of them fit in memory.
pub struct Exposure {
    layout: Layout,
    sums: Vec<Light>,
}

impl Exposure {
    pub fn new(layout: Layout) -> Self {
        Self { layout, sums: vec![Light::ZERO; layout.width * layout.height] }
    }

    pub fn add(&mut self, picture: &Picture, weight: f32) {
        let width = self.layout.width;
        self.sums.par_chunks_mut(width).enumerate().with_min_len(64).for_each_init(
            || vec![Light::ZERO; width],
            |lights, (row, sums)| {
                picture.read(0, row, lights);
                sums.iter_mut().zip(lights).for_each(|(sum, light)| *sum += *light * weight);
            },
        );
    }

    pub fn picture(&self) -> Picture {
        let mut picture = Picture::blank(self.layout);
        picture.write(0, 0, &self.sums);
        picture
    }
}

impl Picture {
    /// The sum of `layers`, which are of the layout's size. Where their weights fall short of 1,
    /// opaque black makes up the rest. What still shows through is `backdrop`.
    pub fn mix(mut layers: Vec<(Self, f32)>, backdrop: Light, layout: Layout) -> Self {
        let is_hidden = backdrop == Light::ZERO || !layout.has_alpha;
        if matches!(&layers[..], [(only, 1.0)] if only.layout == layout && is_hidden) {
            return layers.remove(0).0;
        }
        let black =
            Light::W * (1.0 - layers.iter().map(|(_, weight)| weight).sum::<f32>()).max(0.0);
        let mut mixed = Self::blank(layout);
        let (mut sums, mut lights) =
            (vec![Light::ZERO; layout.width], vec![Light::ZERO; layout.width]);
        for row in 0..layout.height {
            sums.fill(black);
            for (picture, weight) in &layers {
                picture.read(0, row, &mut lights);
                sums.iter_mut().zip(&lights).for_each(|(sum, light)| *sum += *light * *weight);
            }
            sums.iter_mut().for_each(|sum| *sum += backdrop * (1.0 - sum.w));
            mixed.write(0, row, &sums);
        }
        mixed
    }

    /// A copy that is no larger. Each of its pixels is the mean of those that it covers.
    pub fn shrunk(&self, width: usize, height: usize) -> Self {
        let covered = |at: usize, new: usize, old: usize| at * old / new..(at + 1) * old / new;
        let mut small = Self::blank(Layout { width, height, ..self.layout });
        let mut lights = vec![Light::ZERO; self.layout.width];
        for row in 0..height {
            let (rows, mut means) =
                (covered(row, height, self.layout.height), vec![Light::ZERO; width]);
            for source in rows.clone() {
                self.read(0, source, &mut lights);
                for (column, mean) in means.iter_mut().enumerate() {
                    let lights = &lights[covered(column, width, self.layout.width)];
                    *mean += lights.iter().sum::<Light>() / (lights.len() * rows.len()) as f32;
                }
            }
            small.write(0, row, &means);
        }
        small
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::{Depth, Transfer};

    const CLEAR: Layout = Layout {
        width: 1,
        height: 1,
        depth: Depth::Eight,
        has_alpha: true,
        transfer: Transfer::Srgb,
    };

    fn pixel(bytes: [u8; 4]) -> Picture {
        Picture { layout: CLEAR, bytes: bytes.into() }
    }

    #[test]
    fn half_of_white_is_188_and_a_clear_pixel_lends_no_colour() {
        assert_eq!(
            Picture::mix(vec![(pixel([255; 4]), 0.5)], Light::ZERO, CLEAR).bytes,
            [188, 188, 188, 255]
        );
        let layers = vec![(pixel([255, 0, 0, 255]), 0.5), (pixel([0, 255, 0, 0]), 0.5)];
        assert_eq!(Picture::mix(layers, Light::ZERO, CLEAR).bytes, [255, 0, 0, 128]);
    }
}
