//! Answers a script's questions about its scene.
//!
//! The answers may change the script's values, and those may change the scene. So the work goes in
//! rounds, and the script is compiled afresh for each. The objects come first, until they stay the
//! same. Then come the finer parts of the ground, and last the subject and the camera.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::LoadOptions;
use super::compilation::Compilation;
use super::context::LoadContext;
use super::scene_setup::SceneSetup;
use super::source_line::follow_source;
use super::stage::stage_setup;
use crate::diagnostic::{Diagnostic, Problems, Severity, quoted};
use crate::measure::{
    MeasureError, ObjectRequest, SceneCopy, measure_camera, measure_grids, measure_objects,
    measure_subject,
};
use crate::scene::{CopyPurpose, SceneFiles, bind_for_measuring};
use crate::source::{Span, Spanned};
use crate::space::{Answers, ObjectName, Question};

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

/// A script's questions, sorted by the copy of the scene that answers them.
#[derive(Default)]
struct SortedQuestions {
    objects: Vec<Spanned<ObjectName>>,
    /// What is wanted of each of the objects.
    requests: Vec<ObjectRequest>,
    subject: Option<Span>,
    camera: Option<Span>,
}

impl SortedQuestions {
    fn of(questions: &BTreeMap<Question, Span>) -> Self {
        let mut wanted = Self::default();
        for (question, &span) in questions {
            match question {
                Question::Camera => wanted.camera = Some(span),
                Question::Subject => wanted.subject = Some(span),
                Question::Bounds(name) => wanted.request(name, span).wants_bounds = true,
                Question::Hull(name) => wanted.request(name, span).wants_hull = true,
                Question::Ground(name) => wanted.request(name, span).wants_ground = true,
            }
        }
        wanted
    }

    fn request(&mut self, name: &ObjectName, span: Span) -> &mut ObjectRequest {
        let known = self.objects.iter().position(|object| object.value == *name);
        if known.is_none() {
            self.objects.push(span.holding(name.clone()));
            self.requests.push(ObjectRequest::default());
        }
        let index = known.unwrap_or(self.objects.len() - 1);
        &mut self.requests[index]
    }

    fn wants_ground(&self) -> bool {
        self.requests.iter().any(|request| request.wants_ground)
    }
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
        let Some(setup) = scene_of(&mut compilation, options, context, problems)? else {
            return Ok(None);
        };
        let Compilation { script, timeline, .. } = compilation;
        let numbering = setup.numbering(timeline.timing.frames);
        let loop_range = numbering.loop_range(timeline.timing.frames);
        let (scene, finder) = setup.open(&context.files)?;
        let files = SceneFiles::new(scene, finder);

        let mut of_objects = None;
        if wanted.wants_ground() || !(wanted.objects.is_empty() || self.objects.is_final) {
            let purpose = CopyPurpose::Objects(&wanted.objects);
            of_objects = Some(bind_for_measuring(
                &files,
                &script,
                &timeline,
                options.binding,
                purpose,
                problems,
            ));
        }
        let mut of_world = None;
        if (wanted.subject.is_some() || wanted.camera.is_some()) && !self.world.is_final {
            let purpose = CopyPurpose::World;
            of_world = Some(bind_for_measuring(
                &files,
                &script,
                &timeline,
                options.binding,
                purpose,
                problems,
            ));
        }
        let Some(timeline) = timeline.finish(&context.cache.bakes, problems) else {
            return Ok(None);
        };
        if problems.has_errors() {
            return Ok(None);
        }

        let program = options.povray.program.as_deref();
        if let Some(binding) = &of_objects {
            let copy = SceneCopy::new(binding, &timeline, loop_range, &options.measuring, program);
            if self.objects.begin_round(&copy) {
                self.measure_objects(&copy, wanted)?;
                let is_settled =
                    self.objects.is_final && !wanted.wants_ground() && of_world.is_none();
                return Ok(Some(if is_settled { RoundEnd::Settled } else { RoundEnd::Unsettled }));
            }
            if wanted.wants_ground() && self.ground_rounds < MOST_GROUND_ROUNDS {
                timeline.visit_grounds();
                if self.refine_grounds(&copy, wanted)? {
                    return Ok(Some(RoundEnd::Unsettled));
                }
            }
        }
        if let Some(binding) = &of_world {
            let copy = SceneCopy::new(binding, &timeline, loop_range, &options.measuring, program);
            if self.world.rounds < MOST_CAMERA_ROUNDS && self.world.begin_round(&copy) {
                self.measure_world(&copy, wanted)?;
                if !self.world.is_final || wanted.wants_ground() {
                    return Ok(Some(RoundEnd::Unsettled));
                }
            }
        }
        Ok(Some(RoundEnd::Settled))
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

        for (name, measured) in wanted.objects.iter().zip(measure_objects(copy, &wanted.requests)?)
        {
            if let Some(hull) = measured.hull {
                let hull = hull.map_err(|reason| unmeasurable(name, reason))?;
                self.answers.hulls.insert(name.value.clone(), hull);
            }
            if let Some(ground) = measured.ground {
                let ground = ground.map_err(|reason| unmeasurable(name, reason))?;
                self.answers.grounds.insert(name.value.clone(), Arc::new(ground));
            }
        }
        self.ground_rounds = 0;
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
        if areas.iter().all(Vec::is_empty) {
            return Ok(false);
        }

        for (name, grids) in wanted.objects.iter().zip(measure_grids(copy, &areas)?) {
            if let Some(ground) = self.answers.grounds.get_mut(&name.value) {
                *ground = Arc::new(ground.with_grids(grids));
            }
        }
        self.ground_rounds += 1;
        Ok(true)
    }

    /// The subject is measured only once. It would never settle if the script put something on top
    /// of it.
    fn measure_world(
        &mut self,
        copy: &SceneCopy<'_>,
        wanted: &SortedQuestions,
    ) -> Result<(), MeasureError> {
        if wanted.subject.is_some() && self.answers.subject.is_none() {
            let (camera, subject) = measure_subject(copy)?;
            self.answers.camera = Some(camera);
            self.answers.subject = Some(subject);
        } else if wanted.camera.is_some() {
            self.answers.camera = Some(measure_camera(copy)?);
        }
        self.world.is_final |= wanted.camera.is_none();
        Ok(())
    }
}

/// The script's scene, which a load for its values alone has not yet looked for.
fn scene_of(
    compilation: &mut Compilation,
    options: &LoadOptions,
    context: &LoadContext<'_>,
    problems: &mut Problems,
) -> Result<Option<SceneSetup>, Diagnostic> {
    let Compilation { script, source, timeline, setup, shots, .. } = compilation;
    if shots.is_some() {
        return Err(Diagnostic::error("a film has no scene of its own to measure")
            .help("measure in the script of a shot"));
    }
    if setup.is_some() {
        return Ok(setup.take());
    }
    if script.source.is_some() {
        return Ok(follow_source(script, &options.povray, &context.files, problems));
    }
    Ok(stage_setup(script, &source.path, timeline, options, problems))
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
