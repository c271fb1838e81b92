//! PNG images that say what they were rendered from.
//!
//! Just before its end, each image gets a text chunk `kf`. An image and its record thus appear in
//! one rename, and no list of finished frames exists to fall out of step, however runs overlap or
//! die. The text is `VERSION KEY OWNER HASH`: the format's version, the image's key, the script
//! that it belongs to, and the hash of the bytes before the chunk. In version 1 that is all, in a
//! `tEXt` chunk. Version 2 is an `iTXt` chunk, and ends with a blank and a [`Record`] as JSON.

use std::iter;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::ImageKey;
use super::key::Ingredients;
use crate::files::{MIB, read_limited};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The last chunk of every PNG.
pub const END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
pub const LARGEST_IMAGE: u64 = 8192 * MIB;
const VERSION_1: &[u8] = b"tEXtkf\x001 ";
const VERSION_2: &[u8] = b"iTXtkf\0\0\0\0\x002 ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub key: ImageKey,
    pub owner: u64,
    /// `None` in version 1, whose keys are of another kind.
    pub record: Option<Record>,
}

/// What only rendering could show of a frame, and what went into its key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The files that it reported: each one's kind, name and fingerprint.
    pub reads: Vec<(String, String, String)>,
    /// The one run that may use it, and why no other may.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_for: Option<(u64, String)>,
    pub ingredients: Ingredients,
}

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

/// Whether `bytes` are a PNG with pixels, every chunk of it sound, through to its end.
pub fn is_whole(bytes: &[u8]) -> bool {
    let chunks: Vec<(usize, &[u8])> = chunks(bytes).collect();
    let has_pixels = chunks.iter().any(|(_, body)| body.starts_with(b"IDAT"));
    matches!(chunks[..], [(_, [b'I', b'H', b'D', b'R', ..]), .., (end, b"IEND")] if has_pixels && end + END.len() == bytes.len())
}

/// Adds a stamp to a whole PNG.
pub fn stamped(png: &[u8], key: ImageKey, owner: u64, record: &Record) -> Vec<u8> {
    let before = png.strip_suffix(END).unwrap_or(png);
    let record = serde_json::to_string(record).unwrap_or_default();
    let body =
        [VERSION_2, format!("{key} {owner:016x} {:016x} {record}", xxh3_64(before)).as_bytes()]
            .concat();
    let (length, check) = (body.len() as u32 - 4, crc32fast::hash(&body));
    [before, &length.to_be_bytes(), &body, &check.to_be_bytes(), END].concat()
}

/// The stamp of an image that is just as kf left it, and the PNG without that stamp.
pub fn read_stamped(path: &Path) -> Option<(Stamp, Vec<u8>)> {
    let mut bytes = read_limited(path, LARGEST_IMAGE).ok()?;
    let stamp_end = bytes.strip_suffix(END)?.len();
    let (start, body) = chunks(&bytes).find(|(start, body)| start + body.len() + 8 == stamp_end)?;
    let text = body.strip_prefix(VERSION_2).or(body.strip_prefix(VERSION_1))?;
    let mut fields = str::from_utf8(text).ok()?.splitn(4, ' ');
    let mut number = || u128::from_str_radix(fields.next()?, 16).ok();
    let (key, owner, hash) = (ImageKey(number()?), number()? as u64, number()? as u64);
    let record = fields.next().map(serde_json::from_str).transpose().ok()?;
    (xxh3_64(&bytes[..start]) == hash).then(|| {
        bytes.drain(start..stamp_end);
        (Stamp { key, owner, record }, bytes)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_cut_or_changed_at_any_byte_is_refused() {
        let mut png = Vec::new();
        png::Encoder::new(&mut png, 2, 1)
            .write_header()
            .unwrap()
            .write_image_data(&[1, 2])
            .unwrap();
        let record = Record { only_for: Some((1, "é".into())), ..Record::default() };
        let image = stamped(&png, ImageKey(7), 9, &record);
        let stamp = Stamp { key: ImageKey(7), owner: 9, record: Some(record) };
        let file = tempfile::NamedTempFile::new().unwrap();
        let read = |bytes: &[u8]| {
            std::fs::write(file.path(), bytes).unwrap();
            read_stamped(file.path())
        };
        assert!(is_whole(&image));
        assert_eq!(read(&image), Some((stamp, png)));
        for at in 0..image.len() {
            let mut changed = image.clone();
            changed[at] ^= 1;
            for damaged in [&image[..at], &changed] {
                assert!(!is_whole(damaged) && read(damaged).is_none(), "byte {at}");
            }
        }
    }
}
