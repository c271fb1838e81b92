//! Warns of the cameras through which kf cannot tell where a point appears.

use super::reader::{Part, read_cameras};
use crate::dependencies::SceneDependencies;
use crate::diagnostic::{Diagnostic, Problems};
use crate::scene::files::MaskedSources;
use crate::space::Projection;
use crate::timeline::CameraPlan;

pub fn warn_of_unknown_views(
    masked: &MaskedSources<'_>,
    dependencies: &SceneDependencies,
    plan: &CameraPlan,
    is_still: bool,
    problems: &mut Problems,
) {
    let text = read_cameras(masked);
    let sets_angle = plan.tracks.iter().any(|&(option, _)| option == "angle");
    let has_transform = text.parts.iter().any(|part| matches!(part, Part::Transform(_)));
    // POV-Ray sizes such a view before the transforms, and the report has only their result.
    let is_width_unknown = sets_angle && has_transform && text.find_item("look_at").is_none();

    for part in &text.parts {
        let Part::Item(item) = part else { continue };
        let warning = match (Projection::named(&item.keyword), item.keyword.as_str()) {
            (Some(Projection::Other(keyword)), _) => {
                let message =
                    format!("no title with `follow` is drawn through a `{keyword}` camera");
                Diagnostic::warning(message).help("it needs a perspective or an orthographic one")
            }
            (Some(Projection::Orthographic), _) if is_width_unknown => {
                may_miss("kf cannot tell how wide `angle` makes this view")
                    .help("use `dolly`, or give the camera a `look_at`")
            }
            (_, "normal") => may_miss("this bends the camera's rays"),
            _ => continue,
        };
        problems.push(warning.at(item.keyword_span));
    }

    for &span in &text.unfollowed {
        problems.push(may_miss("kf cannot follow this part of a camera").at(span));
    }
    if dependencies.has_unseen_code {
        let warning = may_miss("the scene includes a file that kf cannot find or foresee");
        problems.push(warning.help("a camera in such a file goes unseen"));
    }
    let passes_state =
        dependencies.passes_state() || dependencies.finder.options.runs_command_before();
    if passes_state && !is_still {
        let warning =
            may_miss("the scene's camera may depend on what an earlier frame left behind");
        problems.push(warning.help("write the camera in numbers, and move it with CAMERA"));
    }
}

fn may_miss(reason: &str) -> Diagnostic {
    Diagnostic::warning(format!("{reason}, so a title with `follow` may miss its point"))
}
