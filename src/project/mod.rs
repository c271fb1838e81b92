//! Loads a script with the files that it names, and a film with its shots.
//!
//! [`Loader`] is the way in. It reaches the disk only through `files`, compiles in `pipeline`, and
//! binds and finishes the result in `compilation`. What it gives never changes.

mod analyses;
mod bare_bodies;
mod cache;
mod cameras;
mod compilation;
mod context;
mod cut;
mod figures;
mod file_cache;
mod files;
mod film;
mod fonts;
mod implied_script;
mod includes;
mod layout_probe;
mod loader;
mod measuring;
mod numbering;
mod pipeline;
mod placement;
mod povray_loop;
mod recordings;
mod scene_setup;
mod scene_space;
mod shots;
mod shutter;
mod simulations;
mod sounds;
mod source_line;
mod stage;
mod steps;
mod stored_bakes;
mod subtitle_files;
mod tables;
mod trajectories;
mod turntable;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use steps::StepScenes;

use crate::curve::Eases;
use crate::dependencies::{FileFinder, FolderInputs, InputFiles, ReadCertainty, SceneDependencies};
use crate::diagnostic::{Problems, Report};
use crate::effects::SceneEffects;
use crate::files::{NumberedPattern, folder_of, real_path};
use crate::frames::{Frame, Moment, Retiming};
use crate::measure::MeasureOptions;
use crate::picture::Font;
use crate::pov::{Installation, is_plain_path};
use crate::scene::{BindOptions, Binding, Filler, Scene};
use crate::script::{Script, SetOption};
use crate::source::{Source, Sources};
use crate::timeline::Timeline;
pub use cache::LoadCache;
pub use cut::Shot;
pub use files::CLASSIC_SCRIPT;
pub use film::{Film, ShotFrame, ShotSource, ShotSourceId};
pub use layout_probe::{LayoutProbe, Translation};
pub use loader::{Loader, PartialScript};
pub use numbering::Numbering;
pub use scene_space::SceneSpace;
pub use shutter::BlurChoice;
pub use sounds::Sound;
pub use steps::is_step_pattern;
pub use turntable::Turntable;

/// The folder in OUT for the side files.
pub const SIDE_FOLDER: &str = "kf-parts";

/// The choices of one run that change what a script loads as.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// The eases that the script may name, besides its own.
    pub eases: Eases,
    /// The frame rate to resample to.
    pub fps: Option<f64>,
    /// The values and the texts that replace the script's.
    pub set_options: Vec<SetOption>,
    pub binding: BindOptions,
    pub povray: PovrayContext,
    /// The program that `--ffmpeg` names.
    pub ffmpeg: Option<PathBuf>,
    pub blur: BlurChoice,
    pub measuring: MeasureOptions,
    /// With this, the path is that of a scene or a model, and stands for a turntable of it.
    pub turntable: Option<Turntable>,
    /// With this, the path is a pattern of steps, and only these of its files are wanted.
    pub listed_steps: Option<Arc<HashSet<PathBuf>>>,
    /// Whether the first of any numbered steps stands for all, as it does in an editor.
    pub binds_one_step: bool,
}

impl LoadOptions {
    /// `--fps` and `--set` are for the film. A shot keeps its own rate, and has its line's values.
    pub fn for_shot(&self, set_options: &[SetOption]) -> Self {
        Self { fps: None, set_options: set_options.to_vec(), ..self.clone() }
    }

    /// The options of a load that must start no program.
    pub fn without_povray() -> Self {
        let measuring = MeasureOptions { uses_only_cache: true, ..MeasureOptions::default() };
        Self { measuring, binds_one_step: true, ..Self::default() }
    }
}

/// How the scene will be rendered, which decides where its files are sought.
#[derive(Clone, Debug, Default)]
pub struct PovrayContext {
    /// The program that `--povray` names.
    pub program: Option<PathBuf>,
    pub installation: Option<Installation>,
    /// The user's own options for povray.
    pub arguments: Vec<String>,
    /// Whether `--alpha` asks for a transparent background.
    pub has_alpha: bool,
    /// Whether `--reuse` lets one run of povray render many views.
    pub shares_parses: bool,
}

/// A script that compiled without an error, with its files for quoting in messages.
#[derive(Debug)]
pub struct CompiledScript {
    pub source: Arc<Source>,
    pub sources: Arc<Sources>,
    pub timeline: Timeline,
    /// The script's statements, as they were parsed.
    pub written: Script,
    /// The sounds that can be heard. There are none for a script that is loaded without its scene.
    pub sounds: Vec<Sound>,
    /// The font of each title. There are none for a script that is loaded without its scene.
    pub fonts: Vec<Arc<Font>>,
}

impl CompiledScript {
    /// Adds to `report` whatever goes wrong on `frames`, which must be in order.
    pub fn audit(&self, frames: &[Frame], report: &mut Report) {
        let timeline = &self.timeline;
        let mut problems = Problems::default();
        timeline.audit(frames, &|frame| vec![timeline.timing.moment(frame)], &[], &mut problems);
        report.add(&self.sources, self.source.id, problems);
    }
}

/// A script bound to its template: all that it takes to make frames.
#[derive(Clone, Debug)]
pub struct Project {
    pub script: Arc<CompiledScript>,
    /// Its scene. Of numbered steps this is the first, unless the project is [`Self::of_step`].
    binding: Arc<Binding>,
    steps: Option<Arc<StepScenes>>,
    /// The own camera of each of the [`Self::bindings`], if a title follows a point through those.
    cameras: Arc<[cameras::SceneCamera]>,
    /// The times of its frames, where a film plays it at another pace.
    retiming: Option<Retiming>,
    /// The moments of each frame, if the frames are blurred.
    shutter: Option<Arc<shutter::Shutter>>,
    pub numbering: Numbering,
    /// The number in the name of the first frame's file.
    pub first_file_number: u64,
    /// Every file that loading read or looked for, whether or not it is seen or heard in the end.
    /// The files that the scene itself names are in its dependencies instead.
    inputs: Arc<[PathBuf]>,
}

impl Project {
    pub fn timeline(&self) -> &Timeline {
        &self.script.timeline
    }

    pub fn sources(&self) -> &Sources {
        &self.script.sources
    }

    pub fn scene(&self) -> &Scene {
        &self.binding.scene
    }

    /// The pattern of its numbered steps, if it has any.
    pub fn step_pattern(&self) -> Option<&NumberedPattern> {
        Some(&self.steps.as_ref()?.pattern)
    }

    /// The index of the step that a frame shows, which is 0 where there are no steps.
    pub fn step_index_of(&self, frame: Frame) -> usize {
        let Some(steps) = &self.steps else { return 0 };
        let number = self.timeline().shown_step_at(self.moment(frame).time);
        number.map_or(0, |number| steps.index_of(number))
    }

    /// The scene of each step, or else the one scene.
    pub fn bindings(&self) -> &[Arc<Binding>] {
        match &self.steps {
            Some(steps) => &steps.bindings,
            None => std::slice::from_ref(&self.binding),
        }
    }

    /// The project as the frames that show one step see it.
    pub fn of_step(&self, step: usize) -> Self {
        let mut project = Self { binding: Arc::clone(&self.bindings()[step]), ..self.clone() };
        if self.steps.is_some() {
            project.numbering = self.numbering.for_step(&project.finder().options);
        }
        project
    }

    /// How many frames the project has files for.
    pub fn frame_count(&self) -> u32 {
        match self.retiming {
            Some(retiming) => retiming.frames,
            None => self.timeline().timing.frames,
        }
    }

    /// The time that a frame shows, with the number that the scene is told for it.
    pub fn moment(&self, frame: Frame) -> Moment {
        let timing = &self.timeline().timing;
        let Some(retiming) = self.retiming else { return timing.moment(frame) };
        let time = retiming.time_of(frame);
        Moment { frame: Frame((time as u32).clamp(1, timing.frames)), time }
    }

    /// Makes what fills the scene's slots. `folder` is how frames name their side files' folder.
    pub fn filler(&self, folder: &str) -> Filler<'_> {
        Filler::new(self.scene(), self.timeline(), folder)
    }

    pub fn finder(&self) -> &Arc<FileFinder> {
        &self.binding.finder
    }

    /// The path from where povray runs to `folder`, unless POV-Ray could not follow it.
    pub fn path_to(&self, folder: &Path) -> Option<String> {
        let working_folder = real_path(&self.finder().options.library.working_folder);
        let path = pathdiff::diff_paths(real_path(folder), working_folder)?;
        let text = path.to_str()?.replace('\\', "/");
        if is_plain_path(&text) { Some(text) } else { None }
    }

    /// How frames in `out` name their side files' folder.
    ///
    /// The name works from the template's folder, and from anywhere that has that folder as a
    /// library path. If POV-Ray could not follow such a path, it works only from `out` itself.
    pub fn side_folder(&self, out: &Path) -> String {
        if self.scene().for_output().has_side_files()
            && let Some(path) = self.path_to(&out.join(SIDE_FOLDER))
        {
            return format!("{path}/");
        }
        format!("{SIDE_FOLDER}/")
    }

    pub fn dependencies(&self) -> &SceneDependencies {
        self.binding.dependencies()
    }

    pub fn effects(&self) -> SceneEffects {
        SceneEffects::of(self.scene(), self.dependencies())
    }

    /// Which files in `folder` the script or any frame reads.
    pub fn reads_in(&self, folder: &Path) -> FolderInputs {
        self.input_files().in_folder(folder)
    }

    /// All the files that the script or any frame may read.
    fn input_files(&self) -> InputFiles {
        let mut files = InputFiles::default();
        for binding in self.bindings() {
            files.merge(binding.dependencies().input_files());
        }
        for path in self.inputs.iter() {
            files.add(path, ReadCertainty::Named);
        }
        files
    }

    /// Adds to `report` whatever goes wrong on `frames`, which must be in order.
    pub fn audit(&self, frames: &[Frame], report: &mut Report) {
        let mut problems = Problems::default();
        self.binding.audit(self.timeline(), frames, &|frame| self.moments(frame), &mut problems);
        report.add(self.sources(), self.script.source.id, problems);
    }
}

/// The output folder to use when none is given.
pub fn default_out(script: &Path) -> PathBuf {
    if is_step_pattern(script)
        && let Some(pattern) = NumberedPattern::new(script)
    {
        return pattern.folder.join("out");
    }
    if script.is_dir() { script.to_owned() } else { folder_of(script).join("out") }
}
