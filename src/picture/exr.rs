//! OpenEXR files of scan lines, as POV-Ray writes them.
//!
//! A file has a signature and a version, its attributes, a table of where each block of lines
//! starts, and then those blocks. POV-Ray fills in the table last. A note is the first attributes,
//! `kf0`, `kf1` and so on, so adding one or taking it out moves every block.

use std::io::Cursor;
use std::ops::Range;

use ::exr::image::RgbaChannels;
use ::exr::prelude::{
    Encoding, Image, ReadChannels, ReadLayers, SpecificChannels, Vec2, WritableImage, f16, read,
};
use anyhow::Result;

use super::samples::store_float;
use super::{Depth, LinearRgba, Picture, PixelLayout, Transfer};

pub const SIGNATURE: &[u8] = b"v/1\x01";
const ATTRIBUTES_START: usize = 8;
/// ffmpeg 5.1 cannot open a file with a longer attribute.
const LONGEST_ATTRIBUTE: usize = 255;

/// Whether the blocks lie end to end where the table says, and the last one ends the file.
pub fn is_whole(exr: &[u8]) -> bool {
    end_of_blocks(exr) == Some(exr.len())
}

fn end_of_blocks(exr: &[u8]) -> Option<usize> {
    let table = offset_table(exr)?;
    let mut block = table.end;
    for entry in table.step_by(size_of::<u64>()) {
        if read_u64(exr, entry)? != block {
            return None;
        }
        // A block starts with the number of its first line and its length, in four bytes each.
        block += 8 + read_u32(exr, block + 4)?;
    }
    Some(block)
}

/// Where the table of blocks is. It ends where its first entry says that the first block starts.
fn offset_table(exr: &[u8]) -> Option<Range<usize>> {
    if !exr.starts_with(SIGNATURE) {
        return None;
    }

    // Each attribute is a name, a type, a length and a value. A zero byte follows the last.
    let mut attribute = ATTRIBUTES_START;
    while *exr.get(attribute)? != 0 {
        let after_name = skip_string(exr, attribute)?;
        let after_type = skip_string(exr, after_name)?;
        attribute = after_type + size_of::<u32>() + read_u32(exr, after_type)?;
    }

    let start = attribute + 1;
    let end = read_u64(exr, start)?;
    if start < end && end <= exr.len() { Some(start..end) } else { None }
}

/// The offset just after the zero byte that ends the string at `start`.
fn skip_string(exr: &[u8], start: usize) -> Option<usize> {
    let length = memchr::memchr(0, exr.get(start..)?)?;
    Some(start + length + 1)
}

fn read_u32(bytes: &[u8], offset: usize) -> Option<usize> {
    let number = u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?);
    number.try_into().ok()
}

fn read_u64(bytes: &[u8], offset: usize) -> Option<usize> {
    let number = u64::from_le_bytes(*bytes.get(offset..)?.first_chunk()?);
    number.try_into().ok()
}

pub fn with_note(exr: &[u8], note: &str) -> Vec<u8> {
    let mut attributes = Vec::new();
    for (index, piece) in note.as_bytes().chunks(LONGEST_ATTRIBUTE).enumerate() {
        attributes.extend_from_slice(note_name_and_type(index).as_bytes());
        attributes.extend_from_slice(&(piece.len() as u32).to_le_bytes());
        attributes.extend_from_slice(piece);
    }

    let mut noted = exr.to_vec();
    if let Some(table) = offset_table(exr) {
        shift_offsets(&mut noted[table], attributes.len() as i64);
        noted.splice(ATTRIBUTES_START..ATTRIBUTES_START, attributes);
    }
    noted
}

pub fn take_note(exr: &mut Vec<u8>) -> Option<String> {
    let mut pieces = Vec::new();
    let mut rest = exr.get(ATTRIBUTES_START..)?;
    while let Some(after_type) = rest.strip_prefix(note_name_and_type(pieces.len()).as_bytes()) {
        let length = read_u32(after_type, 0)?;
        let (piece, after_piece) = after_type[size_of::<u32>()..].split_at_checked(length)?;
        pieces.push(piece);
        rest = after_piece;
    }
    let note = String::from_utf8(pieces.concat()).ok()?;

    let attributes = ATTRIBUTES_START..exr.len() - rest.len();
    let table = offset_table(exr)?;
    shift_offsets(&mut exr[table], -(attributes.len() as i64));
    exr.drain(attributes);
    Some(note)
}

/// The start of the attribute that holds piece `index` of a note.
fn note_name_and_type(index: usize) -> String {
    format!("kf{index}\0string\0")
}

fn shift_offsets(table: &mut [u8], distance: i64) {
    let (entries, _) = table.as_chunks_mut();
    for entry in entries {
        *entry = u64::from_le_bytes(*entry).wrapping_add_signed(distance).to_le_bytes();
    }
}

pub fn decode(exr: &[u8]) -> Result<Picture> {
    let image = read()
        .no_deep_data()
        .largest_resolution_level()
        .rgba_channels(blank_picture, set_pixel)
        .first_valid_layer()
        .all_attributes()
        .non_parallel()
        .from_buffered(Cursor::new(exr))?;
    Ok(image.layer_data.channel_data.pixels)
}

fn blank_picture(size: Vec2<usize>, (_, _, _, alpha): &RgbaChannels) -> Picture {
    Picture::blank(PixelLayout {
        width: size.width(),
        height: size.height(),
        depth: Depth::Float,
        has_alpha: alpha.is_some(),
        transfer: Transfer::Power(1.0),
    })
}

fn set_pixel(picture: &mut Picture, position: Vec2<usize>, rgba: (f32, f32, f32, f32)) {
    let start = picture.layout.offset(position.x(), position.y());
    let end = start + picture.layout.pixel_bytes();
    store_float(rgba.into(), &mut picture.bytes[start..end]);
}

pub fn encode(picture: &Picture) -> Result<Vec<u8>> {
    let PixelLayout { width, height, has_alpha, .. } = picture.layout;
    let mut colours = vec![LinearRgba::ZERO; width * height];
    picture.read(0, 0, &mut colours);

    let mut exr = Cursor::new(Vec::new());
    if has_alpha {
        let channels = SpecificChannels::rgba(|position| {
            let [red, green, blue, alpha] = half_floats_at(&colours, width, position);
            (red, green, blue, alpha)
        });
        let image =
            Image::from_encoded_channels((width, height), Encoding::SMALL_LOSSLESS, channels);
        image.write().to_buffered(&mut exr)?;
    } else {
        let channels = SpecificChannels::rgb(|position| {
            let [red, green, blue, _] = half_floats_at(&colours, width, position);
            (red, green, blue)
        });
        let image =
            Image::from_encoded_channels((width, height), Encoding::SMALL_LOSSLESS, channels);
        image.write().to_buffered(&mut exr)?;
    }
    Ok(exr.into_inner())
}

fn half_floats_at(colours: &[LinearRgba], width: usize, position: Vec2<usize>) -> [f16; 4] {
    colours[position.y() * width + position.x()].to_array().map(f16::from_f32)
}
