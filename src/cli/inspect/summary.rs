//! Chooses what to show of a scene that has too many things to list.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::scene::CatalogueEntry;

/// The most entries that a summary shows of one group.
const MOST_SHOWN: usize = 12;
/// The most kinds that are counted by name among the entries that are left out.
const MOST_COUNTED_KINDS: usize = 4;

/// One group of a catalogue, cut to a length that can be read.
pub struct GroupSummary<'a> {
    pub shown: Vec<&'a CatalogueEntry>,
    /// How many entries of each kind are not shown.
    left_out: BTreeMap<&'a str, usize>,
}

impl<'a> GroupSummary<'a> {
    pub fn whole(entries: Vec<&'a CatalogueEntry>) -> Self {
        Self { shown: entries, left_out: BTreeMap::new() }
    }

    /// Shows the first of each kind, then the second of each, and so on, so that the one cylinder
    /// among thousands of spheres is not lost.
    pub fn first_of_each_kind(entries: &[&'a CatalogueEntry]) -> Self {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        let mut ranks_in_kind = Vec::new();
        for entry in entries {
            let count = counts.entry(kind_of(entry)).or_default();
            ranks_in_kind.push(*count);
            *count += 1;
        }

        let mut chosen: Vec<usize> = (0..entries.len()).collect();
        chosen.sort_by_key(|&index| ranks_in_kind[index]);
        chosen.truncate(MOST_SHOWN);
        chosen.sort_unstable();

        let shown: Vec<&CatalogueEntry> = chosen.iter().map(|&index| entries[index]).collect();
        for entry in &shown {
            *counts.entry(kind_of(entry)).or_default() -= 1;
        }
        counts.retain(|_, count| *count > 0);
        Self { shown, left_out: counts }
    }

    /// A line such as `and 300 more: 200 sphere, 100 cylinder`, if any entries are left out.
    pub fn remainder(&self) -> Option<String> {
        if self.left_out.is_empty() {
            return None;
        }
        let mut kinds: Vec<(&&str, &usize)> = self.left_out.iter().collect();
        kinds.sort_by_key(|&(_, count)| Reverse(count));

        let mut counted = Vec::new();
        for (kind, count) in kinds.iter().take(MOST_COUNTED_KINDS) {
            counted.push(format!("{count} {kind}"));
        }
        if kinds.len() > MOST_COUNTED_KINDS {
            counted.push("and others".to_owned());
        }
        let total: usize = self.left_out.values().sum();
        Some(format!("and {total} more: {}", counted.join(", ")))
    }
}

fn kind_of(entry: &CatalogueEntry) -> &str {
    if entry.is_declared { "declared" } else { &entry.label }
}
