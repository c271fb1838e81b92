//! Scratch files: those that a frame writes only to read them back, as `Parse_String` does.

use std::collections::{BTreeSet, HashSet};

use nom::Offset;

use super::reachable::ReachableCode;
use super::string_values::StringValues;
use crate::pov::{FileKind, FilePurpose, FileUse, Pattern, is_wildcard, is_word_byte};

/// The names of the files whose every reading is sure to follow a writing in the same frame.
pub fn scratch_names(code: &ReachableCode, values: &mut StringValues<'_>) -> BTreeSet<String> {
    if !code.sites().any(|site| site.kind.writes()) {
        return BTreeSet::new();
    }

    let mut read_back = BTreeSet::new();
    // These names may be opened without a writing first, and so may hold another frame's data.
    let mut shared = BTreeSet::new();
    for block in code.blocks() {
        let mut writings: Vec<(&FileUse, String)> = Vec::new();
        for site in &block.uses {
            let names = values.of(&site.name);
            if let Some(name) = replaceable_name(site, &names) {
                if site.kind.purpose == FilePurpose::Write {
                    writings.push((site, name.to_owned()));
                    continue;
                }
                let follows_a_writing = writings
                    .iter()
                    .any(|(writing, written)| written == name && writing.always_precedes(site));
                if follows_a_writing {
                    if !matches!(site.kind.purpose, FilePurpose::Append | FilePurpose::Test) {
                        read_back.insert(name.to_owned());
                    }
                    continue;
                }
            }
            shared.extend(names.into_iter().filter(|name| !name.is_vague()));
        }
    }

    read_back.retain(|name| !shared.iter().any(|other| other.matches(name)));
    read_back
}

/// The name at `site`, if it has just one of `names`, and kf could put another in its place.
fn replaceable_name<'a>(site: &FileUse, names: &'a BTreeSet<Pattern>) -> Option<&'a str> {
    if names.len() != 1 || site.operand.is_none() {
        return None;
    }
    names.first()?.exact()
}

/// The words of the code that a scene writes to its scratch files and then includes.
/// Returns `None` if that code may name a file, or comes from outside the scene.
pub fn generated_words(
    code: &ReachableCode,
    values: &mut StringValues<'_>,
    scratch: &BTreeSet<String>,
) -> Option<Vec<String>> {
    let handles = handles_that_write_code(code, values, scratch);
    let mut words = Vec::new();
    for (handle, written) in code.blocks().flat_map(|block| &block.flow.writes) {
        if handles.contains(handle.as_str()) {
            for literal in values.literals_in(written)? {
                words.extend(words_in_fragment(literal.as_str())?);
            }
        }
    }
    Some(words)
}

/// The identifiers by which `#fopen` opens the scratch files that are later included.
fn handles_that_write_code<'a>(
    code: &'a ReachableCode,
    values: &mut StringValues<'_>,
    scratch: &BTreeSet<String>,
) -> HashSet<&'a str> {
    let included: Vec<&String> = code
        .sites()
        .filter(|site| site.kind == FileKind::INCLUDE)
        .filter_map(|site| scratch_name(site, values, scratch))
        .collect();

    let mut handles = HashSet::new();
    for site in code.sites().filter(|site| site.kind.writes()) {
        if scratch_name(site, values, scratch).is_some_and(|name| included.contains(&name)) {
            handles.insert(site.handle.as_str());
        }
    }
    handles
}

fn scratch_name<'a>(
    site: &FileUse,
    values: &mut StringValues<'_>,
    scratch: &'a BTreeSet<String>,
) -> Option<&'a String> {
    let name = values.of(&site.name).pop_first()?;
    scratch.get(name.exact()?)
}

/// The words in a string literal that is written out as code, or `None` if one may open a file.
/// The literal may start inside a string or a comment, so every word of it counts.
fn words_in_fragment(literal: &str) -> Option<Vec<String>> {
    let code = literal.replace("\\\"", "\"").replace("\\n", " ").replace("\\t", " ");
    let mut words = Vec::new();
    for word in code.split(|c| !is_word_character(c)).filter(|word| !word.is_empty()) {
        let start = code.as_str().offset(word);
        let is_extension = code[..start].ends_with('.');
        if !is_extension && (word == "fopen" || FileKind::after(word).is_some()) {
            return None;
        }

        // A word at either end may be continued by the literal that is written beside this one.
        let mut continued = Pattern::new(word);
        if start == 0 {
            continued = Pattern::any_text().followed_by(word);
        }
        if start + word.len() == code.len() {
            continued = continued.followed_by(Pattern::any_text().as_str());
        }
        words.push(word.to_owned());
        words.push(continued.as_str().to_owned());
    }
    Some(words)
}

fn is_word_character(character: char) -> bool {
    u8::try_from(character).is_ok_and(|byte| is_word_byte(byte) || is_wildcard(byte))
}
