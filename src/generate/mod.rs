//! The main job: one scene file for each frame.

mod ledger;
mod naming;
mod surplus;
mod writer;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, bail};

use crate::diagnostic::Diagnostic;
use crate::files::{Staging, entries, folder_of, name_of, real_path};
use crate::frames::Frame;
use crate::interrupt;
use crate::pov::{Library, Surveyor};
use crate::project::Project;
use ledger::Ledger;
pub use naming::{Naming, Pattern};
use writer::Writer;

/// Some of a project's frames, and where they go.
pub struct Output<'a> {
    pub project: &'a Project,
    /// In order.
    pub frames: &'a [Frame],
    pub folder: &'a Path,
    pub naming: Naming,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub written: usize,
    pub unchanged: usize,
    pub removed: usize,
}

impl Output<'_> {
    /// Tells this script's files from those of others in the same folder, even after both move.
    ///
    /// A new FILENUMBER or `--name` makes a new owner: KF.jar's users add one shot after another
    /// by editing a single Script.kfs.
    pub fn owner(&self) -> u64 {
        let script = real_path(&self.project.script.source.path);
        let relative = pathdiff::diff_paths(&script, real_path(self.folder)).unwrap_or(script);
        let identity = format!("{}\n{}", relative.display(), self.naming.identity());
        xxhash_rust::xxh3::xxh3_64(identity.as_bytes())
    }

    /// Writes the frames on rayon's threads, telling `progress` how many more are done.
    pub fn generate(&self, progress: &(dyn Fn(usize) + Sync)) -> Result<Tally> {
        let (existing, mut strays) = self.survey_folder();
        if !strays.is_empty() || existing.contains(&true) {
            let inputs = self.inputs_in_folder();
            if let Some(name) = inputs.iter().find(|name| self.naming.frame_of(name).is_some()) {
                bail!(
                    Diagnostic::error(format!(
                        "a frame would overwrite {}, which the animation reads",
                        self.folder.join(name).display()
                    ))
                    .help("Choose another folder, or another `--name`.")
                );
            }
            strays.retain(|name| !inputs.contains(name));
        }

        let _tidy_first = interrupt::defer();
        let cannot_write = || format!("cannot write in the folder {}", self.folder.display());
        fs::create_dir_all(self.folder).with_context(cannot_write)?;
        let staging = Staging::in_output(self.folder).with_context(cannot_write)?;
        let ledger = Ledger::begin(self).with_context(cannot_write)?;
        let removed = surplus::remove(self, &ledger, &strays)?;

        // Small batches keep the threads level, and the ledger close behind the files.
        let batch = (1 << 18) / self.project.template.source.bytes().len().max(1);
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
        ledger.finish();
        Ok(Tally { written, unchanged: self.frames.len() - written, removed })
    }

    /// Which frames already have a file, and the other files that are named like frames.
    fn survey_folder(&self) -> (Vec<bool>, Vec<String>) {
        let mut existing = vec![false; self.project.timeline().timing.frames as usize];
        let mut strays = Vec::new();
        for path in entries(self.folder) {
            let name = name_of(&path);
            match self.naming.frame_of(name) {
                Some(frame) => existing[frame.index()] = true,
                None if self.naming.digits_in(name).is_some() => strays.push(name.to_owned()),
                None => {}
            }
        }
        (existing, strays)
    }

    /// The names of the files in the output folder that the animation reads.
    pub fn inputs_in_folder(&self) -> HashSet<String> {
        let template = &self.project.template;
        let reach = Surveyor::new(Library::only(folder_of(&template.source.path)))
            .survey(template.source.bytes());
        let folder = real_path(self.folder);
        let existing = self.project.inputs.iter().chain(&reach.files).filter(|path| path.exists());
        // Replacing a link would hurt as much as replacing the file behind it.
        let both_ends = |path: &PathBuf| {
            [real_path(path), real_path(folder_of(path)).join(path.file_name().unwrap_or_default())]
        };
        existing
            .flat_map(both_ends)
            .filter(|path| path.parent() == Some(&folder))
            .filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
            .collect()
    }
}
