//! What the page draws over a picture, and what lies under a point of it.

use glam::DAffine3;

use super::shown_scene::ShownScene;
use super::sketch::sketch;
use crate::diagnostic::Diagnostic;
use crate::edit::{EditablePoint, Editor, location};
use crate::preview::protocol::{Guides, PickRequest, Picked, Placement, Point};
use crate::project::Translation;

/// With more than these, the picture would be lost behind them.
const MOST_BOXES: usize = 500;
const MOST_POINTS: usize = 300;

pub fn guides(scene: &ShownScene<'_>) -> Result<Guides, Diagnostic> {
    let ShownScene { project, moment, .. } = scene;
    let timeline = project.timeline();
    let own_camera = scene.own_camera(*moment)?;
    let probe = scene.probe()?;
    let layout = probe.layout(project, *moment)?;
    let translations = probe.translations(project, *moment, &layout)?;

    let editor = Editor::new(&project.script);
    let mut points = Vec::new();
    let mut path_placements = Vec::new();
    for point in editor.points(moment.time) {
        let Some(placement) = placement_of(&point, &translations) else { continue };
        path_placements.extend(placement_of_path(&point, placement, scene, &editor));
        points.push(Point {
            name: point.name,
            key: None,
            keyed_track: point.keyed_track,
            value: point.value.into(),
            placement: placement.into(),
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
        viewpoint: scene.viewpoint(timeline, own_camera, &layout.parts)?,
        up_axis: timeline.graph.camera.up_axis(&own_camera).into(),
        boxes: boxes.collect(),
        sketch,
        path_placements,
        points,
    })
}

/// A target is a point of the world. A translation is drawn at the middle of its object, if kf has
/// found that.
fn placement_of(point: &EditablePoint, translations: &[Translation]) -> Option<DAffine3> {
    let Some(object) = &point.object else { return Some(DAffine3::IDENTITY) };
    let translation = translations.iter().find(|translation| translation.object == *object)?;
    Some(translation.to_world * DAffine3::from_translation(-point.value))
}

/// The path that a point travels along is drawn through that point, unless something else uses the
/// path's own values as points of the world.
fn placement_of_path(
    point: &EditablePoint,
    placement: DAffine3,
    scene: &ShownScene<'_>,
    editor: &Editor<'_>,
) -> Option<(String, Placement)> {
    let path = point.path.as_ref()?;
    if point.object.is_none() && (editor.count_uses(path) > 1 || scene.mentions(path)) {
        return None;
    }
    let timeline = scene.project.timeline();
    let on_path = timeline.value_at(timeline.graph.probe(path).ok()?, scene.moment.time).to_vec3();
    Some((path.clone(), (placement * DAffine3::from_translation(point.value - on_path)).into()))
}

fn points_of_path(editor: &Editor<'_>, path: &str, placement: Placement) -> Vec<Point> {
    let mut points = Vec::new();
    for key in editor.keys(path) {
        let value = key.value.to_vec3().into();
        points.push(Point {
            name: path.to_owned(),
            key: Some(key.id),
            keyed_track: None,
            value,
            placement,
            lock: key.value_lock,
        });
    }
    points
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
