//! A contact sheet: small, numbered copies of the frames on one PNG.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::stamp::{Record, stamped};
use super::{ImageKey, ImageStore};
use crate::files::write_whole;
use crate::frames::Frame;

/// A longer animation is sampled evenly.
const MOST_TILES: usize = 100;
const LONGEST_SIDE: usize = 200;
const GAP: usize = 4;
const CAPTION_HEIGHT: usize = 16;
const PAPER: [u8; 3] = [24, 24, 28];
const INK: [u8; 3] = [230, 230, 230];

/// The digits, 3 dots wide and 5 high. Each octal digit is a row.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];

struct Picture {
    width: usize,
    height: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn decode(png: &[u8]) -> Result<Self> {
        let mut decoder =
            png::Decoder::new_with_limits(Cursor::new(png), png::Limits { bytes: usize::MAX });
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().context("the image is too large")?];
        let info = reader.next_frame(&mut bytes)?;
        let colour = |pixel: &[u8]| pixel.first_chunk().copied().unwrap_or([pixel[0]; 3]);
        let pixels = bytes.chunks(info.color_type.samples()).map(colour).collect();
        Ok(Self { width: info.width as usize, height: info.height as usize, pixels })
    }

    /// Each new pixel is the mean of those that it covers.
    fn thumbnail(&self) -> Self {
        let longest = self.width.max(self.height).max(LONGEST_SIDE);
        let [width, height] =
            [self.width, self.height].map(|side| (side * LONGEST_SIDE / longest).max(1));
        let covered = |at: usize, new: usize, old: usize| at * old / new..(at + 1) * old / new;
        let pixel = |index: usize| {
            let (columns, rows) = (
                covered(index % width, width, self.width),
                covered(index / width, height, self.height),
            );
            let pixels =
                rows.clone().flat_map(|row| &self.pixels[row * self.width..][columns.clone()]);
            [0, 1, 2].map(|part| {
                (pixels.clone().map(|it| usize::from(it[part])).sum::<usize>()
                    / (columns.len() * rows.len())) as u8
            })
        };
        Self { width, height, pixels: (0..width * height).map(pixel).collect() }
    }

    fn paste(&mut self, tile: &Self, left: usize, top: usize) {
        for (row, pixels) in tile.pixels.chunks(tile.width).enumerate() {
            self.pixels[(top + row) * self.width + left..][..tile.width].copy_from_slice(pixels);
        }
    }

    fn write_number(&mut self, number: u32, left: usize, top: usize) {
        let dot = Self { width: 2, height: 2, pixels: vec![INK; 4] };
        for (place, digit) in number.to_string().bytes().enumerate() {
            for bit in
                (0..15).filter(|bit| DIGITS[usize::from(digit - b'0')] >> (14 - bit) & 1 == 1)
            {
                self.paste(&dot, left + 8 * place + 2 * (bit % 3), top + 2 * (bit / 3));
            }
        }
    }
}

pub fn write_sheet(images: &ImageStore, all: &[Frame], path: &Path) -> Result<()> {
    let count = all.len().min(MOST_TILES);
    let frames: Vec<Frame> =
        (0..count).map(|tile| all[tile * (all.len() - 1) / (count - 1).max(1)]).collect();
    let thumbnail = |&frame: &Frame| Ok(Picture::decode(&images.read(frame)?)?.thumbnail());
    let tiles = frames.par_iter().map(thumbnail).collect::<Result<Vec<Picture>>>()?;

    let room_for_number = 8 * frames.last().map_or(0, |frame| frame.to_string().len());
    let cell_width = tiles.iter().map(|tile| tile.width).fold(room_for_number, usize::max) + GAP;
    let cell_height =
        tiles.iter().map(|tile| tile.height).fold(0, usize::max) + CAPTION_HEIGHT + GAP;
    let columns = (count as f64).sqrt().ceil().max(1.0) as usize;
    let (width, height) = (GAP + columns * cell_width, GAP + count.div_ceil(columns) * cell_height);
    let mut sheet = Picture { width, height, pixels: vec![PAPER; width * height] };
    for (index, (tile, frame)) in tiles.iter().zip(&frames).enumerate() {
        let (left, top) = (GAP + index % columns * cell_width, GAP + index / columns * cell_height);
        sheet.paste(tile, left, top);
        sheet.write_number(frame.0, left, top + tile.height + 3);
    }

    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(sheet.pixels.as_flattened())?;
    // The stamp tells a later run that this is no picture of the user's.
    write_whole(path, &stamped(&png, ImageKey(0), 0, &Record::default()))
        .with_context(|| format!("cannot write {}", path.display()))
}
