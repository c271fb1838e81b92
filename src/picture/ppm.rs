//! PPM files in sRGB, which povray writes faster than such a PNG. A note is the first
//! comment.

use anyhow::{Context, Result};

use super::{Depth, Picture, PixelLayout};

pub const SIGNATURE: &[u8] = b"P6\n";
const NOTE_PREFIX: &[u8] = b"#kf ";

pub fn is_whole(ppm: &[u8]) -> bool {
    parse(ppm).is_some()
}

pub fn with_note(ppm: &[u8], note: &str) -> Vec<u8> {
    let rest = ppm.strip_prefix(SIGNATURE).unwrap_or(ppm);
    [SIGNATURE, NOTE_PREFIX, note.as_bytes(), b"\n", rest].concat()
}

pub fn take_note(ppm: &mut Vec<u8>) -> Option<String> {
    let (line, rest) = split_line(ppm.strip_prefix(SIGNATURE)?)?;
    let note = str::from_utf8(line.strip_prefix(NOTE_PREFIX)?).ok()?.to_owned();

    let note_end = ppm.len() - rest.len();
    ppm.drain(SIGNATURE.len()..note_end);
    Some(note)
}

pub fn decode(ppm: &[u8]) -> Result<Picture> {
    let (layout, samples) = parse(ppm).context("it is no PPM of 8 or 16 bits")?;
    Ok(Picture { layout, bytes: samples.to_vec() })
}

/// The picture must be of the kind that [`decode`] gives.
pub fn encode(picture: &Picture) -> Vec<u8> {
    let PixelLayout { width, height, depth, .. } = picture.layout;
    let largest = if depth == Depth::Eight { u8::MAX.into() } else { u16::MAX };
    let header = format!("{width} {height}\n{largest}\n");
    [SIGNATURE, header.as_bytes(), &picture.bytes].concat()
}

/// The layout and the samples, if they are all there.
fn parse(ppm: &[u8]) -> Option<(PixelLayout, &[u8])> {
    // The header holds the width, the height and the largest sample, among comments.
    let mut rest = ppm.strip_prefix(SIGNATURE)?;
    let mut numbers: Vec<u16> = Vec::new();
    while numbers.len() < 3 {
        let (line, after) = split_line(rest)?;
        rest = after;
        if line.starts_with(b"#") {
            continue;
        }
        for word in str::from_utf8(line).ok()?.split_whitespace() {
            numbers.push(word.parse().ok()?);
        }
    }

    let [width, height, largest] = numbers[..] else { return None };
    let depth = match largest {
        255 => Depth::Eight,
        u16::MAX => Depth::Sixteen,
        _ => return None,
    };
    let layout = PixelLayout { depth, ..PixelLayout::plain(width.into(), height.into()) };
    if rest.len() == layout.total_bytes() { Some((layout, rest)) } else { None }
}

/// The first line without its newline, and all that follows it.
fn split_line(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = memchr::memchr(b'\n', bytes)?;
    Some((&bytes[..end], &bytes[end + 1..]))
}
