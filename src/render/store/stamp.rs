//! Images that say what they were rendered from.
//!
//! Each image gets a note, its stamp. An image and its record thus appear in one rename, and no
//! list of finished frames exists to fall out of step, however runs overlap or die. The note is
//! `VERSION KEY OWNER HASH`: the format's version, the image's key, the script that it belongs to,
//! and the hash of the image's own bytes. In version 1 that is all. Version 2 ends with a blank and
//! a [`Record`] as JSON.

use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::dependencies::{FileFinder, NamedFile, ReportedFile};
use crate::files::{MIB, read_limited};
use crate::picture::ImageFormat;
use crate::render::ingredients::Ingredients;
use crate::render::key::ProductKey;

pub const LARGEST_IMAGE: u64 = 8192 * MIB;
/// The key in a sheet's stamp, which tells a later run that it is no picture of the user's.
pub const SHEET_KEY: ProductKey = ProductKey(0);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub key: ProductKey,
    pub owner: u64,
    /// Version 1 has no record, and its keys are of another kind.
    pub record: Option<Record>,
}

/// What only rendering could show of a product, and what went into its key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub reads: Vec<ReportedFile>,
    /// This is set if kf cannot know all that decided the product.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_for: Option<SingleRun>,
    /// Whether kf checked any saved light that went into the product. Older images may lack this.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_checked_light: bool,
    pub ingredients: Ingredients,
}

/// The one run that may use a product. It is stored as a list of its fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(u64, String)", into = "(u64, String)")]
pub struct SingleRun {
    pub run_id: u64,
    /// Why no other run may.
    pub reason: String,
}

/// An image that is just as kf left it.
#[derive(Debug, PartialEq, Eq)]
pub struct StampedImage {
    pub stamp: Stamp,
    /// The file's bytes without the stamp.
    pub image: Vec<u8>,
}

impl Record {
    /// The record of a render that read these files, as they are now.
    pub fn of_reads<'a>(
        reads: impl IntoIterator<Item = &'a NamedFile>,
        finder: &FileFinder,
    ) -> Self {
        let reads = reads.into_iter().map(|read| ReportedFile::of(read, finder));
        Self { reads: reads.collect(), ..Self::default() }
    }

    /// Takes in the record of an input, since whatever outdates that outdates this too.
    pub fn include(&mut self, input: Self) {
        self.reads.extend(input.reads);
        self.reads.sort();
        self.reads.dedup();
        self.has_checked_light |= input.has_checked_light;
        if self.only_for.is_none() {
            self.only_for = input.only_for;
        }
    }
}

impl From<(u64, String)> for SingleRun {
    fn from((run_id, reason): (u64, String)) -> Self {
        Self { run_id, reason }
    }
}

impl From<SingleRun> for (u64, String) {
    fn from(run: SingleRun) -> Self {
        (run.run_id, run.reason)
    }
}

/// Adds a stamp to a whole image.
pub fn stamped(image: &[u8], key: ProductKey, owner: u64, record: &Record) -> Vec<u8> {
    let format = ImageFormat::of(image);
    let hash = xxh3_64(format.content(image));
    let record = serde_json::to_string(record).unwrap_or_default();
    format.with_note(image, &format!("2 {key} {owner:016x} {hash:016x} {record}"))
}

/// Returns `None` for a file that has no stamp, or has changed since it got one.
pub fn read_stamped(path: &Path) -> Option<StampedImage> {
    let mut image = read_limited(path, LARGEST_IMAGE).ok()?;
    let format = ImageFormat::of(&image);
    let note = format.take_note(&mut image)?;

    let mut fields = note.strip_prefix(['1', '2'])?.strip_prefix(' ')?.splitn(4, ' ');
    let key = ProductKey(u128::from_str_radix(fields.next()?, 16).ok()?);
    let owner = u64::from_str_radix(fields.next()?, 16).ok()?;
    let hash = u64::from_str_radix(fields.next()?, 16).ok()?;
    let record = fields.next().map(serde_json::from_str).transpose().ok()?;

    if xxh3_64(format.content(&image)) != hash {
        return None;
    }
    Some(StampedImage { stamp: Stamp { key, owner, record }, image })
}

/// Whether a file is a sheet that kf wrote.
pub fn is_sheet(path: &Path) -> bool {
    read_stamped(path).is_some_and(|image| image.stamp.key == SHEET_KEY)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::{Depth, Picture, PixelLayout};

    fn read_from(bytes: &[u8], path: &Path) -> Option<StampedImage> {
        std::fs::write(path, bytes).unwrap();
        read_stamped(path)
    }

    #[test]
    fn an_image_cut_or_changed_at_any_byte_is_not_taken_for_the_same() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for (format, depth) in [(ImageFormat::Png, Depth::Eight), (ImageFormat::Exr, Depth::Float)]
        {
            let plain = Picture::blank(PixelLayout { depth, ..PixelLayout::plain(2, 20) })
                .encode()
                .unwrap();
            let only_for = Some(SingleRun { run_id: 1, reason: "é".repeat(200) });
            let record = Record { only_for, ..Record::default() };
            let image = stamped(&plain, ProductKey(7), 9, &record);
            assert!(format.is_whole(&image) && Picture::decode(&image).is_ok());

            let stamp = Stamp { key: ProductKey(7), owner: 9, record: Some(record) };
            let expected = StampedImage { stamp, image: plain.clone() };
            assert_eq!(read_from(&image, file.path()), Some(expected));

            for at in 0..image.len() {
                assert!(!format.is_whole(&image[..at]), "byte {at}");
                assert!(read_from(&image[..at], file.path()).is_none(), "byte {at}");

                let mut changed = image.clone();
                changed[at] ^= 1;
                // Only a PNG has a checksum over the stamp itself.
                if let Some(read) = read_from(&changed, file.path()) {
                    assert!(format == ImageFormat::Exr && read.image == plain, "byte {at}");
                }
            }
        }
    }

    #[test]
    fn a_record_is_stored_as_version_2_has_it() {
        let json = r#"{"reads":[["include","a.inc","1f"]],"only_for":[7,"why"],"ingredients":{}}"#;
        let record: Record = serde_json::from_str(json).unwrap();
        assert_eq!(record.reads[0].name, "a.inc");
        assert_eq!(serde_json::to_string(&record).unwrap(), json);
    }
}
