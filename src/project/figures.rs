//! Reads the files that MODEL and PLAY lines name: each once, however many lines name it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::context::LoadContext;
use super::recordings::read_recording;
use crate::diagnostic::{Diagnostic, Problems};
use crate::file_type::FileType;
use crate::files::{Revisions, folder_of, locate, real_path};
use crate::model::{Model, ModelAxes, UpAxis, read_model};
use crate::play::choose_animations;
use crate::script::{ModelLine, PlayLine, Script};
use crate::source::{Sources, Span};
use crate::timeline::{Loaded, PlaySource};

/// What tells one reading of a model from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct ModelKey {
    real_path: PathBuf,
    axes: ModelAxes,
    up: Option<UpAxis>,
}

#[derive(Clone, Debug)]
struct CachedModel {
    model: Arc<Model>,
    /// The warnings and notes about what is left out of its looks.
    remarks: Vec<Diagnostic>,
    /// The files that it was read from, as they were then.
    files: Revisions,
}

/// Models that have been read, for a program that loads the same script again and again.
#[derive(Debug, Default)]
pub struct ModelCache(Mutex<HashMap<ModelKey, CachedModel>>);

impl ModelCache {
    /// Reads a model, unless none of its files has changed. Either way, they are noted in
    /// `sources`.
    fn read(
        &self,
        sources: &Sources,
        path: &Path,
        key: &ModelKey,
    ) -> Result<CachedModel, Diagnostic> {
        if let Some(cached) = self.lock().get(key)
            && cached.files.changed().next().is_none()
        {
            sources.look_for_all(cached.files.clone());
            return Ok(cached.clone());
        }

        let own_sources = Sources::default();
        let loaded = read_model(&own_sources, path, key.axes, key.up);
        sources.look_for_all(own_sources.revisions());
        let loaded = loaded?;
        let cached = CachedModel {
            model: Arc::new(loaded.model),
            remarks: loaded.remarks,
            files: own_sources.revisions(),
        };
        self.lock().insert(key.clone(), cached.clone());
        Ok(cached)
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<ModelKey, CachedModel>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Each MODEL line and each PLAY line of a script, with what it names.
pub struct FigureFiles<'a> {
    pub models: Vec<Loaded<'a, ModelLine, Arc<Model>>>,
    pub plays: Vec<Loaded<'a, PlayLine, PlaySource>>,
}

/// Reads what a script's MODEL and PLAY lines name.
pub fn read_figure_files<'a>(
    script: &'a Script,
    context: &mut LoadContext<'_>,
    problems: &mut Problems,
) -> FigureFiles<'a> {
    let mut reader = FigureReader { context, problems, models: HashMap::new() };
    let mut models = Vec::new();
    for line in script.models() {
        models.push(Loaded { line, file: reader.shown_model(line) });
    }

    let figures = declared_figures(script, &models);
    let mut plays = Vec::new();
    for line in script.plays() {
        plays.push(Loaded { line, file: reader.play_source(line, &figures) });
    }
    FigureFiles { models, plays }
}

/// Each name that a PLAY can give as its figure, with the figure's model if it has one.
type DeclaredFigures<'a> = HashMap<&'a str, Option<&'a Model>>;

fn declared_figures<'a>(
    script: &'a Script,
    models: &'a [Loaded<'_, ModelLine, Arc<Model>>],
) -> DeclaredFigures<'a> {
    let mut figures = DeclaredFigures::new();
    for line in script.bones() {
        figures.insert(&line.name.value, None);
    }
    for line in script.motions() {
        figures.insert(&line.name.value, None);
    }
    for Loaded { line, file } in models {
        figures.insert(&line.name.value, file.as_deref());
    }
    figures
}

/// The models that one script's lines have read so far. One that failed is kept as `None`, so
/// that its error is reported once.
struct FigureReader<'a, 'c> {
    context: &'a mut LoadContext<'c>,
    problems: &'a mut Problems,
    models: HashMap<ModelKey, Option<Arc<Model>>>,
}

impl FigureReader<'_, '_> {
    fn shown_model(&mut self, line: &ModelLine) -> Option<Arc<Model>> {
        let path = self.context.files.find(&line.file, self.problems)?;
        let axes = if line.raw_axes { ModelAxes::Raw } else { ModelAxes::Pov };
        let up = line.z_up.map(|z_up| if z_up { UpAxis::Z } else { UpAxis::Y });
        self.model(&path, axes, up, Some(line.file.span))
    }

    fn play_source(
        &mut self,
        line: &PlayLine,
        figures: &DeclaredFigures<'_>,
    ) -> Option<PlaySource> {
        if !self.names_file(line, figures) {
            return Some(PlaySource::OwnClip);
        }
        let path = self.context.files.find(&line.source, self.problems)?;
        if FileType::from_name(&path) == Some(FileType::Gltf) {
            let axes = if line.recording.raw_axes { ModelAxes::Raw } else { ModelAxes::Pov };
            self.model(&path, axes, None, None).map(PlaySource::Model)
        } else {
            read_recording(&path, &line.recording.reading, self.context).map(PlaySource::Recording)
        }
    }

    /// Whether a PLAY line names a file, and not one of its figure's own clips.
    ///
    /// A name that claims a type of file settles it. Any other is a file only if the figure has no
    /// such clip and the file exists, and then its content tells its type.
    fn names_file(&self, line: &PlayLine, figures: &DeclaredFigures<'_>) -> bool {
        let name = &line.source.value;
        // A table of joints may well be called `take.xyz`.
        if let Some(file_type) = FileType::from_name(name)
            && !matches!(file_type, FileType::Trajectory | FileType::Sound | FileType::Subtitles)
        {
            return file_type.may_hold_clips();
        }
        // With no such figure, the line may be a note that happens to mention a file.
        let Some(own_model) = figures.get(line.figure.value.as_str()) else { return false };
        if own_model.is_some_and(|model| choose_animations(model, name).is_some()) {
            return false;
        }

        let sources = self.context.files.sources();
        let script = sources.path(line.source.span.file);
        let folder = folder_of(&script);
        sources.look_for(&folder.join(name));
        locate(folder, name).is_some_and(|found| found.path.is_file())
    }

    /// Only a model that is shown, by the line at `shown_at`, gets remarks on its looks.
    fn model(
        &mut self,
        path: &Path,
        axes: ModelAxes,
        up: Option<UpAxis>,
        shown_at: Option<Span>,
    ) -> Option<Arc<Model>> {
        let key = ModelKey { real_path: real_path(path), axes, up };
        if let Some(known) = self.models.get(&key) {
            return known.clone();
        }

        let read = self.context.cache.models.read(self.context.files.sources(), path, &key);
        let read = match shown_at {
            Some(span) => self.problems.note(read.map_err(|error| error.at(span))),
            None => self.problems.note(read),
        };
        if let Some(cached) = &read
            && let Some(span) = shown_at
        {
            for remark in &cached.remarks {
                self.problems.push(remark.clone().at(span));
            }
        }

        let model = read.map(|cached| cached.model);
        self.models.insert(key, model.clone());
        model
    }
}
