//! One scene as povray is to render it, and what decides the pixels of each of its moments.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3Default;

use super::ingredients::Ingredients;
use super::key::{ProductKey, add_fields};
use super::settings::RenderSettings;
use crate::dependencies::SceneDependencies;
use crate::diagnostic::quoted;
use crate::effects::SceneEffects;
use crate::files::name_of;
use crate::frames::{Frame, Moment};
use crate::pov::Options;
use crate::programs::Povray;
use crate::project::Project;
use crate::scene::{Filler, Scene};

/// POV-Ray leaves these out below quality 9, though they cost little.
pub const CHEAP_AT_FULL_QUALITY: [&str; 2] = ["fog", "rainbow"];
/// POV-Ray leaves these out below quality 9 too, and they are what makes a draft quick.
pub const SLOW_AT_FULL_QUALITY: [&str; 4] = ["media", "radiosity", "photons", "subsurface"];

/// The options that change which blocks povray divides an image into.
const BLOCK_OPTIONS: [&str; 5] =
    ["start_row", "end_row", "start_column", "end_column", "render_block_size"];

/// All that is the same for every render of one shot's source.
pub struct RenderSetup {
    pub project: Arc<Project>,
    pub povray: Arc<Povray>,
    pub settings: RenderSettings,
    pub effects: SceneEffects,
    /// The copy of the scene that povray is given, which reports the files that it reads.
    pub scene: Scene,
    /// The folder in which the frames' side files have been written already, if they have.
    pub side_folder: Option<PathBuf>,
    /// The hash of the options and the files that go into every frame.
    pub shared_hash: u128,
    pub shared_ingredients: Ingredients,
}

/// What a scene may learn of its place in POV-Ray's loop. Each is 0 if the scene never asks.
#[derive(Clone, Copy)]
pub struct LoopNumbers {
    pub frame: u32,
    pub frame_count: u32,
}

impl RenderSetup {
    pub fn new(
        project: Arc<Project>,
        effects: SceneEffects,
        povray: Arc<Povray>,
        mut settings: RenderSettings,
        side_folder: Option<PathBuf>,
    ) -> Self {
        let dependencies = project.dependencies();
        settings.keeps_fog = settings.draft
            && dependencies.uses_any(&CHEAP_AT_FULL_QUALITY)
            && !dependencies.uses_any(&SLOW_AT_FULL_QUALITY);
        let shared = SharedInputs::of(&project, &settings);
        Self {
            scene: project.scene().with_reports(dependencies, settings.reuses_light),
            shared_hash: shared.hash(),
            shared_ingredients: shared.ingredients(&project),
            project,
            povray,
            settings,
            effects,
            side_folder,
        }
    }

    /// The setup of another of the project's numbered steps.
    pub fn of_step(&self, step: usize) -> Self {
        let project = self.project.of_step(step);
        let mut effects = project.effects();
        effects.reads_earlier_frames |= self.effects.reads_earlier_frames;
        let povray = Arc::clone(&self.povray);
        Self::new(
            Arc::new(project),
            effects,
            povray,
            self.settings.clone(),
            self.side_folder.clone(),
        )
    }

    pub fn dependencies(&self) -> &SceneDependencies {
        self.project.dependencies()
    }

    /// What povray takes from its INI files and from the user's arguments.
    pub fn options(&self) -> &Options {
        &self.project.finder().options
    }

    /// The width and the height of each image, if the options give them.
    pub fn image_size(&self) -> Option<[usize; 2]> {
        let width = self.settings.final_number("width", self.options())?;
        let height = self.settings.final_number("height", self.options())?;
        if width >= 1.0 && height >= 1.0 { Some([width as usize, height as usize]) } else { None }
    }

    /// Whether povray renders the whole image in its usual blocks, each of which is the same
    /// wherever it lies and whatever lies beside it.
    pub fn has_plain_blocks(&self) -> bool {
        let options = self.options();
        !options.is_on("dither") && BLOCK_OPTIONS.iter().all(|key| options.value(key).is_none())
    }

    /// The bytes that POV-Ray reads for a frame, less those of its own includes and of any posed mesh.
    pub fn text_size(&self) -> u64 {
        let scene = self.project.scene();
        let mut size = scene.text_size() as u64;
        for outline in &self.dependencies().code.files {
            let path = self.project.sources().path(outline.file);
            if !scene.changes(outline.file) && !self.options().is_standard(&path) {
                size += path.metadata().map_or(0, |file| file.len());
            }
        }
        size
    }

    /// A filler for hashing. Its side files have no folder, so that OUT may move.
    pub fn filler(&self) -> Filler<'_> {
        self.project.filler("")
    }

    /// This waits for povray's version, which a render into an empty folder needs only later.
    pub fn key(&self, hash: u128) -> ProductKey {
        ProductKey::new(self.povray.version(), hash)
    }

    /// Moments with the same hash have the same pixels.
    pub fn hash_of(&self, moment: Moment, filler: &mut Filler<'_>) -> u128 {
        let LoopNumbers { frame, frame_count } = self.loop_numbers(moment.frame);
        let numbers = [frame.to_le_bytes(), frame_count.to_le_bytes()].concat();

        let mut hasher = Xxh3Default::new();
        add_fields(&mut hasher, &[&self.shared_hash.to_le_bytes(), &numbers]);
        if let Some(position) = self.position_between_frames(moment) {
            add_fields(&mut hasher, &[b"clock", &position.to_le_bytes()]);
        }
        filler.go_to(moment);
        filler.copy_to_memory(&mut hasher);
        hasher.digest128()
    }

    pub fn loop_numbers(&self, frame: Frame) -> LoopNumbers {
        let is_numbered = self.effects.reads_frame_number && !self.project.numbering.has_no_loop;
        let frame_count = self.project.timeline().timing.frames;
        LoopNumbers {
            frame: if is_numbered { frame.0 } else { 0 },
            frame_count: if self.effects.reads_frame_count { frame_count } else { 0 },
        }
    }

    /// Where a moment falls in POV-Ray's loop, counting frames from 1. It is `None` if the moment
    /// is on a whole frame, or if the scene has no `clock` that could show otherwise.
    pub fn position_between_frames(&self, moment: Moment) -> Option<f64> {
        self.project.position_between_frames(moment, self.effects.reads_clock)
    }

    /// Whether the scene would notice if POV-Ray's loop gave a frame another number.
    pub fn reads_loop_numbers(&self) -> bool {
        self.effects.reads_frame_number || self.effects.reads_frame_count
    }
}

/// The options and the files that every frame of a scene is rendered with.
struct SharedInputs<'a> {
    options: Vec<String>,
    /// The section that is read of a source INI file.
    ini_section: Option<&'a str>,
    /// Each file's hash, after the name that the scene gives it. Machines that share a job may
    /// mount its folder in different places, so paths would not do.
    files: Vec<(&'a str, u128)>,
}

impl<'a> SharedInputs<'a> {
    fn of(project: &'a Project, settings: &RenderSettings) -> Self {
        let finder = project.finder();
        let mut files = Vec::new();
        for path in &finder.options.ini_files {
            files.push((name_of(path), finder.hash(path).unwrap_or(0)));
        }
        let fixed: Vec<_> = project.dependencies().fixed_files.iter().collect();
        files.par_extend(
            fixed
                .into_par_iter()
                .map(|file| (file.name.as_str(), finder.fingerprint(file.kind, &file.name))),
        );

        Self {
            options: settings.arguments(&finder.options),
            ini_section: finder.options.source.as_ref().and_then(|ini| ini.section.as_deref()),
            files,
        }
    }

    fn hash(&self) -> u128 {
        let mut hasher = Xxh3Default::new();
        for option in &self.options {
            add_fields(&mut hasher, &[b"option", option.as_bytes()]);
        }
        for (name, hash) in &self.files {
            add_fields(&mut hasher, &[b"file", name.as_bytes(), &hash.to_le_bytes()]);
        }
        if let Some(section) = self.ini_section {
            add_fields(&mut hasher, &[b"section", section.as_bytes()]);
        }
        hasher.digest128()
    }

    fn ingredients(&self, project: &Project) -> Ingredients {
        let options =
            self.options.iter().map(|option| (format!("the option {}", quoted(option)), 0));
        let files = self
            .files
            .iter()
            .map(|&(name, hash)| (format!("the file {}", quoted(name)), hash as u64));

        let mut ingredients = Ingredients::default();
        ingredients.add_all("another option", options);
        ingredients.add_all("another file", files);
        if let Some(section) = self.ini_section {
            ingredients.add("the INI file's section", section.as_bytes());
        }
        let name = if project.step_pattern().is_some() {
            "the step's scene"
        } else if project.script.written.source.is_none() {
            "the stage"
        } else {
            "the template"
        };
        ingredients.add(name, project.scene().main().bytes());
        ingredients
    }
}
