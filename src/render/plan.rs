//! Works out what decides each frame's pixels, and how its scene may safely be rendered.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use super::setup::Setup;
use super::{ImageKey, Povray, Settings};
use crate::diagnostic::{Diagnostic, Report, line_of};
use crate::files::{Revision, folder_of, hash_file, read_limited};
use crate::frames::Frame;
use crate::pov::{LARGEST_SCENE, Reach, Surveyor};
use crate::project::Project;

/// Features that draw random numbers, in an order that depends on how threads share the work.
const RANDOM_WORDS: [&str; 7] =
    ["radiosity", "crand", "jitter", "photons", "aperture", "media", "subsurface"];
const RANDOM_SETTINGS: [&str; 4] = ["+j", "jitter", "+am3", "sampling_method=3"];

pub struct RenderPlan {
    pub povray: Povray,
    pub settings: Settings,
    pub(super) setup: Setup,
    /// Frames with the same hash here have the same pixels.
    pub scenes: BTreeMap<Frame, u128>,
    /// Every file that a frame reads or would read, as it was when the keys were made.
    pub files: HashMap<PathBuf, Revision>,
    /// Whether more threads, or frames rendered before it in one process, leave its pixels alone.
    pub(super) is_repeatable: bool,
    /// Whether one frame may leave something behind for the next.
    pub has_side_effects: bool,
    /// Why no image can be reused, if that is so.
    pub notes: Report,
}

/// A number that no other run will share.
pub fn fresh_nonce() -> u64 {
    RandomState::new().hash_one(std::process::id())
}

/// What a frame depends on beyond its own text.
#[derive(Clone, Copy)]
struct Surroundings {
    files: u128,
    uses_frame: bool,
    uses_total: bool,
    is_unknowable: bool,
}

struct Planner<'a> {
    plan: RenderPlan,
    project: &'a Project,
    surveyor: Surveyor,
    hashes: HashMap<PathBuf, Option<u128>>,
}

impl RenderPlan {
    /// Frames whose inputs cannot be known take `nonce` into their keys, so they match no earlier
    /// run.
    pub fn new(
        project: &Project,
        frames: &[Frame],
        povray: Povray,
        settings: Settings,
        nonce: u64,
    ) -> Self {
        let setup =
            Setup::new(&povray.program, folder_of(&project.template.source.path), &settings);
        let is_set = |names: &[&str]| {
            setup.settings.iter().any(|it| names.iter().any(|name| it.starts_with(name)))
        };
        let (is_repeatable, has_side_effects) =
            (!is_set(&RANDOM_SETTINGS), is_set(&["pre_", "post_"]));
        let common = format!("{:?} {:?}", settings.quality(), settings.options);
        let surveyor = Surveyor::new(setup.library.clone());
        let plan = Self {
            povray,
            settings,
            setup,
            scenes: BTreeMap::new(),
            files: HashMap::new(),
            is_repeatable,
            has_side_effects,
            notes: Report::default(),
        };
        let mut planner = Planner { plan, project, surveyor, hashes: HashMap::new() };

        let mut filler = project.filler();
        let to_survey =
            if project.template.fills_strings { frames } else { &frames[..frames.len().min(1)] };
        let surveyed: Vec<Surroundings> =
            to_survey.iter().map(|&frame| planner.survey(filler.bytes_of(frame))).collect();
        let total = project.timeline().timing.frames;
        let scenes = frames.par_iter().enumerate().map_init(
            || project.filler(),
            |filler, (index, &frame)| {
                let Surroundings { files, uses_frame, uses_total, is_unknowable } =
                    surveyed[index.min(surveyed.len() - 1)];
                let varying = (
                    (uses_frame || is_unknowable).then_some(frame.0),
                    uses_total.then_some(total),
                    is_unknowable.then_some(nonce),
                );
                let mut hasher = Xxh3Default::new();
                hasher.update(format!("{common} {files} {varying:?}\n").as_bytes());
                filler.go_to(frame);
                filler.copy_to_memory(&mut hasher);
                (frame, hasher.digest128())
            },
        );
        Self { scenes: scenes.collect(), ..planner.plan }
    }

    /// This waits for povray's version, which rendering into an empty folder does not need at
    /// first.
    pub fn key(&self, frame: Frame) -> ImageKey {
        ImageKey(xxh3_128(format!("{} {}", self.povray.version(), self.scenes[&frame]).as_bytes()))
    }

    /// A file that has been saved since the keys were made.
    pub fn changed_file(&self) -> Option<&Path> {
        self.files
            .iter()
            .find(|(path, then)| Revision::of(path) != **then)
            .map(|(path, _)| path.as_path())
    }
}

impl Planner<'_> {
    fn survey(&mut self, mut scene: Vec<u8>) -> Surroundings {
        scene.extend(self.plan.setup.headers.bytes());
        let reach = self.surveyor.survey(&scene);
        let writes_files = reach.mentions_any(&["save_file"])
            || (reach.mentions_any(&["fopen"]) && reach.mentions_any(&["write", "append"]));
        self.plan.is_repeatable &= !reach.mentions_any(&RANDOM_WORDS);
        self.plan.has_side_effects |= writes_files;

        let mut named = Vec::new();
        for path in self.plan.setup.files.iter().chain(&reach.files) {
            // A scene that writes files changes its own inputs, and is never reused anyway.
            if !writes_files {
                self.plan.files.entry(path.clone()).or_insert_with(|| Revision::of(path));
            }
            let hash = *self
                .hashes
                .entry(path.clone())
                .or_insert_with(|| hash_file(path, Xxh3Default::new()).ok());
            // Machines that share a job may mount its folder in different places.
            let name = path
                .strip_prefix(&self.plan.setup.library.working_folder)
                .ok()
                .filter(|it| it.is_relative());
            named.extend(hash.map(|hash| {
                format!("{:?} {hash}\n", name.map_or(path.file_name(), |it| Some(it.as_os_str())))
            }));
        }
        named.sort();
        named.dedup();

        let reason = self.why_unknowable(&reach, &scene, writes_files);
        if let Some(reason) = reason.as_ref().filter(|_| self.plan.notes.warnings == 0) {
            self.plan.notes.push(Diagnostic::warning(format!(
                "every frame is rendered afresh, because {reason}"
            )));
        }
        Surroundings {
            files: xxh3_128(named.concat().as_bytes()),
            uses_frame: reach.mentions_any(&["clock", "frame_number"]),
            uses_total: reach.mentions_any(&["clock", "clock_delta", "final_frame"]),
            is_unknowable: reason.is_some(),
        }
    }

    fn why_unknowable(&self, reach: &Reach, scene: &[u8], writes_files: bool) -> Option<String> {
        if writes_files {
            return Some("the scene writes files, which a later frame may read".into());
        }
        if let Some((keyword, file, offset)) = &reach.computed_name {
            let included = file.as_ref().and_then(|file| read_limited(file, LARGEST_SCENE).ok());
            let (file, line) = (
                file.as_ref().unwrap_or(&self.project.template.source.path),
                line_of(included.as_deref().unwrap_or(scene), *offset),
            );
            return Some(format!(
                "the `{keyword}` at {}:{line} computes its file's name, so kf cannot tell what it \
                 reads",
                file.display()
            ));
        }
        if reach.mentions_any(&["now", "input_file_name"]) {
            return Some(
                "the scene uses `now` or `input_file_name`, which differ from run to run".into(),
            );
        }
        let missing =
            reach.missing_includes.first().filter(|_| !self.plan.setup.knows_standard_paths)?;
        Some(format!("kf cannot find `{missing}`; give its folder with `-- +LFOLDER`"))
    }
}
