//! The scene that one picture shows, and the camera through which it is seen.

use std::sync::{Arc, Mutex};

use glam::DVec3;
use memchr::memmem;

use crate::diagnostic::Diagnostic;
use crate::frames::{Frame, Moment};
use crate::measure::PlacedPart;
use crate::preview::placed_script::PlacedScript;
use crate::preview::protocol::{PictureName, Viewpoint};
use crate::preview::state::{PreviewSession, lock};
use crate::preview::view::AnimationView;
use crate::project::{LayoutProbe, Project, ShotFrame, ShotSourceId};
use crate::space::{Bounds, Camera, Projection};
use crate::timeline::Timeline;

/// The probe that was used last. A user stays on one scene for a while, and each probe holds its text.
#[derive(Default)]
pub struct Probes {
    latest: Mutex<Option<KeptProbe>>,
}

struct KeptProbe {
    source: ShotSourceId,
    step: usize,
    probe: Arc<LayoutProbe>,
}

/// The scene of one picture. In a cross-fade it is that of the shot with the greater share.
pub struct ShownScene<'a> {
    animation: &'a AnimationView,
    session: &'a PreviewSession,
    pub placed: &'a PlacedScript,
    pub image: ShotFrame,
    /// The index of its numbered step, which is 0 where there are none.
    step: usize,
    pub project: Project,
    pub moment: Moment,
    size: [usize; 2],
}

impl<'a> ShownScene<'a> {
    pub fn of(
        picture: PictureName,
        animation: &'a AnimationView,
        session: &'a PreviewSession,
    ) -> Result<Self, Diagnostic> {
        let film = &animation.film;
        let missing = Diagnostic::error("there is no such picture");
        if !(1..=film.timing().frames).contains(&picture.frame) || picture.size.contains(&0) {
            return Err(missing);
        }
        let layers = film.layers(Frame(picture.frame));
        let strongest = layers.iter().max_by(|one, other| one.weight.total_cmp(&other.weight));
        let layer = strongest.ok_or(missing)?;

        let project = &film.sources[layer.image.source].project;
        let step = project.step_index_of(layer.image.frame);
        Ok(Self {
            animation,
            session,
            placed: &animation.scripts[layer.shot.map_or(0, |shot| shot + 1)],
            image: layer.image,
            step,
            project: project.of_step(step),
            moment: project.moment(layer.image.frame),
            size: picture.size,
        })
    }

    pub fn probe(&self) -> Result<Arc<LayoutProbe>, Diagnostic> {
        let mut latest = lock(&self.animation.probes.latest);
        if let Some(kept) = &*latest
            && kept.source == self.image.source
            && kept.step == self.step
        {
            return Ok(Arc::clone(&kept.probe));
        }

        let mut path = &self.session.options.script;
        let mut options = self.session.loading_with(self.session.find_povray().ok().as_ref());
        if let Some(shot) = &self.placed.shot {
            path = &shot.cut.path;
            options = options.for_shot(&shot.cut.set_options);
        }
        let probe = Arc::new(self.session.loader().layout_probe(path, &options, self.step)?);
        *latest = Some(KeptProbe {
            source: self.image.source,
            step: self.step,
            probe: Arc::clone(&probe),
        });
        Ok(probe)
    }

    /// The scene's own camera at a moment, before any CAMERA line.
    pub fn own_camera(&self, moment: Moment) -> Result<Camera, Diagnostic> {
        if let Some(camera) = self.project.own_camera(self.step, moment, self.size)? {
            return Ok(camera);
        }
        let layout = self.probe()?.layout(&self.project, moment)?;
        layout.camera.ok_or(Diagnostic::error("kf cannot follow the scene's camera"))
    }

    /// The picture's width over its height.
    pub fn aspect(&self) -> f64 {
        self.size[0] as f64 / self.size[1] as f64
    }

    /// Whether the scene has a word. With `--substring`, a name also matches within a longer word.
    pub fn mentions(&self, word: &str) -> bool {
        let template = self.project.scene().main().bytes();
        self.project.dependencies().mentions_any(&[word])
            || memmem::find(template, word.as_bytes()).is_some()
    }

    /// The view that a `timeline` gives the picture, from the scene's `own` camera and among its `parts`.
    pub fn viewpoint(
        &self,
        timeline: &Timeline,
        own: Camera,
        parts: &[PlacedPart],
    ) -> Result<Viewpoint, Diagnostic> {
        let camera = timeline.camera_at(self.moment.time, self.aspect(), own);
        if let Projection::Other(keyword) = camera.projection {
            return Err(Diagnostic::error(format!(
                "kf cannot tell where things appear through a `{keyword}` camera"
            )));
        }
        // A pivot other than the script's own `look_at` would change that with every key.
        let is_aimed_by_script = timeline.camera_move_at(self.moment.time).look_at.is_some();
        let depth = pivot_depth(&camera, if is_aimed_by_script { &[] } else { parts });
        Ok(Viewpoint::new(&camera, camera.location + camera.direction.normalize() * depth))
    }
}

/// How far ahead a view orbits. That is as far as the camera's `look_at`, if that is among the parts.
/// Some exporters put it anywhere along the line of sight, and then the middle part serves.
fn pivot_depth(camera: &Camera, parts: &[PlacedPart]) -> f64 {
    let mut middles: Vec<f64> =
        parts.iter().filter_map(|part| depth_of(part.bounds.center(), camera)).collect();
    middles.sort_by(f64::total_cmp);
    let middle = middles.get(middles.len() / 2).copied();
    let aim = camera.look_at.and_then(|point| depth_of(point, camera));

    if let Some(aim) = aim
        && let Some(all) = Bounds::of_boxes(parts.iter().map(|part| part.bounds))
    {
        let middle_of_all = (all.center() - camera.location).dot(camera.direction.normalize());
        if (aim - middle_of_all).abs() <= all.size().length() {
            return aim;
        }
    }
    middle.or(aim).unwrap_or(1.0)
}

/// How far in front of a camera a point is, unless it is behind.
fn depth_of(point: DVec3, camera: &Camera) -> Option<f64> {
    let depth = (point - camera.location).dot(camera.direction.normalize());
    if depth > 0.0 { Some(depth) } else { None }
}

impl Viewpoint {
    fn new(camera: &Camera, pivot: DVec3) -> Self {
        Self {
            is_orthographic: camera.projection == Projection::Orthographic,
            location: camera.location.into(),
            direction: camera.direction.into(),
            up: camera.up.into(),
            right: camera.right.into(),
            pivot: pivot.into(),
        }
    }

    pub fn camera(&self) -> Camera {
        Camera {
            projection: if self.is_orthographic {
                Projection::Orthographic
            } else {
                Projection::Perspective
            },
            location: self.location.into(),
            direction: self.direction.into(),
            up: self.up.into(),
            right: self.right.into(),
            ..Camera::DEFAULT
        }
    }
}
