//! A short list of what went into an image, from which `--explain` tells what has changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// How many ingredients of one kind get a name of their own, so that images stay small.
const MOST_NAMED: usize = 48;

/// A short hash of each thing that went into an image, under the words that tell a user of it.
///
/// Ingredients only explain a change. The key decides whether there was one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ingredients(BTreeMap<String, u32>);

impl Ingredients {
    /// Adds hashes under their names. Those past the first few share the name `others`.
    pub fn add_all(&mut self, others: &str, hashes: impl IntoIterator<Item = (String, u64)>) {
        let most = self.0.len() + MOST_NAMED;
        for (name, hash) in hashes {
            let is_named = self.0.len() < most || self.0.contains_key(&name);
            self.add(if is_named { &name } else { others }, &hash.to_le_bytes());
        }
    }

    pub fn add(&mut self, name: &str, content: &[u8]) {
        let hash = self.0.entry(name.to_owned()).or_default();
        *hash = xxh3_64_with_seed(content, u64::from(*hash)) as u32;
    }

    /// A phrase for each ingredient that differs from `before`.
    pub fn changes_since(&self, before: &Self) -> Vec<String> {
        let names: BTreeSet<&String> = self.0.keys().chain(before.0.keys()).collect();
        let mut changes = Vec::new();
        for name in names {
            match (before.0.get(name), self.0.get(name)) {
                (None, _) => changes.push(format!("{name} is new")),
                (_, None) => changes.push(format!("{name} is no longer used")),
                (old, new) if old != new => changes.push(format!("{name} changed")),
                _ => {}
            }
        }
        changes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hundred_files(changed: u64) -> Ingredients {
        let mut ingredients = Ingredients::default();
        let files = (0..100).map(|number| (format!("file {number}"), u64::from(number == changed)));
        ingredients.add_all("another file", files);
        ingredients
    }

    #[test]
    fn changes_are_named_until_there_are_too_many_ingredients() {
        let before = hundred_files(100);
        assert_eq!(hundred_files(3).changes_since(&before), ["file 3 changed"]);
        assert_eq!(hundred_files(99).changes_since(&before), ["another file changed"]);
    }
}
