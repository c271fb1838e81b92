//! Some of a film's frames, and the output of each shot's source that they need.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use index_vec::IndexVec;

use super::generate::{self, generate};
use super::{Guard, NamePattern, Naming, Output, Tally};
use crate::frames::Frame;
use crate::project::{Film, ShotFrame, ShotSourceId};

/// What one run of kf is to make, and where.
#[derive(Clone)]
pub struct Production {
    pub film: Arc<Film>,
    /// The film's own frames, in order.
    pub frames: Vec<Frame>,
    /// OUT.
    pub folder: PathBuf,
    pub outputs: IndexVec<ShotSourceId, Output>,
}

impl Production {
    pub fn new(
        film: Arc<Film>,
        frames: Vec<Frame>,
        folder: PathBuf,
        pattern: Option<&NamePattern>,
    ) -> Self {
        let mut outputs = IndexVec::new();
        for (source, source_frames) in film.sources.iter().zip(film.source_frames(&frames)) {
            let is_in_out_itself = source.folder.is_empty();
            outputs.push(Output {
                project: Arc::clone(&source.project),
                frames: source_frames,
                folder: if is_in_out_itself { folder.clone() } else { folder.join(&source.folder) },
                naming: Naming::new(&source.project, pattern.cloned()),
            });
        }
        Self { film, frames, folder, outputs }
    }

    /// Narrows the outputs to these images, whatever frames of the film they are for.
    pub fn keep_only(&mut self, images: &[ShotFrame]) {
        let kept = self.film.by_source(images.iter().copied());
        for (output, frames) in self.outputs.iter_mut().zip(kept) {
            output.frames = frames;
        }
    }

    /// The frames of all the outputs, in order.
    pub fn shot_frames(&self) -> impl Iterator<Item = ShotFrame> {
        self.outputs.iter_enumerated().flat_map(|(source, output)| {
            output.frames.iter().map(move |&frame| ShotFrame { source, frame })
        })
    }

    pub fn shot_frame_count(&self) -> usize {
        self.outputs.iter().map(|output| output.frames.len()).sum()
    }

    /// Writes every frame's scene file, telling `progress` how many more are done.
    pub fn generate(&self, progress: &(dyn Fn(usize) + Sync)) -> Result<Tally> {
        let guard = Guard::new(&self.film);
        let mut tally = Tally::default();
        for output in self.outputs_to_write() {
            tally += generate(output, &guard, progress)?;
        }
        Ok(tally)
    }

    /// Fails if [`Self::generate`] would refuse to replace a file.
    pub fn check_frames(&self) -> Result<()> {
        let guard = Guard::new(&self.film);
        for output in self.outputs_to_write() {
            generate::check(output, &guard)?;
        }
        Ok(())
    }

    /// A shot with nothing to show needs no folder.
    fn outputs_to_write(&self) -> impl Iterator<Item = &Output> {
        let is_plain = self.film.as_plain().is_some();
        self.outputs.iter().filter(move |output| is_plain || !output.frames.is_empty())
    }
}
