//! Finds which of the script's names start at a place in the template.

use encoding_rs::WINDOWS_1252;

use crate::pov::is_word_byte;
use crate::timeline::{Entity, Graph};

pub struct Matcher {
    /// Sorted, so that the names sharing a start lie together, shortest first.
    names: Vec<(Vec<u8>, Entity)>,
    starts_a_name: [bool; 256],
}

impl Matcher {
    pub fn new(graph: &Graph) -> Self {
        let mut names = Vec::new();
        for (name, &entity) in graph.names.iter().filter(|(_, entity)| **entity != Entity::PoseKeys)
        {
            names.push((name.clone().into_bytes(), entity));
            // The template need not be in the script's encoding.
            if let (legacy, _, false) = WINDOWS_1252.encode(name)
                && !name.is_ascii()
            {
                names.push((legacy.into_owned(), entity));
            }
        }
        names.sort_by(|a, b| a.0.cmp(&b.0));
        let mut starts_a_name = [false; 256];
        names.iter().for_each(|(name, _)| starts_a_name[usize::from(name[0])] = true);
        Self { names, starts_a_name }
    }

    pub fn may_start(&self, byte: u8) -> bool {
        self.starts_a_name[usize::from(byte)]
    }

    /// The length and meaning of the longest name that starts `text` and that `accept` takes.
    pub fn longest(
        &self,
        text: &[u8],
        accept: impl Fn(usize, Entity) -> bool,
    ) -> Option<(usize, Entity)> {
        let (mut candidates, mut longest) = (self.names.as_slice(), None);
        for (depth, byte) in text.iter().enumerate() {
            candidates =
                &candidates[candidates.partition_point(|(name, _)| name.get(depth) < Some(byte))..];
            candidates = &candidates
                [..candidates.partition_point(|(name, _)| name.get(depth) == Some(byte))];
            match candidates.first() {
                None => break,
                Some((name, entity)) if name.len() == depth + 1 && accept(name.len(), *entity) => {
                    longest = Some((name.len(), *entity));
                }
                Some(_) => {}
            }
        }
        longest
    }
}

/// Whether `at` falls between two characters of one word.
pub fn splits_word(bytes: &[u8], at: usize) -> bool {
    let (before, after) = bytes.split_at(at);
    let (Some(&last), Some(&next)) = (before.last(), after.first()) else { return false };
    // Bytes that are not UTF-8 are taken as Latin-1.
    let is_letter =
        |byte: u8, decoded: Option<char>| decoded.unwrap_or(char::from(byte)).is_alphabetic();
    let ends_word = || {
        let chunk = before[at.saturating_sub(4)..]
            .utf8_chunks()
            .last()
            .filter(|chunk| chunk.invalid().is_empty());
        is_letter(last, chunk.and_then(|chunk| chunk.valid().chars().next_back()))
    };
    let starts_word = || {
        is_letter(
            next,
            after[..after.len().min(4)]
                .utf8_chunks()
                .next()
                .and_then(|chunk| chunk.valid().chars().next()),
        )
    };
    (if last.is_ascii() { is_word_byte(last) } else { ends_word() })
        && (if next.is_ascii() { is_word_byte(next) } else { starts_word() })
}
