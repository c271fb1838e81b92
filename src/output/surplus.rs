//! Removes the frames that a script no longer has.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};

use super::Output;
use super::ledger::{self, Ledger};
use crate::files::{hash_file, name_of};
use crate::project::SIDE_FOLDER;

/// Of the `strays`, removes those that this script wrote, that are as it left them, and that no
/// other script has written since. Returns how many.
pub fn remove(output: &Output, ledger: &Ledger, strays: &[String]) -> Result<usize> {
    if strays.is_empty() {
        return Ok(0);
    }
    let names: HashMap<&str, &String> =
        strays.iter().filter_map(|name| Some((output.naming.digits_in(name)?, name))).collect();
    let recorded: HashSet<(&String, u128)> = ledger::entries_of(&ledger.own_logs)
        .filter_map(|(digits, hash)| Some((*names.get(digits.as_str())?, hash)))
        .collect();
    let mut surplus: HashMap<u128, &String> = recorded
        .into_iter()
        .filter(|(name, hash)| {
            hash_file(&output.folder.join(name), ledger::hasher(name)).is_ok_and(|now| now == *hash)
        })
        .map(|(name, hash)| (hash, name))
        .collect();
    if !surplus.is_empty() {
        for (_, hash) in ledger::entries_of(&ledger.other_logs) {
            surplus.remove(&hash);
        }
    }

    let mut removed = 0;
    for path in surplus.into_values().map(|name| output.folder.join(name)) {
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

/// Removes side files that no frame needs any longer, each with its hash, unless they were edited.
pub fn remove_side_files(out: &Path, unneeded: HashSet<(String, u128)>) {
    let folder = out.join(SIDE_FOLDER);
    for (name, hash) in &unneeded {
        let path = folder.join(name_of(name.as_ref()));
        if hash_file(&path, ledger::hasher(name)).is_ok_and(|now| now == *hash) {
            // One that stays does no harm.
            let _ = fs::remove_file(path);
        }
    }
    if !unneeded.is_empty() {
        // This fails unless it is empty.
        let _ = fs::remove_dir(folder);
    }
}
