//! Hashes of what decides a product. Stored images carry them, so their form must not change.

use std::fmt;

use xxhash_rust::xxh3::Xxh3Default;

/// The hash of all that is known to decide a product before it is made, POV-Ray's version included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProductKey(pub u128);

impl ProductKey {
    /// `inputs` is the hash of everything but the version.
    pub fn new(povray_version: &str, inputs: u128) -> Self {
        let mut hasher = Xxh3Default::new();
        add_fields(&mut hasher, &[b"kf image 2", povray_version.as_bytes(), &inputs.to_le_bytes()]);
        Self(hasher.digest128())
    }
}

impl fmt::Display for ProductKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

/// Each field goes in with its length, so that no two lists of fields hash alike.
pub fn add_fields(hasher: &mut Xxh3Default, fields: &[&[u8]]) {
    for field in fields {
        hasher.update(&(field.len() as u64).to_le_bytes());
        hasher.update(field);
    }
}

/// Joins hashes into one. `kind` keeps apart the different uses of the same numbers.
pub fn hash_of_numbers(kind: &[u8], numbers: impl IntoIterator<Item = u128>) -> u128 {
    let mut hasher = Xxh3Default::new();
    hasher.update(kind);
    for number in numbers {
        hasher.update(&number.to_le_bytes());
    }
    hasher.digest128()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_the_hash_of_its_fields_each_after_its_length() {
        let bytes = b"\x0a\0\0\0\0\0\0\0kf image 2\x01\0\0\0\0\0\0\0v\x10\0\0\0\0\0\0\0\x07\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
        assert_eq!(ProductKey::new("v", 7).0, xxhash_rust::xxh3::xxh3_128(bytes));
    }
}
