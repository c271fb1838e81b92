//! Compiles a script's statements to a timeline.
//!
//! Each pass is a function that takes what it reads and what it adds to, and [`compile`] is the one
//! place that orders them. A pass carries on past an error, so that one run reports them all.

mod attachments;
mod bone_tree;
mod bones;
mod builder;
mod camera_settings;
mod channels;
mod charts;
mod constants;
mod curves;
mod eases;
mod families;
mod figures;
mod framing;
mod gaps;
mod grades;
mod grouping;
mod inputs;
mod loaded;
mod loops;
mod name_table;
mod ordering;
mod overrides;
mod partial;
mod poses;
mod scope;
mod sets;
mod shifts;
mod shown_step;
mod sizes;
mod solvers;
mod sound_controls;
mod springs;
mod subtitles;
mod sways;
mod tables;
mod texts;
mod timing;
mod titles;
mod tracks;
mod trajectories;
mod world;

use crate::diagnostic::Problems;
use crate::script::Script;
use builder::GraphBuilder;
use camera_settings::CameraSettings;
pub use camera_settings::option_given_twice;
use curves::CurveContext;
use eases::EaseTable;
pub use figures::PlaySource;
pub use inputs::{Inputs, StepSeries};
pub use loaded::Loaded;
use loops::Loops;
pub use overrides::SceneOverride;
pub use partial::PartialTimeline;
pub use tables::DataFile;

/// Runs the passes. Each may use what those before it have added.
pub fn compile<'a>(
    script: &'a Script,
    inputs: Inputs<'a>,
    problems: &mut Problems,
) -> PartialTimeline {
    let mut builder = GraphBuilder::new(script);
    let stated_timing = timing::stated_timing(script, inputs.frames, problems);
    let eases = EaseTable::define(script, inputs.eases, &mut builder.names, problems);
    let mut loops = Loops::gather(script, problems);

    // Recordings, tables and clips come first, because they may decide the length.
    let context = CurveContext { timing: stated_timing, eases: &eases };
    let recordings = inputs.recordings;
    figures::add_recordings(recordings, script, stated_timing, &mut loops, &mut builder, problems);
    let series =
        tables::time_tables(inputs.tables, script, &stated_timing, &mut builder.names, problems);
    figures::add_models(inputs.models, &mut builder, problems);
    let trajectory_ends = trajectories::add_trajectories(
        inputs.trajectories,
        script,
        &stated_timing,
        &mut loops,
        &mut builder,
        problems,
    );
    let declared_bodies = world::declare_bodies(script, &mut builder, problems);
    let bone_tree = bones::add_bones(script, &mut builder, problems);
    let play_lines =
        figures::add_plays(inputs.plays, script, &context, &bone_tree, &mut builder, problems);

    let series_ends =
        series.iter().flat_map(tables::DataSeries::last_frames).chain(trajectory_ends);
    let timing =
        timing::timing_from_files(script, inputs.frames, &builder.graph, series_ends, problems);
    let timing = timing::resample(timing.unwrap_or(stated_timing), inputs.fps, problems);
    let context = CurveContext { timing, eases: &eases };

    // Every name is declared before any expression is compiled, as one may mention any name.
    attachments::add_attachments(script, &timing, &mut builder, problems);
    world::add_bodies(declared_bodies, &timing, &mut builder, problems);
    constants::add_constants(script, &mut builder, problems);
    tables::add_data_tracks(series, &mut loops, &mut builder, problems);
    let mut formulas = tracks::add_tracks(script, &context, &mut loops, &mut builder, problems);
    formulas.extend(springs::add_springs(script, &mut builder, problems));
    poses::add_pose_keys(script, &context, &bone_tree, &mut loops, &mut builder, problems);
    sets::add_undriven_morphs(inputs.sets, &mut builder, problems);
    let set_channels = sets::set_channels(inputs.sets, &builder.graph);
    constants::add_undriven_channels(&bone_tree, &set_channels, &mut builder, problems);

    if let Some(steps) = &inputs.steps {
        shown_step::declare_shown_step(script, steps, &timing, &mut builder);
        shown_step::choose_shown_step(script, &steps.numbers, &mut builder, problems);
    }
    world::add_soft_bodies(script, &mut builder, problems);
    tracks::compile_formulas(formulas, &mut builder, problems);
    loops.report_unclaimed(script, &mut builder, problems);
    builder.graph.families = families::gather_families(script, &builder.names, problems);
    solvers::add_solvers(script, &bone_tree, &mut builder, problems);
    figures::add_looks(script, &mut builder, problems);
    figures::add_retargets(script, &bone_tree, &mut builder, problems);
    figures::add_facings(&play_lines, script, &mut builder, problems);
    figures::add_tints(script, &mut builder, problems);
    sways::add_sways(script, &mut builder, problems);
    let mut overrides = overrides::add_overrides(script, &mut builder, problems);
    world::add_settings(script, &mut builder, problems);
    world::add_joints(script, &mut builder, problems);
    world::add_moves(&mut overrides, &mut builder, problems);
    let camera_settings = CameraSettings::join(script, problems);
    builder.graph.camera = framing::unmeasured_plan(&camera_settings, &overrides);
    if inputs.has_scene {
        camera_settings.ask_for_measurements(&builder.graph.measurements);
    }
    titles::add_titles(script, &context, &mut builder, problems);
    subtitles::add_subtitles(inputs.subtitles, &timing, &mut builder, problems);
    charts::add_charts(script, &timing, &mut builder, problems);
    grades::add_grade(script, &mut builder, problems);
    sound_controls::add_sound_controls(script, &timing, &mut builder, problems);

    // `--set` comes last, so that whatever fed a replaced track is still checked.
    let mut schedule = ordering::schedule(&mut builder, problems);
    sets::apply_sets(inputs.sets, inputs.has_scene, script, &mut builder, problems);
    if !inputs.sets.is_empty() && !problems.has_errors() {
        // A new value can have another size, which changes the sizes of all that follows from it.
        schedule = ordering::schedule(&mut builder, problems);
    }
    figures::gather_crowds(&mut builder.graph, problems);
    sizes::check_required_sizes(&builder, problems);

    let broken = builder.names.into_broken();
    if problems.has_errors() || !broken.is_empty() {
        schedule = None;
    }
    PartialTimeline { graph: builder.graph, timing, broken, overrides, camera_settings, schedule }
}
