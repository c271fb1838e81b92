//! The main job: one scene file for each frame.

use std::cell::LazyCell;
use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result};

use super::ledger::{self, Ledger};
use super::writer::Writer;
use super::{Guard, Output, surplus};
use crate::files::{Staging, entries, hash_file, name_of};
use crate::frames::Frame;
use crate::interrupt;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub written: usize,
    pub unchanged: usize,
    pub removed: usize,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.written += other.written;
        self.unchanged += other.unchanged;
        self.removed += other.removed;
    }
}

pub(super) fn generate(
    output: &Output,
    guard: &Guard<'_>,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Tally> {
    output.generate(guard, progress)
}

impl Output {
    /// Writes the frames on rayon's threads, telling `progress` how many more are done.
    fn generate(&self, guard: &Guard<'_>, progress: &(dyn Fn(usize) + Sync)) -> Result<Tally> {
        let (existing, mut strays) = self.survey_folder();
        if !strays.is_empty() || existing.contains(&true) {
            let reads = guard.for_folder(self, &self.folder);
            let logged = LazyCell::new(|| ledger::hashes_in(&self.folder));
            let is_kfs = |name: &str| {
                hash_file(&self.folder.join(name), ledger::hasher(name))
                    .is_ok_and(|hash| logged.contains(&hash))
            };
            let present = (1..=self.project.frame_count())
                .map(Frame)
                .filter(|frame| existing[frame.index()] && !reads.is_unneeded());
            for name in present.map(|frame| self.naming.name(frame)) {
                reads.check_replacing(&self.folder.join(&name), "a frame", || is_kfs(&name))?;
            }
            strays.retain(|name| reads.allows_removing(name));
        }

        let _tidy_first = interrupt::defer();
        let cannot_write = || format!("cannot write in the folder {}", self.folder.display());
        fs::create_dir_all(&self.folder).with_context(cannot_write)?;
        let staging = Staging::in_output(&self.folder).with_context(cannot_write)?;
        let ledger = Ledger::begin(self).with_context(cannot_write)?;
        let removed = surplus::remove(self, &ledger, &strays)?;

        // Small batches keep the threads level, and the ledger close behind the files.
        let batch = (1 << 18) / self.project.scene().main().bytes().len().max(1);
        let batches: Vec<&[Frame]> = self.frames.chunks(batch.clamp(1, 64)).collect();
        let next = AtomicUsize::new(0);
        let work = |thread: usize| -> Result<usize> {
            let mut writer = Writer::new(self, &staging.path().join(thread.to_string()))
                .with_context(cannot_write)?;
            while let Some(batch) = batches.get(next.fetch_add(1, Relaxed)) {
                interrupt::check()?;
                let written = batch
                    .iter()
                    .try_for_each(|&frame| writer.write(frame, existing[frame.index()]));
                written.and(ledger.append(&mut writer.entries).with_context(cannot_write))?;
                progress(batch.len());
            }
            Ok(writer.written)
        };
        let stop_others = |_: &anyhow::Error| next.store(batches.len(), Relaxed);
        let counts = rayon::broadcast(|thread| work(thread.index()).inspect_err(stop_others));
        let written = counts.into_iter().sum::<Result<usize>>()?;
        surplus::remove_side_files(&self.folder, ledger.finish(&self.folder));
        Ok(Tally { written, unchanged: self.frames.len() - written, removed })
    }

    /// Which frames already have a file, and the other files that are named like frames.
    fn survey_folder(&self) -> (Vec<bool>, Vec<String>) {
        let mut existing = vec![false; self.project.frame_count() as usize];
        let mut strays = Vec::new();
        for path in entries(&self.folder) {
            let name = name_of(&path);
            match self.naming.frame_of(name) {
                Some(frame) => existing[frame.index()] = true,
                None if self.naming.digits_in(name).is_some() => strays.push(name.to_owned()),
                None => {}
            }
        }
        (existing, strays)
    }
}
