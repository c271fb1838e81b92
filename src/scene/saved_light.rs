//! Lets a scene save its photons, and take its light from files, when an option declares a name.
//! The additions go inside the scene's own blocks, so they count just when those do.

use super::edits::{Edits, quoted_path};
use super::fill::Fill;
use crate::dependencies::SceneDependencies;

/// The names that povray's options declare, to turn each addition on.
pub const SAVE_PHOTONS: &str = "Kf_Save_Photons";
pub const LOAD_PHOTONS: &str = "Kf_Load_Photons";
pub const LOAD_RADIOSITY: &str = "Kf_Load_Radiosity";
/// The photon map's name, in the folder of the side files.
pub const PHOTON_FILE: &str = "light.ph";

/// Objects and lights have `photons` and `radiosity` blocks too, with these words in them.
const OBJECT_WORDS: [&str; 8] = [
    "importance",
    "target",
    "refraction",
    "reflection",
    "collect",
    "pass_through",
    "split_union",
    "area_light",
];

/// These words mark a block that a macro or an include gives to `global_settings`.
const GLOBAL_WORDS: [&str; 9] = [
    "spacing",
    "count",
    "gather",
    "autostop",
    "error_bound",
    "pretrace_start",
    "pretrace_end",
    "recursion_limit",
    "Rad_Settings",
];

/// Makes the additions to every global `photons` and `radiosity` block that the scene may run.
pub(super) fn allow_saved_light(edits: &mut Edits, dependencies: &SceneDependencies) {
    for outline in &dependencies.code.files {
        if !outline.has_word("photons") && !outline.has_word("radiosity") {
            continue;
        }
        let source = dependencies.finder.sources().get(outline.file);
        let file = edits.masked_source(&source);
        let mut settings_end = 0;
        for block in file.blocks() {
            let Some(end) = block.end() else { continue };
            let keyword = block.keyword();
            let additions = match keyword.word() {
                "global_settings" => {
                    settings_end = end;
                    continue;
                }
                "photons" => photon_additions(),
                "radiosity" => radiosity_additions(),
                _ => continue,
            };
            let has_global_words = block.tokens().any(|token| GLOBAL_WORDS.contains(&token.word()));
            let has_object_words = block.tokens().any(|token| OBJECT_WORDS.contains(&token.word()));
            if end < settings_end || (has_global_words && !has_object_words) {
                // They go just before the closing brace.
                edits.insert(&source, end - 1, additions);
            }
        }
    }
}

fn photon_additions() -> Vec<Fill> {
    let mut fills = Vec::new();
    for (name, keyword) in [(SAVE_PHOTONS, "save_file"), (LOAD_PHOTONS, "load_file")] {
        fills.push(Fill::Text(format!(" #ifdef ({name}) {keyword} ")));
        fills.extend(quoted_path(Fill::text(PHOTON_FILE)));
        fills.push(Fill::text(" #end "));
    }
    fills
}

/// With saved samples loaded, POV-Ray need gather only what those lack.
fn radiosity_additions() -> Vec<Fill> {
    let settings = "pretrace_start 1 pretrace_end 1 always_sample off";
    vec![Fill::Text(format!(" #ifdef ({LOAD_RADIOSITY}) {settings} #end "))]
}
