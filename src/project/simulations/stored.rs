//! Keeps simulations in `OUT/.kf/simulations/`, each in a file that is named by its key.
//!
//! A file has a checksum of 16 bytes, and then the motion in postcard's format. It only saves time, so
//! one that is damaged, or that cannot be written, is ignored.

use std::path::Path;

use xxhash_rust::xxh3::xxh3_128;

use crate::bake::BakeKey;
use crate::files::{MIB, read_limited, remove_oldest, state_folder, state_root, write_whole};
use crate::physics::WorldMotion;

const FOLDER: &str = "simulations";

/// The version of the format. It must rise too whenever the same script would move otherwise, so that
/// no frames of an older simulation are mixed with new ones.
const VERSION: u32 = 1;

/// When the files take more room than this, the oldest are removed. The latest stays, however large.
const MOST_BYTES: u64 = 512 * MIB;

/// No simulation within the limit on its size gives a larger file.
const LARGEST_FILE: u64 = 4096 * MIB;

pub fn read(out: &Path, key: BakeKey) -> Option<WorldMotion> {
    let bytes =
        read_limited(&state_root(out).join(FOLDER).join(file_name(key)), LARGEST_FILE).ok()?;
    let (checksum, motion) = bytes.split_first_chunk()?;
    if u128::from_le_bytes(*checksum) != xxh3_128(motion) {
        return None;
    }
    postcard::from_bytes(motion).ok()
}

pub fn write(out: &Path, key: BakeKey, motion: &WorldMotion) {
    let checksum_size = size_of::<u128>();
    if let Ok(folder) = state_folder(out, FOLDER)
        && let Ok(mut bytes) = postcard::to_extend(motion, vec![0; checksum_size])
    {
        let checksum = xxh3_128(&bytes[checksum_size..]);
        bytes[..checksum_size].copy_from_slice(&checksum.to_le_bytes());
        remove_oldest(&folder, MOST_BYTES.saturating_sub(bytes.len() as u64));
        let _ = write_whole(&folder.join(file_name(key)), &bytes);
    }
}

fn file_name(key: BakeKey) -> String {
    format!("{VERSION}-{}-{key}.bin", env!("CARGO_PKG_VERSION"))
}
