//! Turns a viewpoint into the values of CAMERA's options that give it.

use glam::DVec3;
use rayon::prelude::*;

use super::shown_scene::ShownScene;
use crate::diagnostic::Diagnostic;
use crate::edit::{Change, Editor, ViewKey, ViewOption};
use crate::frames::Frame;
use crate::math::Value;
use crate::preview::protocol::Viewpoint;
use crate::project::CompiledScript;
use crate::space::{Camera, CameraMove, LineOfSight};
use crate::timeline::Timeline;

/// Two views are the same if they differ by less than this share of their distance.
const SAME_VIEW: f64 = 1e-3;
/// A keyed view may differ from the wanted one by this share, since its numbers are rounded.
const CLOSE_VIEW: f64 = 0.01;
/// How far through the animation the scene's own camera is looked at. The steps are uneven, so that
/// they do not all meet a sway at the same point.
const SAMPLED_SHARES: [f64; 6] = [0.0, 0.17, 0.41, 0.62, 0.87, 1.0];

/// A view that a change is to give, by which the changed script can be checked.
pub struct KeyedView {
    time: f64,
    aspect: f64,
    own_camera: Camera,
    wanted: Viewpoint,
}

impl KeyedView {
    /// Whether a timeline has the view. Its other options of CAMERA may not allow that.
    pub fn is_given_by(&self, timeline: &Timeline) -> bool {
        let camera = timeline.camera_at(self.time, self.aspect, self.own_camera);
        let wanted = self.wanted.camera();
        let distance = wanted.location.distance(self.wanted.pivot.into());
        camera.location.distance(wanted.location) < CLOSE_VIEW * distance
            && camera.direction.normalize().distance(wanted.direction.normalize()) < CLOSE_VIEW
    }
}

/// The change to `script` that shows the scene from the `wanted` viewpoint at its moment. With none,
/// the view is keyed as it is.
pub fn key_view(
    scene: &ShownScene<'_>,
    script: &CompiledScript,
    wanted: Option<Viewpoint>,
) -> Result<(Change, KeyedView), Diagnostic> {
    let time = scene.moment.time;
    let plan = &script.timeline.graph.camera;
    let own_camera = scene.own_camera(scene.moment)?;
    // Only the pivot needs the parts, and they cost a parse.
    let parts = match wanted {
        Some(_) => Vec::new(),
        None => scene.probe()?.layout(&scene.project, scene.moment)?.parts,
    };
    let shown = scene.viewpoint(&script.timeline, own_camera, &parts)?;
    let wanted = wanted.unwrap_or(shown);
    let up_axis = plan.up_axis(&own_camera);
    let is_level =
        plan.up.is_some() || up_axis.distance(own_camera.sky.normalize_or_zero()) < SAME_VIEW;

    let old_move = script.timeline.camera_move_at(time);
    let key = ViewKey {
        time,
        options: view_options(&wanted, &shown.camera(), &own_camera, old_move, up_axis),
        up: if is_level { None } else { Some(rounded(up_axis, 0.01)) },
        scene_mentions: &|word| scene.mentions(word),
    };
    let mut change = Editor::new(script).key_view(&key).map_err(Diagnostic::error)?;
    if would_lose_movement(scene, &own_camera, &old_move)? {
        change.side_effects.push(
            "The scene moves its own camera, and keyed views take the place of that movement."
                .into(),
        );
    }
    Ok((change, KeyedView { time, aspect: scene.aspect(), own_camera, wanted }))
}

/// `shown` is the camera of the picture, and `own` is the scene's.
fn view_options(
    wanted: &Viewpoint,
    shown: &Camera,
    own: &Camera,
    old_move: CameraMove,
    up_axis: DVec3,
) -> Vec<ViewOption> {
    // Distance does not show in an orthographic view, so only `dolly` changes its size.
    let zoom = if wanted.is_orthographic {
        DVec3::from(wanted.right).length() / shown.right.length()
    } else {
        1.0
    };
    let new_move = CameraMove { dolly: old_move.dolly * zoom, ..old_move };
    let wanted_sight =
        LineOfSight { location: wanted.location.into(), look_at: wanted.pivot.into() };
    let sight = new_move.starting_sight(wanted_sight, up_axis);
    let distance = sight.location.distance(sight.look_at);

    let old_location = old_move.location.unwrap_or(own.location);
    let old_look_at = old_move.look_at.or(own.look_at).unwrap_or(old_location + own.direction);
    let mut options = vec![
        point_option("location", "ViewFrom", [old_location, sight.location], distance),
        point_option("look_at", "ViewAt", [old_look_at, sight.look_at], distance),
    ];
    if wanted.is_orthographic {
        options.push(ViewOption {
            name: "dolly",
            track_name: "ViewSize",
            value: Value::number(round_to_scale(new_move.dolly, new_move.dolly)),
            old_value: Value::number(old_move.dolly),
            has_changed: (zoom - 1.0).abs() > SAME_VIEW,
        });
    }
    options
}

fn point_option(
    name: &'static str,
    track_name: &'static str,
    [old, new]: [DVec3; 2],
    distance: f64,
) -> ViewOption {
    ViewOption {
        name,
        track_name,
        value: rounded(new, distance),
        old_value: rounded(old, distance),
        has_changed: old.distance(new) > SAME_VIEW * distance,
    }
}

fn rounded(point: DVec3, scale: f64) -> Value {
    Value::from_vec3(point).map(|number| round_to_scale(number, scale))
}

/// Rounds a number to the place of the fourth digit of `scale`.
fn round_to_scale(number: f64, scale: f64) -> f64 {
    let step = libm::exp10(libm::log10(scale.abs()).floor() - 3.0);
    (number / step).round() * step
}

/// Whether the scene moves or aims its own camera in a way that CAMERA's options leave alone so far.
/// `now` is that camera at the picture's moment.
fn would_lose_movement(
    scene: &ShownScene<'_>,
    now: &Camera,
    options: &CameraMove,
) -> Result<bool, Diagnostic> {
    if options.location.is_some() && options.look_at.is_some() {
        return Ok(false);
    }
    let last_index = f64::from(scene.project.frame_count() - 1);
    let cameras = SAMPLED_SHARES.par_iter().map(|share| {
        let frame = Frame(1 + (share * last_index).round() as u32);
        scene.own_camera(scene.project.moment(frame))
    });
    for then in cameras.collect::<Result<Vec<Camera>, Diagnostic>>()? {
        let has_moved = options.location.is_none() && then.location != now.location;
        let has_turned =
            options.look_at.is_none() && then.direction.normalize() != now.direction.normalize();
        if has_moved || has_turned {
            return Ok(true);
        }
    }
    Ok(false)
}
