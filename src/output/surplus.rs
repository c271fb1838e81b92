//! Removes the frames and the side files that a script no longer has.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};

use super::ledger::{self, Entry, Ledger};
use super::{Guard, Output};
use crate::files::name_of;
use crate::project::SIDE_FOLDER;

/// Of the `strays`, removes those that this script wrote, that are as it left them, and that no
/// other script has written since. Returns how many.
pub fn remove_frames(output: &Output, ledger: &Ledger, strays: &[String]) -> Result<usize> {
    if strays.is_empty() {
        return Ok(0);
    }

    let mut surplus = unedited_strays(output, ledger, strays);
    if !surplus.is_empty() {
        for entry in ledger::entries_of(&ledger.other_logs) {
            surplus.remove(&entry.hash);
        }
    }

    let mut removed = 0;
    for name in surplus.into_values() {
        let path = output.folder.join(name);
        match fs::remove_file(&path) {
            Ok(()) => removed += 1,
            // Another shard got there first.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => {
                return Err(error).with_context(|| format!("cannot remove {}", path.display()));
            }
        }
    }
    Ok(removed)
}

/// The strays that this script wrote and that are as it left them, by their hashes.
fn unedited_strays<'a>(
    output: &Output,
    ledger: &Ledger,
    strays: &'a [String],
) -> HashMap<u128, &'a String> {
    let mut names_by_digits = HashMap::new();
    for name in strays {
        names_by_digits.insert(output.naming.digits_in(name), name);
    }

    let mut unedited = HashMap::new();
    for entry in ledger::entries_of(&ledger.own_logs) {
        if let Some(&name) = names_by_digits.get(&Some(entry.name.as_str()))
            && ledger::hash_on_disk(&output.folder, name).is_ok_and(|hash| hash == entry.hash)
        {
            unedited.insert(entry.hash, name);
        }
    }
    unedited
}

/// Removes side files that no frame includes any longer, unless they were edited or a scene of the
/// user's reads them.
pub fn remove_side_files(output: &Output, guard: &Guard<'_>, unneeded: &HashSet<Entry>) {
    if unneeded.is_empty() {
        return;
    }

    let folder = output.folder.join(SIDE_FOLDER);
    let folder_guard = guard.for_folder(output, &folder);
    for entry in unneeded {
        // A damaged log must not lead out of the folder.
        let name = name_of(Path::new(&entry.name));
        let hash = ledger::hash_on_disk(&output.folder, &format!("{SIDE_FOLDER}/{name}"));
        if hash.is_ok_and(|hash| hash == entry.hash) && !folder_guard.is_named(name) {
            // One that stays does no harm.
            let _ = fs::remove_file(folder.join(name));
        }
    }
    // This fails unless the folder is empty.
    let _ = fs::remove_dir(folder);
}
