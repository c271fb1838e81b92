//! What a script's CAMERA lines come to, once they are joined and the scene has been measured.

use std::collections::BTreeSet;

use glam::{DAffine3, DVec3};

use super::Timeline;
use super::ids::TrackId;
use super::query::{Quantity, Query, Space};
use super::sample::Sample;
use crate::model::Lens;
use crate::rig::BoneId;
use crate::script::Lights;
use crate::source::Spanned;
use crate::space::{Camera, CameraMove, FittedCamera, Projection};

/// All that decides where the camera is. At any moment, it is where [`Self::move_at`] takes the
/// [starting camera](Self::start).
#[derive(Clone, Debug, Default)]
pub struct CameraPlan {
    /// Each option that may change with time, by its name.
    pub tracks: Vec<(&'static str, TrackId)>,
    /// The scene's own camera, if the options needed it and it has been measured.
    pub scene_camera: Option<Camera>,
    /// The camera that `fit` puts in place of the scene's.
    pub fitted: Option<FittedCamera>,
    /// The node of a model whose camera takes the place of the scene's.
    pub model: Option<BoneId>,
    /// The axis of the orbit, if it is not the camera's `sky`.
    pub up: Option<DVec3>,
    /// The centre of the orbit, if kf chose it.
    pub around: Option<DVec3>,
    pub lights: Lights,
    /// The stretches of the scene's code that are left out, since they would hide the subject.
    pub hiding_walls: BTreeSet<usize>,
    /// The declared object that `fit` frames, if it frames one.
    pub fitted_object: Option<Spanned<String>>,
    /// Whether `fit` keeps the camera outside all of the subject, and clear of every wall.
    pub stays_outside: bool,
}

impl CameraPlan {
    /// The camera that the move starts from, in an image of this width over its height.
    pub fn start(&self, aspect: f64) -> Option<Camera> {
        match &self.fitted {
            Some(fitted) => Some(fitted.camera(aspect)),
            None => self.scene_camera,
        }
    }

    /// Whether the move starts from the scene's own camera, and not from one that kf supplies.
    pub fn starts_from_scene(&self) -> bool {
        self.fitted.is_none() && self.model.is_none()
    }

    /// The axis about which a user turns the view. `own` is the scene's camera.
    ///
    /// Once the script aims or turns the camera, it is the axis that those options use.
    pub fn up_axis(&self, own: &Camera) -> DVec3 {
        let uses_sky = self
            .tracks
            .iter()
            .any(|(option, _)| ["location", "look_at", "orbit", "tilt"].contains(option));
        match self.up {
            Some(axis) => axis,
            None if uses_sky => own.sky.normalize_or(DVec3::Y),
            None => own.up_axis(),
        }
    }

    /// What [`Self::move_at`] needs a sample to hold.
    pub fn queries(&self) -> impl Iterator<Item = Query> {
        self.tracks.iter().map(|&(_, track)| Query::Value(Quantity::Track(track).into()))
    }

    pub fn move_at(&self, sample: &Sample<'_>) -> CameraMove {
        let mut options = CameraMove { up: self.up, around: self.around, ..CameraMove::NONE };
        for &(option, track) in &self.tracks {
            let value = sample.track_value(track);
            match option {
                "location" => options.location = Some(value.to_vec3()),
                "look_at" => options.look_at = Some(value.to_vec3()),
                "around" => options.around = Some(value.to_vec3()),
                "angle" => options.angle = Some(value.part(0)),
                "roll" => options.roll = value.part(0),
                "dolly" => options.dolly = value.part(0),
                "tilt" => options.tilt = value.part(0),
                "orbit" => options.orbit = value.part(0),
                _ => {}
            }
        }
        options
    }
}

impl Timeline {
    /// The values of CAMERA's options at a time.
    pub fn camera_move_at(&self, time: f64) -> CameraMove {
        let plan = &self.graph.camera;
        let mut sample = Sample::new(self);
        sample.go_to(time, &self.steps_for(plan.queries()));
        plan.move_at(&sample)
    }

    /// The camera that a time is seen through, in an image of this width over its height. `own` is
    /// the scene's camera for that time and image, which counts only if the move starts from it.
    pub fn camera_at(&self, time: f64, aspect: f64, own: Camera) -> Camera {
        let plan = &self.graph.camera;
        let carrier = plan.model.map(|bone| Query::Transform(bone, Space::World));
        let mut sample = Sample::new(self);
        sample.go_to(time, &self.steps_for(plan.queries().chain(carrier)));

        let mut start = own;
        if let Some(fitted) = &plan.fitted {
            start = fitted.camera(aspect);
        } else if let Some(bone) = plan.model
            && let Some(lens) = self.graph.lens_of(bone)
        {
            let [x, y, z, origin] = sample.transform(bone, Space::World).rows();
            let placement = DAffine3::from_cols(x, y, z, origin);
            start = camera_of_lens(lens, aspect).transformed(&placement);
        }
        plan.move_at(&sample).apply(&start)
    }
}

/// A camera at the origin that looks along z.
fn camera_of_lens(lens: Lens, aspect: f64) -> Camera {
    let mut camera = Camera { look_at: Some(DVec3::Z), ..Camera::DEFAULT };
    match lens {
        Lens::Perspective(angle) => camera.direction *= 0.5 / libm::tan(angle / 2.0),
        Lens::Orthographic(height) => {
            camera.projection = Projection::Orthographic;
            camera.up *= height;
        }
    }
    camera.right = DVec3::X * camera.up.y * aspect;
    camera
}
