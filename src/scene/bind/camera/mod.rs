//! CAMERA, which passes every camera of the scene through the macros of `camera.inc`.
//!
//! Those macros follow what POV-Ray does with each camera's items. The scene then ends with a call
//! that moves whichever camera is in use.

mod calls;
mod early_version;
mod framing;
mod lamps;
mod library;
mod reader;
mod report;
mod stillness;
mod subject;
mod views;

use super::overrides::{OptionTracks, join_options};
use crate::diagnostic::{Diagnostic, Problems};
use crate::model::Lens;
use crate::rig::BoneId;
use crate::scene::edits::Edits;
use crate::scene::files::{MaskedSources, SceneFiles};
use crate::scene::fill::{Fill, value_of};
use crate::script::{Lights, OverrideTarget};
use crate::source::Span;
use crate::timeline::{CameraPlan, Graph, Query, SceneOverride, Space, TrackId};
pub use framing::statement;
use lamps::Lamps;
use library::Feature;
use reader::{CameraText, Part, Role, read_cameras};
pub use report::{read_camera_report, report};
pub use stillness::is_still;
pub use views::warn_of_unknown_views;

/// A script's CAMERA lines, and what the scene's cameras need in order to obey them.
pub struct Cameras<'a> {
    /// There is at least one line.
    lines: Vec<&'a SceneOverride>,
    text: CameraText,
    /// Whether the language's version may be one that has no macros.
    has_early_version: bool,
    /// The lamps that follow the camera, if the script asks for that.
    lamps: Option<Lamps>,
    /// The walls that `fit` leaves out.
    walls: Vec<Span>,
}

/// Reads the scene's cameras, if the script has a CAMERA line.
pub fn find<'a>(
    masked: &MaskedSources<'_>,
    lines: &'a [SceneOverride],
    plan: &CameraPlan,
    problems: &mut Problems,
) -> Option<Cameras<'a>> {
    let lines: Vec<&SceneOverride> =
        lines.iter().filter(|line| line.target.value == OverrideTarget::Camera).collect();
    if lines.is_empty() {
        return None;
    }
    let mut lamps = None;
    if plan.lights == Lights::Follow && plan.scene_camera.is_some() {
        lamps = Some(Lamps::find(masked));
    }
    if let Some(name) = &plan.fitted_object {
        problems.extend(subject::check_placing(masked, name));
    }
    Some(Cameras {
        lamps,
        walls: subject::find_hiding_walls(masked, plan),
        lines,
        text: read_cameras(masked),
        has_early_version: early_version::may_apply(masked),
    })
}

/// Adds the library, the values of the options, and the calls in each camera.
pub fn bind(
    files: &SceneFiles,
    cameras: Cameras<'_>,
    graph: &Graph,
    edits: &mut Edits,
    problems: &mut Problems,
) {
    let options = join_options(&cameras.lines, problems);
    warn_of_unfollowed_cameras(files, &cameras, problems);

    let model = cameras.lines.iter().find_map(|line| line.bone);
    let lens_items = model.and_then(|bone| model_projection(graph, bone.value));
    let plan = &graph.camera;
    let features = needed_features(&cameras.text, &options, plan, lens_items.as_deref());
    let library_text = library::text(&features).into_bytes();
    let library = files.finder.sources().add_bytes("kf_camera.inc".as_ref(), library_text);
    edits.edit_camera(|edits| {
        if cameras.has_early_version {
            edits.prepend([Fill::text(early_version::RAISE)]);
        }
        edits.include_library(&library);
        edits.file_mut(&library).statement = Some(cameras.lines[0].target.span);
        for (option, &track) in &options {
            declare_option(option, track, edits);
        }
        for declaration in framing::constant_options(plan) {
            edits.prepend([Fill::Text(declaration)]);
        }
        if cameras.has_early_version {
            edits.prepend([Fill::text(early_version::RESTORE)]);
        }
        calls::insert(files, &cameras.text, &features, cameras.has_early_version, edits);
        if cameras.has_early_version {
            edits.append([Fill::text("\n"), Fill::text(early_version::RAISE)]);
        }
        for bone in cameras.lines.iter().filter_map(|line| line.bone) {
            append_model_camera(graph, bone.value, &features, edits);
        }
        edits.append(framing::fitted_camera(plan).map(Fill::Text));
        edits.append([Fill::text("\nKf_Finish()\n")]);
        if cameras.has_early_version {
            edits.append([Fill::text(early_version::RESTORE)]);
        }
    });
    subject::leave_out(files, &cameras.walls, edits, problems);
    bind_lights(files, &cameras, &options, plan, edits, problems);
}

fn declare_option(option: &str, track: TrackId, edits: &mut Edits) {
    let declaration = Fill::Text(format!("#declare Kf_Wanted_{option} = "));
    edits.prepend([declaration, Fill::unguarded(value_of(track)), Fill::text(";")]);
}

fn bind_lights(
    files: &SceneFiles,
    cameras: &Cameras<'_>,
    options: &OptionTracks,
    plan: &CameraPlan,
    edits: &mut Edits,
    problems: &mut Problems,
) {
    // The image's aspect changes only the camera's distance, which the lamps do not follow.
    let Some(start) = plan.start(1.0) else { return };
    if plan.lights == Lights::Fill {
        lamps::append_fill_lamps(plan, &start, edits);
    }
    let Some(lamps) = &cameras.lamps else { return };
    if lamps.is_empty() {
        if files.mentioning("light_source").any(|file| !files.is_standard(file)) {
            let warning =
                Diagnostic::warning("every lamp is part of an object, so none follows the camera");
            problems.push(warning.at(cameras.lines[0].target.span).help(
                "`lights=fill`, or `--lights fill` with `--turntable`, lights the dark sides",
            ));
        }
        return;
    }

    // Declared again outside the camera's own edits, these values are known to change the light.
    for option in lamps::TURNING_OPTIONS {
        if let Some(&track) = options.get(option) {
            declare_option(option, track, edits);
        }
    }
    lamps::prepend_lamp_move(&start, cameras.has_early_version, edits);
    lamps.carry(files, edits);
}

/// `lens_items` are the items of a model's camera, if the script looks through one.
fn needed_features(
    text: &CameraText,
    options: &OptionTracks,
    plan: &CameraPlan,
    lens_items: Option<&str>,
) -> Vec<Feature> {
    let mut features = Vec::new();
    let may_be_orthographic =
        text.find_item("orthographic").is_some() || lens_items.is_some_and(is_orthographic);
    if may_be_orthographic && options.contains_key("dolly") {
        features.push(Feature::OrthographicDolly);
    }
    if may_refocus_transformed_camera(text, options) {
        features.push(Feature::TransformedFocus);
    }
    if plan.up.is_some() {
        features.push(Feature::UpAxis);
    }
    if plan.fitted.is_some() {
        features.push(Feature::Fit);
    }
    if plan.lights == Lights::Follow {
        features.push(Feature::FollowingLamps);
    }
    features
}

/// Whether the script may set the focus of a camera with transforms, from a point that it names.
fn may_refocus_transformed_camera(text: &CameraText, options: &OptionTracks) -> bool {
    let has_transform = text.parts.iter().any(|part| matches!(part, Part::Transform(_)));
    if !has_transform || options.contains_key("focus") {
        return false;
    }
    let changes_distance = options.contains_key("location") || options.contains_key("dolly");
    let focuses_on_aim = options.contains_key("aperture") && !options.contains_key("look_at");
    (changes_distance && text.find_item("focal_point").is_some())
        || (focuses_on_aim && text.find_item("look_at").is_some())
}

fn is_orthographic(lens_items: &str) -> bool {
    lens_items.starts_with("orthographic")
}

fn warn_of_unfollowed_cameras(files: &SceneFiles, cameras: &Cameras<'_>, problems: &mut Problems) {
    let mut unfollowed = cameras.text.unfollowed.clone();
    for part in &cameras.text.parts {
        if let Part::Opening { span, role: Role::Default } = *part {
            unfollowed.push(span);
        }
    }
    for span in unfollowed {
        problems.push(may_move_wrongly("kf cannot follow this part of a camera").at(span));
    }
    if let Some(item) = cameras.text.find_item("mesh_camera") {
        let span = item.keyword_span;
        let message = "a `mesh_camera` takes its rays from its meshes, so CAMERA cannot move it";
        problems.push(Diagnostic::warning(message).at(span).help("use MOVE on the meshes"));
    }
    if files.dependencies().has_unseen_code {
        let warning = may_move_wrongly("the scene includes a file that kf cannot find or foresee");
        let hint = "a camera in such a file is replaced; give any library folder with \
                    `-- +LFOLDER` or in povray.ini";
        problems.push(warning.at(cameras.lines[0].target.span).help(hint));
    }
}

fn may_move_wrongly(reason: &str) -> Diagnostic {
    Diagnostic::warning(format!("{reason}, so CAMERA may move the camera wrongly"))
}

/// Ends the scene with the camera of the model's node that `bone` stands for.
fn append_model_camera(graph: &Graph, bone: BoneId, features: &[Feature], edits: &mut Edits) {
    let Some(mut projection) = model_projection(graph, bone) else { return };
    if features.contains(&Feature::OrthographicDolly) && is_orthographic(&projection) {
        projection += " Kf_Projection(true)";
    }
    edits.append([
        Fill::Text(format!("\nKf_Use(camera {{ Kf_Start() {projection} Kf_Step(transform {{ ")),
        Fill::unguarded(Query::Transform(bone, Space::World)),
        Fill::text(" }) Kf_End() })"),
    ]);
}

/// The camera items that give the same view as the lens on a model's node.
fn model_projection(graph: &Graph, bone: BoneId) -> Option<String> {
    Some(match graph.lens_of(bone)? {
        Lens::Perspective(angle) => {
            let distance = 0.5 / libm::tan(angle / 2.0);
            format!("direction z * {distance} right x * image_width / image_height")
        }
        Lens::Orthographic(height) => {
            format!("orthographic up y * {height} right x * {height} * image_width / image_height")
        }
    })
}
