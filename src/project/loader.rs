//! Reads a script and the files that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ini::{self, Origin};
use super::shots::LoadedShot;
use super::{CompiledScript, LoadOptions, PovrayContext, Project};
use super::{Film, ModelCache};
use crate::diagnostic::{Diagnostic, Problems, Report};
use crate::files::{MIB, name_of};
use crate::frames::MOST_FRAMES;
use crate::pov::split_section;
use crate::scene::{SceneFiles, bind};
use crate::script::{Keyword, Script, Surroundings};
use crate::source::{Source, Sources, Spanned, Unsaved};
use crate::survey::Finder;
use crate::timeline::{Graph, Inputs, Loaded, PartialTimeline, compile};

pub const LARGEST_SCRIPT: u64 = 64 * MIB;

/// One attempt at loading. Its methods give `None` only with an error in the report.
#[derive(Debug, Default)]
pub struct Loader {
    pub report: Report,
    /// Every file that was read or looked for, whether or not loading succeeded.
    pub sources: Arc<Sources>,
    pub(super) models: Arc<ModelCache>,
    /// A film must not load a film, which might be itself.
    pub(super) is_for_shot: bool,
}

struct Compiled {
    script: Script,
    origin: Option<Origin>,
    /// Those of a film.
    shots: Option<Vec<LoadedShot>>,
    draft: PartialTimeline,
    problems: Problems,
}

/// A script as far as it could be compiled, for an editor.
pub struct Sketch {
    pub script: Script,
    pub graph: Graph,
    /// The scene, if it could be found, and the files of the user's that it includes.
    pub scene_files: Vec<Arc<Source>>,
}

impl Loader {
    pub fn with(unsaved: Unsaved, models: Arc<ModelCache>) -> Self {
        Self { sources: Arc::new(Sources::with_unsaved(unsaved)), models, ..Self::default() }
    }

    /// Compiles a script, errors or not. Only `with_scene` does it open the scene.
    pub fn sketch(&mut self, path: &Path, with_scene: bool) -> Option<Sketch> {
        let source = self.read_script(path)?;
        let Compiled { script, origin, draft, problems, .. } =
            self.compile_settled(path, &source, &LoadOptions::default(), with_scene);
        self.report.add(&self.sources, source.id, problems);
        let files = |origin: Origin| {
            let finder = Arc::new(Finder::new(origin.options, Arc::clone(&self.sources)));
            Some(SceneFiles::new(self.read_scene(&origin.scene).ok()?, finder).users_own())
        };
        Some(Sketch {
            script,
            graph: draft.graph,
            scene_files: origin.filter(|_| with_scene).and_then(files).unwrap_or_default(),
        })
    }

    /// As [`Self::script`], but `--set` may name what only the scene declares.
    pub fn script_of_scene(
        &mut self,
        path: &Path,
        options: &LoadOptions,
    ) -> Option<CompiledScript> {
        let source = self.read_script(path)?;
        let Compiled { script, draft, problems, .. } =
            self.compile_settled(path, &source, options, true);
        self.finish(source, script, draft, problems, false)
    }

    /// Loads a script, or a folder's `Script.kfs`, without its template.
    pub fn script(&mut self, path: &Path, options: &LoadOptions) -> Option<CompiledScript> {
        let source = self.read_script(path)?;
        let Compiled { script, draft, problems, .. } =
            self.compile_settled(path, &source, options, false);
        self.finish(source, script, draft, problems, false)
    }

    /// Loads a film, or an ordinary script as a film with no cuts.
    pub fn film(&mut self, path: &Path, options: &LoadOptions) -> Option<Film> {
        let source = self.read_script(path)?;
        let mut compiled = self.compile_settled(path, &source, options, true);
        let Some(shots) = compiled.shots.take() else {
            let project = self.bind(source, compiled, options)?;
            let blur = options.blur.apply(project.script.written.blurs().last().copied());
            return Some(project.with_blur(blur).into());
        };
        let (file, Compiled { script, draft, problems, .. }) = (source.id, compiled);
        let script = self.finish(source, script, draft, problems, true)?;
        Film::new(Arc::new(script), shots)
            .map_err(|error| self.report.add(&self.sources, file, error))
            .ok()
    }

    /// Loads a film and checks every frame of it.
    pub fn whole_film(&mut self, path: &Path, options: &LoadOptions) -> Option<Film> {
        let film = self.film(path, options)?;
        film.audit(&film.timing().all_frames().collect::<Vec<_>>(), &mut self.report);
        (self.report.errors == 0).then_some(film)
    }

    /// Loads an ordinary script, as a shot must be.
    pub(super) fn project(&mut self, path: &Path, options: &LoadOptions) -> Option<Project> {
        let source = self.read_script(path)?;
        let compiled = self.compile_settled(path, &source, options, true);
        self.bind(source, compiled, options)
    }

    fn bind(
        &mut self,
        source: Arc<Source>,
        compiled: Compiled,
        options: &LoadOptions,
    ) -> Option<Project> {
        let Compiled { script, origin, shots, draft, mut problems } = compiled;
        if script.source.is_none() && shots.is_none() {
            script.report_missing(Keyword::Source, &mut problems);
        }
        let bound = origin.zip(script.source.as_ref()).and_then(|(origin, name)| {
            let scene = problems
                .note(self.read_scene(&origin.scene).map_err(|error| error.at(name.span)))?;
            let first_file_number = origin.frames().map_or(1, |_| origin.first_number().into());
            let numbering = origin.numbering(draft.timing.frames);
            if numbering.subset.as_ref().is_some_and(|subset| subset.last().is_none()) {
                problems.push(
                    Diagnostic::warning("this INI file's subset holds no frames").at(name.span),
                );
            }
            let finder = Arc::new(Finder::new(origin.options, Arc::clone(&self.sources)));
            let inputs: Vec<PathBuf> =
                self.sources.revisions().paths().map(Path::to_owned).collect();
            Some((
                bind(scene, finder, &script, &draft, options.binding, &mut problems),
                numbering,
                first_file_number,
                inputs,
            ))
        });
        let file_number = script.file_number;
        let compiled = self.finish(source, script, draft, problems, true)?;
        let (binding, numbering, first_file_number, mut inputs) = bound?;
        inputs.extend(compiled.sounds.iter().map(|sound| sound.path.clone()));
        let first_file_number = file_number.map_or(first_file_number, |number| number.value);
        Some(Project {
            script: Arc::new(compiled),
            binding: Arc::new(binding),
            retiming: None,
            shutter: None,
            numbering,
            first_file_number,
            inputs,
        })
    }

    /// Opens a scene, or the one that an INI file names, with no script.
    pub fn scene(&mut self, path: &Path) -> Result<(Arc<Source>, Arc<Finder>), Diagnostic> {
        let (written, context) = (path.to_string_lossy(), PovrayContext::default());
        let (file, section) = split_section(&written);
        let from_ini = ini::is_ini(&written)
            .then(|| Origin::of_ini(file.as_ref(), section, &context))
            .flatten()
            .transpose()?;
        let origin = from_ini.unwrap_or_else(|| Origin::of_scene(path.to_owned(), &context));
        Ok((
            self.read_scene(&origin.scene)?,
            Arc::new(Finder::new(origin.options, Arc::clone(&self.sources))),
        ))
    }

    fn finish(
        &mut self,
        source: Arc<Source>,
        script: Script,
        draft: PartialTimeline,
        mut problems: Problems,
        has_scene: bool,
    ) -> Option<CompiledScript> {
        let sounds =
            if has_scene { self.sounds(&script, &draft.timing, &mut problems) } else { Vec::new() };
        let timeline = draft.finish(&mut problems);
        let fonts = timeline
            .as_ref()
            .filter(|_| has_scene)
            .map(|timeline| self.fonts(timeline, &mut problems));
        self.report.add(&self.sources, source.id, problems);
        let timeline = timeline.filter(|_| self.report.errors == 0)?;
        Some(CompiledScript {
            source,
            sources: Arc::clone(&self.sources),
            timeline,
            written: script,
            sounds,
            fonts: fonts.unwrap_or_default(),
        })
    }

    /// With no FRAMES, the length comes from other files. A script that does arithmetic with `end`
    /// is then compiled twice: once to find it, and once to use it.
    fn compile_settled(
        &mut self,
        path: &Path,
        source: &Source,
        options: &LoadOptions,
        has_scene: bool,
    ) -> Compiled {
        let earlier = self.report.clone();
        let mut compiled = self.compile(path, source, options, has_scene, None);
        if compiled.script.frames.is_none() && compiled.draft.timing.script_frames < MOST_FRAMES {
            let frames = compiled.draft.timing.script_frames;
            if compiled.script.constants.is_end_used() {
                self.report = earlier;
                compiled = self.compile(path, source, options, has_scene, Some(frames));
                if compiled.draft.timing.script_frames != frames {
                    compiled.script.report_missing(Keyword::Frames, &mut compiled.problems);
                }
            }
            compiled.script.constants.set_end(frames);
        }
        compiled
    }

    fn compile(
        &mut self,
        path: &Path,
        source: &Source,
        options: &LoadOptions,
        has_scene: bool,
        frames: Option<u32>,
    ) -> Compiled {
        let mut problems = Problems::default();
        let includes = self.includes(source, &mut problems);
        let mut script = Script::parse(
            source.text(),
            &Surroundings { includes: &includes, sets: &options.sets, frames },
            &mut problems,
        );
        if script.source.is_none() && ini::is_ini(name_of(path)) {
            // An INI file stands for a script that has it as its SOURCE.
            (script, problems) = Default::default();
            script.source = Some(source.span(0, 0).holding(name_of(path).to_owned()));
        }
        let is_ini = script.source.as_ref().is_some_and(|name| ini::is_ini(&name.value));
        let needed =
            script.source.as_ref().filter(|_| has_scene || (is_ini && script.frames.is_none()));
        let origin = needed.and_then(|name| self.origin(&script, name, options, &mut problems));
        let shots = self.shots(&source.path, &script, options, &mut problems);
        // A shot that failed has had its error.
        let film_length =
            shots.as_ref().map(|shots| shots.last().map_or(1, |last| last.shot.end as u32 - 1));
        let (models, clip_files) = self.figures(&script, &mut problems);
        let clips = script.motions().map(|line| {
            let file = self.find(&line.file, &mut problems)?;
            crate::motion::read(&self.sources, &file, &line.reading, &mut self.report)
        });
        let inputs = Inputs {
            recordings: paired(script.motions(), clips.collect()),
            models: paired(script.models(), models),
            plays: paired(script.plays(), clip_files),
            tables: paired(script.tables(), self.tables(&script, &mut problems)),
            has_scene: has_scene && shots.is_none(),
            eases: &options.eases,
            // An INI file that failed has had its error.
            frames: origin.as_ref().map_or(film_length.or(is_ini.then_some(1)), Origin::frames),
            fps: options.fps,
            sets: &options.sets,
        };
        let draft = compile(&script, inputs, &mut problems);
        Compiled { script, origin, shots, draft, problems }
    }

    fn origin(
        &mut self,
        script: &Script,
        name: &Spanned<String>,
        options: &LoadOptions,
        problems: &mut Problems,
    ) -> Option<Origin> {
        if !ini::is_ini(&name.value) {
            return Some(Origin::of_scene(self.find(name, problems)?, &options.povray));
        }
        let (file, section) = split_section(&name.value);
        let path = self.find(&name.span.holding(file.to_owned()), problems)?;
        // Any text may be a template, even an INI file, and is one if it has placeholders.
        let text = self.sources.read_text(&path, LARGEST_SCRIPT).ok();
        let words = || {
            text.iter()
                .flat_map(|text| text.text().whole.lines())
                .filter_map(|line| line.split(';').next()?.split_once('='))
                .map(|(_, value)| value.trim())
        };
        let has_placeholders =
            script.tracks().any(|line| words().any(|value| value == line.name().value));
        let origin =
            (!has_placeholders).then(|| Origin::of_ini(&path, section, &options.povray)).flatten();
        let origin = problems.note(origin.transpose().map_err(|error| error.at(name.span)))?;
        if origin.as_ref().and_then(Origin::frames).is_some_and(|frames| frames > MOST_FRAMES) {
            problems.push(
                Diagnostic::error(format!("this has more than the limit of {MOST_FRAMES} frames"))
                    .at(name.span),
            );
            return None;
        }
        if origin.is_none() && script.frames.is_none() && script.statements.is_empty() {
            problems.push(
                Diagnostic::error("this INI file names no scene")
                    .at(name.span)
                    .help("add a line such as `Input_File_Name=scene.pov`"),
            );
            return None;
        }
        Some(origin.unwrap_or_else(|| Origin::of_scene(path, &options.povray)))
    }
}

fn paired<'a, Line, File>(
    lines: impl Iterator<Item = &'a Line>,
    files: Vec<Option<File>>,
) -> Vec<Loaded<'a, Line, File>> {
    lines.zip(files).map(|(line, file)| Loaded { line, file }).collect()
}
