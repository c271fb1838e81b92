//! A contact sheet: small, numbered copies of the frames on one PNG.

use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::ImageKey;
use super::footage::Footage;
use super::stamp::{Record, stamped};
use crate::files::write_whole;
use crate::frames::Frame;
use crate::picture::{Layout, Picture};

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

fn filled(width: usize, height: usize, colour: [u8; 3]) -> Picture {
    Picture { layout: Layout::plain(width, height), bytes: colour.repeat(width * height) }
}

fn write_number(sheet: &mut Picture, number: u32, left: usize, top: usize) {
    let dot = filled(2, 2, INK);
    for (place, digit) in number.to_string().bytes().enumerate() {
        for bit in (0..15).filter(|bit| DIGITS[usize::from(digit - b'0')] >> (14 - bit) & 1 == 1) {
            sheet.paste(&dot, left + 8 * place + 2 * (bit % 3), top + 2 * (bit / 3));
        }
    }
}

pub fn write_sheet(footage: &Footage<'_>, path: &Path) -> Result<()> {
    let (all, count) = (footage.frames, footage.frames.len().min(MOST_TILES));
    let frames: Vec<Frame> =
        (0..count).map(|tile| all[tile * (all.len() - 1) / (count - 1).max(1)]).collect();
    let Layout { width, height, .. } = footage.layout()?;
    let longest = width.max(height).max(LONGEST_SIDE);
    let [tile_width, tile_height] =
        [width, height].map(|side| (side * LONGEST_SIDE / longest).max(1));
    let tile = |&frame: &Frame| {
        Ok(footage.picture(frame, Layout::plain(width, height))?.shrunk(tile_width, tile_height))
    };
    let tiles = frames.par_iter().map(tile).collect::<Result<Vec<Picture>>>()?;

    let room_for_number = 8 * frames.last().map_or(0, |frame| frame.to_string().len());
    let (cell_width, cell_height) =
        (tile_width.max(room_for_number) + GAP, tile_height + CAPTION_HEIGHT + GAP);
    let columns = (count as f64).sqrt().ceil().max(1.0) as usize;
    let mut sheet =
        filled(GAP + columns * cell_width, GAP + count.div_ceil(columns) * cell_height, PAPER);
    for (index, (tile, frame)) in tiles.iter().zip(&frames).enumerate() {
        let (left, top) = (GAP + index % columns * cell_width, GAP + index / columns * cell_height);
        sheet.paste(tile, left, top);
        write_number(&mut sheet, frame.0, left, top + tile_height + 3);
    }
    // The stamp tells a later run that this is no picture of the user's.
    write_whole(path, &stamped(&sheet.encode()?, ImageKey(0), 0, &Record::default()))
        .with_context(|| format!("cannot write {}", path.display()))
}
