//! A texture's image. POV-Ray can neither tint an image, nor mirror or clamp one, so kf does.
//!
//! A model holds the pixels of only its first few images. The rest stay as their files have them,
//! and each is decoded just while it is in use.

use std::borrow::Cow;

use anyhow::Result;
use glam::DVec4;

use super::material::AlphaMode;
use super::pixels::{MAX_PIXELS, Pixels};
use super::tiling::Tiling;
use crate::picture::Transfer;

/// How many pixels a model keeps decoded, which is 32 MiB of them.
const KEPT_PIXELS: usize = 2 * 2048 * 2048;

/// An image that is known to decode.
#[derive(Debug)]
pub struct TextureImage(Storage);

#[derive(Debug)]
enum Storage {
    Decoded(Pixels),
    /// The bytes of the image's file.
    Encoded(Vec<u8>),
}

/// Reads the images of one model.
pub struct ImageReader {
    /// How many more pixels may be kept decoded.
    pixels_left: usize,
}

impl ImageReader {
    pub fn new() -> Self {
        Self { pixels_left: KEPT_PIXELS }
    }

    /// Decodes the whole file, even if its pixels are not kept, so that damage is found on loading.
    pub fn read(&mut self, file: Cow<'_, [u8]>) -> Result<TextureImage> {
        let pixels = Pixels::decode(&file)?;
        if pixels.rgba.len() > self.pixels_left {
            return Ok(TextureImage(Storage::Encoded(file.into_owned())));
        }
        self.pixels_left -= pixels.rgba.len();
        Ok(TextureImage(Storage::Decoded(pixels)))
    }
}

impl TextureImage {
    /// A PNG file of the image, multiplied by a linear colour and tiled along u and v.
    pub fn to_png(&self, tint: DVec4, alpha: AlphaMode, tilings: [Tiling; 2]) -> Vec<u8> {
        let tint = TintTables::new(tint, alpha);
        match &self.0 {
            Storage::Decoded(pixels) => tiled_png(pixels, &tint, tilings),
            Storage::Encoded(file) => {
                let pixels = Pixels::decode(file).expect("these bytes were decoded on loading");
                tiled_png(&pixels, &tint, tilings)
            }
        }
    }
}

/// What each level of each of the four channels becomes.
struct TintTables([[u8; 256]; 4]);

impl TintTables {
    fn new(tint: DVec4, alpha: AlphaMode) -> Self {
        Self([
            colour_table(tint.x),
            colour_table(tint.y),
            colour_table(tint.z),
            level_table(|level| alpha.opacity(level * tint.w)),
        ])
    }

    fn apply(&self, pixel: [u8; 4]) -> [u8; 4] {
        std::array::from_fn(|channel| self.0[channel][usize::from(pixel[channel])])
    }
}

fn colour_table(factor: f64) -> [u8; 256] {
    level_table(|level| Transfer::Srgb.encode(factor * Transfer::Srgb.decode(level)))
}

/// Tabulates a function of levels from 0 to 1.
fn level_table(change: impl Fn(f64) -> f64) -> [u8; 256] {
    std::array::from_fn(|level| (change(level as f64 / 255.0) * 255.0).round() as u8)
}

fn tiled_png(pixels: &Pixels, tint: &TintTables, [across, down]: [Tiling; 2]) -> Vec<u8> {
    // Many tiles of a large image are thinned out, to keep near the limit on one image.
    let tile_count = (across.count * down.count) as usize;
    let step = (pixels.rgba.len() * tile_count).div_ceil(MAX_PIXELS).isqrt();
    let columns = across.source_pixels(pixels.width, step);
    let rows = down.source_pixels(pixels.height, step);

    let mut tiled = Vec::with_capacity(columns.len() * rows.len());
    for &row in &rows {
        let source = &pixels.rgba[row * pixels.width..];
        tiled.extend(columns.iter().map(|&column| tint.apply(source[column])));
    }

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, columns.len() as u32, rows.len() as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(tiled.as_flattened()))
        .expect("the samples fit the header, and memory takes them");
    file.shrink_to_fit();
    file
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::material::Wrap;

    /// A PNG of two pixels: opaque red, and white at half alpha.
    fn two_pixels() -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 2, 1);
        encoder.set_color(png::ColorType::Rgba);
        let samples = [255, 0, 0, 255, 255, 255, 255, 128];
        encoder.write_header().unwrap().write_image_data(&samples).unwrap();
        file
    }

    fn read_copies(count: usize) -> Vec<TextureImage> {
        let mut reader = ImageReader { pixels_left: 5 };
        (0..count).map(|_| reader.read(two_pixels().into()).unwrap()).collect()
    }

    #[test]
    fn more_images_do_not_keep_more_pixels() {
        for count in [5, 50] {
            let images = read_copies(count);
            let decoded = images.iter().filter(|image| matches!(image.0, Storage::Decoded(_)));
            assert_eq!(decoded.count(), 2);
        }
    }

    #[test]
    fn an_image_is_tinted_alike_whether_or_not_its_pixels_were_kept() {
        let whole = Tiling::covering(Wrap::Repeat, 0.0, 1.0);
        for image in read_copies(3) {
            let png =
                image.to_png(DVec4::new(0.5, 1.0, 0.0, 1.0), AlphaMode::Mask(0.6), [whole; 2]);
            // Half of linear light is 188 in sRGB.
            assert_eq!(Pixels::decode(&png).unwrap().rgba, [[188, 0, 0, 255], [188, 255, 0, 0]]);
        }
    }

    #[test]
    fn damage_is_found_on_loading_even_if_no_pixels_are_kept() {
        let file = two_pixels();
        let cut = &file[..file.len() - 24];
        assert!(ImageReader { pixels_left: 0 }.read(cut.into()).is_err());
    }
}
