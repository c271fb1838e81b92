//! Converts runs of pixels between a picture's samples and linear light.
//!
//! Every pixel of a video passes through here, so each depth has a loop of its own.

use super::layout::{Depth, PixelLayout};
use super::transfer::TransferTables;

/// Red, green and blue in linear light, each already multiplied by the alpha that follows them.
pub type LinearRgba = glam::Vec4;

/// Fills `colours` from the pixels at the start of `bytes`.
pub(super) fn decode(layout: PixelLayout, bytes: &[u8], colours: &mut [LinearRgba]) {
    let tables = layout.transfer.tables();
    let pixels = colours.iter_mut().zip(bytes.chunks_exact(layout.pixel_bytes()));
    match layout.depth {
        Depth::Eight => {
            for (colour, pixel) in pixels {
                *colour = decode_eight(pixel, &tables);
            }
        }
        Depth::Sixteen => {
            for (colour, pixel) in pixels {
                *colour = decode_sixteen(pixel, &tables);
            }
        }
        Depth::Float => {
            for (colour, pixel) in pixels {
                *colour = decode_float(pixel);
            }
        }
    }
}

/// Writes `colours` over the pixels at the start of `bytes`.
pub(super) fn encode(layout: PixelLayout, colours: &[LinearRgba], bytes: &mut [u8]) {
    let tables = layout.transfer.tables();
    let pixels = bytes.chunks_exact_mut(layout.pixel_bytes()).zip(colours);
    match layout.depth {
        Depth::Eight => {
            for (pixel, &colour) in pixels {
                store_eight(to_samples(colour, layout, &tables), pixel);
            }
        }
        Depth::Sixteen => {
            for (pixel, &colour) in pixels {
                store_sixteen(to_samples(colour, layout, &tables), pixel);
            }
        }
        Depth::Float => {
            for (pixel, &colour) in pixels {
                store_float(colour.to_array(), pixel);
            }
        }
    }
}

#[inline]
fn decode_eight(pixel: &[u8], tables: &TransferTables) -> LinearRgba {
    let red = tables.decode_byte(pixel[0]);
    let green = tables.decode_byte(pixel[1]);
    let blue = tables.decode_byte(pixel[2]);
    let alpha = pixel.get(3).map_or(1.0, |&alpha| f32::from(alpha) / 255.0);
    LinearRgba::new(red, green, blue, 1.0) * alpha
}

#[inline]
fn decode_sixteen(pixel: &[u8], tables: &TransferTables) -> LinearRgba {
    let (words, _) = pixel.as_chunks();
    let red = tables.decode(word_to_sample(words[0]));
    let green = tables.decode(word_to_sample(words[1]));
    let blue = tables.decode(word_to_sample(words[2]));
    let alpha = words.get(3).map_or(1.0, |&word| word_to_sample(word));
    LinearRgba::new(red, green, blue, 1.0) * alpha
}

#[inline]
fn word_to_sample(word: [u8; 2]) -> f32 {
    f32::from(u16::from_be_bytes(word)) / 65535.0
}

#[inline]
fn decode_float(pixel: &[u8]) -> LinearRgba {
    let (floats, _) = pixel.as_chunks();
    let red = f32::from_ne_bytes(floats[0]);
    let green = f32::from_ne_bytes(floats[1]);
    let blue = f32::from_ne_bytes(floats[2]);
    let alpha = floats.get(3).map_or(1.0, |&float| f32::from_ne_bytes(float));
    LinearRgba::new(red, green, blue, alpha)
}

/// The samples of a colour, from 0 to 1, with straight alpha. In a layout without alpha, the colour
/// stays multiplied by it, which is how it looks over black.
#[inline(always)]
fn to_samples(colour: LinearRgba, layout: PixelLayout, tables: &TransferTables) -> [f32; 4] {
    let alpha = colour.w;
    let straight = if layout.has_alpha { colour / alpha.max(1e-9) } else { colour };
    [tables.encode(straight.x), tables.encode(straight.y), tables.encode(straight.z), alpha]
}

#[inline]
fn store_eight(samples: [f32; 4], pixel: &mut [u8]) {
    for (byte, sample) in pixel.iter_mut().zip(samples) {
        *byte = (sample * 255.0 + 0.5) as u8;
    }
}

#[inline]
fn store_sixteen(samples: [f32; 4], pixel: &mut [u8]) {
    let (words, _) = pixel.as_chunks_mut();
    for (word, sample) in words.iter_mut().zip(samples) {
        *word = ((sample * 65535.0 + 0.5) as u16).to_be_bytes();
    }
}

/// Stores as many of the four samples as the pixel has.
#[inline]
pub(super) fn store_float(samples: [f32; 4], pixel: &mut [u8]) {
    let (floats, _) = pixel.as_chunks_mut();
    for (float, sample) in floats.iter_mut().zip(samples) {
        *float = sample.to_ne_bytes();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::Transfer;

    fn round_trip(layout: PixelLayout, bytes: &[u8]) -> Vec<u8> {
        let mut colours = vec![LinearRgba::ZERO; layout.width];
        decode(layout, bytes, &mut colours);

        let mut encoded = vec![0; bytes.len()];
        encode(layout, &colours, &mut encoded);
        encoded
    }

    #[test]
    fn every_eight_bit_sample_survives_a_trip_through_linear_light() {
        let greys: Vec<u8> = (0..=255).flat_map(|byte| [byte; 3]).collect();
        for transfer in [Transfer::Srgb, Transfer::Power(1.0), Transfer::Power(2.2)] {
            let layout = PixelLayout { transfer, ..PixelLayout::plain(256, 1) };
            assert_eq!(round_trip(layout, &greys), greys, "{transfer:?}");
        }
    }

    #[test]
    fn every_sixteen_bit_sample_survives_a_trip_through_linear_light() {
        let greys: Vec<u8> = (0..=u16::MAX).flat_map(|word| word.to_be_bytes().repeat(3)).collect();
        let layout = PixelLayout { depth: Depth::Sixteen, ..PixelLayout::plain(65536, 1) };
        assert!(round_trip(layout, &greys) == greys);
    }

    #[test]
    fn straight_alpha_is_multiplied_in() {
        let layout = PixelLayout { has_alpha: true, ..PixelLayout::plain(1, 1) };
        let mut colours = [LinearRgba::ZERO];
        decode(layout, &[255, 0, 0, 51], &mut colours);
        assert_eq!(colours, [LinearRgba::new(0.2, 0.0, 0.0, 0.2)]);
    }
}
