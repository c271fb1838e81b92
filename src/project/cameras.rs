//! Finds the camera that any of a project's images is seen through.
//!
//! Only POV-Ray can work out a scene's own camera, which may depend on the moment and on the
//! image's size. So it is measured when an image first needs it, and costs one parse of the scene.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::{LoadOptions, Project};
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::{Frame, Moment};
use crate::measure::{MeasureError, MeasureOptions, SceneCopy, SceneState, measure_camera};
use crate::scene::{Binding, CameraCopy, SceneFiles, bind_for_camera};
use crate::script::Script;
use crate::space::Camera;
use crate::timeline::{PartialTimeline, Title};

/// A scene's own camera, before any CAMERA line.
#[derive(Debug)]
pub(super) struct SceneCamera {
    copy: CameraCopy,
    /// Whether kf has no doubt about its rays.
    is_exact: bool,
    options: MeasureOptions,
    /// The povray program, if it is not the one on PATH.
    program: Option<PathBuf>,
    measured: Mutex<HashMap<View, Camera>>,
}

/// All that a scene's own camera can depend on.
#[derive(Debug, PartialEq, Eq, Hash)]
struct View {
    time_bits: u64,
    image_size: [usize; 2],
}

impl Project {
    /// The camera of a frame's image, at this width and height. It is known only for a script with
    /// a title that follows a point, or whose render shares parses.
    pub fn camera_at(&self, frame: Frame, image_size: [usize; 2]) -> Result<Camera, Diagnostic> {
        self.camera_of_step(self.step_index_of(frame), self.moment(frame), image_size)
    }

    /// Whether the first step's camera is known exactly at every moment, from one parse at most.
    pub fn has_exact_camera(&self) -> bool {
        let has_own_move = self.timeline().graph.camera.starts_from_scene();
        self.cameras.first().is_some_and(|own| own.is_exact && (own.copy.is_still || !has_own_move))
    }

    /// As [`Self::camera_at`], for any moment of the step that has this index.
    pub fn camera_of_step(
        &self,
        step: usize,
        moment: Moment,
        image_size: [usize; 2],
    ) -> Result<Camera, Diagnostic> {
        let own = self.own_camera(step, moment, image_size)?.unwrap_or(Camera::DEFAULT);
        let [width, height] = image_size;
        Ok(self.timeline().camera_at(moment.time, width as f64 / height as f64, own))
    }

    /// The scene's own camera, before any CAMERA line, unless the project was not bound to tell.
    pub fn own_camera(
        &self,
        step: usize,
        moment: Moment,
        image_size: [usize; 2],
    ) -> Result<Option<Camera>, Diagnostic> {
        if !self.timeline().graph.camera.starts_from_scene() {
            return Ok(Some(Camera::DEFAULT));
        }
        match self.cameras.get(step) {
            Some(camera) => camera.at(&self.of_step(step), moment, image_size).map(Some),
            None => Ok(None),
        }
    }

    /// The state in which povray builds the scene as it is at a moment.
    pub(super) fn scene_state(&self, moment: Moment) -> SceneState {
        SceneState {
            moment,
            loop_arguments: self.loop_arguments(moment, 1, self.effects().reads_clock),
            frame_number: self.numbering.number_of(moment.frame),
            image_size: None,
        }
    }
}

/// Prepares to measure the own camera of each scene, if a title or the render will need that. Steps
/// tend to have the same problems, so only those of the first to have any are reported.
pub(super) fn bind_cameras(
    bindings: &[Arc<Binding>],
    script: &Script,
    timeline: &PartialTimeline,
    options: &LoadOptions,
    problems: &mut Problems,
) -> Vec<SceneCamera> {
    let has_labels = timeline.graph.titles.iter().any(Title::follows_point);
    let is_for_labels = has_labels && timeline.graph.camera.starts_from_scene();
    let is_for_views = options.povray.shares_parses && bindings.len() == 1;
    if !(is_for_labels || is_for_views) || problems.has_errors() {
        return Vec::new();
    }
    let bound = bindings.par_iter().map(|binding| {
        let files = SceneFiles::new(Arc::clone(binding.scene.main()), Arc::clone(&binding.finder));
        let mut found = Problems::default();
        let copy = bind_for_camera(&files, script, timeline, options.binding, &mut found);
        (SceneCamera::new(copy, found.count() == 0, options), found)
    });
    let (cameras, found): (Vec<SceneCamera>, Vec<Problems>) = bound.unzip();
    if is_for_labels && let Some(first) = found.into_iter().find(|found| found.count() > 0) {
        problems.append(first);
    }
    cameras
}

impl SceneCamera {
    fn new(copy: CameraCopy, is_exact: bool, options: &LoadOptions) -> Self {
        Self {
            copy,
            is_exact,
            options: options.measuring.clone(),
            program: options.povray.program.clone(),
            measured: Mutex::default(),
        }
    }

    fn at(
        &self,
        project: &Project,
        moment: Moment,
        image_size: [usize; 2],
    ) -> Result<Camera, Diagnostic> {
        let state = SceneState { image_size: Some(image_size), ..self.state_at(project, moment) };
        let view = View { time_bits: state.moment.time.to_bits(), image_size };
        if let Some(&known) = self.measured().get(&view) {
            return Ok(known);
        }

        let program = self.program.as_deref();
        let copy = SceneCopy::in_state(
            &self.copy.binding,
            project.timeline(),
            state,
            &self.options,
            program,
        );
        let camera = measure_camera(&copy).map_err(MeasureError::into_diagnostic)?;
        self.measured().insert(view, camera);
        Ok(camera)
    }

    /// The first frame stands for all if the camera is still, so that it is measured only once.
    fn state_at(&self, project: &Project, moment: Moment) -> SceneState {
        let timeline = project.timeline();
        if self.copy.is_still {
            let loop_range = project.numbering.loop_range(timeline.timing.frames);
            return SceneState::first(&self.copy.binding, timeline, loop_range);
        }
        project.scene_state(moment)
    }

    fn measured(&self) -> MutexGuard<'_, HashMap<View, Camera>> {
        self.measured.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
