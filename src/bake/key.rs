//! Hashes a bake's inputs to a key.

use std::fmt::{self, Debug, Write};
use std::hash::Hasher;

use xxhash_rust::xxh3::Xxh3Default;

/// The hash of a bake's inputs. It is wide enough that equal keys mean equal inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BakeKey(u128);

impl fmt::Display for BakeKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

/// Builds a key from a sequence of inputs.
///
/// Each of its own methods marks where an input ends, so two sequences never run together. It is
/// also a [`Hasher`], for types that implement `Hash`.
#[derive(Default)]
pub struct KeyHasher(Xxh3Default);

impl KeyHasher {
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.0.update(bytes);
    }

    pub fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    /// Hashes an index, or the length of a list whose items follow.
    pub fn count(&mut self, count: usize) {
        self.0.update(&(count as u64).to_le_bytes());
    }

    pub fn numbers(&mut self, numbers: &[f64]) {
        self.count(numbers.len());
        for number in numbers {
            self.0.update(&number.to_le_bytes());
        }
    }

    /// Hashes plain data by its derived `Debug` text, which has every field, and every number
    /// exactly. So a field that is added later cannot be forgotten.
    ///
    /// The value must hold no `Span`, or any edit above its line would change the key.
    pub fn debug(&mut self, value: &impl Debug) {
        write!(TextSink(&mut self.0), "{value:?}").expect("hashing text cannot fail");
        // This byte is in no UTF-8 text.
        self.0.update(&[0xFF]);
    }

    pub fn key(&self) -> BakeKey {
        BakeKey(self.0.digest128())
    }
}

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.digest()
    }
}

/// Feeds formatted text to a hash, without keeping it.
struct TextSink<'a>(&'a mut Xxh3Default);

impl Write for TextSink<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key_of(write: impl Fn(&mut KeyHasher, &str), inputs: [&str; 2]) -> BakeKey {
        let mut hasher = KeyHasher::default();
        for input in inputs {
            write(&mut hasher, input);
        }
        hasher.key()
    }

    fn write_as_number(hasher: &mut KeyHasher, digits: &str) {
        hasher.debug(&digits.parse::<u32>().unwrap());
    }

    #[test]
    fn inputs_do_not_run_together() {
        assert_ne!(key_of(KeyHasher::text, ["ab", "c"]), key_of(KeyHasher::text, ["a", "bc"]));
        assert_ne!(key_of(write_as_number, ["12", "3"]), key_of(write_as_number, ["1", "23"]));
    }
}
