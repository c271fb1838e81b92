//! PNG files. A note is a text chunk with the keyword `kf`, just before the last chunk.

use std::io::Cursor;

use anyhow::{Context, Result};
use png::{BitDepth, ColorType, ScaledFloat};

use super::{Depth, Picture, PixelLayout, Transfer};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The last chunk of every PNG.
pub const END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
/// The start of a note's chunk: its type, its keyword, and no compression or language.
const NOTE_PREFIX: &[u8] = b"iTXtkf\0\0\0\0\0";
/// Version 1 stamps are in a Latin-1 text chunk instead.
const LATIN_NOTE_PREFIX: &[u8] = b"tEXtkf\0";
/// A chunk's stated length leaves out its type, which has this many bytes.
const TYPE_LENGTH: usize = 4;
/// A `gAMA` chunk holds this number divided by the power that decodes a sample.
const GAMMA_SCALE: f64 = 1e5;

/// One chunk of a file.
struct PngChunk<'a> {
    start: usize,
    end: usize,
    /// The chunk's type and then its data, which together its checksum covers.
    body: &'a [u8],
}

/// The chunks of a file, up to the first that is damaged.
fn chunks(png: &[u8]) -> Vec<PngChunk<'_>> {
    let mut chunks = Vec::new();
    if png.starts_with(SIGNATURE) {
        let mut start = SIGNATURE.len();
        while let Some(chunk) = chunk_at(png, start) {
            start = chunk.end;
            chunks.push(chunk);
        }
    }
    chunks
}

fn chunk_at(png: &[u8], start: usize) -> Option<PngChunk<'_>> {
    let (length, rest) = png[start..].split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(TYPE_LENGTH + u32::from_be_bytes(*length) as usize)?;
    let (checksum, rest) = rest.split_first_chunk()?;
    if crc32fast::hash(body) != u32::from_be_bytes(*checksum) {
        return None;
    }
    Some(PngChunk { start, end: png.len() - rest.len(), body })
}

pub fn is_whole(png: &[u8]) -> bool {
    // This is far quicker than the checksums, and tells a file that is still being written.
    if !png.ends_with(END) {
        return false;
    }

    let chunks = chunks(png);
    let [first, middle @ .., last] = &chunks[..] else { return false };
    first.body.starts_with(b"IHDR")
        && middle.iter().any(|chunk| chunk.body.starts_with(b"IDAT"))
        && last.body == b"IEND"
        && last.end == png.len()
}

pub fn with_note(png: &[u8], note: &str) -> Vec<u8> {
    let body = [NOTE_PREFIX, note.as_bytes()].concat();
    let length = (body.len() - TYPE_LENGTH) as u32;
    let checksum = crc32fast::hash(&body);

    let before_end = png.strip_suffix(END).unwrap_or(png);
    [before_end, &length.to_be_bytes(), &body, &checksum.to_be_bytes(), END].concat()
}

pub fn take_note(png: &mut Vec<u8>) -> Option<String> {
    let note_end = png.strip_suffix(END)?.len();
    let PngChunk { start, body, .. } =
        chunks(png).into_iter().find(|chunk| chunk.end == note_end)?;
    let text = body.strip_prefix(NOTE_PREFIX).or(body.strip_prefix(LATIN_NOTE_PREFIX))?;
    let note = str::from_utf8(text).ok()?.to_owned();

    png.drain(start..note_end);
    Some(note)
}

pub fn decode(png: &[u8]) -> Result<Picture> {
    let no_limits = png::Limits { bytes: usize::MAX };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(png), no_limits);
    decoder.set_transformations(png::Transformations::EXPAND);

    let mut reader = decoder.read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size().context("the image is too large")?];
    let frame = reader.next_frame(&mut bytes)?;

    let layout = PixelLayout {
        width: frame.width as usize,
        height: frame.height as usize,
        depth: if frame.bit_depth == BitDepth::Sixteen { Depth::Sixteen } else { Depth::Eight },
        has_alpha: matches!(frame.color_type, ColorType::Rgba | ColorType::GrayscaleAlpha),
        transfer: transfer_of(reader.info()),
    };
    if matches!(frame.color_type, ColorType::Grayscale | ColorType::GrayscaleAlpha) {
        bytes = grey_to_colour(&bytes, layout.depth, frame.color_type.samples());
    }
    Ok(Picture { layout, bytes })
}

/// A file is in sRGB if it says so, or if it gives no usable gamma.
fn transfer_of(info: &png::Info<'_>) -> Transfer {
    let gamma = info.gama_chunk.map_or(0, ScaledFloat::into_scaled);
    if info.srgb.is_some() || gamma == 0 {
        Transfer::Srgb
    } else {
        Transfer::Power(GAMMA_SCALE / f64::from(gamma))
    }
}

/// Repeats the grey of each pixel as red, green and blue, before any alpha.
fn grey_to_colour(bytes: &[u8], depth: Depth, samples_per_pixel: usize) -> Vec<u8> {
    let mut colour = Vec::new();
    for pixel in bytes.chunks(depth.sample_bytes() * samples_per_pixel) {
        let (grey, alpha) = pixel.split_at(depth.sample_bytes());
        for sample in [grey, grey, grey, alpha] {
            colour.extend_from_slice(sample);
        }
    }
    colour
}

pub fn encode(picture: &Picture) -> Result<Vec<u8>> {
    let PixelLayout { width, height, depth, has_alpha, transfer } = picture.layout;

    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, width as u32, height as u32);
    encoder.set_color(if has_alpha { ColorType::Rgba } else { ColorType::Rgb });
    encoder.set_depth(if depth == Depth::Eight { BitDepth::Eight } else { BitDepth::Sixteen });
    encoder.set_compression(png::Compression::Fast);
    match transfer {
        Transfer::Srgb => encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual),
        Transfer::Power(power) => {
            let gamma = (GAMMA_SCALE / power).round() as u32;
            encoder.set_source_gamma(ScaledFloat::from_scaled(gamma));
        }
    }

    encoder.write_header()?.write_image_data(&picture.bytes)?;
    Ok(png)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grey_file_is_read_as_colour_with_its_alpha_and_gamma() {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 2, 1);
        encoder.set_color(ColorType::GrayscaleAlpha);
        encoder.set_source_gamma(ScaledFloat::new(0.5));
        encoder.write_header().unwrap().write_image_data(&[10, 20, 30, 40]).unwrap();

        let picture = decode(&file).unwrap();
        assert_eq!(picture.bytes, [10, 10, 10, 20, 30, 30, 30, 40]);
        assert_eq!(picture.layout.transfer, Transfer::Power(2.0));
    }

    #[test]
    fn a_file_with_any_byte_damaged_is_not_whole() {
        let file = encode(&Picture::blank(PixelLayout::plain(2, 2))).unwrap();
        assert!(is_whole(&file));
        for index in 0..file.len() {
            let mut damaged = file.clone();
            damaged[index] ^= 1;
            assert!(!is_whole(&damaged), "at {index}");
        }
    }
}
