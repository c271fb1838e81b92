//! A contact sheet: small, numbered copies of the frames on one PNG.

use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::footage::Footage;
use super::store::stamp::{Record, SHEET_KEY, stamped};
use crate::files::write_whole;
use crate::frames::Frame;
use crate::picture::{Colour, Picture, PixelLayout, draw_text, text_width};

/// A longer animation is sampled evenly.
const MOST_TILES: usize = 100;

// These are in pixels.
const LONGEST_SIDE: usize = 200;
const GAP: usize = 4;
const CAPTION_HEIGHT: usize = 16;
const CAPTION_SIZE: f32 = 12.0;

const PAPER: [u8; 3] = [24, 24, 28];
const INK: u32 = 0xE6_E6_E6;

pub fn write_sheet(footage: &Footage<'_>, path: &Path) -> Result<()> {
    let frames = evenly_spread(footage.frames);
    let PixelLayout { width, height, .. } = footage.layout()?;
    let longest = width.max(height).max(LONGEST_SIDE);
    let tile_width = (width * LONGEST_SIDE / longest).max(1);
    let tile_height = (height * LONGEST_SIDE / longest).max(1);
    let tiles = frames.par_iter().map(|&frame| {
        let picture = footage.picture(frame, PixelLayout::plain(width, height))?;
        Ok(picture.shrunk(tile_width, tile_height))
    });
    let tiles: Vec<Picture> = tiles.collect::<Result<_>>()?;

    let widest_number = frames.last().map_or(0, |last| text_width(&last.to_string(), CAPTION_SIZE));
    let cell_width = tile_width.max(widest_number) + GAP;
    let cell_height = tile_height + CAPTION_HEIGHT + GAP;
    let columns = (frames.len() as f64).sqrt().ceil().max(1.0) as usize;
    let rows = frames.len().div_ceil(columns);

    let layout = PixelLayout::plain(GAP + columns * cell_width, GAP + rows * cell_height);
    let mut sheet = Picture { layout, bytes: PAPER.repeat(layout.width * layout.height) };
    for (index, (tile, frame)) in tiles.iter().zip(&frames).enumerate() {
        let left = GAP + index % columns * cell_width;
        let top = GAP + index / columns * cell_height;
        sheet.paste(tile, left, top);
        let ink = Colour::from_hex(INK);
        draw_text(&mut sheet, &frame.to_string(), CAPTION_SIZE, left, top + tile_height + 1, ink);
    }

    let file = stamped(&sheet.encode()?, SHEET_KEY, 0, &Record::default());
    write_whole(path, &file).with_context(|| format!("cannot write {}", path.display()))
}

/// As many of the frames as a sheet has room for, with the first and the last among them.
fn evenly_spread(frames: &[Frame]) -> Vec<Frame> {
    let count = frames.len().min(MOST_TILES);
    (0..count).map(|tile| frames[tile * (frames.len() - 1) / (count - 1).max(1)]).collect()
}
