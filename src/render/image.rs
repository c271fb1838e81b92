//! PNG images that say what they were rendered from.
//!
//! Just before its end, each image gets a text chunk `kf` holding `1 KEY OWNER HASH`: the format's
//! version, the hash of all that decided its pixels, the script that it belongs to, and the hash of
//! the bytes before the chunk. An image and its record thus appear in one rename, and no list of
//! finished frames exists to fall out of step, however runs overlap or die.

use std::path::Path;
use std::{fmt, iter};

use xxhash_rust::xxh3::xxh3_64;

use crate::files::{MIB, read_limited};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The last chunk of every PNG.
pub const END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
pub const LARGEST_IMAGE: u64 = 8192 * MIB;

/// The hash of everything that decides a frame's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageKey(pub u128);

impl fmt::Display for ImageKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub key: ImageKey,
    pub owner: u64,
}

/// Whether `bytes` are a PNG with pixels, every chunk of it sound, through to its end.
pub fn is_whole(bytes: &[u8]) -> bool {
    let Some(mut rest) = bytes.strip_prefix(SIGNATURE) else { return false };
    let kinds = iter::from_fn(|| {
        let (length, after) = rest.split_first_chunk::<4>()?;
        let (body, after) = after.split_at_checked(4 + u32::from_be_bytes(*length) as usize)?;
        let (check, after) = after.split_first_chunk::<4>()?;
        rest = after;
        (crc32fast::hash(body) == u32::from_be_bytes(*check)).then_some(&body[..4])
    });
    let kinds: Vec<&[u8]> = kinds.collect();
    matches!(kinds[..], [b"IHDR", .., b"IEND"]) && kinds.contains(&&b"IDAT"[..]) && rest.is_empty()
}

fn chunk(stamp: Stamp, before: &[u8]) -> Vec<u8> {
    let body = format!("tEXtkf\x001 {} {:016x} {:016x}", stamp.key, stamp.owner, xxh3_64(before));
    let (length, check) = (body.len() as u32 - 4, crc32fast::hash(body.as_bytes()));
    [&length.to_be_bytes(), body.as_bytes(), &check.to_be_bytes()].concat()
}

/// Adds a stamp to a whole PNG.
pub fn stamped(png: &[u8], stamp: Stamp) -> Vec<u8> {
    let before = png.strip_suffix(END).unwrap_or(png);
    [before, &chunk(stamp, before), END].concat()
}

/// The stamp of an image that is just as kf left it, and the PNG without that stamp.
pub fn read_stamped(path: &Path) -> Option<(Stamp, Vec<u8>)> {
    let mut bytes = read_limited(path, LARGEST_IMAGE).ok()?;
    let length = chunk(Stamp { key: ImageKey(0), owner: 0 }, &[]).len();
    let (before, found) = bytes
        .strip_suffix(END)
        .and_then(|it| it.split_at_checked(it.len().checked_sub(length)?))?;
    let mut fields = found
        .split(|&byte| byte == b' ')
        .skip(1)
        .filter_map(|it| u128::from_str_radix(str::from_utf8(it).ok()?, 16).ok());
    let stamp = Stamp { key: ImageKey(fields.next()?), owner: fields.next()? as u64 };
    let kept = (chunk(stamp, before) == found).then_some(before.len())?;
    bytes.splice(kept..kept + length, []);
    Some((stamp, bytes))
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
        let stamp = Stamp { key: ImageKey(7), owner: 9 };
        let image = stamped(&png, stamp);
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
