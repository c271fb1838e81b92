//! Tells the values that could change a scene's light from those that reach only its camera.
//!
//! The *world* is all of a scene but its camera. Frames with the same world can share their saved
//! photons and radiosity. Whatever is in doubt counts as part of the world.

mod world;

use xxhash_rust::xxh3::Xxh3Default;

use super::edits::{EditedFile, Edits};
use super::fill::{Fill, FillId, Slot};
use super::filler::Filler;
use super::linked::Scene;
use crate::dependencies::SceneDependencies;
use crate::pov::ParsedFile;
use crate::timeline::Query;
use world::WorldCode;

/// What a scene's light depends on, besides its other files and the options.
#[derive(Debug)]
pub struct Lighting {
    /// The hash of the world's code in the main file, and of the code that kf adds to the world.
    fixed_hash: u128,
    /// The fills of the script's values that are in the world.
    fills: Vec<FillId>,
    /// Whether the world reads `clock` or `frame_number`.
    pub reads_time: bool,
    /// Whether the world reads `image_width` or `image_height`.
    pub reads_image_size: bool,
}

impl Lighting {
    /// Returns `None` if the scene may run code that kf cannot read.
    pub fn of(scene: &Scene, dependencies: &SceneDependencies) -> Option<Self> {
        if dependencies.has_unseen_code
            || dependencies.uncacheable_reason.is_some()
            || dependencies.code.builds_words()
        {
            return None;
        }

        let edits = &scene.edits;
        let mut files = Vec::new();
        for outline in &dependencies.code.files {
            files.push(edits.masked_source(&dependencies.finder.sources().get(outline.file)));
        }
        let world = WorldCode::find(&files, |name| dependencies.mentions_any(&[name]));

        let mut slots = Vec::new();
        for file in edits.files.values() {
            slots.extend(slots_in_world(file, &world));
        }
        let main = files.iter().find(|file| file.id() == edits.main.id)?;
        let fixed_hash = hash_fixed_code(main, &slots, edits, &world);

        let mut fills: Vec<FillId> = slots.iter().map(|slot| slot.fill).collect();
        fills.retain(|&fill| is_value_in_code(&edits.fills[fill]));
        let reads_time = world.reads("clock") || world.reads("frame_number");
        let reads_image_size = world.reads("image_width") || world.reads("image_height");
        Some(Self { fixed_hash, fills, reads_time, reads_image_size })
    }

    /// Each value that may change the light, with its text at the filler's moment.
    pub fn values<'a>(&self, filler: &'a Filler<'_>) -> impl Iterator<Item = (Query, &'a [u8])> {
        self.fills.iter().filter_map(|&fill| filler.value(fill))
    }

    /// The hash of the world at the filler's moment.
    pub fn hash(&self, filler: &Filler<'_>) -> u128 {
        let mut hasher = Xxh3Default::new();
        hasher.update(&self.fixed_hash.to_le_bytes());
        for (_, text) in self.values(filler) {
            hash_line(&mut hasher, text);
        }
        hasher.digest128()
    }
}

fn slots_in_world(file: &EditedFile, world: &WorldCode<'_>) -> Vec<Slot> {
    let mut slots = Vec::new();
    for (index, slot) in file.slots.iter().enumerate() {
        // An insertion at the edge of some code could belong to either side of it.
        let may_be_in_world = slot.is_insertion() || world.contains(slot.span);
        if may_be_in_world && !file.camera_slots.contains(&index) {
            slots.push(*slot);
        }
    }
    slots
}

fn is_value_in_code(fill: &Fill) -> bool {
    fill.query().is_some() && !matches!(fill, Fill::ValueInComment(_))
}

/// Hashes the part of the world that is the same at every moment, except for the includes' own text.
fn hash_fixed_code(
    main: &ParsedFile,
    slots: &[Slot],
    edits: &Edits,
    world: &WorldCode<'_>,
) -> u128 {
    let mut hasher = Xxh3Default::new();
    for token in main.cursor() {
        // Wherever `rand` is called, it advances a stream that the world may draw from.
        if world.contains(token.span) || token.word() == "rand" {
            hash_line(&mut hasher, token.bytes);
        }
    }
    for slot in slots {
        if let Fill::Text(text) = &edits.fills[slot.fill] {
            hash_line(&mut hasher, text.as_bytes());
        }
    }
    // kf makes a model's files itself, so no other hash covers them.
    for file in edits.files.values().filter(|file| file.is_generated) {
        hash_line(&mut hasher, file.source.bytes());
    }
    hasher.digest128()
}

fn hash_line(hasher: &mut Xxh3Default, bytes: &[u8]) {
    hasher.update(bytes);
    hasher.update(b"\n");
}
