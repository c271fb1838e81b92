//! The main job: one scene file for each frame.

use std::cell::LazyCell;
use std::fs;
use std::ops::AddAssign;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result};

use super::guard::{FolderGuard, Guard};
use super::ledger::{self, Ledger};
use super::writer::Writer;
use super::{Output, surplus};
use crate::diagnostic::Diagnostic;
use crate::files::{Staging, entries, name_of, real_path};
use crate::frames::Frame;
use crate::interrupt;

/// A thread takes about this many bytes of frames at a time. Small batches keep the threads level,
/// and the ledger close behind the files.
const BATCH_BYTES: usize = 256 * 1024;
const LONGEST_BATCH: usize = 64;

/// How many frames' files a run has written, left as they were, and removed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub written: usize,
    pub unchanged: usize,
    pub removed: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.written += other.written;
        self.unchanged += other.unchanged;
        self.removed += other.removed;
    }
}

/// The files in an output's folder that are named like its frames.
struct ExistingFiles {
    /// Whether each of the project's frames has a file.
    has_file: Vec<bool>,
    /// The names whose numbers belong to no frame, or have another width.
    strays: Vec<String>,
}

/// The frames that are yet to be written, which the threads take in batches.
struct Batches<'a> {
    all: Vec<&'a [Frame]>,
    next: AtomicUsize,
}

/// Writes an output's frames on rayon's threads, telling `progress` how many more are done.
pub(super) fn generate(
    output: &Output,
    guard: &Guard<'_>,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Tally> {
    check_frames_are_no_steps(output)?;
    let mut existing = ExistingFiles::of(output);
    if !existing.strays.is_empty() || existing.has_file.contains(&true) {
        let folder_guard = guard.for_folder(output, &output.folder);
        check_replacing_frames(output, &existing, &folder_guard)?;
        existing.strays.retain(|name| folder_guard.allows_removing(name));
    }

    let _tidy_first = interrupt::defer();
    fs::create_dir_all(&output.folder).with_context(|| cannot_write(output))?;
    let staging = Staging::in_output(&output.folder).with_context(|| cannot_write(output))?;
    let ledger = Ledger::begin(output).with_context(|| cannot_write(output))?;
    let removed = surplus::remove_frames(output, &ledger, &existing.strays)?;

    let batches = Batches::of(output);
    let counts = rayon::broadcast(|thread| {
        let own_staging = staging.path().join(thread.index().to_string());
        let count = write_batches(output, &batches, &existing, &ledger, &own_staging, progress);
        if count.is_err() {
            batches.abandon();
        }
        count
    });
    let written = counts.into_iter().sum::<Result<usize>>()?;

    let unneeded = ledger.finish(output).with_context(|| cannot_write(output))?;
    surplus::remove_side_files(output, guard, &unneeded);
    Ok(Tally { written, unchanged: output.frames.len() - written, removed })
}

/// Frames that fit the pattern of the steps would be taken for more steps by the next run.
fn check_frames_are_no_steps(output: &Output) -> Result<(), Diagnostic> {
    if let Some(pattern) = output.project.step_pattern()
        && real_path(&pattern.folder) == real_path(&output.folder)
        && pattern.fits(&output.naming.name(Frame(1)))
    {
        let error =
            Diagnostic::error("the frames would lie among the steps, and be taken for more");
        return Err(error.help("Choose another folder, or another name."));
    }
    Ok(())
}

/// Fails as [`generate`] would if a frame were to replace an input, but writes nothing.
pub(super) fn check(output: &Output, guard: &Guard<'_>) -> Result<()> {
    check_frames_are_no_steps(output)?;
    let folder_guard = guard.for_folder(output, &output.folder);
    check_replacing_frames(output, &ExistingFiles::of(output), &folder_guard)
}

fn cannot_write(output: &Output) -> String {
    format!("cannot write in the folder {}", output.folder.display())
}

fn check_replacing_frames(
    output: &Output,
    existing: &ExistingFiles,
    guard: &FolderGuard,
) -> Result<()> {
    if guard.is_unneeded() {
        return Ok(());
    }
    let logged = LazyCell::new(|| ledger::hashes_in(&output.folder));
    for frame in (1..=output.project.frame_count()).map(Frame) {
        if existing.has_file[frame.index()] {
            let name = output.naming.name(frame);
            guard.check_replacing(&output.folder.join(&name), "a frame", || {
                ledger::hash_on_disk(&output.folder, &name).is_ok_and(|hash| logged.contains(&hash))
            })?;
        }
    }
    Ok(())
}

/// Does one thread's share, and returns how many files it had to write.
fn write_batches(
    output: &Output,
    batches: &Batches<'_>,
    existing: &ExistingFiles,
    ledger: &Ledger,
    staging: &Path,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<usize> {
    let mut writer = Writer::new(output, staging).with_context(|| cannot_write(output))?;
    while let Some(batch) = batches.take() {
        interrupt::check()?;
        let outcome = writer.write_all(batch, &existing.has_file);
        // The frames before a failure are on disk, so they go in the ledger too.
        let logged = ledger.append(&mut writer.lines);
        outcome?;
        logged.with_context(|| cannot_write(output))?;
        progress(batch.len());
    }
    Ok(writer.written)
}

impl ExistingFiles {
    fn of(output: &Output) -> Self {
        let mut has_file = vec![false; output.project.frame_count() as usize];
        let mut strays = Vec::new();
        for path in entries(&output.folder) {
            let name = name_of(&path);
            if let Some(frame) = output.naming.frame_of(name) {
                has_file[frame.index()] = true;
            } else if output.naming.digits_in(name).is_some() {
                strays.push(name.to_owned());
            }
        }
        Self { has_file, strays }
    }
}

impl<'a> Batches<'a> {
    fn of(output: &'a Output) -> Self {
        let frame_bytes = output.project.scene().main().bytes().len().max(1);
        let length = (BATCH_BYTES / frame_bytes).clamp(1, LONGEST_BATCH);
        Self { all: output.frames.chunks(length).collect(), next: AtomicUsize::new(0) }
    }

    fn take(&self) -> Option<&'a [Frame]> {
        self.all.get(self.next.fetch_add(1, Relaxed)).copied()
    }

    /// Stops the other threads after the batches that they have.
    fn abandon(&self) {
        self.next.store(self.all.len(), Relaxed);
    }
}
