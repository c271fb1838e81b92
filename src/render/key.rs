//! Hashes of what decides an image's pixels.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

/// The hash of all that is known, before a frame is rendered, to decide its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageKey(pub u128);

impl fmt::Display for ImageKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

impl ImageKey {
    pub fn new(povray_version: &str, scene: u128) -> Self {
        let mut hasher = Xxh3Default::new();
        add_fields(&mut hasher, &[b"kf image 2", povray_version.as_bytes(), &scene.to_le_bytes()]);
        Self(hasher.digest128())
    }
}

/// Each goes in with its length, so that no two lists of fields look alike.
pub fn add_fields(hasher: &mut Xxh3Default, fields: &[&[u8]]) {
    for field in fields {
        hasher.update(&(field.len() as u64).to_le_bytes());
        hasher.update(field);
    }
}

pub fn hash_of_numbers(kind: &[u8], numbers: impl IntoIterator<Item = u128>) -> u128 {
    let mut hasher = Xxh3Default::new();
    hasher.update(kind);
    numbers.into_iter().for_each(|number| hasher.update(&number.to_le_bytes()));
    hasher.digest128()
}

/// What went into an image, each under the words that tell a user of it, with a short hash.
/// They only explain a change: the key decides whether there was one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ingredients(BTreeMap<String, u32>);

impl Ingredients {
    /// Those past the first few of a kind go under `others`, to keep images small.
    pub fn add_all(&mut self, others: &str, ingredients: impl Iterator<Item = (String, u64)>) {
        const MOST_NAMED: usize = 48;
        let most = self.0.len() + MOST_NAMED;
        for (name, hash) in ingredients {
            let is_named = self.0.len() < most || self.0.contains_key(&name);
            self.add(if is_named { &name } else { others }, &hash.to_le_bytes());
        }
    }

    pub fn add(&mut self, name: &str, content: &[u8]) {
        let hash = self.0.entry(name.to_owned()).or_default();
        *hash = xxhash_rust::xxh3::xxh3_64_with_seed(content, u64::from(*hash)) as u32;
    }

    /// A phrase for each that differs from `before`.
    pub fn changes_since(&self, before: &Self) -> Vec<String> {
        let names: BTreeSet<&String> = self.0.keys().chain(before.0.keys()).collect();
        let change = |name: &String| match (before.0.get(name), self.0.get(name)) {
            (None, _) => Some(format!("{name} is new")),
            (_, None) => Some(format!("{name} is no longer used")),
            (then, now) => (then != now).then(|| format!("{name} changed")),
        };
        names.into_iter().filter_map(change).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_the_hash_of_its_fields_each_after_its_length() {
        let spelled = b"\x0a\0\0\0\0\0\0\0kf image 2\x01\0\0\0\0\0\0\0v\x10\0\0\0\0\0\0\0\x07\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
        assert_eq!(ImageKey::new("v", 7).0, xxhash_rust::xxh3::xxh3_128(spelled));
    }

    #[test]
    fn changes_are_named_until_there_are_too_many_ingredients() {
        let files = |changed: u64| {
            let mut ingredients = Ingredients::default();
            let file = |number: u64| (format!("file {number}"), u64::from(number == changed));
            ingredients.add_all("another file", (0..100).map(file));
            ingredients
        };
        assert_eq!(files(3).changes_since(&files(100)), ["file 3 changed"]);
        assert_eq!(files(99).changes_since(&files(100)), ["another file changed"]);
    }
}
