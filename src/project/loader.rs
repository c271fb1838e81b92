//! The ways to load a script, from just reading it to checking every frame of a film.

use std::path::Path;
use std::sync::Arc;

use super::cache::LoadCache;
use super::compilation::Compilation;
use super::context::LoadContext;
use super::files::ProjectFiles;
use super::film::Film;
use super::implied_script::script_for;
use super::layout_probe::LayoutProbe;
use super::pipeline::{LoadPurpose, compile_script};
use super::scene_setup::SceneSetup;
use super::scene_space::{SceneSpace, measure_scene};
use super::{CompiledScript, LoadOptions, default_out};
use crate::dependencies::FileFinder;
use crate::diagnostic::{Diagnostic, Report};
use crate::files::state_root;
use crate::frames::Frame;
use crate::scene::SceneFiles;
use crate::script::Script;
use crate::source::{Source, Sources, Unsaved};
use crate::timeline::Graph;

/// One attempt at loading. Its methods give `None` only with an error in the report.
#[derive(Debug)]
pub struct Loader {
    pub report: Report,
    /// Every file that was read or looked for, whether or not loading succeeded.
    pub sources: Arc<Sources>,
    cache: Arc<LoadCache>,
}

/// A script as far as it could be compiled, for an editor.
pub struct PartialScript {
    pub script: Script,
    pub graph: Graph,
    /// The scene, if it could be found, and the user's own files that it includes.
    pub scene_files: Vec<Arc<Source>>,
}

impl Default for Loader {
    fn default() -> Self {
        Self::with(Unsaved::new(), Arc::new(LoadCache::for_one_load()))
    }
}

impl Loader {
    /// A loader that reads `unsaved` texts in place of their files, and shares a cache with others.
    pub fn with(unsaved: Unsaved, cache: Arc<LoadCache>) -> Self {
        let sources = Arc::new(Sources::with_unsaved(unsaved));
        Self { report: Report::default(), sources, cache }
    }

    fn files(&self) -> ProjectFiles {
        ProjectFiles::new(&self.sources)
    }

    /// Reads a script, or a folder's `Script.kfs`, and does no more with it.
    pub fn read_script(&mut self, path: &Path, options: &LoadOptions) -> Option<Arc<Source>> {
        script_for(path, options, &self.files(), &mut self.report)
    }

    /// Compiles a script as far as its errors allow, without opening its scene.
    pub fn partial_script(&mut self, path: &Path) -> Option<PartialScript> {
        let compilation =
            self.compile(path, &LoadOptions::without_povray(), LoadPurpose::Values)?;
        Some(self.report_and_keep(compilation))
    }

    /// Compiles a script as far as its errors allow, and reads the files of its scene.
    pub fn partial_script_with_scene(&mut self, path: &Path) -> Option<PartialScript> {
        let mut compilation =
            self.compile(path, &LoadOptions::without_povray(), LoadPurpose::Scene)?;
        let setup = compilation.setup.take();
        let mut partial = self.report_and_keep(compilation);
        if let Some(setup) = setup
            && let Ok((scene, finder)) = setup.open(&self.files())
        {
            partial.scene_files = SceneFiles::new(scene, finder).own_sources();
        }
        Some(partial)
    }

    /// Loads a script without its scene.
    pub fn script(&mut self, path: &Path, options: &LoadOptions) -> Option<CompiledScript> {
        let compilation = self.compile(path, options, LoadPurpose::Values)?;
        compilation.finish_without_media(&mut self.context())
    }

    /// Loads a script without its scene, but lets `--set` name what only the scene declares.
    pub fn script_of_scene(
        &mut self,
        path: &Path,
        options: &LoadOptions,
    ) -> Option<CompiledScript> {
        let compilation = self.compile(path, options, LoadPurpose::Scene)?;
        compilation.finish_without_media(&mut self.context())
    }

    /// Loads a film, or an ordinary script as a film with no cuts.
    pub fn film(&mut self, path: &Path, options: &LoadOptions) -> Option<Film> {
        let mut compilation = self.compile(path, options, LoadPurpose::Scene)?;
        let Some(shots) = compilation.shots.take() else {
            let project = compilation.bind(options, &mut self.context())?;
            let blur = options.blur.apply(project.script.written.blurs().last().copied());
            return Some(project.with_blur(blur).into());
        };

        let file = compilation.source.id;
        let script = compilation.finish(&mut self.context())?;
        match Film::new(Arc::new(script), shots) {
            Ok(film) => Some(film),
            Err(error) => {
                self.report.add(&self.sources, file, error);
                None
            }
        }
    }

    /// Loads a film, and checks every frame of it.
    pub fn whole_film(&mut self, path: &Path, options: &LoadOptions) -> Option<Film> {
        let film = self.film(path, options)?;
        let frames: Vec<Frame> = film.timing().all_frames().collect();
        film.audit(&frames, &mut self.report);
        if self.report.errors == 0 { Some(film) } else { None }
    }

    /// Loads a script to ask where its frames show things. `step` is the index of a numbered step.
    pub fn layout_probe(
        &mut self,
        path: &Path,
        options: &LoadOptions,
        step: usize,
    ) -> Result<LayoutProbe, Diagnostic> {
        let compilation = self.compile(path, options, LoadPurpose::Scene);
        let compilation = compilation.ok_or(Diagnostic::error("the script cannot be read"))?;
        LayoutProbe::bind(compilation, step, options, &mut self.context())
    }

    /// Opens a scene, or the one that an INI file names, with no script.
    pub fn scene(&mut self, path: &Path) -> Result<(Arc<Source>, Arc<FileFinder>), Diagnostic> {
        SceneSetup::of_file(path)?.open(&self.files())
    }

    /// Has POV-Ray measure such a scene, with the objects that it declares by these `names`.
    pub fn scene_space(&mut self, path: &Path, names: &[String]) -> Result<SceneSpace, Diagnostic> {
        measure_scene(SceneSetup::of_file(path)?, names, &self.context())
    }

    fn context(&mut self) -> LoadContext<'_> {
        LoadContext { files: self.files(), cache: &self.cache, report: &mut self.report }
    }

    fn compile(
        &mut self,
        path: &Path,
        options: &LoadOptions,
        purpose: LoadPurpose,
    ) -> Option<Compilation> {
        // A command with no output folder shares the usual one's measurements, but never makes it.
        let mut options = options.clone();
        let usual_out = default_out(path);
        if options.measuring.out.is_none() && state_root(&usual_out).is_dir() {
            options.measuring.out = Some(usual_out);
        }
        compile_script(path, &options, purpose, &mut self.context())
    }

    /// Reports a compilation's problems, and keeps what an editor can use of it.
    fn report_and_keep(&mut self, compilation: Compilation) -> PartialScript {
        self.report.add(&self.sources, compilation.source.id, compilation.problems);
        PartialScript {
            script: compilation.script,
            graph: compilation.timeline.graph,
            scene_files: Vec::new(),
        }
    }
}
