//! Measures a scene that has no script, as `kf inspect` describes it.

use super::context::LoadContext;
use super::scene_setup::SceneSetup;
use super::simulations::Simulator;
use crate::curve::Eases;
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::MOST_FRAMES;
use crate::measure::{
    MeasureError, MeasureOptions, ObjectRequest, SceneCopy, measure_objects, measure_world,
};
use crate::scene::{BindOptions, Binding, CopyPurpose, SceneFiles, bind_for_measuring};
use crate::script::Script;
use crate::source::Spanned;
use crate::space::{Bounds, Camera, ObjectName};
use crate::timeline::{Inputs, PartialTimeline, compile};

/// What POV-Ray says of a scene. Each part has its value, or the reason why it has none.
pub struct SceneSpace {
    pub camera: Result<Camera, Diagnostic>,
    pub subject: Result<Bounds, Diagnostic>,
    /// The boxes of the objects that were asked for, in that order.
    pub objects: Vec<Result<Bounds, Diagnostic>>,
}

/// Measures a scene, with the objects that it declares by these `names`. Nothing is kept on disk.
pub fn measure_scene(
    setup: SceneSetup,
    names: &[String],
    context: &LoadContext<'_>,
) -> Result<SceneSpace, Diagnostic> {
    let frames = setup.frames().unwrap_or(1);
    let loop_range = setup.numbering(frames).loop_range(frames);
    let (scene, finder) = setup.open(&context.files)?;
    let mut objects = Vec::new();
    for name in names {
        objects.push(scene.span(0, 0).holding(ObjectName::Declared(name.clone())));
    }

    let files = SceneFiles::new(scene, finder);
    let script = Script::default();
    let timeline = empty_timeline(&script, frames);
    let of_world = bind_copy(&files, &script, &timeline, CopyPurpose::World)?;
    let of_objects = bind_copy(&files, &script, &timeline, CopyPurpose::Objects(&objects));
    let options = MeasureOptions::default();
    let simulator = Simulator { context, options: &options };
    let timeline = timeline.finish(simulator.bake_context(), &mut Problems::default());
    let timeline = timeline.expect("a script with no lines has no errors");

    // povray spends much of a short run asleep, so the two copies are measured at the same time.
    let (mut space, objects) = rayon::join(
        || space_of_world(&SceneCopy::new(&of_world, &timeline, loop_range, &options, None)),
        || {
            let binding = of_objects?;
            boxes_of(&SceneCopy::new(&binding, &timeline, loop_range, &options, None), &objects)
        },
    );
    space.objects = objects.unwrap_or_else(|error| vec![Err(error); names.len()]);
    Ok(space)
}

fn empty_timeline(script: &Script, frames: u32) -> PartialTimeline {
    let inputs = Inputs {
        recordings: Vec::new(),
        models: Vec::new(),
        trajectories: Vec::new(),
        plays: Vec::new(),
        tables: Vec::new(),
        subtitles: Vec::new(),
        has_scene: true,
        eases: &Eases::default(),
        frames: Some(frames.min(MOST_FRAMES)),
        steps: None,
        fps: None,
        sets: &[],
    };
    compile(script, inputs, &mut Problems::default())
}

fn bind_copy(
    files: &SceneFiles,
    script: &Script,
    timeline: &PartialTimeline,
    purpose: CopyPurpose<'_>,
) -> Result<Binding, Diagnostic> {
    let mut problems = Problems::default();
    let options = BindOptions::default();
    let binding = bind_for_measuring(files, script, timeline, options, purpose, &mut problems);
    match problems.into_first_error() {
        Some(error) => Err(error),
        None => Ok(binding),
    }
}

fn space_of_world(copy: &SceneCopy<'_>) -> SceneSpace {
    let objects = Vec::new();
    match measure_world(copy).map_err(MeasureError::into_diagnostic) {
        Ok(world) => {
            let subject = world.subject.map(|subject| subject.hull.bounds);
            SceneSpace { camera: Ok(world.camera), subject, objects }
        }
        Err(error) => SceneSpace { camera: Err(error.clone()), subject: Err(error), objects },
    }
}

fn boxes_of(
    copy: &SceneCopy<'_>,
    objects: &[Spanned<ObjectName>],
) -> Result<Vec<Result<Bounds, Diagnostic>>, Diagnostic> {
    if objects.is_empty() {
        return Ok(Vec::new());
    }
    let request = ObjectRequest { wants_bounds: true, ..ObjectRequest::default() };
    let mut boxes = Vec::new();
    for measured in measure_objects(copy, &vec![request; objects.len()])
        .map_err(MeasureError::into_diagnostic)?
    {
        boxes.push(match measured.hull.expect("the bounds were wanted") {
            Ok(hull) => Ok(hull.bounds),
            Err(cause) => Err(Diagnostic::error(format!("it {cause}"))),
        });
    }
    Ok(boxes)
}
