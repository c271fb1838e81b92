//! The record of which frames a script wrote, kept so that kf removes nothing else.
//!
//! Each run writes a log of its own, `OUT/.kf/frames/OWNER-SELECTION-UNIQUE`, so runs never
//! contend. After the line `kf frames 1`, each line has a frame's digits and the hash of its name
//! and bytes, or a side file's path within OUT and its hash likewise. A damaged or missing line can only make kf keep a file.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::Xxh3Default;

use super::Output;
use crate::files::{entries, state_folder, state_root};
use crate::project::SIDE_FOLDER;

const HEADER: &str = "kf frames ";
const VERSION: &str = "1";

pub struct Ledger {
    log: Mutex<File>,
    /// The logs that were there before: this owner's, and everyone else's.
    pub own_logs: Vec<PathBuf>,
    pub other_logs: Vec<PathBuf>,
    /// The logs that this one replaces once it is whole.
    replaced: Vec<PathBuf>,
}

/// Starts the hash of a frame.
pub fn hasher(name: &str) -> Xxh3Default {
    let mut hasher = Xxh3Default::new();
    hasher.update(name.as_bytes());
    hasher
}

pub fn add_entry(entries: &mut Vec<u8>, digits: &str, hash: u128) {
    let _ = writeln!(entries, "{digits} {hash:032x}");
}

/// The lines of a log, and the version that its header gives.
fn open(log: &Path) -> Option<(String, impl Iterator<Item = String> + use<>)> {
    let lines = BufReader::new(File::open(log).ok()?).split(b'\n').map_while(Result::ok);
    let mut lines = lines.filter_map(|line| String::from_utf8(line).ok());
    let version = lines.next()?.strip_prefix(HEADER)?.to_owned();
    Some((version, lines))
}

/// The digits and hash on each sound line of some logs.
pub fn entries_of(logs: &[PathBuf]) -> impl Iterator<Item = (String, u128)> {
    let lines = logs
        .iter()
        .filter_map(|log| open(log))
        .filter(|(version, _)| version == VERSION)
        .flat_map(|(_, lines)| lines);
    lines.filter_map(|line| {
        let (digits, hash) = line.split_once(' ')?;
        Some((digits.to_owned(), u128::from_str_radix(hash, 16).ok()?))
    })
}

/// The hash of every frame that any script is known to have written in `out`.
pub fn hashes_in(out: &Path) -> HashSet<u128> {
    let logs: Vec<PathBuf> = entries(&state_root(out).join("frames")).collect();
    entries_of(&logs).map(|(_, hash)| hash).collect()
}

impl Ledger {
    pub fn begin(output: &Output) -> io::Result<Self> {
        let folder = state_folder(&output.folder, "frames")?;
        let mut selection = Xxh3Default::new();
        output.frames.iter().for_each(|frame| selection.update(&frame.0.to_le_bytes()));
        let owner = format!("{:016x}-", output.owner());
        let run = format!("{owner}{:08x}-", selection.digest() as u32);

        let starts_with = |log: &PathBuf, prefix: &str| {
            log.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix))
        };
        let (own_logs, other_logs): (Vec<_>, Vec<_>) =
            entries(&folder).partition(|log| starts_with(log, &owner));
        let is_whole = output.frames.len() == output.project.frame_count() as usize;
        let from_a_later_kf = |log: &Path| {
            open(log)
                .is_some_and(|(version, _)| version.parse::<u32>().is_ok() && version != VERSION)
        };
        let replaced = own_logs
            .iter()
            .filter(|log| (is_whole || starts_with(log, &run)) && !from_a_later_kf(log))
            .cloned()
            .collect();

        let (mut log, _) = tempfile::Builder::new()
            .prefix(&run)
            .make_in(&folder, |path| File::create_new(path))?
            .keep()?;
        writeln!(log, "{HEADER}{VERSION}")?;
        Ok(Self { log: Mutex::new(log), own_logs, other_logs, replaced })
    }

    /// Writes out and clears `entries`.
    pub fn append(&self, entries: &mut Vec<u8>) -> io::Result<()> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner).write_all(entries)?;
        entries.clear();
        Ok(())
    }

    /// The side files that were in the logs which this one replaces, and are in no other.
    pub fn finish(self, out: &Path) -> HashSet<(String, u128)> {
        let has_side_files = out.join(SIDE_FOLDER).exists();
        let is_side_file = |(name, _): &(String, u128)| name.starts_with(SIDE_FOLDER);
        let mut dropped: HashSet<_> = entries_of(if has_side_files { &self.replaced } else { &[] })
            .filter(is_side_file)
            .collect();
        for log in self.replaced {
            // A run beside this one may have removed it already.
            let _ = fs::remove_file(log);
        }
        if !dropped.is_empty() {
            let logs: Vec<PathBuf> = entries(&state_root(out).join("frames")).collect();
            let kept: HashSet<String> =
                entries_of(&logs).filter(is_side_file).map(|(name, _)| name).collect();
            dropped.retain(|(name, _)| !kept.contains(name));
        }
        dropped
    }
}
