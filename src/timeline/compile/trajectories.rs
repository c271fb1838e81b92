//! TRAJECTORY: adds the bone that carries the atoms, and the tracks that play the steps.

use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::builder::{DeclaredTrack, GraphBuilder};
use super::curves::BuiltCurve;
use super::loaded::Loaded;
use super::loops::Loops;
use super::timing::start_time;
use crate::curve::{Cycle, Joining, Loop, Series, Shape, Signal};
use crate::diagnostic::{Diagnostic, Problems, Severity};
use crate::frames::Timing;
use crate::math::snap_to_whole;
use crate::rig::Bone;
use crate::script::{Name, Script, TrajectoryLine, is_identifier};
use crate::timeline::colour_bar::ColourBar;
use crate::timeline::ids::TrackId;
use crate::timeline::track::TrackOrigin;
use crate::timeline::trajectory_instance::TrajectoryInstance;
use crate::trajectory::{Look, Trajectory};

/// When a trajectory's steps play.
#[derive(Clone, Copy)]
struct Pace {
    start: f64,
    steps_per_frame: f64,
    /// The index of the last step, counted from 0.
    last_step: f64,
    looping: Option<Loop>,
}

/// Adds each trajectory, and returns the first whole frame by which each has played through.
pub fn add_trajectories(
    trajectories: Vec<Loaded<'_, TrajectoryLine, Arc<Trajectory>>>,
    script: &Script,
    timing: &Timing,
    loops: &mut Loops<'_>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Vec<f64> {
    let mut last_frames = Vec::new();
    for Loaded { line, file } in trajectories {
        let looping = loops.take(&line.name.value);
        if let Some(trajectory) = file
            && let Some(pace) = problems.note(pace_of(line, &trajectory, looping, script, timing))
            && let Some(instance) = instantiate(line, trajectory, pace, builder, problems)
        {
            let last_frame = pace.start + pace.last_step / pace.steps_per_frame;
            last_frames.push(snap_to_whole(last_frame).ceil());
            builder.graph.trajectories.push(instance);
        } else {
            builder.names.mark_broken(&line.name.value);
        }
    }
    last_frames
}

fn pace_of(
    line: &TrajectoryLine,
    trajectory: &Trajectory,
    mut looping: Option<Loop>,
    script: &Script,
    timing: &Timing,
) -> Result<Pace, Diagnostic> {
    let start = start_time(line.start, script, timing)?.unwrap_or(1.0);
    let last_step = trajectory.step_count() as f64 - 1.0;
    let mut steps_per_frame = line.speed.unwrap_or(1.0);
    if let (Some(written), Some(until)) = (line.until, start_time(line.until, script, timing)?) {
        if until < start {
            return Err(Diagnostic::error("`until` comes before the start").at(written.span));
        }
        if until > start && last_step > 0.0 {
            steps_per_frame = last_step / (until - start);
        }
    }
    // There are no steps beyond the last for an offset to go on to.
    if let Some(looping) = &mut looping
        && looping.cycle == Cycle::Offset
    {
        looping.cycle = Cycle::Repeat;
    }
    Ok(Pace { start, steps_per_frame, last_step, looping })
}

fn instantiate(
    line: &TrajectoryLine,
    trajectory: Arc<Trajectory>,
    pace: Pace,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<TrajectoryInstance> {
    warn_of_idle_options(line, &trajectory, problems);
    let look = problems.note(look_of(line, &trajectory))?;
    if let (Some(column), Some([low, high])) = (&line.reading.value_column, look.value_range) {
        builder.graph.colour_bars.push(ColourBar { label: column.clone(), low, high });
    }
    let bone = Bone { head: None, ..Bone::plain(line.name.value.clone(), None) };
    let carrier = builder.add_bone(bone, line.name.span, None, problems)?;
    let index = add_tracks(&line.name, &trajectory, pace, builder, problems)?;
    Some(TrajectoryInstance {
        trajectory,
        look,
        unit: line.scale,
        axes: axes_of(line),
        carrier,
        index,
    })
}

fn warn_of_idle_options(line: &TrajectoryLine, trajectory: &Trajectory, problems: &mut Problems) {
    if !trajectory.overview.has_cell {
        for span in [line.cell, line.wrapping_span].into_iter().flatten() {
            let warning = Diagnostic::warning("the file gives no cell, so this does nothing");
            problems.push(warning.at(span).help("extended XYZ gives one with `Lattice=`"));
        }
    }
    if let (Some(range), None) = (line.range, &line.reading.value_column) {
        problems.push(Diagnostic::warning("`range` does nothing without `color`").at(range.span));
    }
}

fn look_of(line: &TrajectoryLine, trajectory: &Trajectory) -> Result<Look, Diagnostic> {
    let mut look = Look::of(trajectory)
        .map_err(|cause| Diagnostic::error(cause.to_string()).at(line.file.span))?;
    look.radius = line.radius;
    look.shows_cell = line.cell.is_some();
    if line.reading.value_column.is_some() {
        let given = line.range.map(|range| range.value);
        look.value_range = Some(given.unwrap_or(trajectory.overview.value_range));
    }
    if let Some(bonding) = line.bonding {
        look.bonding = Some(bonding.value);
        // A trial of the first step finds a wrong length before any frame is written.
        if let Err(cause) = look.draw(trajectory, trajectory.playhead(1.0), |_, _| {}) {
            let hint = "give the longest bond in the file's units, as in `bonds=1.8`";
            return Err(Diagnostic::error(cause.to_string()).at(bonding.span).help(hint));
        }
    }
    Ok(look)
}

/// The axes are changed as a model's are. A trajectory has z upward, unless its axes are raw.
fn axes_of(line: &TrajectoryLine) -> DMat3 {
    let handedness = if line.raw_axes { 1.0 } else { -1.0 };
    if line.z_up.unwrap_or(!line.raw_axes) {
        DMat3::from_cols(DVec3::X, DVec3::NEG_Z * handedness, DVec3::Y)
    } else {
        DMat3::from_cols(DVec3::X, DVec3::Y, DVec3::Z * handedness)
    }
}

/// Adds `.index`, `.step` and a track for each of the file's other numbers. Returns the first.
fn add_tracks(
    name: &Name,
    trajectory: &Trajectory,
    pace: Pace,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<TrackId> {
    let steps: Vec<usize> = (0..trajectory.step_count()).collect();
    let places: Vec<f64> = steps.iter().map(|&step| step as f64 + 1.0).collect();
    let indices = pace.series(&steps, &places, Joining::Straight);
    let index = add_track(&member(name, "index"), indices, pace, builder, problems)?;
    let timesteps = pace.series(&steps, &trajectory.overview.timesteps, Joining::Hold);
    add_track(&member(name, "step"), timesteps, pace, builder, problems);

    for (key, quantity) in &trajectory.overview.quantities {
        let name = member(name, key);
        let is_taken = key == "model" || matches!(builder.graph.token(&name.value), Some(Ok(_)));
        if is_identifier(key) && !is_taken {
            let series = pace.series(&quantity.steps, &quantity.values, Joining::Straight);
            add_track(&name, series, pace, builder, problems);
        } else if is_taken && !["index", "step"].contains(&key.as_str()) {
            let message = format!(
                "`{}` has a meaning of its own, so it does not give the file's `{key}`",
                name.value
            );
            problems.push(Diagnostic::new(Severity::Note, message).at(name.span));
        }
    }
    Some(index)
}

fn member(name: &Name, suffix: &str) -> Name {
    name.span.holding(format!("{}.{suffix}", name.value))
}

fn add_track(
    name: &Name,
    series: Series,
    pace: Pace,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<TrackId> {
    let id = builder.add_named_track(name, TrackOrigin::Simulated, problems)?;
    let built = BuiltCurve { shape: Shape::Series(series), size: 1, has_custom_ease: false };
    builder.set_curve(DeclaredTrack { id, channel: None }, built, pace.looping);
    Some(id)
}

impl Pace {
    /// The curve of a number that has these values at these steps.
    fn series(self, steps: &[usize], values: &[f64], joining: Joining) -> Series {
        let times = steps.iter().map(|&step| step as f64).collect();
        // The last step is no copy of the first, so in a repeat it has its own turn.
        let repeats = self.looping.is_some_and(|looping| looping.cycle == Cycle::Repeat);
        let length = if repeats { self.last_step + 1.0 } else { self.last_step };
        Series {
            parts: vec![Signal { times: Arc::new(times), values: Arc::new(values.to_vec()) }],
            joining,
            measured: [0.0, length],
            start: self.start,
            units_per_frame: self.steps_per_frame,
        }
    }
}
