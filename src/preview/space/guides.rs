//! What the page draws over a picture, and what lies under a point of it.

use glam::{DAffine3, DVec3};

use super::shown_scene::ShownScene;
use super::sketch::sketch;
use crate::diagnostic::Diagnostic;
use crate::edit::{EditablePoint, Editor, location};
use crate::measure::PlacedPart;
use crate::preview::protocol::{Guides, PickRequest, Picked, Placement, Point, Viewpoint};
use crate::project::Translation;
use crate::space::Camera;

/// With more than these, the picture would be lost behind them.
const MOST_BOXES: usize = 500;
const MOST_POINTS: usize = 300;

pub fn guides(scene: &ShownScene<'_>) -> Result<Guides, Diagnostic> {
    let ShownScene { project, moment, .. } = scene;
    let timeline = project.timeline();
    let own_camera = scene.own_camera(*moment)?;
    let camera = scene.camera(own_camera)?;
    let probe = scene.probe()?;
    let layout = probe.layout(project, *moment)?;
    let translations = probe.translations(project, *moment, &layout)?;

    let editor = Editor::new(&project.script);
    let mut points = Vec::new();
    let mut path_placements = Vec::new();
    for point in editor.points(moment.time) {
        let Some(placement) = placement_of(&point, &translations) else { continue };
        if point.object.is_some()
            && let Some(path) = point.path
        {
            path_placements.push((path, placement));
        }
        points.push(Point {
            name: point.name,
            key: None,
            value: point.value.into(),
            placement,
            lock: point.lock,
        });
    }

    let sketch = sketch(timeline, moment.time);
    for (path, _) in &sketch.paths {
        let placed = path_placements.iter().find(|(name, _)| name == path);
        let placement = placed.map_or(DAffine3::IDENTITY.into(), |&(_, placement)| placement);
        points.extend(points_of_path(&editor, path, placement));
    }
    points.truncate(MOST_POINTS);

    let boxes = layout
        .parts
        .iter()
        .take(MOST_BOXES)
        .map(|part| [part.bounds.min.into(), part.bounds.max.into()]);
    Ok(Guides {
        shot: scene.placed.shot_id().map(str::to_owned),
        viewpoint: Viewpoint::new(&camera, pivot(&camera, &layout.parts)),
        up_axis: timeline.graph.camera.up_axis(&own_camera).into(),
        boxes: boxes.collect(),
        sketch,
        path_placements,
        points,
    })
}

/// A target is a point of the world. A translation is drawn at the middle of its object, if kf has
/// found that.
fn placement_of(point: &EditablePoint, translations: &[Translation]) -> Option<Placement> {
    let Some(object) = &point.object else { return Some(DAffine3::IDENTITY.into()) };
    let translation = translations.iter().find(|translation| translation.object == *object)?;
    Some((translation.to_world * DAffine3::from_translation(-point.value)).into())
}

fn points_of_path(editor: &Editor<'_>, path: &str, placement: Placement) -> Vec<Point> {
    let mut points = Vec::new();
    for key in editor.keys(path) {
        let value = key.value.to_vec3().into();
        points.push(Point {
            name: path.to_owned(),
            key: Some(key.id),
            value,
            placement,
            lock: key.value_lock,
        });
    }
    points
}

/// The point straight ahead that is as far away as the camera's `look_at`. For a camera with none,
/// it is as far as the middle one of the parts in front of it.
fn pivot(camera: &Camera, parts: &[PlacedPart]) -> DVec3 {
    let forward = camera.direction.normalize();
    let points: Vec<DVec3> = match camera.look_at {
        Some(point) => vec![point],
        None => parts.iter().map(|part| part.bounds.center()).collect(),
    };
    let mut depths: Vec<f64> =
        points.iter().map(|&point| (point - camera.location).dot(forward)).collect();
    depths.retain(|&depth| depth > 0.0);
    depths.sort_by(f64::total_cmp);
    camera.location + forward * depths.get(depths.len() / 2).copied().unwrap_or(1.0)
}

/// The thing that a ray meets first, if it meets any.
pub fn pick(scene: &ShownScene<'_>, ray: &PickRequest) -> Result<Option<Picked>, Diagnostic> {
    let probe = scene.probe()?;
    let Some(part) =
        probe.pick(&scene.project, scene.moment, ray.origin.into(), ray.direction.into())?
    else {
        return Ok(None);
    };
    // The stage of a script with no scene is in no file that the user could open.
    let mut place = None;
    if probe.script.written.source.is_some()
        && let Some(span) = part.label.span
    {
        place = Some(location(&probe.script.sources, span));
    }
    Ok(Some(Picked { name: part.label.name.clone(), place, point: part.point.into() }))
}

impl From<DAffine3> for Placement {
    fn from(transform: DAffine3) -> Self {
        Self { axes: transform.matrix3.to_cols_array_2d(), origin: transform.translation.into() }
    }
}
