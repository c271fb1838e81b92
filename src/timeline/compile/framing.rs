//! Makes the plan for the camera, from the CAMERA lines and what has been measured of the scene.

use std::collections::BTreeSet;

use glam::DVec3;

use super::camera_settings::CameraSettings;
use super::overrides::SceneOverride;
use crate::diagnostic::{Diagnostic, Problems, Severity};
use crate::script::{Lights, OverrideTarget};
use crate::source::Span;
use crate::space::{
    Camera, CameraMove, FitRequest, FittedCamera, Measurable, ObjectName, Projection, Subject,
    is_inside,
};
use crate::timeline::{CameraPlan, Sample, Timeline};

/// A short move is sampled between its frames too, where motion blur and `--fps` may show it.
const FEWEST_SAMPLES: u32 = 720;
const MOST_SAMPLES: u32 = 100_000;
/// The aspect for which walls are judged. A narrower image brings the camera nearer.
const WIDESCREEN: f64 = 16.0 / 9.0;

/// The plan as far as it needs no measurement.
pub fn unmeasured_plan(settings: &CameraSettings, overrides: &[SceneOverride]) -> CameraPlan {
    let mut tracks = Vec::new();
    let mut model = None;
    for line in overrides.iter().filter(|line| line.target.value == OverrideTarget::Camera) {
        tracks.extend(line.values.iter().map(|&(option, track)| (option.value, track)));
        model = line.bone.map(|bone| bone.value).or(model);
    }
    CameraPlan { tracks, model, up: settings.up, lights: settings.lights, ..CameraPlan::default() }
}

/// The timeline's plan, with `fit` carried out. What has not been measured is left out of it.
pub fn measured_plan(
    settings: &CameraSettings,
    timeline: &Timeline,
    problems: &mut Problems,
) -> CameraPlan {
    let measurements = &timeline.graph.measurements;
    let mut plan = timeline.graph.camera.clone();
    plan.scene_camera = measurements.answers.camera;
    let (Some(fit), Some(camera)) = (&settings.fit, &measurements.answers.camera) else {
        return plan;
    };
    let Some(hull) = measurements.hull(&fit.value, fit.span) else { return plan };
    let up_axis = settings.up.unwrap_or(camera.up_axis());
    plan.up = Some(up_axis);
    if fit.value == Measurable::Subject && timeline.graph.has_world() {
        let message = "`fit` frames the scene as it is written, and not what is simulated in it";
        problems.push(
            Diagnostic::warning(message)
                .at(fit.span)
                .help("to follow a body, use `look_at=Name.position`"),
        );
    }

    if let Measurable::Object(ObjectName::Declared(name)) = &fit.value {
        plan.fitted_object = Some(fit.span.holding(name.clone()));
    }

    let mut moves = sample_moves(&plan, timeline);
    if timeline.graph.shown_step.is_some() {
        moves = as_whole_turn(moves);
    }
    let mut reason_to_stay = None;
    if let Projection::Other(keyword) = camera.projection {
        let reason = format!("`fit` cannot frame the view of a `{keyword}` camera");
        if !settings.stays_inside {
            let hint = "it needs a perspective or an orthographic one";
            problems.push(Diagnostic::error(reason).at(fit.span).help(hint));
            return plan;
        }
        reason_to_stay = Some(reason);
    } else {
        check_angle(settings, camera, problems);
        let request = FitRequest { camera, hull, up_axis, margin: settings.margin, moves: &moves };
        let fitted = FittedCamera::new(request);
        // A scene with no camera has no view of its own to keep.
        if settings.stays_inside
            && *camera != Camera::DEFAULT
            && let Some(subject) = &measurements.answers.subject
        {
            if is_inside(camera, hull.bounds, up_axis) {
                reason_to_stay =
                    Some("the camera is inside the subject, as in a room or a landscape".into());
            } else if fitted.leaves_enclosure(request, &subject.scenery) {
                reason_to_stay = Some(
                    "a view of the whole subject would be from behind the scene's walls".into(),
                );
            }
        }
        plan.fitted = Some(fitted);
    }

    if let Some(reason) = reason_to_stay {
        stay(&mut plan, camera, hull.bounds.center());
        problems.push(note_of_staying(&reason, plan.lights, fit.span));
    }
    if let Some(subject) = &measurements.answers.subject
        && fit.value == Measurable::Subject
    {
        plan.hiding_walls = hiding_walls(&plan, &moves, subject, camera);
        let has_dolly = plan.tracks.iter().any(|&(option, _)| option == "dolly");
        plan.stays_outside = plan.fitted.is_some() && !has_dolly && plan.hiding_walls.is_empty();
    }
    plan
}

/// The walls that come between the camera and the subject during the move. One that is there in
/// the scene's own view must be clear, and so stays.
fn hiding_walls(
    plan: &CameraPlan,
    moves: &[CameraMove],
    subject: &Subject,
    own_camera: &Camera,
) -> BTreeSet<usize> {
    let mut places = BTreeSet::new();
    let (Some(start), Some(up_axis)) = (plan.start(WIDESCREEN), plan.up) else { return places };
    let center = subject.hull.bounds.center();
    let eyes: Vec<DVec3> = moves.iter().map(|options| options.apply(&start).location).collect();
    for wall in subject.scenery.iter().filter(|part| part.is_wall(up_axis)) {
        if !subject.places.contains(&wall.place)
            && !wall.separates(center, own_camera.location)
            && eyes.iter().any(|&eye| wall.separates(center, eye))
        {
            places.insert(wall.place);
        }
    }
    places
}

fn check_angle(settings: &CameraSettings, camera: &Camera, problems: &mut Problems) {
    if camera.projection == Projection::Orthographic
        && let Some(&span) = settings.spans.get("angle")
    {
        let error = Diagnostic::error("`angle` cannot go with `fit` on an orthographic camera");
        problems.push(error.at(span).help("`dolly` makes such a view wider or narrower"));
    }
}

/// The options at every frame of the script, and between those, up to the end of the last one.
fn sample_moves(plan: &CameraPlan, timeline: &Timeline) -> Vec<CameraMove> {
    let frames = timeline.timing.script_frames;
    let count = (FEWEST_SAMPLES.div_ceil(frames) * frames).min(MOST_SAMPLES);
    let steps = timeline.steps_for(plan.queries());
    let mut sample = Sample::new(timeline);
    let mut moves = Vec::new();
    for index in 0..count {
        sample.go_to(1.0 + f64::from(index) * f64::from(frames) / f64::from(count), &steps);
        moves.push(plan.move_at(&sample));
    }
    moves
}

/// Widens a move that does nothing but orbit to a whole turn. A new step makes the move longer, and
/// must not change the distance that every earlier frame has.
fn as_whole_turn(moves: Vec<CameraMove>) -> Vec<CameraMove> {
    let first = moves[0];
    let only_orbits = moves
        .iter()
        .all(|other| CameraMove { orbit: first.orbit, dolly: first.dolly, ..*other } == first);
    if !only_orbits || moves.iter().all(|other| other.orbit == first.orbit) {
        return moves;
    }
    let turn =
        (0..FEWEST_SAMPLES).map(|index| 360.0 * f64::from(index) / f64::from(FEWEST_SAMPLES));
    turn.map(|orbit| CameraMove { orbit, ..first }).collect()
}

/// Leaves the camera where the scene has it, to turn about what it looks at.
fn stay(plan: &mut CameraPlan, camera: &Camera, subject_center: DVec3) {
    let forward = camera.direction.normalize();
    let depth = (subject_center - camera.location).dot(forward).max(0.0);
    plan.around = Some(camera.look_at.unwrap_or(camera.location + forward * depth));
    plan.fitted = None;
    if plan.lights == Lights::Follow {
        plan.lights = Lights::Fixed;
    }
}

fn note_of_staying(reason: &str, lights: Lights, span: Span) -> Diagnostic {
    let kept = if lights == Lights::Fill { "distance" } else { "distance and lights" };
    Diagnostic::new(Severity::Note, format!("{reason}, so kf keeps the scene's own {kept}"))
        .at(span)
}
