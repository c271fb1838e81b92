//! Files that a frame writes only to read them back, as `Parse_String` does.

use std::collections::{BTreeSet, HashSet};

use super::values::Values;
use super::walk::ReachableCode;
use crate::pov::{FileKind, FileUse, Pattern, Purpose, is_wildcard, is_word_byte};

/// The names of the files whose every reading is sure to follow a writing in the same frame.
pub fn private_names(walk: &ReachableCode, values: &mut Values<'_>) -> BTreeSet<String> {
    if !walk.uses().any(|site| site.kind.writes()) {
        return BTreeSet::new();
    }
    let (mut read_back, mut shared) = (BTreeSet::new(), BTreeSet::new());
    for block in walk.blocks() {
        let mut writings: Vec<(&FileUse, String)> = Vec::new();
        for site in &block.uses {
            let names = values.of(&site.name);
            let only = names
                .first()
                .and_then(Pattern::exact)
                .filter(|_| names.len() == 1 && site.operand.is_some());
            let is_written = |name: &str| {
                writings
                    .iter()
                    .any(|(writing, written)| written == name && writing.always_precedes(site))
            };
            match (only, site.kind.purpose) {
                (Some(name), Purpose::Write) => writings.push((site, name.to_owned())),
                (Some(name), Purpose::Append | Purpose::Test) if is_written(name) => {}
                (Some(name), _) if is_written(name) => drop(read_back.insert(name.to_owned())),
                _ => shared.extend(names.into_iter().filter(|name| !name.is_vague())),
            }
        }
    }
    read_back.retain(|name| !shared.iter().any(|other| other.matches(name)));
    read_back
}

/// The words of the code that a scene writes to its private files and then includes.
/// `None` if that code may name a file, or comes from outside the scene.
pub fn generated_words(
    walk: &ReachableCode,
    values: &mut Values<'_>,
    private: &BTreeSet<String>,
) -> Option<Vec<String>> {
    let mut private_name = |site: &FileUse| {
        let name = values.of(&site.name).pop_first()?;
        private.get(name.exact()?)
    };
    let included: Vec<&String> = walk
        .uses()
        .filter(|site| site.kind == FileKind::INCLUDE)
        .filter_map(&mut private_name)
        .collect();
    let writes_code = |site: &&FileUse| {
        site.kind.writes() && private_name(site).is_some_and(|name| included.contains(&name))
    };
    let handles: HashSet<&String> =
        walk.uses().filter(writes_code).map(|site| &site.handle).collect();

    let mut words = Vec::new();
    for (_, written) in walk
        .blocks()
        .flat_map(|block| &block.flow.writes)
        .filter(|(handle, _)| handles.contains(handle))
    {
        for piece in values.pieces(written)? {
            let code = piece.as_str().replace("\\\"", "\"").replace("\\n", " ").replace("\\t", " ");
            // A piece may start inside a string or a comment, so every word of it counts.
            for word in code.split(|c: char| {
                !u8::try_from(c).is_ok_and(|byte| is_word_byte(byte) || is_wildcard(byte))
            }) {
                let before = &code[..nom::Offset::offset(code.as_str(), word)];
                if (word == "fopen" || FileKind::after(word).is_some()) && !before.ends_with('.') {
                    return None;
                }
                // The piece beside it may carry the word on.
                let any = |is_at_edge: bool| {
                    if is_at_edge { Pattern::any_text() } else { Pattern::default() }
                };
                let built = any(before.is_empty())
                    .followed_by(word)
                    .followed_by(any(code.len() == before.len() + word.len()).as_str());
                words.extend(
                    [word, built.as_str()]
                        .map(str::to_owned)
                        .into_iter()
                        .filter(|_| !word.is_empty()),
                );
            }
        }
    }
    Some(words)
}
