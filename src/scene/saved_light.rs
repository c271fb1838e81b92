//! Lets a scene save its photons, and take its light from files, when an option declares a name.
//! The additions go inside its own blocks, so they count just when those do.

use super::edits::quoted_path;
use super::{Edits, Fill};
use crate::pov::{Cursor, Lexer};
use crate::survey::Survey;

pub const SAVE_PHOTONS: &str = "Kf_Save_Photons";
pub const LOAD_PHOTONS: &str = "Kf_Load_Photons";
pub const LOAD_RADIOSITY: &str = "Kf_Load_Radiosity";
/// It is beside the side files.
pub const PHOTON_FILE: &str = "light.ph";

/// Objects and lights have blocks of the same names, with these words in them.
const OF_OBJECTS: [&str; 8] = [
    "importance",
    "target",
    "refraction",
    "reflection",
    "collect",
    "pass_through",
    "split_union",
    "area_light",
];

/// These mark a block that a macro or an include gives to `global_settings`.
const OF_SETTINGS: [&str; 9] = [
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

impl Edits {
    pub(super) fn allow_saved_light(&mut self, survey: &Survey) {
        let outlines = survey
            .walk
            .files
            .iter()
            .filter(|outline| outline.has_word("photons") || outline.has_word("radiosity"));
        for source in outlines.map(|outline| survey.finder.sources().get(outline.file)) {
            let stencil = self.stencil(&source);
            for (is_photons, end) in
                global_blocks(Cursor::new(Lexer::of_stencil(source.id, &stencil)))
            {
                self.insert(
                    &source,
                    end,
                    if is_photons { photon_items() } else { radiosity_items() },
                );
            }
        }
    }
}

/// For each such block, whether it is of photons, and where its closing brace is.
fn global_blocks(mut cursor: Cursor<'_>) -> Vec<(bool, usize)> {
    let (mut blocks, mut settings_end) = (Vec::new(), 0);
    while let Some(token) =
        cursor.find(|token| matches!(token.word(), "global_settings" | "photons" | "radiosity"))
    {
        let mut after = cursor.clone();
        if after.group(*b"{}").is_none() {
            continue;
        }
        let has_any = |words: &[&str]| {
            cursor
                .clone()
                .take_while(|inner| inner.span.end < after.end)
                .any(|inner| words.contains(&inner.word()))
        };
        if token.word() == "global_settings" {
            settings_end = after.end;
        } else if after.end < settings_end || (has_any(&OF_SETTINGS) && !has_any(&OF_OBJECTS)) {
            blocks.push((token.word() == "photons", after.end - 1));
        }
    }
    blocks
}

fn photon_items() -> Vec<Fill> {
    let item = |name: &str, keyword: &str| {
        [
            vec![Fill::Text(format!(" #ifdef ({name}) {keyword} "))],
            quoted_path(Fill::text(PHOTON_FILE)),
            vec![Fill::text(" #end ")],
        ]
        .concat()
    };
    [item(SAVE_PHOTONS, "save_file"), item(LOAD_PHOTONS, "load_file")].concat()
}

fn radiosity_items() -> Vec<Fill> {
    vec![Fill::Text(format!(
        " #ifdef ({LOAD_RADIOSITY}) pretrace_start 1 pretrace_end 1 always_sample off #end "
    ))]
}
