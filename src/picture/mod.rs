//! Pictures in memory, and what is done to them between povray and a video.
//!
//! A picture keeps its samples as its file had them, so one that nothing touches passes through
//! unchanged. All arithmetic is on [`Light`].

mod colour;
mod exr;
mod format;
mod lettering;
mod mix;
mod png;
mod ppm;
mod transfer;

pub use colour::Colour;
pub use format::Format;
pub use lettering::{Anchor, Font, Lettering};
pub use mix::Exposure;
pub use transfer::Transfer;

/// Red, green and blue in linear light, each already multiplied by the alpha that follows them.
pub type Light = glam::Vec4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Eight,
    /// The high byte first.
    Sixteen,
    /// As [`Light`] has it, and so perhaps brighter than white.
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub width: usize,
    pub height: usize,
    pub depth: Depth,
    /// Beside whole-number samples, alpha is straight.
    pub has_alpha: bool,
    pub transfer: Transfer,
}

#[derive(Clone, Debug)]
pub struct Picture {
    pub layout: Layout,
    pub bytes: Vec<u8>,
}

impl Depth {
    fn bytes(self) -> usize {
        match self {
            Self::Eight => 1,
            Self::Sixteen => 2,
            Self::Float => 4,
        }
    }
}

impl Layout {
    /// What screens show: opaque sRGB, in eight bits.
    pub fn plain(width: usize, height: usize) -> Self {
        Self { width, height, depth: Depth::Eight, has_alpha: false, transfer: Transfer::Srgb }
    }

    fn pixel_bytes(&self) -> usize {
        (3 + usize::from(self.has_alpha)) * self.depth.bytes()
    }
}

impl Picture {
    /// Black, and clear if it has alpha.
    pub fn blank(layout: Layout) -> Self {
        Self { layout, bytes: vec![0; layout.width * layout.height * layout.pixel_bytes()] }
    }

    fn offset(&self, column: usize, row: usize) -> usize {
        (row * self.layout.width + column) * self.layout.pixel_bytes()
    }

    /// Fills `lights` from a row, starting at `column`.
    pub fn read(&self, column: usize, row: usize, lights: &mut [Light]) {
        let (layout, curve) = (self.layout, self.layout.transfer.curve());
        let pixels = self.bytes[self.offset(column, row)..].chunks_exact(layout.pixel_bytes());
        match layout.depth {
            Depth::Eight => lights.iter_mut().zip(pixels).for_each(|(light, pixel)| {
                let [red, green, blue] = [0, 1, 2].map(|part| curve.decode_byte(pixel[part]));
                let alpha = pixel.get(3).map_or(1.0, |&alpha| f32::from(alpha) / 255.0);
                *light = Light::new(red, green, blue, 1.0) * alpha;
            }),
            Depth::Sixteen => lights.iter_mut().zip(pixels).for_each(|(light, pixel)| {
                let (words, _) = pixel.as_chunks();
                let share = |word: &[u8; 2]| f32::from(u16::from_be_bytes(*word)) / 65535.0;
                let [red, green, blue] = [0, 1, 2].map(|part| curve.decode(share(&words[part])));
                *light = Light::new(red, green, blue, 1.0) * words.get(3).map_or(1.0, share);
            }),
            Depth::Float => lights.iter_mut().zip(pixels).for_each(|(light, pixel)| {
                let (floats, _) = pixel.as_chunks();
                let part =
                    |part: usize| floats.get(part).map_or(1.0, |&bytes| f32::from_ne_bytes(bytes));
                *light = Light::from([0, 1, 2, 3].map(part));
            }),
        }
    }

    /// Without alpha of its own, it takes `lights` as they look over black.
    pub fn write(&mut self, column: usize, row: usize, lights: &[Light]) {
        let (layout, curve, start) =
            (self.layout, self.layout.transfer.curve(), self.offset(column, row));
        let pixels = self.bytes[start..].chunks_exact_mut(layout.pixel_bytes()).zip(lights);
        let encoded = |light: &Light| {
            let straight = if layout.has_alpha { *light / light.w.max(1e-9) } else { *light };
            [curve.encode(straight.x), curve.encode(straight.y), curve.encode(straight.z), light.w]
        };
        match layout.depth {
            Depth::Eight => pixels.for_each(|(pixel, light)| {
                for (byte, share) in pixel.iter_mut().zip(encoded(light)) {
                    *byte = (share * 255.0 + 0.5) as u8;
                }
            }),
            Depth::Sixteen => pixels.for_each(|(pixel, light)| {
                for (word, share) in pixel.as_chunks_mut().0.iter_mut().zip(encoded(light)) {
                    *word = ((share * 65535.0 + 0.5) as u16).to_be_bytes();
                }
            }),
            Depth::Float => pixels.for_each(|(pixel, light)| {
                for (float, part) in pixel.as_chunks_mut().0.iter_mut().zip(light.to_array()) {
                    *float = part.to_ne_bytes();
                }
            }),
        }
    }

    /// Copies in a picture whose samples are of the same kind, and which fits.
    pub fn paste(&mut self, other: &Self, left: usize, top: usize) {
        for (row, bytes) in other.bytes.chunks(other.offset(0, 1)).enumerate() {
            let start = self.offset(left, top + row);
            self.bytes[start..][..bytes.len()].copy_from_slice(bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sample_survives_a_trip_through_linear_light() {
        for transfer in [Transfer::Srgb, Transfer::Power(1.0), Transfer::Power(2.2)] {
            let bytes: Vec<u8> = (0..=255).flat_map(|byte| [byte; 3]).collect();
            let mut picture = Picture {
                layout: Layout { transfer, ..Layout::plain(256, 1) },
                bytes: bytes.clone(),
            };
            let mut lights = [Light::ZERO; 256];
            picture.read(0, 0, &mut lights);
            picture.write(0, 0, &lights);
            assert_eq!(picture.bytes, bytes, "{transfer:?}");
        }
        let bytes: Vec<u8> =
            (0..=u16::MAX).flat_map(|word| [word.to_be_bytes(); 3]).flatten().collect();
        let layout = Layout { depth: Depth::Sixteen, ..Layout::plain(65536, 1) };
        let (mut picture, mut lights) =
            (Picture { layout, bytes: bytes.clone() }, vec![Light::ZERO; 65536]);
        picture.read(0, 0, &mut lights);
        picture.write(0, 0, &lights);
        assert!(picture.bytes == bytes);
    }
}
