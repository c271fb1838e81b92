//! Keeps a scene's lighting from spoiling its bounds, or from costing any time.

use super::wraps::Wraps;
use crate::pov::{BlockPosition, NodeKind};
use crate::scene::files::MaskedSources;
use crate::scene::fill::Fill;

/// POV-Ray gives a light an endless box, and so every union that holds one. These two boxes do not
/// meet, which leaves the light a box that is inside out, and that a union ignores.
const EMPTY_BOUNDS: &str = " bounded_by { box { 1e9, 2e9 } box { -2e9, -1e9 } } } ";

/// The blocks that would show a lamp, or make POV-Ray work out light that no measurement needs.
const SKIPPED_BLOCKS: [&str; 3] = ["looks_like", "photons", "radiosity"];

pub fn remove_lighting(masked: &MaskedSources<'_>, wraps: &mut Wraps) {
    for file in masked.files.mentioning("light_source") {
        let file = masked.parsed(file);
        for light in file.outermost_blocks(|keyword| keyword == "light_source") {
            if let Some(end) = light.end() {
                let span = file.source().span(light.start(), end);
                wraps.add(span, " object { ", vec![Fill::text(EMPTY_BOUNDS)]);
            }
        }
    }

    for skipped in SKIPPED_BLOCKS {
        for file in masked.files.mentioning(skipped) {
            let file = masked.parsed(file);
            for block in file.outermost_blocks(|keyword| keyword == skipped) {
                if let Some(end) = block.end()
                    && block.kind() != NodeKind::Block(BlockPosition::Declared)
                {
                    wraps.skip(file.source().span(block.start(), end));
                }
            }
        }
    }
}
