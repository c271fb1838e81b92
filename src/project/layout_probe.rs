//! Finds where a frame shows each part of a scene, and which part lies along a ray.
//!
//! Each answer costs one parse of the scene, and none is kept on disk.

use std::path::PathBuf;

use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;

use super::compilation::Compilation;
use super::context::LoadContext;
use super::measuring::scene_of;
use super::{CompiledScript, LoadOptions, Project};
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::Moment;
use crate::measure::{
    Layout, MeasureError, MeasureOptions, PlacedPart, SceneCopy, measure_layout, trace_parts,
};
use crate::scene::{LayoutCopy, PartLabel, SceneFiles, bind_for_layout};
use crate::space::ObjectName;

/// A script and a copy of its scene, ready for questions about any moment.
pub struct LayoutProbe {
    pub script: CompiledScript,
    copy: LayoutCopy,
    options: MeasureOptions,
    /// The povray program, if it is not the one on PATH.
    program: Option<PathBuf>,
}

/// Where a MOVE's translation takes the middle of its object.
pub struct Translation {
    pub object: ObjectName,
    /// The transform from a change of the translation to the middle's place in the world.
    pub to_world: DAffine3,
}

/// The thing that a ray meets first.
pub struct PickedPart<'a> {
    pub label: &'a PartLabel,
    pub point: DVec3,
}

impl LayoutProbe {
    /// `step` is the index of the numbered step, if the script has any.
    pub(super) fn bind(
        mut compilation: Compilation,
        step: usize,
        options: &LoadOptions,
        context: &mut LoadContext<'_>,
    ) -> Result<Self, Diagnostic> {
        let outdated = Diagnostic::error("the script does not load as it is now");
        let mut problems = Problems::default();
        let setup = match &compilation.steps {
            Some(steps) => steps.steps.get(step).map(|step| steps.setup_of(step)).transpose()?,
            None => scene_of(&mut compilation, options, &context.files, &mut problems)?,
        };
        let (scene, finder) = setup.ok_or(outdated.clone())?.open(&context.files)?;
        let files = SceneFiles::new(scene, finder);
        let copy = bind_for_layout(
            &files,
            &compilation.script,
            &compilation.timeline,
            options.binding,
            &mut problems,
        );
        if let Some(error) = problems.into_first_error() {
            return Err(error);
        }
        Ok(Self {
            script: compilation.finish_without_media(context).ok_or(outdated)?,
            copy,
            options: MeasureOptions { out: None, ..options.measuring.clone() },
            program: options.povray.program.clone(),
        })
    }

    /// `project` is the same script's, and says what POV-Ray's loop has at that moment.
    fn copy_at(&self, project: &Project, moment: Moment) -> SceneCopy<'_> {
        let state = project.scene_state(moment);
        let program = self.program.as_deref();
        SceneCopy::in_state(
            &self.copy.binding,
            &self.script.timeline,
            state,
            &self.options,
            program,
        )
    }

    /// The parts that a frame shows.
    pub fn layout(&self, project: &Project, moment: Moment) -> Result<Layout, Diagnostic> {
        let copy = self.copy_at(project, moment);
        let mut layout =
            measure_layout(&copy, DVec3::ZERO).map_err(MeasureError::into_diagnostic)?;
        layout.parts.retain(|part| is_shown(project, part.place));
        Ok(layout)
    }

    /// The scene may turn and scale an object after MOVE has translated it. So each translation is
    /// nudged along each axis, to see where the object goes from its place in the `layout`.
    pub fn translations(
        &self,
        project: &Project,
        moment: Moment,
        layout: &Layout,
    ) -> Result<Vec<Translation>, Diagnostic> {
        if self.copy.parts.iter().all(|label| label.translated.is_none()) {
            return Ok(Vec::new());
        }
        let copy = self.copy_at(project, moment);
        let nudged: Result<Vec<Layout>, MeasureError> =
            DVec3::AXES.par_iter().map(|&axis| measure_layout(&copy, axis)).collect();
        let nudged = nudged.map_err(MeasureError::into_diagnostic)?;

        let mut translations: Vec<Translation> = Vec::new();
        for part in &layout.parts {
            if let Some(object) = &self.copy.parts[part.place].translated
                && translations.iter().all(|known| known.object != *object)
                && let Some(to_world) = nudge_to_world(part, &nudged)
            {
                translations.push(Translation { object: object.clone(), to_world });
            }
        }
        Ok(translations)
    }

    pub fn pick(
        &self,
        project: &Project,
        moment: Moment,
        origin: DVec3,
        direction: DVec3,
    ) -> Result<Option<PickedPart<'_>>, Diagnostic> {
        let hits = trace_parts(&self.copy_at(project, moment), origin, direction);
        let hits = hits.map_err(MeasureError::into_diagnostic)?;
        let first = hits.into_iter().find(|hit| is_shown(project, hit.place));
        Ok(first.map(|hit| PickedPart { label: &self.copy.parts[hit.place], point: hit.point }))
    }
}

/// `fit` leaves out the walls that would hide its subject.
fn is_shown(project: &Project, place: usize) -> bool {
    !project.timeline().graph.camera.hiding_walls.contains(&place)
}

/// There is no transform for an object that does not follow the nudges, as one that is hidden.
fn nudge_to_world(part: &PlacedPart, nudged: &[Layout]) -> Option<DAffine3> {
    let middle = part.bounds.center();
    let mut axes = DMat3::ZERO;
    for (axis, layout) in nudged.iter().enumerate() {
        let moved = layout.parts.iter().find(|moved| moved.place == part.place)?;
        *axes.col_mut(axis) = moved.bounds.center() - middle;
    }
    if axes.inverse().is_finite() {
        Some(DAffine3::from_mat3_translation(axes, middle))
    } else {
        None
    }
}
