//! PNG files. A note is a text chunk `kf`, just before the end.

use std::io::Cursor;
use std::iter;

use anyhow::{Context, Result};
use png::{BitDepth, ColorType, ScaledFloat};

use super::{Depth, Layout, Picture, Transfer};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The last chunk of every PNG.
pub const END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
const NOTE: &[u8] = b"iTXtkf\0\0\0\0\0";
/// Version 1 stamps are in this kind of chunk.
const LATIN_NOTE: &[u8] = b"tEXtkf\0";

/// The offset and the body, from its type on, of each chunk up to the first that is damaged.
fn chunks(png: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut rest = png.strip_prefix(SIGNATURE).unwrap_or_default();
    iter::from_fn(move || {
        let offset = png.len() - rest.len();
        let (length, after) = rest.split_first_chunk::<4>()?;
        let (body, after) = after.split_at_checked(4 + u32::from_be_bytes(*length) as usize)?;
        let (check, after) = after.split_first_chunk::<4>()?;
        rest = after;
        (crc32fast::hash(body) == u32::from_be_bytes(*check)).then_some((offset, body))
    })
}

pub fn is_whole(bytes: &[u8]) -> bool {
    let chunks: Vec<(usize, &[u8])> =
        if bytes.ends_with(END) { chunks(bytes).collect() } else { Vec::new() };
    let has_pixels = chunks.iter().any(|(_, body)| body.starts_with(b"IDAT"));
    matches!(chunks[..], [(_, [b'I', b'H', b'D', b'R', ..]), .., (end, b"IEND")] if has_pixels && end + END.len() == bytes.len())
}

pub fn with_note(png: &[u8], note: &str) -> Vec<u8> {
    let body = [NOTE, note.as_bytes()].concat();
    let (length, check) = (body.len() as u32 - 4, crc32fast::hash(&body));
    [png.strip_suffix(END).unwrap_or(png), &length.to_be_bytes(), &body, &check.to_be_bytes(), END]
        .concat()
}

pub fn take_note(png: &mut Vec<u8>) -> Option<String> {
    let end = png.strip_suffix(END)?.len();
    let (start, body) = chunks(png).find(|(start, body)| start + body.len() + 8 == end)?;
    let note =
        str::from_utf8(body.strip_prefix(NOTE).or(body.strip_prefix(LATIN_NOTE))?).ok()?.to_owned();
    png.drain(start..end);
    Some(note)
}

pub fn decode(png: &[u8]) -> Result<Picture> {
    let mut decoder =
        png::Decoder::new_with_limits(Cursor::new(png), png::Limits { bytes: usize::MAX });
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size().context("the image is too large")?];
    let frame = reader.next_frame(&mut bytes)?;
    let gamma = reader
        .info()
        .gama_chunk
        .filter(|gamma| reader.info().srgb.is_none() && gamma.into_scaled() > 0);
    let layout = Layout {
        width: frame.width as usize,
        height: frame.height as usize,
        depth: if frame.bit_depth == BitDepth::Sixteen { Depth::Sixteen } else { Depth::Eight },
        has_alpha: matches!(frame.color_type, ColorType::Rgba | ColorType::GrayscaleAlpha),
        transfer: gamma
            .map_or(Transfer::Srgb, |gamma| Transfer::Power(1e5 / f64::from(gamma.into_scaled()))),
    };
    if frame.color_type.samples() < 3 {
        let size = layout.depth.bytes();
        let pixels = bytes.chunks(size * frame.color_type.samples());
        bytes = pixels
            .flat_map(|pixel| [&pixel[..size], &pixel[..size], pixel])
            .flatten()
            .copied()
            .collect();
    }
    Ok(Picture { layout, bytes })
}

pub fn encode(Picture { layout, bytes }: &Picture) -> Result<Vec<u8>> {
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, layout.width as u32, layout.height as u32);
    encoder.set_color(if layout.has_alpha { ColorType::Rgba } else { ColorType::Rgb });
    encoder.set_depth(if layout.depth == Depth::Eight {
        BitDepth::Eight
    } else {
        BitDepth::Sixteen
    });
    encoder.set_compression(png::Compression::Fast);
    match layout.transfer {
        Transfer::Srgb => encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual),
        Transfer::Power(power) => {
            encoder.set_source_gamma(ScaledFloat::from_scaled((1e5 / power).round() as u32))
        }
    }
    encoder.write_header()?.write_image_data(bytes)?;
    Ok(png)
}
