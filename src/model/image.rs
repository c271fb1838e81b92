//! A texture's image. POV-Ray can neither tint an image, nor mirror or clamp one, so kf does.
//!
//! A model holds the pixels of only its first few images. The rest stay as their files have them,
//! and each is decoded just while it is in use.

use std::borrow::Cow;

use anyhow::Result;
use glam::{DVec2, DVec3};

use super::material::Texture;
use super::pixels::Pixels;
use super::tiling::ImageLayout;
use crate::picture::Transfer;

/// How many pixels a model keeps decoded, which is 32 MiB of them.
const KEPT_PIXELS: usize = 2 * 2048 * 2048;

/// An image that is known to decode.
#[derive(Debug)]
pub struct TextureImage {
    storage: Storage,
    /// Its width and its height, in pixels.
    size: [usize; 2],
    /// Whether every pixel has full alpha.
    pub is_opaque: bool,
}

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
        let size = [pixels.width, pixels.height];
        let is_opaque = pixels.rgba.iter().all(|&[.., alpha]| alpha == u8::MAX);
        let storage = if pixels.rgba.len() > self.pixels_left {
            Storage::Encoded(file.into_owned())
        } else {
            self.pixels_left -= pixels.rgba.len();
            Storage::Decoded(pixels)
        };
        Ok(TextureImage { storage, size, is_opaque })
    }
}

impl TextureImage {
    /// The layout of this image that covers some texture coordinates.
    pub fn layout(&self, texture: Texture, uvs: &[DVec2]) -> ImageLayout {
        ImageLayout::covering(uvs, texture, self.size)
    }

    /// An opaque PNG file of the image's colours, multiplied by a linear colour.
    pub fn colour_png(&self, factor: DVec3, layout: ImageLayout) -> Vec<u8> {
        let [reds, greens, blues] = factor.to_array().map(level_table);
        self.to_png(layout, |pixel| {
            let [red, green, blue, _] = pixel.map(usize::from);
            [reds[red], greens[green], blues[blue], u8::MAX]
        })
    }

    /// An opaque PNG file that has the image's alpha as a grey.
    pub fn alpha_png(&self, layout: ImageLayout) -> Vec<u8> {
        self.to_png(layout, |[.., alpha]| [alpha, alpha, alpha, u8::MAX])
    }

    fn to_png(&self, layout: ImageLayout, change: impl Fn([u8; 4]) -> [u8; 4]) -> Vec<u8> {
        match &self.storage {
            Storage::Decoded(pixels) => tiled_png(pixels, layout, change),
            Storage::Encoded(file) => {
                let pixels = Pixels::decode(file).expect("these bytes were decoded on loading");
                tiled_png(&pixels, layout, change)
            }
        }
    }
}

/// What each sRGB level becomes when its light is multiplied by `factor`.
fn level_table(factor: f64) -> [u8; 256] {
    std::array::from_fn(|level| {
        let light = factor * Transfer::Srgb.decode(level as f64 / 255.0);
        (Transfer::Srgb.encode(light) * 255.0).round() as u8
    })
}

fn tiled_png(pixels: &Pixels, layout: ImageLayout, change: impl Fn([u8; 4]) -> [u8; 4]) -> Vec<u8> {
    let columns = layout.source_columns();
    let rows = layout.source_rows();
    let mut tiled = Vec::with_capacity(columns.len() * rows.len());
    for &row in &rows {
        let source = &pixels.rgba[row * pixels.width..];
        tiled.extend(columns.iter().map(|&column| change(source[column])));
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
            let decoded =
                images.iter().filter(|image| matches!(image.storage, Storage::Decoded(_)));
            assert_eq!(decoded.count(), 2);
        }
    }

    #[test]
    fn an_image_is_tinted_alike_whether_or_not_its_pixels_were_kept() {
        let texture = Texture { image: 0, wraps: [Wrap::Repeat; 2], is_smooth: true };
        for image in read_copies(3) {
            let layout = image.layout(texture, &[]);
            let colours = image.colour_png(DVec3::new(0.5, 1.0, 0.0), layout);
            // Half of linear light is 188 in sRGB.
            assert_eq!(
                Pixels::decode(&colours).unwrap().rgba,
                [[188, 0, 0, 255], [188, 255, 0, 255]]
            );
            assert_eq!(
                Pixels::decode(&image.alpha_png(layout)).unwrap().rgba,
                [[255; 4], [128, 128, 128, 255]]
            );
        }
    }

    #[test]
    fn damage_is_found_on_loading_even_if_no_pixels_are_kept() {
        let file = two_pixels();
        let cut = &file[..file.len() - 24];
        assert!(ImageReader { pixels_left: 0 }.read(cut.into()).is_err());
    }
}
