//! Judges what each render read and wrote, which decides whether its product may be trusted.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};

use crate::dependencies::{FrameDependencies, NameResolution};
use crate::diagnostic::{Diagnostic, Report};
use crate::files::real_path;
use crate::platform;
use crate::pov::FilePurpose;
use crate::project::{Film, ShotFrame};
use crate::render::runner::Rendering;
use crate::render::setup::RenderSetup;

/// The error for a file that was saved while frames that read it were being rendered.
#[derive(Debug)]
pub struct FileChanged(PathBuf);

/// What the renders of one run have done to files.
#[derive(Default)]
pub struct FileCheck {
    /// The real paths of the files that they have changed.
    written: HashSet<PathBuf>,
    /// The images that no later run can use, under the reason.
    uncacheable: BTreeMap<String, Vec<ShotFrame>>,
}

impl FileCheck {
    /// What a render read. It fails if that includes a file which `will_be_replaced` by this run.
    pub fn reads_of(
        &mut self,
        setup: &RenderSetup,
        rendering: &Rendering,
        will_be_replaced: impl Fn(&Path) -> bool,
    ) -> Result<FrameDependencies> {
        let dependencies = setup.dependencies();
        let library = &setup.options().library;
        let mut reads = match &rendering.report {
            Some(report) => dependencies.reads_of(report),
            None => FrameDependencies::default(),
        };
        for name in &reads.written {
            self.note_written(&library.working_folder.join(name));
        }

        let mut has_state = !reads.written.is_empty();
        for read in &reads.files {
            let places = library.places(read.kind, &read.name);
            let Some(path) = places.into_iter().find(|path| path.exists()) else { continue };
            let path = real_path(&path);
            if self.written.contains(&path) {
                has_state = true;
            } else if read.kind.purpose != FilePurpose::Test && will_be_replaced(&path) {
                let message =
                    format!("an image would overwrite {}, which the scene reads", read.name);
                bail!(Diagnostic::error(message).help("Choose another folder, or another name."));
            }
        }

        let lacks_report = rendering.report.is_none()
            && dependencies
                .references
                .iter()
                .any(|reference| reference.resolution == NameResolution::Reported);
        if let Some(reason) = &dependencies.uncacheable_reason {
            reads.incomplete_reason = Some(reason.clone());
        } else if has_state {
            reads.incomplete_reason =
                Some("the scene writes files, which a later frame may read".into());
        } else if lacks_report {
            reads.incomplete_reason =
                Some("povray left no report of the files that the scene read".into());
        }
        Ok(reads)
    }

    /// Fails if the user has saved one of the files that the scene was planned from.
    pub fn check_unchanged(&self, setup: &RenderSetup) -> Result<(), FileChanged> {
        if setup.effects.is_prepared_by_command {
            return Ok(());
        }
        let changed = setup.project.finder().changed_files();
        match changed.into_iter().find(|path| !self.has_written(path)) {
            Some(path) => Err(FileChanged(path)),
            None => Ok(()),
        }
    }

    pub fn note_written(&mut self, path: &Path) {
        self.written.insert(real_path(path));
    }

    /// Whether a frame of this run has written the file.
    pub fn has_written(&self, path: &Path) -> bool {
        !self.written.is_empty() && self.written.contains(&real_path(path))
    }

    pub fn note_uncacheable(&mut self, reason: &str, images: Vec<ShotFrame>) {
        if !images.is_empty() {
            self.uncacheable.entry(reason.to_owned()).or_default().extend(images);
        }
    }

    /// Adds a warning for each reason why images will not be reused.
    pub fn add_warnings(&self, film: &Film, report: &mut Report) {
        for (reason, images) in &self.uncacheable {
            let frames = film.describe(images.iter().copied());
            let message = format!("every run renders {frames} afresh, because {reason}");
            report.push(Diagnostic::warning(message));
        }
    }
}

/// Fails if a file that the scene reported has been saved since its render `started`. kf first sees
/// such a file after povray has read it, so only its date can show that.
pub fn check_reported_files(
    setup: &RenderSetup,
    reads: &FrameDependencies,
    started: SystemTime,
) -> Result<(), FileChanged> {
    // No later run will trust the image in any case.
    if reads.incomplete_reason.is_some() {
        return Ok(());
    }
    for read in &reads.files {
        if let Some(path) = setup.project.finder().locate(read.kind, &read.name)
            && is_saved_since(&path, started)
        {
            return Err(FileChanged(path));
        }
    }
    Ok(())
}

fn is_saved_since(path: &Path, time: SystemTime) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    // A date in the future comes from another machine's clock, and proves nothing.
    let since_then = time..=SystemTime::now();
    metadata.is_file() && platform::changed_at(&metadata).is_some_and(|at| since_then.contains(&at))
}

impl fmt::Display for FileChanged {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.0.display();
        write!(formatter, "{path} changed during the render; run the same command again")
    }
}

impl std::error::Error for FileChanged {}
