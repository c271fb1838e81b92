//! Finds which of the script's names starts at a place in a template.

use encoding_rs::WINDOWS_1252;

use crate::pov::is_word_byte;
use crate::timeline::{Entity, Graph};

/// The most bytes in one character of UTF-8.
const LONGEST_CHARACTER: usize = 4;

/// Where a track's name counts as a placeholder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    WholeWords,
    /// Anywhere in the text, even inside a longer word.
    Substrings,
}

/// A name that was found, by its length in bytes and what it names.
#[derive(Clone, Copy)]
pub struct NameMatch {
    pub length: usize,
    pub entity: Entity,
}

/// The script's names, arranged for looking them up byte by byte.
pub struct NameMatcher {
    /// The names are sorted, so that those which share a start lie together, shortest first.
    names: Vec<EncodedName>,
    /// Whether any name starts with each byte.
    first_bytes: [bool; 256],
}

/// A name, in one encoding that a template may have.
struct EncodedName {
    bytes: Vec<u8>,
    entity: Entity,
}

impl NameMatcher {
    pub fn new(graph: &Graph) -> Self {
        let mut names = Vec::new();
        for (name, &entity) in &graph.names {
            // A POSEKEYS line drives bones, and has no value of its own.
            if entity == Entity::PoseKeys {
                continue;
            }
            names.push(EncodedName { bytes: name.clone().into_bytes(), entity });

            // The template need not be in the script's encoding.
            let (legacy_name, _, has_unmappable) = WINDOWS_1252.encode(name);
            if !name.is_ascii() && !has_unmappable {
                names.push(EncodedName { bytes: legacy_name.into_owned(), entity });
            }
        }
        names.sort_by(|first, second| first.bytes.cmp(&second.bytes));

        let mut first_bytes = [false; 256];
        for name in &names {
            first_bytes[usize::from(name.bytes[0])] = true;
        }
        Self { names, first_bytes }
    }

    /// Whether any name starts with this byte.
    pub fn may_start(&self, byte: u8) -> bool {
        self.first_bytes[usize::from(byte)]
    }

    /// The longest name that starts `text` and passes a test.
    pub fn longest(&self, text: &[u8], is_wanted: impl Fn(NameMatch) -> bool) -> Option<NameMatch> {
        let mut candidates = self.names.as_slice();
        let mut longest = None;
        for (index, byte) in text.iter().enumerate() {
            // A name that has ended gives `None`, which sorts before any byte.
            let start = candidates.partition_point(|name| name.bytes.get(index) < Some(byte));
            candidates = &candidates[start..];
            let end = candidates.partition_point(|name| name.bytes.get(index) == Some(byte));
            candidates = &candidates[..end];

            let Some(shortest) = candidates.first() else { break };
            let found = NameMatch { length: index + 1, entity: shortest.entity };
            if shortest.bytes.len() == found.length && is_wanted(found) {
                longest = Some(found);
            }
        }
        longest
    }
}

/// Whether `offset` falls between two characters of one word. Bytes that are not UTF-8 are taken as
/// Latin-1.
pub fn splits_word(bytes: &[u8], offset: usize) -> bool {
    let (before, after) = bytes.split_at(offset);
    ends_in_word(before) && starts_in_word(after)
}

fn ends_in_word(bytes: &[u8]) -> bool {
    let Some(&last) = bytes.last() else { return false };
    if last.is_ascii() {
        return is_word_byte(last);
    }
    let tail = &bytes[bytes.len().saturating_sub(LONGEST_CHARACTER)..];
    let decoded = match tail.utf8_chunks().last() {
        Some(chunk) if chunk.invalid().is_empty() => chunk.valid().chars().next_back(),
        _ => None,
    };
    decoded.unwrap_or(char::from(last)).is_alphabetic()
}

fn starts_in_word(bytes: &[u8]) -> bool {
    let Some(&first) = bytes.first() else { return false };
    if first.is_ascii() {
        return is_word_byte(first);
    }
    let head = &bytes[..bytes.len().min(LONGEST_CHARACTER)];
    let decoded = head.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    decoded.unwrap_or(char::from(first)).is_alphabetic()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_beyond_ascii_belong_to_words_in_either_encoding() {
        assert!(splits_word("Xé".as_bytes(), 1));
        assert!(splits_word("éX".as_bytes(), 2));
        assert!(splits_word(b"\xe9X", 1));
        assert!(!splits_word("X°".as_bytes(), 1));
        assert!(!splits_word(b"X", 1));
    }
}
