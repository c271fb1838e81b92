//! The record of which frames and side files a script wrote, kept so that kf removes nothing else.
//!
//! Each run writes a [log] of its own, `OUT/.kf/frames/OWNER-SELECTION-UNIQUE`, so runs never
//! contend. When it has finished, it takes over the older logs that it has made out of date.

mod log;

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::Xxh3Default;

use super::Output;
use crate::files::{entries, hash_file, name_of, state_folder, state_root};
use crate::project::SIDE_FOLDER;
use log::Log;
pub use log::{Entry, Lines};

const FOLDER: &str = "frames";

/// One run's log, with the logs that were there before it.
pub struct Ledger {
    log: Mutex<File>,
    /// How the names start of this script's logs of the very same frames.
    selection_prefix: String,
    pub own_logs: Vec<PathBuf>,
    /// The logs of other scripts that share the folder.
    pub other_logs: Vec<PathBuf>,
}

/// Starts the hash of a file that is called `name` within OUT.
pub fn hasher(name: &str) -> Xxh3Default {
    let mut hasher = Xxh3Default::new();
    hasher.update(name.as_bytes());
    hasher
}

/// The hash that the ledger would have for a file as it is now.
pub fn hash_on_disk(out: &Path, name: &str) -> io::Result<u128> {
    hash_file(&out.join(name), hasher(name))
}

pub fn entries_of(logs: &[PathBuf]) -> impl Iterator<Item = Entry> {
    logs.iter().filter_map(|path| Log::open(path)).flat_map(Log::entries)
}

fn logs_in(out: &Path) -> Vec<PathBuf> {
    entries(&state_root(out).join(FOLDER)).collect()
}

/// The hash of every file that any script is known to have written in `out`.
pub fn hashes_in(out: &Path) -> HashSet<u128> {
    entries_of(&logs_in(out)).map(|entry| entry.hash).collect()
}

impl Ledger {
    pub fn begin(output: &Output) -> io::Result<Self> {
        let folder = state_folder(&output.folder, FOLDER)?;
        let mut selection = Xxh3Default::new();
        for frame in &output.frames {
            selection.update(&frame.0.to_le_bytes());
        }
        let owner_prefix = format!("{:016x}-", output.owner());
        let selection_prefix = format!("{owner_prefix}{:08x}-", selection.digest() as u32);
        let (own_logs, other_logs) =
            entries(&folder).partition(|log| name_of(log).starts_with(&owner_prefix));

        let (mut log, _) = tempfile::Builder::new()
            .prefix(&selection_prefix)
            .make_in(&folder, |path| File::create_new(path))?
            .keep()?;
        Lines::header().move_to(&mut log)?;
        Ok(Self { log: Mutex::new(log), selection_prefix, own_logs, other_logs })
    }

    /// Writes out `lines`, and clears them.
    pub fn append(&self, lines: &mut Lines) -> io::Result<()> {
        lines.move_to(&mut self.log.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Replaces the older logs of frames that have just been written, and returns the side files
    /// that only those frames' older versions included.
    pub fn finish(self, output: &Output) -> io::Result<HashSet<Entry>> {
        let has_side_files = output.folder.join(SIDE_FOLDER).exists();
        let mut unneeded = HashSet::new();
        for path in &self.own_logs {
            // A run beside this one may have replaced the log already.
            let Some(mut older) = self.read_if_outdated(path, output, has_side_files) else {
                continue;
            };
            self.append(&mut older.kept_lines)?;
            unneeded.extend(older.side_files);
            let _ = fs::remove_file(path);
        }
        self.append(&mut Lines::end())?;

        if !unneeded.is_empty() {
            let logs = logs_in(&output.folder);
            let listed: HashSet<String> = entries_of(&logs).map(|entry| entry.name).collect();
            unneeded.retain(|entry| !listed.contains(&entry.name));
        }
        Ok(unneeded)
    }

    /// What this run must take over of an older log, or `None` if that log is to stay.
    fn read_if_outdated(
        &self,
        path: &Path,
        output: &Output,
        has_side_files: bool,
    ) -> Option<OlderLog> {
        let is_covered = output.is_whole() || name_of(path).starts_with(&self.selection_prefix);
        // This is asked before the log is read, so that no line can be added in between.
        let is_finished = log::is_finished(path);
        let log = match Log::open(path) {
            Some(log) if log.is_from_a_later_kf() => return None,
            Some(log) if has_side_files => log,
            // There are no side files to keep track of, so a log that is covered can simply go.
            _ => return if is_covered { Some(OlderLog::default()) } else { None },
        };

        let has_places = log.has_places();
        let older = OlderLog::read(log, |digits| is_written(output, digits));
        // A log that is still growing would lose its later lines. One without places can go only
        // if nothing of it needs to be kept.
        let can_be_taken_over = if has_places { is_finished } else { older.kept_lines.is_empty() };
        if is_covered || (older.has_rewritten_frames && can_be_taken_over) {
            Some(older)
        } else {
            None
        }
    }
}

/// Whether this run answers for the frame with these digits. A whole run answers for all.
fn is_written(output: &Output, digits: &str) -> bool {
    let frame = output.naming.frame_with_digits(digits);
    output.is_whole() || frame.is_some_and(|frame| output.frames.binary_search(&frame).is_ok())
}

/// What is left of a log once some of its frames have been written again.
#[derive(Default)]
struct OlderLog {
    has_rewritten_frames: bool,
    /// The lines of its other frames, with those of the side files that they include.
    kept_lines: Lines,
    side_files: HashSet<Entry>,
}

impl OlderLog {
    fn read(log: Log, is_rewritten: impl Fn(&str) -> bool) -> Self {
        let mut older = Self::default();
        // The side files that have taken a place since the last frame that was kept.
        let mut newly_placed = BTreeMap::new();
        for entry in log.entries() {
            if entry.is_side_file() {
                if let Some(place) = entry.place {
                    newly_placed.insert(place, entry.clone());
                }
                older.side_files.insert(entry);
            } else if is_rewritten(&entry.name) {
                older.has_rewritten_frames = true;
            } else {
                while let Some((place, side_file)) = newly_placed.pop_first() {
                    older.kept_lines.add_side_file(&side_file.name, side_file.hash, place);
                }
                older.kept_lines.add_frame(&entry.name, entry.hash);
            }
        }
        older
    }
}
