//! Takes a compiled script the rest of the way: binds it to its scene, runs its bakes, and finds
//! its sounds and fonts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::Arc;

use super::cameras::{SceneCamera, bind_cameras};
use super::context::LoadContext;
use super::files::ProjectFiles;
use super::fonts::read_fonts;
use super::numbering::Numbering;
use super::scene_setup::SceneSetup;
use super::shots::LoadedShot;
use super::simulations::Simulator;
use super::sounds::{find_sound_files, place_sounds};
use super::stage::stage_setup;
use super::steps::{StepFiles, StepScenes, bind_steps};
use super::{CompiledScript, LoadOptions, Project};
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::Timing;
use crate::measure::MeasureOptions;
use crate::scene::{self, BindOptions, Binding};
use crate::script::Script;
use crate::source::Source;
use crate::timeline::PartialTimeline;

/// A script that has been compiled, perhaps with errors. Its problems are not yet in the report.
pub struct Compilation {
    pub source: Arc<Source>,
    pub script: Script,
    /// The scene, if it was wanted and could be found.
    pub setup: Option<SceneSetup>,
    /// The numbered steps, if SOURCE names those. The setup is then the first one's.
    pub steps: Option<StepFiles>,
    /// The shots, if the script is a film.
    pub shots: Option<Vec<LoadedShot>>,
    pub timeline: PartialTimeline,
    pub problems: Problems,
    pub is_bindable: bool,
    /// How its simulation may be run and kept.
    pub measuring: MeasureOptions,
}

/// What a project takes from its scene and its INI file.
struct BoundScene {
    binding: Arc<Binding>,
    steps: Option<StepScenes>,
    cameras: Vec<SceneCamera>,
    numbering: Numbering,
    first_file_number: u64,
    /// The files that were first read by following the scene's own names.
    included_files: HashSet<PathBuf>,
}

/// Whether to find the sounds and the fonts, which only a video needs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Media {
    Load,
    Skip,
}

impl Compilation {
    /// Takes the reasons why the scene could not be measured. Binding the scene would give some of
    /// the same errors again, so after any error it is left unbound.
    pub fn stop_measuring(&mut self, reasons: Problems) {
        self.is_bindable = !reasons.has_errors();
        self.problems.add_all_but_warnings(reasons);
    }

    /// Binds the script to its scene and finishes it. The scene is checked even after an error in
    /// the script.
    pub fn bind(mut self, options: &LoadOptions, context: &mut LoadContext<'_>) -> Option<Project> {
        if !self.is_bindable {
            self.finish(context);
            return None;
        }
        if self.script.source.is_none() && self.shots.is_none() {
            let Self { script, source, timeline, problems, .. } = &mut self;
            self.setup = stage_setup(script, &source.path, timeline, options, problems);
        }
        let simulator = Simulator { context, options: &self.measuring };
        self.timeline.plan_camera(simulator.bake_context(), &mut self.problems);
        let bound = self.bind_scene(options, &context.files);
        let script = self.finish(context)?;
        let BoundScene { binding, steps, cameras, numbering, first_file_number, included_files } =
            bound?;

        // The list is made last, when every stage has noted its files. The scene's dependencies answer
        // for its includes, as it knows which of them only a computed name could mean.
        let mut files = script.sources.revisions();
        files.retain(|path| !included_files.contains(path));
        files.merge(binding.finder.options.revisions.clone());
        Some(Project {
            first_file_number: script
                .written
                .file_number
                .map_or(first_file_number, |number| number.value),
            script: Arc::new(script),
            binding,
            steps: steps.map(Arc::new),
            cameras: cameras.into(),
            retiming: None,
            shutter: None,
            numbering,
            inputs: files.paths().map(Path::to_owned).collect(),
        })
    }

    fn bind_scene(&mut self, options: &LoadOptions, files: &ProjectFiles) -> Option<BoundScene> {
        let setup = self.setup.take()?;
        let span = self.script.scene_span()?;
        let mut numbering = setup.numbering(self.timeline.timing.frames);
        if self.steps.is_some() {
            numbering = numbering.for_step(&setup.options);
        }
        let first_file_number = setup.first_file_number();
        let (scene, finder) =
            self.problems.note(setup.open(files).map_err(|error| error.at(span)))?;

        if numbering.subset.as_ref().is_some_and(|subset| subset.last().is_none()) {
            self.problems
                .push(Diagnostic::warning("this INI file's subset holds no frames").at(span));
        }

        let known_before = noted_paths(files);
        let bind_options = BindOptions { is_step: self.steps.is_some(), ..options.binding };
        let binding = scene::bind(
            scene,
            finder,
            &self.script,
            &self.timeline,
            bind_options,
            &mut self.problems,
        );
        let included_files = &noted_paths(files) - &known_before;
        if let Some(warning) = frame_number_warning(&binding, &self.timeline.timing) {
            self.problems.push(warning.at(span));
        }

        let binding = Arc::new(binding);
        let mut steps = None;
        if let Some(step_files) = &self.steps
            && !self.problems.has_errors()
        {
            let bound = bind_steps(
                step_files,
                Arc::clone(&binding),
                &self.script,
                &self.timeline,
                options,
                files,
            );
            steps = self.problems.note(bound.map_err(|error| error.or_at(span)));
        }
        let bindings = steps.as_ref().map_or(slice::from_ref(&binding), |steps| &steps.bindings);
        let cameras =
            bind_cameras(bindings, &self.script, &self.timeline, options, &mut self.problems);
        Some(BoundScene { binding, steps, cameras, numbering, first_file_number, included_files })
    }

    /// Runs the bakes, finds the sounds and the fonts, and reports the problems. The result is
    /// `None` if the report holds any error.
    pub fn finish(self, context: &mut LoadContext<'_>) -> Option<CompiledScript> {
        self.finish_with(Media::Load, context)
    }

    /// Does what [`Self::finish`] does, for a script whose sounds and fonts need not exist.
    pub fn finish_without_media(self, context: &mut LoadContext<'_>) -> Option<CompiledScript> {
        self.finish_with(Media::Skip, context)
    }

    fn finish_with(self, media: Media, context: &mut LoadContext<'_>) -> Option<CompiledScript> {
        let Self { source, script, timeline, mut problems, measuring, .. } = self;
        let files = &context.files;

        let mut sound_files = Vec::new();
        if media == Media::Load {
            sound_files = find_sound_files(&script, files, &mut problems);
        }
        let simulator = Simulator { context, options: &measuring };
        let timeline = timeline.finish(simulator.bake_context(), &mut problems);
        let mut sounds = Vec::new();
        let mut fonts = Vec::new();
        if media == Media::Load
            && let Some(timeline) = &timeline
        {
            sounds = place_sounds(&script, sound_files, timeline, &mut problems);
            fonts = read_fonts(timeline, files, &mut problems);
        }

        context.report.add(files.sources(), source.id, problems);
        if context.report.errors > 0 {
            return None;
        }
        let sources = Arc::clone(files.sources());
        Some(CompiledScript {
            source,
            sources,
            timeline: timeline?,
            written: script,
            sounds,
            fonts,
        })
    }
}

fn noted_paths(files: &ProjectFiles) -> HashSet<PathBuf> {
    files.sources().revisions().paths().map(Path::to_owned).collect()
}

/// `frame_number` counts the frames that are made, so files that it picks ignore `--fps`.
fn frame_number_warning(binding: &Binding, timing: &Timing) -> Option<Diagnostic> {
    if timing.fps == timing.script_fps {
        return None;
    }
    let dependencies = binding.dependencies();
    let computes_names = dependencies
        .references
        .iter()
        .any(|reference| !reference.is_fixed() && !reference.writes());
    if !computes_names || !dependencies.uses_any(&["frame_number"]) {
        return None;
    }
    let message = "this scene may pick files by `frame_number`, which does not follow `--fps`";
    Some(Diagnostic::warning(message).help("numbered steps do, as in `SOURCE:step_*.pov`"))
}
