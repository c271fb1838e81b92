//! What a scene may do that limits how its frames are rendered and reused.
//!
//! Every feature that skips, reorders, shares or repeats work asks [`SceneEffects`] first, so that
//! a new kind of effect is known to all of them at once.

use crate::dependencies::SceneDependencies;
use crate::pov::{Opening, Options, Setting};
use crate::scene::Scene;

/// Features that draw random numbers, in an order that depends on how threads share the work.
const RANDOM_FEATURES: [&str; 7] =
    ["radiosity", "crand", "jitter", "photons", "aperture", "media", "subsurface"];

/// What a scene does besides turning its text into pixels. Each field errs on the side of `true`.
#[derive(Clone, Copy, Debug)]
pub struct SceneEffects {
    /// A frame may read what an earlier one left behind, so it is right only after all of those.
    pub reads_earlier_frames: bool,
    /// A shell command runs before the scene is parsed, and may change what it reads.
    pub is_prepared_by_command: bool,
    /// A frame may leave a file behind.
    pub writes_files: bool,
    /// povray runs shell commands, or saves radiosity, at the user's request.
    pub has_outside_actions: bool,
    /// The pixels depend on how many threads render them.
    pub is_random: bool,
    /// The scene would change if another one included it.
    pub must_be_main_file: bool,
    /// No image of the scene is good for a later run.
    pub is_uncacheable: bool,
    /// The scene saves or loads photons or radiosity by itself.
    pub manages_own_light: bool,
    /// The picture depends on `clock`.
    pub reads_clock: bool,
    /// The picture depends on which frame it is.
    pub reads_frame_number: bool,
    /// The picture depends on how many frames there are.
    pub reads_frame_count: bool,
    /// The scene depends on the image's size, and not only on its shape.
    pub reads_image_size: bool,
}

impl SceneEffects {
    pub fn of(scene: &Scene, dependencies: &SceneDependencies) -> Self {
        let options = &dependencies.finder.options;
        let has_unseen_code = dependencies.has_unseen_code;
        let is_uncacheable = dependencies.uncacheable_reason.is_some();
        let writes_files = dependencies.written().next().is_some();
        let reads_clock =
            has_unseen_code || is_uncacheable || dependencies.mentions_any(&["clock"]);
        Self {
            reads_earlier_frames: dependencies.passes_state(),
            is_prepared_by_command: options.runs_command_before(),
            writes_files,
            has_outside_actions: options.runs_command_before()
                || options.runs_command_after()
                || options.is_on("radiosity_to_file"),
            is_random: has_unseen_code
                || has_random_sampling(options)
                || scene.adds("aperture")
                || dependencies.uses_any(&RANDOM_FEATURES),
            must_be_main_file: !starts_like_an_include(scene)
                || dependencies.depends_on_being_main(),
            is_uncacheable,
            manages_own_light: dependencies.uses_any(&["save_file", "load_file"])
                || options.is_on("radiosity_from_file")
                || options.is_on("radiosity_to_file"),
            reads_clock,
            reads_frame_number: reads_clock
                || writes_files
                || dependencies.mentions_any(&["frame_number"]),
            reads_frame_count: has_unseen_code
                || dependencies.mentions_any(&["clock", "clock_delta", "final_frame"]),
            reads_image_size: reads_image_size(dependencies),
        }
    }

    /// Whether what a frame reads depends on what was run just before it. Such frames are rendered
    /// one at a time, and once each. Only with `reads_earlier_frames` do they need the earlier ones.
    pub fn passes_state(&self) -> bool {
        self.reads_earlier_frames || self.is_prepared_by_command
    }

    /// Whether povray does anything that outlasts it, besides writing the image.
    pub fn has_side_effects(&self) -> bool {
        self.writes_files || self.has_outside_actions
    }
}

/// kf turns jitter off, but any setting that asks for it is taken to win.
fn has_random_sampling(options: &Options) -> bool {
    options.all("jitter").any(Setting::is_on) || options.value("sampling_method") == Some("3")
}

/// Whether a driver scene could include this one: the driver must be able to repeat its
/// `#version`, and only a main file may start with a byte-order mark.
fn starts_like_an_include(scene: &Scene) -> bool {
    let main = scene.main();
    Opening::of(main).repeated().is_some() && main.bytes().first().is_none_or(u8::is_ascii)
}

/// Whether the code uses `image_width` or `image_height` for more than the ratio of the two.
fn reads_image_size(dependencies: &SceneDependencies) -> bool {
    const SIDES: [&str; 2] = ["image_width", "image_height"];
    if !dependencies.uses_any(&SIDES) {
        return false;
    }
    dependencies.code.files.iter().any(|outline| {
        if !SIDES.iter().any(|side| outline.has_word(side)) {
            return false;
        }
        let path = dependencies.finder.sources().path(outline.file);
        let Ok(text) = std::fs::read(path) else { return true };
        let code = String::from_utf8_lossy(&text).replace(char::is_whitespace, "");
        let rest =
            code.replace("image_width/image_height", "").replace("image_height/image_width", "");
        SIDES.iter().any(|side| rest.contains(side))
    })
}
