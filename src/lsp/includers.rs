//! Finds the script that an open script is a part of.
//!
//! A script that another includes may use that one's names, so it is checked through its includer.
//! The search looks only at the text of lines, since it reads every script in two folders.

use std::path::{Path, PathBuf};

use crate::diagnostic::lines;
use crate::file_type::FileType;
use crate::files::{MIB, decode, entries, folder_of, name_of, read_limited};
use crate::script::Keyword;
use crate::source::Unsaved;

/// How many includers to follow. This also ends the search in a loop of includes.
const MOST_INCLUDERS: usize = 7;

/// The outermost script that includes `path`, or `path` itself if none does.
pub fn root_script(path: &Path, open: &Unsaved) -> PathBuf {
    let mut root = path.to_owned();
    for _ in 0..MOST_INCLUDERS {
        match includer_of(&root, open) {
            Some(includer) => root = includer,
            None => break,
        }
    }
    root
}

/// An open or nearby script that includes `path`. A film is always checked alone.
fn includer_of(path: &Path, open: &Unsaved) -> Option<PathBuf> {
    let text = text_of(path, open);
    if lines(&text).any(|line| line.trim_start().starts_with(Keyword::Shot.name())) {
        return None;
    }

    let candidates = open.keys().cloned().chain(nearby_scripts(path));
    candidates.filter(|other| other != path).find(|other| {
        let text = text_of(other, open);
        lines(&text).any(|line| includes(line, name_of(path)))
    })
}

/// The scripts in the folder of `path` and in the one above, sorted.
fn nearby_scripts(path: &Path) -> Vec<PathBuf> {
    let mut scripts: Vec<PathBuf> = folder_of(path).ancestors().take(2).flat_map(entries).collect();
    scripts.retain(|other| FileType::from_name(other) == Some(FileType::Script));
    scripts.sort();
    scripts
}

fn text_of(path: &Path, open: &Unsaved) -> String {
    match open.get(path) {
        Some(text) => text.to_string(),
        None => read_limited(path, MIB).map(decode).unwrap_or_default(),
    }
}

/// Whether `line` includes a file of this name, from any folder.
fn includes(line: &str, file_name: &str) -> bool {
    if line.trim_start().starts_with(['/', '#']) || !line.contains(Keyword::Include.name()) {
        return false;
    }
    // What comes before the name tells `walk.kfs` from `catwalk.kfs`.
    let mut mentions = line.match_indices(file_name);
    mentions.any(|(offset, _)| line[..offset].trim_end().ends_with([':', '/', '\\', '"']))
}
