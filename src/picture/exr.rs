//! OpenEXR files of scan lines, as POV-Ray writes them. A note is the first attributes, from `kf0` on.
//!
//! After the attributes comes a table of where each block of lines starts. It is filled in last,
//! and it moves with every note.

use std::io::Cursor;
use std::ops::Range;

use ::exr::prelude::{
    Encoding, Image, ReadChannels, ReadLayers, SpecificChannels, Vec2, WritableImage, f16, read,
};
use anyhow::Result;

use super::{Depth, Layout, Light, Picture, Transfer};

pub const SIGNATURE: &[u8] = b"v/1\x01";
/// Where the attributes start.
const HEADER: usize = 8;
/// ffmpeg 5.1 cannot open a file with a longer attribute.
const LONGEST_ATTRIBUTE: usize = 255;

fn number_at<const N: usize>(bytes: &[u8], at: usize) -> Option<usize> {
    let digits: &[u8; N] = bytes.get(at..)?.first_chunk()?;
    usize::try_from(digits.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))).ok()
}

/// Where the table is. It ends where the first block starts.
fn table(exr: &[u8]) -> Option<Range<usize>> {
    let after_name = |at: usize| Some(at + memchr::memchr(0, exr.get(at..)?)? + 1);
    let mut start = exr.starts_with(SIGNATURE).then_some(HEADER)?;
    while *exr.get(start)? != 0 {
        let size = after_name(after_name(start)?)?;
        start = size + 4 + number_at::<4>(exr, size)?;
    }
    let end = number_at::<8>(exr, start + 1)?;
    (start + 1 < end && end <= exr.len()).then_some(start + 1..end)
}

pub fn is_whole(exr: &[u8]) -> bool {
    let next_block = |block: usize, entry: usize| {
        (number_at::<8>(exr, entry)? == block)
            .then_some(block + 8 + number_at::<4>(exr, block + 4)?)
    };
    table(exr).and_then(|table| table.clone().step_by(8).try_fold(table.end, next_block))
        == Some(exr.len())
}

fn move_blocks(exr: &mut [u8], distance: i64) -> Option<()> {
    let table = table(exr)?;
    for entry in exr[table].as_chunks_mut().0 {
        *entry = u64::from_le_bytes(*entry).wrapping_add_signed(distance).to_le_bytes();
    }
    Some(())
}

fn name_and_type(piece: usize) -> Vec<u8> {
    format!("kf{piece}\0string\0").into_bytes()
}

pub fn with_note(exr: &[u8], note: &str) -> Vec<u8> {
    let attribute = |(index, piece): (usize, &[u8])| {
        [&name_and_type(index), &(piece.len() as u32).to_le_bytes()[..], piece].concat()
    };
    let attributes: Vec<u8> =
        note.as_bytes().chunks(LONGEST_ATTRIBUTE).enumerate().flat_map(attribute).collect();
    let mut noted = exr.to_vec();
    if move_blocks(&mut noted, attributes.len() as i64).is_some() {
        noted.splice(HEADER..HEADER, attributes);
    }
    noted
}

pub fn take_note(exr: &mut Vec<u8>) -> Option<String> {
    let (mut rest, mut pieces) = (exr.get(HEADER..)?, Vec::new());
    while let Some(sized) = rest.strip_prefix(&name_and_type(pieces.len())[..]) {
        let (piece, after) = sized.get(4..)?.split_at_checked(number_at::<4>(sized, 0)?)?;
        pieces.push(piece);
        rest = after;
    }
    let (note, length) =
        (String::from_utf8(pieces.concat()).ok()?, exr.len() - rest.len() - HEADER);
    move_blocks(exr, -(length as i64))?;
    exr.drain(HEADER..HEADER + length);
    Some(note)
}

pub fn decode(exr: &[u8]) -> Result<Picture> {
    let blank = |size: Vec2<usize>, channels: &::exr::image::RgbaChannels| {
        let has_alpha = channels.3.is_some();
        Picture::blank(Layout {
            width: size.0,
            height: size.1,
            depth: Depth::Float,
            has_alpha,
            transfer: Transfer::Power(1.0),
        })
    };
    let set = |picture: &mut Picture, at: Vec2<usize>, parts: (f32, f32, f32, f32)| {
        let (start, length) = (picture.offset(at.0, at.1), picture.layout.pixel_bytes());
        let bytes = <[f32; 4]>::from(parts).map(f32::to_ne_bytes);
        picture.bytes[start..][..length].copy_from_slice(&bytes.as_flattened()[..length]);
    };
    let reader = read().no_deep_data().largest_resolution_level().rgba_channels(blank, set);
    let image = reader
        .first_valid_layer()
        .all_attributes()
        .non_parallel()
        .from_buffered(Cursor::new(exr))?;
    Ok(image.layer_data.channel_data.pixels)
}

pub fn encode(picture: &Picture) -> Result<Vec<u8>> {
    let Layout { width, height, has_alpha, .. } = picture.layout;
    let mut lights = vec![Light::ZERO; width * height];
    picture.read(0, 0, &mut lights);
    let halves = |at: Vec2<usize>| lights[at.1 * width + at.0].to_array().map(f16::from_f32);
    let mut exr = Cursor::new(Vec::new());
    if has_alpha {
        let channels = SpecificChannels::rgba(|at| <(f16, f16, f16, f16)>::from(halves(at)));
        Image::from_encoded_channels((width, height), Encoding::SMALL_LOSSLESS, channels)
            .write()
            .to_buffered(&mut exr)?;
    } else {
        let channels = SpecificChannels::rgb(|at| {
            let [red, green, blue, _] = halves(at);
            (red, green, blue)
        });
        Image::from_encoded_channels((width, height), Encoding::SMALL_LOSSLESS, channels)
            .write()
            .to_buffered(&mut exr)?;
    }
    Ok(exr.into_inner())
}
