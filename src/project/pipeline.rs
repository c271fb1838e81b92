//! Takes a script from its file to a compilation: parses it, reads the files that it names, and
//! compiles it.

use std::path::Path;
use std::sync::Arc;

use super::analyses::Analyser;
use super::bare_bodies::ignore_unknown_bare_bodies;
use super::compilation::Compilation;
use super::context::LoadContext;
use super::figures::{FigureFiles, read_figure_files};
use super::files::ProjectFiles;
use super::implied_script::script_for;
use super::includes::read_includes;
use super::measuring::{Progress, RoundEnd};
use super::recordings::read_motions;
use super::scene_setup::SceneSetup;
use super::shots::{LoadedShot, first_shot, load_shots};
use super::source_line::{follow_source, has_ini_source};
use super::steps::{StepFiles, find_steps, is_step_pattern};
use super::subtitle_files::read_subtitles;
use super::tables::read_tables;
use super::trajectories::read_trajectories;
use super::{LoadOptions, Project};
use crate::diagnostic::{Diagnostic, Problems, Report};
use crate::frames::MOST_FRAMES;
use crate::math::Value;
use crate::script::{Keyword, ParseInputs, Script, SetOption, SetValue};
use crate::source::{Source, Sources, Spanned};
use crate::space::Measurements;
use crate::timeline::{Inputs, StepSeries, compile};

/// What a script is compiled for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoadPurpose {
    /// Only its values are wanted, so its scene need not exist.
    Values,
    /// It goes with its scene, whose names `--set` may give too.
    Scene,
    /// It goes with its scene as a shot. It must not be a film, which might hold itself.
    Shot,
}

/// One script to compile.
struct ScriptRequest<'a> {
    source: Arc<Source>,
    options: &'a LoadOptions,
    purpose: LoadPurpose,
    measurements: Arc<Measurements>,
}

/// What a script's SOURCE line leads to.
#[derive(Default)]
struct FoundScene {
    /// The scene, if it was wanted and could be found. Of numbered steps, this is the first.
    setup: Option<SceneSetup>,
    steps: Option<StepFiles>,
    /// What the timeline is told of numbered steps, even if none were found.
    step_series: Option<StepSeries>,
}

/// Reads and compiles a script. The result is `None` only if the script cannot be read.
///
/// A script that asks about its scene's space is compiled again after each round of measuring.
pub fn compile_script(
    path: &Path,
    options: &LoadOptions,
    purpose: LoadPurpose,
    context: &mut LoadContext<'_>,
) -> Option<Compilation> {
    let source = script_for(path, options, &context.files, context.report)?;
    let mut request = ScriptRequest { source, options, purpose, measurements: Arc::default() };
    let report_before = context.report.clone();
    let mut progress = Progress::default();
    let mut outcome = RoundEnd::Unsettled;
    loop {
        let mut compilation = compile_with_length(&request, context);
        let questions = request.measurements.questions();
        outcome = match outcome {
            RoundEnd::Unsettled if compilation.timeline.is_sound() && !questions.is_empty() => {
                progress.advance(compilation, &questions, options, context)
            }
            RoundEnd::Stopped(problems) => {
                compilation.stop_measuring(problems);
                return Some(compilation);
            }
            RoundEnd::Unsettled | RoundEnd::Settled => return Some(compilation),
        };
        *context.report = report_before.clone();
        request.measurements = Arc::new(Measurements::new(progress.answers.clone()));
    }
}

/// With no FRAMES line, the length comes from other files. A script that does arithmetic with `end`
/// is then compiled twice: once to find the length, and once to use it.
fn compile_with_length(request: &ScriptRequest<'_>, context: &mut LoadContext<'_>) -> Compilation {
    let report_before = context.report.clone();
    let mut compilation = compile_once(request, None, context);

    let length = compilation.timeline.timing.script_frames;
    if compilation.script.frames.is_some() || length >= MOST_FRAMES {
        return compilation;
    }
    if compilation.script.constants.is_end_used() {
        *context.report = report_before;
        compilation = compile_once(request, Some(length), context);
        if compilation.timeline.timing.script_frames != length {
            // The length depends on `end` itself.
            compilation.script.report_missing(Keyword::Frames, &mut compilation.problems);
        }
    }
    compilation.script.constants.set_end(length);
    compilation
}

/// `known_length` is the value of `end` for a script with no FRAMES line, once it has been found.
fn compile_once(
    request: &ScriptRequest<'_>,
    known_length: Option<u32>,
    context: &mut LoadContext<'_>,
) -> Compilation {
    let options = request.options;
    let has_scene = request.purpose != LoadPurpose::Values;
    let (mut script, mut problems) = parse(request, known_length, &context.files);
    ignore_unknown_bare_bodies(&mut script, &options.povray, &context.files, &mut problems);

    let FoundScene { setup, steps, step_series } =
        find_scene(request, &script, &context.files, &mut problems);
    let shots = shots_of_film(request, &script, context, &mut problems);
    let step_count = step_series.as_ref().map(|series| series.numbers.len() as u32);
    let outer_length = match (&setup, &shots) {
        (Some(setup), _) => setup.frames(),
        (None, Some(shots)) => Some(film_length(shots)),
        // An INI file that failed has had its error, and a missing length would add another.
        (None, None) if has_ini_source(&script) => Some(1),
        (None, None) => None,
    };

    let FigureFiles { models, plays } = read_figure_files(&script, context, &mut problems);
    let analyser = Analyser { cache: &context.cache.analyses, options };
    let inputs = Inputs {
        models,
        plays,
        recordings: read_motions(&script, context, &mut problems),
        trajectories: read_trajectories(
            &script,
            &context.files,
            &context.cache.trajectories,
            &mut problems,
        ),
        tables: read_tables(
            &script,
            &context.files,
            &context.cache.tables,
            &analyser,
            &mut problems,
        ),
        subtitles: read_subtitles(&script, &context.files, &mut problems),
        has_scene: has_scene && shots.is_none(),
        eases: &options.eases,
        frames: step_count.or(outer_length),
        steps: step_series,
        fps: options.fps,
        sets: &options.set_options,
    };
    let timeline = compile(&script, inputs, &mut problems);
    Compilation {
        source: Arc::clone(&request.source),
        script,
        setup,
        steps,
        shots,
        timeline,
        problems,
        is_bindable: true,
        measuring: options.measuring.clone(),
    }
}

/// A script that is loaded for its values alone looks for a scene only if that may decide its length.
fn find_scene(
    request: &ScriptRequest<'_>,
    script: &Script,
    files: &ProjectFiles,
    problems: &mut Problems,
) -> FoundScene {
    if let Some(pattern) = &script.source
        && is_step_pattern(&files.path_meant_by(pattern))
    {
        return find_numbered_steps(pattern, request.options, files, problems);
    }
    let takes_length_from_ini = has_ini_source(script) && script.frames.is_none();
    if request.purpose == LoadPurpose::Values && !takes_length_from_ini {
        return FoundScene::default();
    }
    let setup = follow_source(script, &request.options.povray, files, problems);
    FoundScene { setup, ..FoundScene::default() }
}

fn find_numbered_steps(
    pattern: &Spanned<String>,
    options: &LoadOptions,
    files: &ProjectFiles,
    problems: &mut Problems,
) -> FoundScene {
    let found = find_steps(pattern, options, files, problems);
    let steps = problems.note(found.map_err(|error| error.at(pattern.span)));
    let mut setup = None;
    if let Some(steps) = &steps {
        let first = steps.setup_of(&steps.steps[0]);
        setup = problems.note(first.map_err(|error| error.at(pattern.span)));
    }

    // Steps that were not found have had their error, and an unknown `step` would add another.
    let numbers = steps.as_ref().map_or(Arc::from([0.0]), StepFiles::numbers);
    let step_series = Some(StepSeries { numbers, is_spread: options.turntable.is_some() });
    FoundScene { setup, steps, step_series }
}

fn parse(
    request: &ScriptRequest<'_>,
    known_length: Option<u32>,
    files: &ProjectFiles,
) -> (Script, Problems) {
    let mut problems = Problems::default();
    let includes = read_includes(&request.source, files, &mut problems);
    let sets = numeric_sets(&request.options.set_options);
    let parse_inputs = ParseInputs {
        includes: &includes,
        sets: &sets,
        frames: known_length,
        measurements: &request.measurements,
    };
    let script = Script::parse(request.source.text(), &parse_inputs, &mut problems);
    (script, problems)
}

/// The values that may replace a CONST or a MARK, which the parser needs.
fn numeric_sets(sets: &[SetOption]) -> Vec<(String, Value)> {
    let mut numeric = Vec::new();
    for set in sets {
        if let SetValue::Value(value) = set.value {
            numeric.push((set.name.clone(), value));
        }
    }
    numeric
}

/// The shots of a script that is a film, or `None` for any other script.
fn shots_of_film(
    request: &ScriptRequest<'_>,
    script: &Script,
    context: &mut LoadContext<'_>,
    problems: &mut Problems,
) -> Option<Vec<LoadedShot>> {
    let first = first_shot(script, problems)?;
    if request.purpose == LoadPurpose::Shot {
        let error = Diagnostic::error("a film cannot be a shot of a film")
            .at(first.span)
            .help("INCLUDE it instead, to play its shots there");
        problems.push(error);
        return Some(Vec::new());
    }

    let files = ProjectFiles::new(context.files.sources());
    Some(load_shots(
        script,
        &request.source.path,
        request.options,
        &files,
        |path, options| load_shot(path, options, context),
        problems,
    ))
}

/// A film whose every shot failed has had its errors, and is given one frame.
fn film_length(shots: &[LoadedShot]) -> u32 {
    shots.last().map_or(1, |last| last.shot.end as u32 - 1)
}

/// Loads a shot as an attempt of its own, so that one shot's errors do not fail the next. Its files
/// and its messages are then added to the film's.
fn load_shot(path: &Path, options: &LoadOptions, film: &mut LoadContext<'_>) -> Option<Project> {
    let film_sources = film.files.sources();
    let sources = Arc::new(Sources::with_unsaved(film_sources.unsaved.clone()));
    let mut report = Report::default();
    let mut context =
        LoadContext { files: ProjectFiles::new(&sources), cache: film.cache, report: &mut report };

    let project = compile_script(path, options, LoadPurpose::Shot, &mut context)
        .and_then(|compilation| compilation.bind(options, &mut context));

    film_sources.look_for_all(sources.revisions());
    film.report.append(report);
    project
}
