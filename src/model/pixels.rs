//! Decodes a texture's PNG, JPEG or WebP file.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use image_webp::WebPDecoder;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

const MAX_SIDE: usize = 8192;
pub const MAX_PIXELS: usize = MAX_SIDE * MAX_SIDE;

/// A decoded image, which has at least one pixel.
#[derive(Debug)]
pub struct Pixels {
    pub width: usize,
    pub height: usize,
    /// Red, green and blue in sRGB, and then alpha, from the top row down.
    pub rgba: Vec<[u8; 4]>,
}

impl Pixels {
    pub fn decode(file: &[u8]) -> Result<Self> {
        let pixels = if file.starts_with(b"\x89PNG") {
            decode_png(file)?
        } else if file.starts_with(b"\xff\xd8") {
            decode_jpeg(file)?
        } else if file.starts_with(b"RIFF") {
            decode_webp(file)?
        } else {
            bail!("it is not PNG, JPEG or WebP");
        };
        let is_whole = !pixels.rgba.is_empty() && pixels.rgba.len() >= pixels.width * pixels.height;
        ensure!(is_whole, "it is cut short");
        Ok(pixels)
    }
}

fn decode_png(file: &[u8]) -> Result<Pixels> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;

    let width = reader.info().width as usize;
    let height = reader.info().height as usize;
    check_size(width, height)?;

    let mut samples = vec![0; reader.output_buffer_size().context("it is too large")?];
    let channels = reader.next_frame(&mut samples)?.color_type.samples();
    Ok(Pixels { width, height, rgba: to_rgba(&samples, channels) })
}

fn decode_jpeg(file: &[u8]) -> Result<Pixels> {
    let options = DecoderOptions::default()
        .jpeg_set_out_colorspace(ColorSpace::RGB)
        .set_max_width(MAX_SIDE)
        .set_max_height(MAX_SIDE);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(file), options);
    let samples = decoder.decode()?;

    let (width, height) = decoder.dimensions().context("it has no size")?;
    let channels = samples.len() / (width * height).max(1);
    Ok(Pixels { width, height, rgba: to_rgba(&samples, channels) })
}

fn decode_webp(file: &[u8]) -> Result<Pixels> {
    let mut decoder = WebPDecoder::new(Cursor::new(file))?;
    let (width, height) = decoder.dimensions();
    let width = width as usize;
    let height = height as usize;
    check_size(width, height)?;

    let mut samples = vec![0; decoder.output_buffer_size().context("it is too large")?];
    decoder.read_image(&mut samples)?;
    let channels = if decoder.has_alpha() { 4 } else { 3 };
    Ok(Pixels { width, height, rgba: to_rgba(&samples, channels) })
}

fn check_size(width: usize, height: usize) -> Result<()> {
    ensure!(
        width.saturating_mul(height) <= MAX_PIXELS,
        "it is larger than {MAX_SIDE} by {MAX_SIDE}"
    );
    Ok(())
}

fn to_rgba(samples: &[u8], channels: usize) -> Vec<[u8; 4]> {
    let pixels = samples.chunks_exact(channels.max(1)).map(|pixel| match *pixel {
        [red, green, blue, alpha] => [red, green, blue, alpha],
        [red, green, blue] => [red, green, blue, 255],
        _ => {
            let grey = pixel[0];
            [grey, grey, grey, pixel.get(1).copied().unwrap_or(255)]
        }
    });
    pixels.collect()
}
