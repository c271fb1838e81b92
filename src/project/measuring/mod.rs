//! Answers a script's questions about its scene.
//!
//! The answers may change the script's values, and those may change the scene. So the work goes in
//! rounds, and the script is compiled afresh for each. The objects come first, until they stay the
//! same. Then come the finer parts of the ground, and last the subject and the camera.

mod copies;
mod measurer;
mod questions;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::copies::scene_of;
use self::copies::{Copies, CopyBinder};
use self::measurer::Measurer;
use self::questions::SortedQuestions;

use super::LoadOptions;
use super::compilation::Compilation;
use super::context::LoadContext;
use super::simulations::Simulator;
use crate::diagnostic::{Diagnostic, Problems, Severity, quoted};
use crate::measure::{
    MeasureError, MeasuredWorld, ObjectRequest, SceneCopy, measure_camera, measure_grids,
    measure_objects, measure_shapes, measure_world,
};
use crate::scene::{CopyPurpose, SceneFiles};
use crate::source::{Span, Spanned};
use crate::space::{Answers, GridArea, Hull, ObjectName, Question, Subject};

/// Objects that change this many times are taken to depend on their own measurements.
const MOST_OBJECT_ROUNDS: usize = 5;
/// A finer ground may move a path that depends on it, but this is followed only so often.
const MOST_GROUND_ROUNDS: usize = 4;
const MOST_CAMERA_ROUNDS: usize = 3;

/// How far the measuring of one script has come.
#[derive(Default)]
pub struct Progress {
    pub answers: Answers,
    objects: CopyHistory,
    ground_rounds: usize,
    world: CopyHistory,
}

/// What has been measured with one kind of copy of the scene.
#[derive(Default)]
struct CopyHistory {
    /// The hash of the copy that was measured last.
    hash: Option<u128>,
    rounds: usize,
    /// Whether no answer can change that copy.
    is_final: bool,
}

impl CopyHistory {
    /// Returns whether the copy differs from the last, and if so counts a round.
    fn begin_round(&mut self, copy: &SceneCopy<'_>) -> bool {
        self.is_final = !copy.has_script_values();
        let has_changed = self.hash.replace(copy.hash) != Some(copy.hash);
        self.rounds += usize::from(has_changed);
        has_changed
    }
}

/// How a round has ended.
pub enum RoundEnd {
    /// The answers may not be the last.
    Unsettled,
    Settled,
    /// Measuring cannot go on, for these reasons.
    Stopped(Problems),
}

impl Progress {
    /// Measures what can be, given a script that was compiled with the answers so far and that has
    /// no errors.
    pub fn advance(
        &mut self,
        compilation: Compilation,
        questions: &BTreeMap<Question, Span>,
        options: &LoadOptions,
        context: &LoadContext<'_>,
    ) -> RoundEnd {
        let wanted = SortedQuestions::of(questions);
        let first_span = *questions.values().min().expect("the script has asked something");
        let mut problems = Problems::default();
        match self.try_round(compilation, &wanted, options, context, &mut problems) {
            Ok(Some(outcome)) => outcome,
            Ok(None) => RoundEnd::Stopped(problems),
            Err(error) => RoundEnd::Stopped(describe(error, first_span).into()),
        }
    }

    /// The result is `None` after an error that is in `problems`.
    fn try_round(
        &mut self,
        mut compilation: Compilation,
        wanted: &SortedQuestions,
        options: &LoadOptions,
        context: &LoadContext<'_>,
        problems: &mut Problems,
    ) -> Result<Option<RoundEnd>, MeasureError> {
        let files = &context.files;
        let Some(setup) = scene_of(&mut compilation, options, files, problems)? else {
            return Ok(None);
        };
        let frames = compilation.timeline.timing.frames;
        let loop_range = setup.numbering(frames).loop_range(frames);
        let (scene, finder) = setup.open(files)?;
        let scene = SceneFiles::new(scene, finder);

        let binder = CopyBinder { compilation: &compilation, options, files };
        let mut of_objects = None;
        if wanted.wants_ground() || !(wanted.objects.is_empty() || self.objects.is_final) {
            let purpose = CopyPurpose::Objects(&wanted.objects);
            of_objects = Some(binder.bind(&scene, purpose, wanted.wants_any_box(), problems)?);
        }
        let mut of_world = None;
        if (wanted.subject.is_some() || wanted.camera.is_some()) && !self.world.is_final {
            let wants_subject = wanted.subject.is_some() && self.answers.subject.is_none();
            of_world = Some(binder.bind(&scene, CopyPurpose::World, wants_subject, problems)?);
        }

        let simulator = Simulator { context, options: &options.measuring };
        let timeline = compilation.timeline.finish(simulator.bake_context(), problems);
        let Some(timeline) = timeline else { return Ok(None) };
        if problems.has_errors() {
            return Ok(None);
        }
        let measurer = Measurer { timeline: &timeline, loop_range, options };
        if let Some(copies) = &of_objects
            && self.advance_objects(&measurer, copies, wanted)?
        {
            let is_settled = self.objects.is_final && !wanted.wants_ground() && of_world.is_none();
            return Ok(Some(if is_settled { RoundEnd::Settled } else { RoundEnd::Unsettled }));
        }
        if let Some(copies) = &of_world
            && self.advance_world(&measurer, copies, wanted)?
            && (!self.world.is_final || wanted.wants_ground())
        {
            return Ok(Some(RoundEnd::Unsettled));
        }
        Ok(Some(RoundEnd::Settled))
    }

    /// Measures the objects if they have changed, or else refines their grounds. Returns whether there
    /// are new answers.
    fn advance_objects(
        &mut self,
        measurer: &Measurer<'_>,
        copies: &Copies,
        wanted: &SortedQuestions,
    ) -> Result<bool, MeasureError> {
        let copy = measurer.copy_of(&copies.first);
        if self.objects.begin_round(&copy) {
            self.measure_objects(&copy, wanted)?;
            self.measure_shapes(&copy, wanted)?;
            self.widen_objects(measurer, copies, wanted)?;
            return Ok(true);
        }
        if !wanted.wants_ground() || self.ground_rounds >= MOST_GROUND_ROUNDS {
            return Ok(false);
        }
        measurer.timeline.visit_grounds();
        self.refine_grounds(&copy, wanted)
    }

    /// Makes each object's hull hold it in every numbered step that has it.
    fn widen_objects(
        &mut self,
        measurer: &Measurer<'_>,
        copies: &Copies,
        wanted: &SortedQuestions,
    ) -> Result<(), MeasureError> {
        let requests: Vec<ObjectRequest> = wanted
            .requests
            .iter()
            .map(|&request| ObjectRequest { wants_ground: false, ..request })
            .collect();
        let steps =
            measurer.measure_later_steps(copies, |copy| measure_objects(copy, &requests))?;
        for (index, name) in wanted.objects.iter().enumerate() {
            if let Some(hull) = self.answers.hulls.get_mut(&name.value) {
                widen(hull, steps.iter().filter_map(|objects| objects[index].hull.clone()?.ok()));
            }
        }
        Ok(())
    }

    fn measure_objects(
        &mut self,
        copy: &SceneCopy<'_>,
        wanted: &SortedQuestions,
    ) -> Result<(), MeasureError> {
        if self.objects.rounds > MOST_OBJECT_ROUNDS {
            let error =
                Diagnostic::error("an object that is measured depends on its own measurement")
                    .help("measure a part that the result does not move or resize");
            return Err(error.into());
        }

        if !wanted.wants_any_box() && !wanted.wants_ground() {
            return Ok(());
        }
        let mut refinements = Vec::new();
        for (name, measured) in wanted.objects.iter().zip(measure_objects(copy, &wanted.requests)?)
        {
            let mut areas = Vec::new();
            if let Some(hull) = measured.hull {
                let hull = hull.map_err(|reason| unmeasurable(name, reason))?;
                self.answers.hulls.insert(name.value.clone(), hull);
            }
            if let Some(ground) = measured.ground {
                let ground = ground.map_err(|reason| unmeasurable(name, reason))?;
                // The copy may have changed only because a finer ground moved something in it. With the same
                // grids, the answers then stay as they are.
                if let Some(old) = self.answers.grounds.get(&name.value)
                    && old.has_extent_of(&ground)
                {
                    areas = old.added_grids();
                }
                self.answers.grounds.insert(name.value.clone(), Arc::new(ground));
            }
            refinements.push(areas);
        }
        self.add_grids(copy, wanted, &refinements)?;
        Ok(())
    }

    fn measure_shapes(
        &mut self,
        copy: &SceneCopy<'_>,
        wanted: &SortedQuestions,
    ) -> Result<(), MeasureError> {
        if wanted.shapes.is_empty() {
            return Ok(());
        }
        for (shape, measured) in wanted.shapes.iter().zip(measure_shapes(copy, &wanted.shapes)?) {
            let name = &wanted.objects[shape.object];
            let measured = measured.map_err(|reason| unmeasurable(name, reason))?;
            self.answers.shapes.insert((name.value.clone(), shape.request), measured);
        }
        Ok(())
    }

    /// Returns whether any ground wanted more grids.
    fn refine_grounds(
        &mut self,
        copy: &SceneCopy<'_>,
        wanted: &SortedQuestions,
    ) -> Result<bool, MeasureError> {
        let mut areas = Vec::new();
        for name in &wanted.objects {
            let ground = self.answers.grounds.get(&name.value);
            areas.push(ground.map(|ground| ground.wanted_grids()).unwrap_or_default());
        }
        let has_added = self.add_grids(copy, wanted, &areas)?;
        if has_added {
            self.ground_rounds += 1;
            self.objects.rounds = 0;
        }
        Ok(has_added)
    }

    /// Measures some `areas` of each object's ground, and returns whether there were any.
    fn add_grids(
        &mut self,
        copy: &SceneCopy<'_>,
        wanted: &SortedQuestions,
        areas: &[Vec<GridArea>],
    ) -> Result<bool, MeasureError> {
        if areas.iter().all(Vec::is_empty) {
            return Ok(false);
        }
        for (name, grids) in wanted.objects.iter().zip(measure_grids(copy, areas)?) {
            if let Some(ground) = self.answers.grounds.get_mut(&name.value) {
                *ground = Arc::new(ground.with_grids(grids));
            }
        }
        Ok(true)
    }

    /// Measures the camera if the scene has changed, and returns whether it had. The subject is
    /// measured only once, since it would never settle if the script put something on top of it.
    fn advance_world(
        &mut self,
        measurer: &Measurer<'_>,
        copies: &Copies,
        wanted: &SortedQuestions,
    ) -> Result<bool, MeasureError> {
        let copy = measurer.copy_of(&copies.first);
        if self.world.rounds >= MOST_CAMERA_ROUNDS || !self.world.begin_round(&copy) {
            return Ok(false);
        }
        if wanted.subject.is_some() && self.answers.subject.is_none() {
            let first = measure_world(&copy)?;
            let later = measurer.measure_later_steps(copies, measure_world)?;
            self.answers.camera = Some(first.camera);
            self.answers.subject = Some(subject_of_all(first.subject, later)?);
        } else if wanted.camera.is_some() {
            self.answers.camera = Some(measure_camera(&copy)?);
        }
        self.world.is_final |= wanted.camera.is_none();
        Ok(true)
    }
}

/// The subject of a scene, or that of all its numbered steps together. Some steps may have none.
fn subject_of_all(
    first: Result<Subject, Diagnostic>,
    later: Vec<MeasuredWorld>,
) -> Result<Subject, Diagnostic> {
    if later.is_empty() {
        return first;
    }
    let mut others = later.into_iter().filter_map(|world| world.subject.ok());
    let mut subject = first.or_else(|error| others.next().ok_or(error))?;
    widen(&mut subject.hull, others.map(|other| other.hull));
    // The scenery is known by its place in one step's code, which says nothing of another's.
    subject.scenery.clear();
    Ok(subject)
}

fn widen(hull: &mut Hull, others: impl Iterator<Item = Hull>) {
    let hulls: Vec<Hull> = others.chain([hull.clone()]).collect();
    if hulls.len() > 1
        && let Some(around) = Hull::around(&hulls)
    {
        *hull = around;
    }
}

fn unmeasurable(name: &Spanned<ObjectName>, reason: &str) -> Diagnostic {
    let name_text = quoted(&name.value.to_string());
    Diagnostic::error(format!("kf cannot measure {name_text}, because it {reason}")).at(name.span)
}

/// Gives an error the place of the script's first question, unless it is about one question.
fn describe(error: MeasureError, asked_at: Span) -> Diagnostic {
    match error {
        MeasureError::NotCached => {
            let message = "the scene has not been measured, so the values that depend on that are not yet right";
            Diagnostic::new(Severity::Note, message)
                .at(asked_at)
                .help("run kf on this script, with the usual output folder")
        }
        MeasureError::Failed(error) => error.or_at(asked_at),
    }
}
