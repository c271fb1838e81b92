//! PPM files of 16-bit sRGB, which povray writes sooner than such a PNG. A note is the first comment.

use anyhow::{Context, Result};

use super::{Depth, Layout, Picture};

pub const SIGNATURE: &[u8] = b"P6\n";
const NOTE: &[u8] = b"#kf ";

/// The layout and the samples, if they are all there.
fn split(ppm: &[u8]) -> Option<(Layout, &[u8])> {
    let (mut rest, mut numbers) = (ppm.strip_prefix(SIGNATURE)?, Vec::new());
    while numbers.len() < 3 {
        let (line, after) = rest.split_at(memchr::memchr(b'\n', rest)? + 1);
        if !line.starts_with(b"#") {
            numbers.extend(
                str::from_utf8(line)
                    .ok()?
                    .split_whitespace()
                    .map(|number| number.parse::<u16>().ok()),
            );
        }
        rest = after;
    }
    let [Some(width), Some(height), Some(u16::MAX)] = numbers[..] else { return None };
    let layout = Layout { depth: Depth::Sixteen, ..Layout::plain(width.into(), height.into()) };
    (rest.len() == layout.width * layout.height * layout.pixel_bytes()).then_some((layout, rest))
}

pub fn is_whole(ppm: &[u8]) -> bool {
    split(ppm).is_some()
}

pub fn with_note(ppm: &[u8], note: &str) -> Vec<u8> {
    [SIGNATURE, NOTE, note.as_bytes(), b"\n", ppm.strip_prefix(SIGNATURE).unwrap_or(ppm)].concat()
}

pub fn take_note(ppm: &mut Vec<u8>) -> Option<String> {
    let rest = ppm.strip_prefix(SIGNATURE)?.strip_prefix(NOTE)?;
    let note = str::from_utf8(&rest[..memchr::memchr(b'\n', rest)?]).ok()?.to_owned();
    ppm.drain(SIGNATURE.len()..=SIGNATURE.len() + NOTE.len() + note.len());
    Some(note)
}

pub fn decode(ppm: &[u8]) -> Result<Picture> {
    let (layout, samples) = split(ppm).context("it is no 16-bit PPM")?;
    Ok(Picture { layout, bytes: samples.to_vec() })
}
