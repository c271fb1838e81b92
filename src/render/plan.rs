//! Works out what decides each frame's pixels, and how its scene may safely be rendered.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::key::{Ingredients, add_fields, hash_of_numbers};
use super::light::{Light, LightPlan};
use super::release_key::ReleaseKeys;
use super::{ImageKey, Povray, Settings};
use crate::diagnostic::{Diagnostic, Report, Severity, quoted};
use crate::effects::SceneEffects;
use crate::files::name_of;
use crate::frames::{Frame, Moment};
use crate::project::Project;
use crate::scene::{Filler, Scene};
use crate::survey::Read;

/// POV-Ray leaves all of these out below quality 9.
const CHEAP_AT_FULL_QUALITY: [&str; 2] = ["fog", "rainbow"];
const SLOW_AT_FULL_QUALITY: [&str; 4] = ["media", "radiosity", "photons", "subsurface"];

/// What the processes that render a scene must observe.
#[derive(Clone, Copy, Debug)]
pub struct Conduct {
    /// Whether more threads leave its pixels alone.
    pub is_repeatable: bool,
    /// Whether its frames may follow each other in one process.
    pub shares_processes: bool,
    /// Whether povray has more to do once the image is whole.
    pub works_until_exit: bool,
    /// Whether it must have one process at a time, with its frames in order.
    pub is_sequential: bool,
    /// Whether a frame may leave something behind that another reads.
    pub passes_state: bool,
}

/// A scene that povray is to see, and how many of a frame's moments have just that scene.
#[derive(Clone, Copy)]
pub struct View {
    pub moment: Moment,
    pub hash: u128,
    pub count: u32,
}

pub struct FramePlan {
    /// Frames with the same hash have the same pixels.
    pub hash: u128,
    /// More than one, if it is blurred.
    pub views: Vec<View>,
    pub light: Option<Arc<Light>>,
}

pub struct RenderPlan {
    pub project: Arc<Project>,
    pub povray: Arc<Povray>,
    pub settings: Settings,
    /// The scene as povray is given it.
    pub(super) scene: Scene,
    /// Where the frames' side files have been written already.
    pub side_folder: Option<PathBuf>,
    pub conduct: Conduct,
    /// Marks the images that no later run may reuse.
    pub(super) run_id: u64,
    pub frames: BTreeMap<Frame, FramePlan>,
    pub(super) lights: LightPlan,
    /// What goes into every frame.
    shared: Ingredients,
    pub shared_hash: u128,
    pub effects: SceneEffects,
    pub(super) release_keys: ReleaseKeys,
}

/// A number that no other run will share.
pub fn fresh_run_id() -> u64 {
    RandomState::new().hash_one(std::process::id())
}

impl Conduct {
    fn of(effects: &SceneEffects, settings: &Settings) -> Self {
        let works_until_exit = effects.has_side_effects() || settings.shows_debug;
        let needs_own_process = effects.is_random
            || effects.must_be_main_file
            || effects.is_uncacheable
            || works_until_exit;
        Self {
            is_repeatable: !effects.is_random,
            shares_processes: !needs_own_process,
            works_until_exit,
            is_sequential: effects.passes_state()
                || (effects.has_side_effects() && settings.jobs.is_none()),
            passes_state: effects.passes_state(),
        }
    }
}

impl RenderPlan {
    pub fn new(
        project: Arc<Project>,
        frames: &[Frame],
        povray: Arc<Povray>,
        settings: Settings,
        run_id: u64,
    ) -> Self {
        let survey = project.survey();
        let keeps_fog = settings.draft
            && survey.uses_any(&CHEAP_AT_FULL_QUALITY)
            && !survey.uses_any(&SLOW_AT_FULL_QUALITY);
        let settings = Settings { keeps_fog, ..settings };
        let effects = SceneEffects::of(project.scene(), survey);
        let mut plan = Self {
            scene: project.scene().with_reports(survey, settings.reuses_light),
            conduct: Conduct::of(&effects, &settings),
            effects,
            side_folder: None,
            frames: BTreeMap::new(),
            lights: LightPlan::default(),
            shared: Ingredients::default(),
            shared_hash: 0,
            release_keys: ReleaseKeys::default(),
            project,
            povray,
            settings,
            run_id,
        };
        plan.shared_hash = plan.hash_shared();
        if plan.settings.reuses_light {
            plan.lights = LightPlan::new(&plan);
        }
        let plan_frame =
            |filler: &mut Filler<'_>, &frame: &Frame| (frame, plan.plan_frame(frame, filler));
        let frames = frames.par_iter().map_init(|| plan.project.filler(""), plan_frame).collect();
        Self { frames, ..plan }
    }

    fn plan_frame(&self, frame: Frame, filler: &mut Filler<'_>) -> FramePlan {
        // Each further render of such a scene would move it on.
        let moments = if self.conduct.passes_state {
            vec![self.project.moment(frame)]
        } else {
            self.project.moments(frame)
        };
        let light = self.lights.light_for(self, &moments, filler);
        let mut views: Vec<View> = Vec::new();
        for moment in moments {
            let sharp = self.hash_of(moment, filler);
            let hash = light
                .as_ref()
                .map_or(sharp, |light| hash_of_numbers(b"light", [sharp, light.hash()]));
            match views.iter_mut().find(|view| view.hash == hash) {
                Some(view) => view.count += 1,
                None => views.push(View { moment, hash, count: 1 }),
            }
        }
        views.sort_by_key(|view| view.hash);
        let hash = match &views[..] {
            [only] => only.hash,
            views => hash_of_numbers(
                b"blur",
                views.iter().flat_map(|view| [view.hash, view.count.into()]),
            ),
        };
        FramePlan { hash, views, light }
    }

    pub(super) fn hash_of(&self, moment: Moment, filler: &mut Filler<'_>) -> u128 {
        let mut hasher = Xxh3Default::new();
        add_fields(
            &mut hasher,
            &[
                &self.shared_hash.to_le_bytes(),
                &self.numbering(moment.frame).map(u32::to_le_bytes).concat(),
            ],
        );
        if let Some(position) = self.between_frames(moment) {
            add_fields(&mut hasher, &[b"clock", &position.to_le_bytes()]);
        }
        filler.go_to(moment);
        filler.copy_to_memory(&mut hasher);
        hasher.digest128()
    }

    /// Where a moment falls in POV-Ray's loop, counting frames from 1, if the scene's `clock` must
    /// show that it is not on one.
    pub(super) fn between_frames(&self, moment: Moment) -> Option<f64> {
        let timing = &self.project.timeline().timing;
        let last = f64::from(timing.frames)
            + f64::from(self.project.finder().options.is_on("cyclic_animation"));
        let position = timing.frame_at(moment.time).min(last);
        let is_between = (position - f64::from(moment.frame.0)).abs() > 1e-7;
        (self.effects.reads_clock && is_between && !self.project.numbering.is_still)
            .then_some(position)
    }

    /// Whether the scene would notice if POV-Ray's loop gave a frame another number.
    pub(super) fn reads_numbers(&self) -> bool {
        self.effects.reads_frame_number || self.effects.reads_frame_count
    }

    /// What the user should know of how the scene will be rendered.
    pub fn notes(&self) -> Report {
        let (options, mut notes) = (&self.project.finder().options, Report::default());
        if let Some(ini) = options.source.as_ref().filter(|_| {
            !options.skipped_commands.is_empty()
                && !options.runs_command("pre")
                && !options.runs_command("post")
        }) {
            let warning = Diagnostic::warning(format!(
                "the shell commands in {} are not run",
                ini.path.display()
            ));
            notes.push(warning.help(format!("to run them, add `-- {}`", name_of(&ini.path))));
        }
        if options.is_on("field_render") {
            notes.push(Diagnostic::warning(
                "kf renders whole frames, so `Field_Render` is turned off",
            ));
        }
        if self.settings.draft && self.settings.final_number("quality", options) < Some(9.0) {
            let features = CHEAP_AT_FULL_QUALITY.into_iter().chain(SLOW_AT_FULL_QUALITY);
            let lost: Vec<&str> =
                features.filter(|word| self.project.survey().uses_any(&[word])).collect();
            if !lost.is_empty() {
                notes.push(
                    Diagnostic::new(
                        Severity::Note,
                        format!("a draft leaves out this scene's {}", lost.join(" and ")),
                    )
                    .help("`-- +Q9` keeps it all"),
                );
            }
        }
        if self.project.is_blurred() && self.conduct.passes_state {
            notes.push(Diagnostic::warning(
                "this scene passes state from frame to frame, so it cannot be blurred",
            ));
        }
        notes
    }

    /// The frame's number and the count of frames, or 0 for each that the scene never asks for.
    pub(super) fn numbering(&self, frame: Frame) -> [u32; 2] {
        let total = self.project.timeline().timing.frames;
        let is_numbered = self.effects.reads_frame_number && !self.project.numbering.is_still;
        [
            if is_numbered { frame.0 } else { 0 },
            if self.effects.reads_frame_count { total } else { 0 },
        ]
    }

    /// Files go by the names that the scene gives them, since machines that share a job may mount
    /// its folder in different places.
    fn hash_shared(&mut self) -> u128 {
        let finder = self.project.finder();
        let options: Vec<String> = self
            .settings
            .quality(&finder.options)
            .into_iter()
            .chain(self.settings.options.clone())
            .collect();
        let inis = finder
            .options
            .ini_files
            .iter()
            .map(|path| (name_of(path), finder.hash(path).unwrap_or(0)));
        let fixed: Vec<&Read> = self.project.survey().fixed.iter().collect();
        let fixed: Vec<_> = fixed
            .par_iter()
            .map(|read| (read.name.as_str(), finder.fingerprint(read.kind, &read.name)))
            .collect();
        let files: Vec<(&str, u128)> = inis.chain(fixed).collect();

        let mut hasher = Xxh3Default::new();
        options.iter().for_each(|option| add_fields(&mut hasher, &[b"option", option.as_bytes()]));
        files.iter().for_each(|(name, hash)| {
            add_fields(&mut hasher, &[b"file", name.as_bytes(), &hash.to_le_bytes()])
        });

        self.shared.add_all(
            "another option",
            options.iter().map(|option| (format!("the option {}", quoted(option)), 0)),
        );
        self.shared.add_all(
            "another file",
            files.iter().map(|&(name, hash)| (format!("the file {}", quoted(name)), hash as u64)),
        );
        self.shared.add("the template", self.project.scene().main().bytes());
        hasher.digest128()
    }

    /// This waits for povray's version, which rendering into an empty folder does not need at first.
    pub fn key(&self, frame: Frame) -> ImageKey {
        self.key_of(self.frames[&frame].hash)
    }

    pub(super) fn key_of(&self, hash: u128) -> ImageKey {
        ImageKey::new(self.povray.version(), hash)
    }

    pub(super) fn ingredients(&self, frame: Frame) -> Ingredients {
        let mut ingredients = self.shared.clone();
        ingredients.add("POV-Ray's version", self.povray.version().as_bytes());
        if self.effects.reads_frame_count {
            ingredients.add("the count of frames", &self.numbering(frame)[1].to_le_bytes());
        }
        let FramePlan { views, light, .. } = &self.frames[&frame];
        if views.len() > 1 {
            let times: Vec<_> = views.iter().map(|view| view.moment.time.to_le_bytes()).collect();
            ingredients.add("the blur", times.as_flattened());
        }
        if let Some(light) = light {
            ingredients.add("the saved light", &light.hash().to_le_bytes());
        }
        let (graph, mut filler) = (&self.project.timeline().graph, self.project.filler(""));
        filler.go_to(self.project.moment(frame));
        let values =
            filler.values().map(|(query, text)| (quoted(graph.subject_of(query)), xxh3_64(text)));
        ingredients.add_all("another value", values);
        ingredients
    }
}
