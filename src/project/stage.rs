//! Gives a script that has models or trajectories and no SOURCE a stage as its scene.

use std::path::Path;

use super::LoadOptions;
use super::scene_setup::SceneSetup;
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::folder_of;
use crate::scene::{Backdrop, Stage};
use crate::script::{Keyword, Script};
use crate::timeline::PartialTimeline;

/// POV-Ray's tolerances are fixed lengths, so it loses shadows and surfaces beyond these radii.
const MIN_RADIUS: f64 = 5e-3;
const MAX_RADIUS: f64 = 2e5;

/// The stage around the models of the script at `script_path`. It is an error to have none.
pub fn stage_setup(
    script: &Script,
    script_path: &Path,
    timeline: &mut PartialTimeline,
    options: &LoadOptions,
    problems: &mut Problems,
) -> Option<SceneSetup> {
    let Some(first_model) = script.first_shown_file() else {
        script.report_missing(Keyword::Source, problems);
        return None;
    };
    let stage = Stage::around(timeline.model_bounds());
    if !(MIN_RADIUS..=MAX_RADIUS).contains(&stage.radius()) {
        let message = format!(
            "the models are {:.1e} units across, which POV-Ray may render wrongly",
            2.0 * stage.radius()
        );
        let warning = Diagnostic::warning(message).at(first_model.span);
        let hint = match script.models().next() {
            Some(_) => {
                "give MODEL a `scale` or a `height`; `kf init DIR --from FILE` writes a script"
            }
            None => "give TRAJECTORY a `scale`; `kf init DIR --from FILE` writes a script",
        };
        problems.push(warning.help(hint));
    }

    // Frames are named after their scene. No file has this path, and none is ever read from it.
    let file_name = first_model.value.rsplit(['/', '\\']).next().unwrap_or_default();
    let file_name = file_name.strip_suffix(".gz").unwrap_or(file_name);
    let path = folder_of(script_path).join(Path::new(file_name).with_extension("stage"));

    let mut setup = SceneSetup::of_scene(path, &options.povray);
    let has_alpha = options.povray.has_alpha || setup.options.is_on("output_alpha");
    let backdrop = if has_alpha { Backdrop::Transparent } else { Backdrop::Grey };
    setup.supplied_text = Some(stage.to_scene(backdrop));
    Some(setup)
}
