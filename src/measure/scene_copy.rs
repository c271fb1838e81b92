//! A copy of a scene at one moment, and the way to put questions to it.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use super::cache::{AnswerCache, CachedAnswer};
use super::povray::{Run, run_povray};
use super::questions::{Answer, Questions};
use super::views::ViewLayout;
use crate::dependencies::{NamedFile, ReferenceId, ReportedFile};
use crate::diagnostic::Diagnostic;
use crate::files::Access;
use crate::frames::{Frame, Moment};
use crate::scene::{Binding, DEFAULT_IMAGE_SIZE, Filler};
use crate::timeline::Timeline;

/// The words by which a scene can tell where it is in POV-Ray's own loop, besides `clock`.
const LOOP_WORDS: [&str; 6] =
    ["frame_number", "initial_frame", "final_frame", "clock_delta", "clock_on", "final_clock"];
/// The options that can change what a scene builds.
const SCENE_OPTIONS: [&str; 7] = [
    "declare",
    "version",
    "include_header",
    "clock",
    "initial_clock",
    "final_clock",
    "cyclic_animation",
];

/// How one load of a script may measure its scene, and simulate it.
#[derive(Clone, Debug, Default)]
pub struct MeasureOptions {
    /// The output folder, where the answers are kept for later runs.
    pub out: Option<PathBuf>,
    /// Whether new answers may be kept there.
    pub access: Access,
    /// With this, povray is never started, and only kept answers are used.
    pub uses_only_cache: bool,
    /// Whether a simulation or a slow measurement is given up once one of the script's files changes.
    pub yields_to_edits: bool,
    /// What shows how far a simulation, or the measuring of many steps, has come.
    pub watcher: Option<Arc<dyn MeasureWatcher>>,
}

pub trait MeasureWatcher: Debug + Send + Sync {
    /// Starts on some steps. The result takes each further count of them that is done.
    fn start(&self, verb: &'static str, steps: usize) -> Box<dyn Fn(usize) + Sync>;
}

#[derive(Debug)]
pub enum MeasureError {
    /// The answer is not in the cache, and povray may not be started.
    NotCached,
    Failed(Diagnostic),
}

impl MeasureError {
    pub fn into_diagnostic(self) -> Diagnostic {
        match self {
            Self::Failed(error) => error,
            Self::NotCached => Diagnostic::error("the scene has not been measured"),
        }
    }
}

impl From<Diagnostic> for MeasureError {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(error)
    }
}

/// The moment and the image for which povray is to build a scene.
pub struct SceneState {
    pub moment: Moment,
    /// The options that put POV-Ray's own loop at that moment.
    pub loop_arguments: Vec<String>,
    /// The `frame_number` that those give the scene.
    pub frame_number: u32,
    /// The width and the height, unless they are those of the scene's options.
    pub image_size: Option<[usize; 2]>,
}

impl SceneState {
    /// The first frame. `loop_range` has the first and the last `frame_number`, if there is a loop.
    pub fn first(binding: &Binding, timeline: &Timeline, loop_range: Option<[u32; 2]>) -> Self {
        let mut state = Self {
            moment: timeline.timing.moment(Frame(1)),
            loop_arguments: Vec::new(),
            frame_number: 0,
            image_size: None,
        };
        let has_own_clock = binding.finder.options.value("initial_clock").is_some();
        if let Some([first, last]) = loop_range
            && (has_own_clock || binding.dependencies().uses_any(&LOOP_WORDS))
        {
            state.frame_number = first;
            state.loop_arguments = vec![
                format!("+KFI{first}"),
                format!("+KFF{last}"),
                format!("+SF{first}"),
                format!("+EF{first}"),
            ];
        }
        state
    }
}

/// A scene that has been [bound for measuring](crate::scene::bind_for_measuring).
pub struct SceneCopy<'a> {
    binding: &'a Binding,
    timeline: &'a Timeline,
    options: &'a MeasureOptions,
    /// The povray program, if it is not the one on PATH.
    program: Option<&'a Path>,
    state: SceneState,
    /// The options that make povray build the scene in that state.
    arguments: Vec<String>,
    /// The hash of the scene, its files and the arguments.
    pub hash: u128,
}

impl<'a> SceneCopy<'a> {
    /// The copy in its [first state](SceneState::first).
    pub fn new(
        binding: &'a Binding,
        timeline: &'a Timeline,
        loop_range: Option<[u32; 2]>,
        options: &'a MeasureOptions,
        program: Option<&'a Path>,
    ) -> Self {
        let state = SceneState::first(binding, timeline, loop_range);
        Self::in_state(binding, timeline, state, options, program)
    }

    pub fn in_state(
        binding: &'a Binding,
        timeline: &'a Timeline,
        state: SceneState,
        options: &'a MeasureOptions,
        program: Option<&'a Path>,
    ) -> Self {
        let mut arguments = Vec::new();
        for key in SCENE_OPTIONS {
            let settings = binding.finder.options.all(key);
            arguments.extend(settings.map(|setting| format!("{key}=\"{}\"", setting.value)));
        }
        arguments.extend_from_slice(&state.loop_arguments);

        let mut copy = Self { binding, timeline, options, program, state, arguments, hash: 0 };
        copy.hash = copy.hash_inputs();
        copy
    }

    fn hash_inputs(&self) -> u128 {
        let mut hasher = Xxh3Default::new();
        let mut filler = Filler::new(&self.binding.scene, self.timeline, "");
        filler.go_to(self.state.moment);
        filler.copy_to_memory(&mut hasher);

        hasher.update(self.arguments.join("\n").as_bytes());
        for NamedFile { kind, name } in &self.binding.dependencies().fixed_files {
            hasher.update(name.as_bytes());
            hasher.update(&self.binding.finder.fingerprint(kind, name).to_le_bytes());
        }
        hasher.digest128()
    }

    /// Whether any of the script's values is in the copy, so that a measurement might change it.
    pub fn has_script_values(&self) -> bool {
        self.binding.scene.has_values()
    }

    pub(super) fn ask(&self, questions: &Questions) -> Result<Answer, MeasureError> {
        let mut layout = None;
        if !questions.cells.is_empty() {
            layout = Some(ViewLayout::new(&questions.cells));
        }
        let run = Run {
            binding: self.binding,
            timeline: self.timeline,
            questions,
            layout: layout.as_ref(),
            arguments: self.arguments_for(layout.as_ref()),
            moment: self.state.moment,
            frame_number: self.state.frame_number,
            yields_to_edits: self.options.yields_to_edits,
        };

        let cache = AnswerCache::new(self.options.out.as_deref());
        let key = self.key_of(&run);
        let finder = &self.binding.finder;
        if let Some(cached) = cache.read(key)
            && !cached.files.iter().any(|file| file.has_changed(finder))
            && cached.answer.silhouettes.len() == questions.cells.len()
        {
            return Ok(cached.answer);
        }
        if self.options.uses_only_cache {
            return Err(MeasureError::NotCached);
        }

        let outcome = run_povray(&run, self.program)?;
        if self.options.access == Access::ReadWrite
            && let Some(files) = self.reported_files(outcome.names.as_ref())
        {
            cache.write(key, &CachedAnswer { answer: outcome.answer.clone(), files });
        }
        Ok(outcome.answer)
    }

    fn arguments_for(&self, layout: Option<&ViewLayout>) -> Vec<String> {
        let options = &self.binding.finder.options;
        let [mut width, mut height] = DEFAULT_IMAGE_SIZE;
        if let Some(layout) = layout {
            width = layout.width as f64;
            height = layout.height as f64;
        } else if self.binding.dependencies().uses_any(&["image_width", "image_height"]) {
            width = options.number("width").unwrap_or(width);
            height = options.number("height").unwrap_or(height);
            if let Some(size) = self.state.image_size {
                [width, height] = size.map(|pixels| pixels as f64);
            }
        }
        let mut arguments = self.arguments.clone();
        arguments.push(format!("+W{width}"));
        arguments.push(format!("+H{height}"));
        arguments
    }

    fn key_of(&self, run: &Run<'_>) -> u128 {
        let mut hasher = Xxh3Default::new();
        hasher.update(&self.hash.to_le_bytes());
        hasher.update(run.arguments.join("\n").as_bytes());
        for file in run.question_files("") {
            hasher.update(file.code.as_bytes());
        }
        hasher.digest128()
    }

    /// The files whose names the scene computed, or `None` if kf cannot be sure of all that it read.
    fn reported_files(
        &self,
        names: Option<&BTreeSet<(ReferenceId, String)>>,
    ) -> Option<Vec<ReportedFile>> {
        let dependencies = self.binding.dependencies();
        let reads = dependencies.reads_of(names.unwrap_or(&BTreeSet::new()));
        if dependencies.uncacheable_reason.is_some() || reads.incomplete_reason.is_some() {
            return None;
        }
        Some(reads.files.iter().map(|file| ReportedFile::of(file, &self.binding.finder)).collect())
    }
}
