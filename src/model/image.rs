//! Textures' pixels. POV-Ray can neither tint an image, nor mirror or clamp one, so kf does.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use glam::DVec4;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

use super::material::{Alpha, Wrap};

const MOST_PIXELS: usize = 8192 * 8192;

#[derive(Debug)]
pub struct Image {
    size: [usize; 2],
    /// In sRGB, from the top row down.
    pixels: Vec<[u8; 4]>,
}

/// Which copies of an image to lay side by side along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tiling {
    wrap: Wrap,
    pub first: i32,
    pub count: i32,
}

impl Tiling {
    /// Enough for coordinates from `low` to `high`, given that POV-Ray repeats the result.
    pub fn covering(wrap: Wrap, low: f64, high: f64) -> Self {
        let (first, end) = (
            (low + 1e-4).floor().clamp(-2.0, 0.0) as i32,
            (high - 1e-4).ceil().clamp(1.0, 3.0) as i32,
        );
        match wrap {
            Wrap::Clamp => Self { wrap, first, count: end - first },
            Wrap::Mirror if end - first > 1 => Self { wrap, first: 0, count: 2 },
            _ => Self { wrap: Wrap::Repeat, first: 0, count: 1 },
        }
    }

    /// For each pixel of the result, that of the image. `step` thins them out.
    fn sources(self, size: usize, step: usize) -> impl Iterator<Item = usize> + Clone {
        let size = size as i32;
        (self.first * size..(self.first + self.count) * size).step_by(step).map(
            move |at| match self.wrap {
                Wrap::Mirror if at >= size => 2 * size - 1 - at,
                _ => at.clamp(0, size - 1),
            } as usize,
        )
    }
}

fn tinted(level: u8, factor: f64) -> u8 {
    let encoded = f64::from(level) / 255.0;
    let linear = factor
        * if encoded <= 0.04045 {
            encoded / 12.92
        } else {
            libm::pow((encoded + 0.055) / 1.055, 2.4)
        };
    let encoded = if linear <= 0.003_130_8 {
        linear * 12.92
    } else {
        1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055
    };
    (encoded * 255.0).round() as u8
}

impl Image {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self> {
        let (size, channels, samples) = if bytes.starts_with(b"\x89PNG") {
            let mut decoder = png::Decoder::new(Cursor::new(bytes));
            decoder.set_transformations(png::Transformations::normalize_to_color8());
            let mut reader = decoder.read_info()?;
            let size = [reader.info().width, reader.info().height].map(|side| side as usize);
            ensure!(
                size[0].saturating_mul(size[1]) <= MOST_PIXELS,
                "it is larger than 8192 by 8192"
            );
            let mut samples = vec![0; reader.output_buffer_size().context("it is too large")?];
            (size, reader.next_frame(&mut samples)?.color_type.samples(), samples)
        } else if bytes.starts_with(b"\xff\xd8") {
            let options = DecoderOptions::default()
                .jpeg_set_out_colorspace(ColorSpace::RGB)
                .set_max_width(8192)
                .set_max_height(8192);
            let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
            let samples = decoder.decode()?;
            let (width, height) = decoder.dimensions().context("it has no size")?;
            ([width, height], samples.len() / (width * height).max(1), samples)
        } else {
            bail!("it is neither PNG nor JPEG");
        };
        let pixel = |sample: &[u8]| match *sample {
            [r, g, b, a] => [r, g, b, a],
            [r, g, b] => [r, g, b, 255],
            _ => [sample[0], sample[0], sample[0], sample.get(1).copied().unwrap_or(255)],
        };
        let pixels: Vec<[u8; 4]> = samples.chunks_exact(channels.max(1)).map(pixel).collect();
        ensure!(!pixels.is_empty() && pixels.len() >= size[0] * size[1], "it is cut short");
        Ok(Self { size, pixels })
    }

    /// A PNG of it, multiplied by a linear colour.
    pub fn baked(&self, tint: DVec4, alpha: Alpha, tilings: [Tiling; 2]) -> Vec<u8> {
        let level = |part: usize, level: u8| match part {
            3 => (alpha.apply(f64::from(level) / 255.0 * tint.w) * 255.0).round() as u8,
            _ => tinted(level, tint[part]),
        };
        let tables: [[u8; 256]; 4] =
            std::array::from_fn(|part| std::array::from_fn(|at| level(part, at as u8)));
        let step = (self.pixels.len() * (tilings[0].count * tilings[1].count) as usize)
            .div_ceil(MOST_PIXELS)
            .isqrt();
        let [columns, rows] = [0, 1].map(|axis| tilings[axis].sources(self.size[axis], step));
        let mut samples = Vec::new();
        for row in rows.clone() {
            for pixel in columns.clone().map(|column| self.pixels[row * self.size[0] + column]) {
                samples.extend([0, 1, 2, 3].map(|part| tables[part][usize::from(pixel[part])]));
            }
        }
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, columns.count() as u32, rows.count() as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&samples))
            .expect("the samples fit the header, and memory takes them");
        file
    }
}
