//! Reads the titles' fonts, and warns of characters that they lack.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::files::ProjectFiles;
use crate::diagnostic::{Diagnostic, Problems, quoted};
use crate::files::MIB;
use crate::picture::Font;
use crate::source::Spanned;
use crate::timeline::Timeline;

const LARGEST_FONT: u64 = 256 * MIB;
/// A warning shows at most this many missing characters.
const MOST_CHARACTERS_SHOWN: usize = 8;

/// The font of each title. A title that names none, or one that fails, gets the built-in font.
pub fn read_fonts(
    timeline: &Timeline,
    files: &ProjectFiles,
    problems: &mut Problems,
) -> Vec<Arc<Font>> {
    let mut known = HashMap::new();
    let mut fonts = Vec::new();
    let mut warned = HashSet::new();
    for title in &timeline.graph.titles {
        // One name may mean different files in scripts of different folders.
        let key = title.font.as_ref().map(|name| (name.span.file, &name.value));
        let font = known.entry(key).or_insert_with(|| {
            let own = title.font.as_ref().and_then(|name| find_font(name, files, problems));
            Arc::new(own.unwrap_or_else(Font::built_in))
        });

        // All of a file's subtitles have one place, and get one warning.
        if let Err(warning) = check_glyphs(font, &timeline.words_of(title))
            && warned.insert(title.span)
        {
            problems.push(warning.at(title.span));
        }
        fonts.push(Arc::clone(font));
    }
    fonts
}

fn find_font(
    name: &Spanned<String>,
    files: &ProjectFiles,
    problems: &mut Problems,
) -> Option<Font> {
    let path = files.find(name, problems)?;
    problems.note(read_font(&path, files).map_err(|cause| {
        Diagnostic::error(format!("cannot read {}: {cause}", path.display())).at(name.span)
    }))
}

fn read_font(path: &Path, files: &ProjectFiles) -> Result<Font, String> {
    let bytes = files.read_binary(path, LARGEST_FONT).map_err(|cause| cause.to_string())?;
    Font::new(bytes).ok_or_else(|| "it is no TrueType or OpenType font".into())
}

fn check_glyphs(font: &Font, words: &str) -> Result<(), Diagnostic> {
    let missing: BTreeSet<char> = words.chars().filter(|&character| !font.has(character)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let shown: String = missing.iter().take(MOST_CHARACTERS_SHOWN).collect();
    let more = if missing.len() > MOST_CHARACTERS_SHOWN { " and more" } else { "" };
    let message = format!("this title's font has no glyph for {}{more}", quoted(&shown));
    Err(Diagnostic::warning(message)
        .help("a box is drawn for each; choose another font with `font=FILE`"))
}
