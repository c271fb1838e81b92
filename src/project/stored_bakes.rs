//! Keeps the results of slow bakes in `OUT/.kf/`, each in a file that is named by its key.
//!
//! A file has a checksum of 16 bytes, and then the result in postcard's format. It only saves time, so
//! one that is damaged, or that cannot be written, is ignored.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_128;

use crate::bake::BakeKey;
use crate::files::{
    Access, MIB, read_limited, remove_oldest, state_folder, state_root, write_whole,
};
use crate::measure::MeasureOptions;

/// When a folder's files take more room than this, the oldest are removed. The latest stays, however large.
const MOST_BYTES: u64 = 512 * MIB;

/// No simulation within the limit on its size gives a larger file.
const LARGEST_FILE: u64 = 4096 * MIB;

/// One kind of bake's folder.
pub struct StoredBakes {
    pub folder: &'static str,
    /// The version of the format. It must rise too whenever the same inputs would give another result,
    /// so that no frames of an older bake are mixed with new ones.
    pub version: u32,
}

impl StoredBakes {
    pub fn read<Table: DeserializeOwned>(
        &self,
        options: &MeasureOptions,
        key: BakeKey,
    ) -> Option<Table> {
        let path = state_root(options.out.as_ref()?).join(self.folder).join(self.file_name(key));
        let bytes = read_limited(&path, LARGEST_FILE).ok()?;
        let (checksum, table) = bytes.split_first_chunk()?;
        if u128::from_le_bytes(*checksum) != xxh3_128(table) {
            return None;
        }
        postcard::from_bytes(table).ok()
    }

    /// Writes nothing unless the options have an output folder that may be changed.
    pub fn write(&self, options: &MeasureOptions, key: BakeKey, table: &impl Serialize) {
        let checksum_size = size_of::<u128>();
        if let Some(out) = &options.out
            && options.access == Access::ReadWrite
            && let Ok(folder) = state_folder(out, self.folder)
            && let Ok(mut bytes) = postcard::to_extend(table, vec![0; checksum_size])
        {
            let checksum = xxh3_128(&bytes[checksum_size..]);
            bytes[..checksum_size].copy_from_slice(&checksum.to_le_bytes());
            remove_oldest(&folder, MOST_BYTES.saturating_sub(bytes.len() as u64));
            let _ = write_whole(&folder.join(self.file_name(key)), &bytes);
        }
    }

    fn file_name(&self, key: BakeKey) -> String {
        format!("{}-{}-{key}.bin", self.version, env!("CARGO_PKG_VERSION"))
    }
}
