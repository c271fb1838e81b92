//! The files of a linked scene, and the names of those that are side files.
//!
//! A side file is named by the hash of what it is made from, and not of its bytes. So no file
//! needs another's name before it can have its own, and includes may form a loop.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use index_vec::IndexVec;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use super::fill::{Fill, FillId, Slot};
use crate::pov::is_word_byte;
use crate::source::{FileId, Source};

/// The most characters of the original's name that a side file's name keeps.
const LONGEST_STEM: usize = 16;

index_vec::define_index_type! {
    /// The index of one of a scene's templates.
    pub struct TemplateId = u32;
}

/// The template of the scene's main file. All the others are side files.
pub const MAIN_TEMPLATE: TemplateId = TemplateId::from_raw_unchecked(0);

/// One file of a frame: literal bytes with slots in them.
#[derive(Clone, Debug)]
pub struct Template {
    pub source: Arc<Source>,
    /// The bytes of the source that the template covers. That is all of them, except in an extract.
    pub range: Range<usize>,
    /// The slots, in order. None overlaps another.
    pub slots: Vec<Slot>,
    /// The hash of all that is the same at every moment, in this file and in the side files that it
    /// leads to.
    fixed_hash: u128,
    /// The fills that may differ between moments, in the same files.
    pub varying_fills: Vec<FillId>,
}

impl Template {
    /// A template of a whole file. As a side file it has no name until [`hash_side_files`] has run.
    pub fn new(source: Arc<Source>, mut slots: Vec<Slot>) -> Self {
        slots.sort_by_key(|slot| slot.span);
        let range = 0..source.bytes().len();
        Self { source, range, slots, fixed_hash: 0, varying_fills: Vec::new() }
    }

    /// A side file that holds a stretch of a file's text, unchanged.
    pub fn extract(source: Arc<Source>, range: Range<usize>) -> Self {
        let fixed_hash = xxh3_128(&source.bytes()[range.clone()]);
        Self { source, range, slots: Vec::new(), fixed_hash, varying_fills: Vec::new() }
    }

    /// The side file's name, given the text of each of its varying fills.
    pub fn file_name<'a>(&self, varying_texts: impl IntoIterator<Item = &'a [u8]>) -> String {
        let mut hasher = Xxh3Default::new();
        hasher.update(&self.fixed_hash.to_le_bytes());
        for text in varying_texts {
            hasher.update(text);
            hasher.update(b"\n");
        }

        let stem = self.source.path.file_stem().unwrap_or_default().as_encoded_bytes();
        let plain_bytes = stem.iter().copied().filter(|&byte| is_word_byte(byte));
        let stem: String = plain_bytes.take(LONGEST_STEM).map(char::from).collect();
        let extension = if self.source.bytes().starts_with(b"\x89PNG") { "png" } else { "inc" };
        format!("{stem}-{:016x}.{extension}", hasher.digest())
    }

    /// The hash of this file's text and slots alone.
    fn own_hash(&self, fills: &IndexVec<FillId, Fill>) -> u128 {
        let mut hasher = Xxh3Default::new();
        hasher.update(self.source.bytes());

        // Fills are numbered afresh, so that changes to other files leave this hash alone.
        let mut numbers = HashMap::new();
        for slot in &self.slots {
            let next_number = numbers.len();
            let number = *numbers.entry(slot.fill).or_insert(next_number);
            let text = match &fills[slot.fill] {
                Fill::Text(text) => text.as_str(),
                _ => "",
            };
            let line = format!("\n{} {} {number} {text}", slot.span.start, slot.span.end);
            hasher.update(line.as_bytes());
        }
        hasher.digest128()
    }
}

/// Works out what each side file's name depends on.
pub fn hash_side_files(
    templates: &mut IndexVec<TemplateId, Template>,
    template_ids: &HashMap<FileId, TemplateId>,
    fills: &IndexVec<FillId, Fill>,
) {
    let side_files: Vec<TemplateId> = templates.indices().skip(1).collect();
    let own_hashes: HashMap<TemplateId, u128> =
        side_files.iter().map(|&id| (id, templates[id].own_hash(fills))).collect();

    for side_file in side_files {
        let mut hasher = Xxh3Default::new();
        let mut varying_fills = Vec::new();
        let mut seen_fills = HashSet::new();
        let mut pending = VecDeque::from([side_file]);
        while let Some(id) = pending.pop_front() {
            hasher.update(&own_hashes[&id].to_le_bytes());
            for slot in &templates[id].slots {
                if !seen_fills.insert(slot.fill) {
                    continue;
                }
                match &fills[slot.fill] {
                    Fill::SideName(file) => pending.push_back(template_ids[file]),
                    fill if fill.query().is_some() => varying_fills.push(slot.fill),
                    _ => {}
                }
            }
        }
        templates[side_file].fixed_hash = hasher.digest128();
        templates[side_file].varying_fills = varying_fills;
    }
}
