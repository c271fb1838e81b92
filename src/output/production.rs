//! Some of a film's frames, and the output of each source that they need.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use index_vec::IndexVec;

use super::{NamePattern, Naming, Output, Tally};
use crate::frames::Frame;
use crate::project::{Film, ShotFrame, ShotSource, ShotSourceId};

pub struct Production {
    pub film: Arc<Film>,
    /// The film's own, in order.
    pub frames: Vec<Frame>,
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
        let output = |(source, frames): (&ShotSource, Vec<Frame>)| Output {
            project: Arc::clone(&source.project),
            frames,
            folder: if source.folder.is_empty() {
                folder.clone()
            } else {
                folder.join(&source.folder)
            },
            naming: Naming::new(&source.project, pattern.cloned()),
        };
        let outputs = film.sources.iter().zip(film.source_frames(&frames)).map(output).collect();
        Self { film, frames, folder, outputs }
    }

    /// Narrows it to these stills, whatever frames of the film they are for.
    pub fn keep_only(&mut self, stills: &[ShotFrame]) {
        for (output, frames) in
            self.outputs.iter_mut().zip(self.film.by_source(stills.iter().copied()))
        {
            output.frames = frames;
        }
    }

    /// In order.
    pub fn shot_frames(&self) -> impl Iterator<Item = ShotFrame> {
        self.outputs.iter_enumerated().flat_map(|(source, output)| {
            output.frames.iter().map(move |&frame| ShotFrame { source, frame })
        })
    }

    pub fn shot_frame_count(&self) -> usize {
        self.outputs.iter().map(|output| output.frames.len()).sum()
    }

    pub fn generate(&self, progress: &(dyn Fn(usize) + Sync)) -> Result<Tally> {
        let is_wanted =
            |output: &&Output| !output.frames.is_empty() || self.film.as_plain().is_some();
        let mut sum = Tally::default();
        for output in self.outputs.iter().filter(is_wanted) {
            let Tally { written, unchanged, removed } = output.generate(progress)?;
            sum = Tally {
                written: sum.written + written,
                unchanged: sum.unchanged + unchanged,
                removed: sum.removed + removed,
            };
        }
        Ok(sum)
    }
}
