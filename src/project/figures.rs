//! Reads each model and each clip's file once, however many lines name it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::Loader;
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::{Revisions, real_path};
use crate::model::{self, Model, is_model};
use crate::motion::{self, Playback, ReadOptions};
use crate::script::Script;
use crate::source::{Sources, Span};
use crate::timeline::ClipFile;

/// Each file that has been read, with whether its axes were left raw.
type Read = HashMap<(PathBuf, bool), Option<ClipFile>>;

/// A model, with the remarks on it.
type ReadModel = (Arc<Model>, Vec<Diagnostic>);

/// Models that have been read, for a program that loads the same script again and again.
#[derive(Debug, Default)]
pub struct ModelCache(Mutex<HashMap<(PathBuf, bool), (Revisions, ReadModel)>>);

impl ModelCache {
    fn read(&self, sources: &Sources, path: &Path, raw: bool) -> Result<ReadModel, Diagnostic> {
        let (key, kept) =
            ((real_path(path), raw), || self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let known = kept().get(&key).filter(|(files, _)| files.changed().next().is_none()).cloned();
        let (files, read) = known.map_or_else(
            || {
                let own = Sources::default();
                let read =
                    model::read(&own, path, raw).map(|(model, remarks)| (Arc::new(model), remarks));
                kept()
                    .extend(read.iter().map(|read| (key.clone(), (own.revisions(), read.clone()))));
                (own.revisions(), read)
            },
            |(files, read)| (files, Ok(read)),
        );
        sources.look_for_all(files);
        read
    }
}

impl Loader {
    /// What each MODEL line and each PLAY line names.
    pub(super) fn figures(
        &mut self,
        script: &Script,
        problems: &mut Problems,
    ) -> (Vec<Option<Arc<Model>>>, Vec<Option<ClipFile>>) {
        let (mut read, mut models, mut clips) = (Read::new(), Vec::new(), Vec::new());
        for line in script.models() {
            let found = self.find(&line.file, problems).and_then(|path| {
                let file = read.entry((real_path(&path), line.raw_axes));
                file.or_insert_with(|| {
                    self.model(&path, line.raw_axes, Some(line.file.span), problems)
                })
                .clone()
            });
            models.push(if let Some(ClipFile::Model(model)) = found { Some(model) } else { None });
        }
        for line in script.plays() {
            let path = line.file.as_ref().and_then(|file| self.find(file, problems));
            clips.push(path.and_then(|path| {
                read.entry((real_path(&path), false))
                    .or_insert_with(|| self.clip_file(&path, problems))
                    .clone()
            }));
        }
        (models, clips)
    }

    /// Only a model that is shown, by the line at `place`, gets remarks on its looks.
    fn model(
        &self,
        path: &Path,
        raw: bool,
        place: Option<Span>,
        problems: &mut Problems,
    ) -> Option<ClipFile> {
        let placed = |problem| place.into_iter().fold(problem, Diagnostic::at);
        let (model, remarks) =
            problems.note(self.models.read(&self.sources, path, raw).map_err(placed))?;
        problems.extend(remarks.into_iter().filter(|_| place.is_some()).map(placed));
        Some(ClipFile::Model(model))
    }

    pub fn clip_file(&mut self, path: &Path, problems: &mut Problems) -> Option<ClipFile> {
        if is_model(&path.to_string_lossy()) {
            return self.model(path, false, None, problems);
        }
        motion::read(&self.sources, path, &ReadOptions::default(), &mut self.report)
            .map(|clip| {
                let up = if clip.is_z_up() { glam::DVec3::Z } else { glam::DVec3::Y };
                let conversion = motion::Conversion::to_pov(clip.format, up);
                let rate = clip.rate;
                Playback::in_seconds(Arc::new(clip), conversion, rate)
            })
            .map(ClipFile::Recording)
    }
}
