//! Images that say what they were rendered from.
//!
//! Each image gets a note. An image and its record thus appear in one rename, and no list of
//! finished frames exists to fall out of step, however runs overlap or die. The note is
//! `VERSION KEY OWNER HASH`: the format's version, the image's key, the script that it belongs to,
//! and the hash of the image's own bytes. In version 1 that is all. Version 2 ends with a blank and
//! a [`Record`] as JSON.

use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::ImageKey;
use super::key::Ingredients;
use crate::files::{MIB, read_limited};
use crate::picture::Format;

pub const LARGEST_IMAGE: u64 = 8192 * MIB;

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

/// Adds a stamp to a whole image.
pub fn stamped(image: &[u8], key: ImageKey, owner: u64, record: &Record) -> Vec<u8> {
    let (format, record) = (Format::of(image), serde_json::to_string(record).unwrap_or_default());
    format.with_note(
        image,
        &format!("2 {key} {owner:016x} {:016x} {record}", xxh3_64(format.content(image))),
    )
}

/// The stamp of an image that is just as kf left it, and the image without that stamp.
pub fn read_stamped(path: &Path) -> Option<(Stamp, Vec<u8>)> {
    let mut image = read_limited(path, LARGEST_IMAGE).ok()?;
    let format = Format::of(&image);
    let note = format.take_note(&mut image)?;
    let mut fields = note.strip_prefix(['1', '2'])?.strip_prefix(' ')?.splitn(4, ' ');
    let mut number = || u128::from_str_radix(fields.next()?, 16).ok();
    let (key, owner, hash) = (ImageKey(number()?), number()? as u64, number()? as u64);
    let record = fields.next().map(serde_json::from_str).transpose().ok()?;
    (xxh3_64(format.content(&image)) == hash).then_some((Stamp { key, owner, record }, image))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::{Depth, Layout, Picture};

    #[test]
    fn an_image_cut_or_changed_at_any_byte_is_not_taken_for_the_same() {
        for (format, depth) in [(Format::Png, Depth::Eight), (Format::Exr, Depth::Float)] {
            let plain = Picture::blank(Layout { depth, ..Layout::plain(2, 20) }).encode().unwrap();
            let record = Record { only_for: Some((1, "é".repeat(200))), ..Record::default() };
            let image = stamped(&plain, ImageKey(7), 9, &record);
            let sound =
                Some((Stamp { key: ImageKey(7), owner: 9, record: Some(record) }, plain.clone()));
            let file = tempfile::NamedTempFile::new().unwrap();
            let read = |bytes: &[u8]| {
                std::fs::write(file.path(), bytes).unwrap();
                read_stamped(file.path())
            };
            assert!(format.is_whole(&image) && Picture::decode(&image).is_ok());
            assert_eq!(read(&image), sound);
            for at in 0..image.len() {
                let mut changed = image.clone();
                changed[at] ^= 1;
                assert!(
                    !format.is_whole(&image[..at]) && read(&image[..at]).is_none(),
                    "byte {at}"
                );
                // Only a PNG has a checksum over the stamp itself.
                assert!(
                    read(&changed).is_none_or(|(_, read)| format == Format::Exr && read == plain),
                    "byte {at}"
                );
            }
        }
    }
}
