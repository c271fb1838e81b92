//! Decides the animation's length and frame rate.

use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::{MOST_FRAMES, Timing};
use crate::script::{DEFAULT_FPS, Keyword, Script, Time};
use crate::source::{Span, Spanned};
use crate::timeline::Graph;

fn too_many_frames() -> Diagnostic {
    Diagnostic::error("this is too many frames").help(format!("the limit is {MOST_FRAMES}"))
}

fn script_fps(script: &Script) -> f64 {
    script.fps.map_or(DEFAULT_FPS, |fps| fps.value)
}

/// The timing that the script states, or else the `outer_length` of its INI file or its shots.
/// While the length is unknown, `end` is as late as it can be.
pub fn stated_timing(
    script: &Script,
    outer_length: Option<u32>,
    problems: &mut Problems,
) -> Timing {
    let fps = script_fps(script);
    if let Some(length) = script.frames {
        let frames = length.value.in_frames(fps);
        if frames <= f64::from(MOST_FRAMES) {
            return Timing::new(frames as u32, fps);
        }
        problems.push(too_many_frames().at(length.span));
    }
    Timing::new(outer_length.unwrap_or(MOST_FRAMES), fps)
}

/// The timing in which every recording, clip and table plays through. This is `None` if the length
/// is stated, and after an error.
pub fn timing_from_files(
    script: &Script,
    outer_length: Option<u32>,
    graph: &Graph,
    table_ends: impl Iterator<Item = f64>,
    problems: &mut Problems,
) -> Option<Timing> {
    if script.frames.is_some() {
        return None;
    }
    let first_line = first_line_with_length(script, graph);
    match outer_length {
        None => {}
        // An INI file of a still picture leaves the length to any clips and tables.
        Some(1) if first_line.is_some() => {}
        Some(_) => return None,
    }

    let clip_ends = graph.clips.iter().filter_map(|source| source.end());
    let end = clip_ends.chain(table_ends).reduce(f64::max);
    if let Some(end) = end
        && end <= f64::from(MOST_FRAMES)
    {
        return Some(Timing::new(end.max(1.0) as u32, script_fps(script)));
    }

    match (first_line, end) {
        (None, _) => script.report_missing(Keyword::Frames, problems),
        (Some(span), Some(_)) => {
            problems.push(too_many_frames().label(span, "give it a `speed`, or add a FRAMES line"));
        }
        // The file that would give the length has failed, and its error is reported.
        (Some(_), None) => {}
    }
    None
}

/// The place of the first MOTION, or else of the first DATA, TRAJECTORY or PLAY.
fn first_line_with_length(script: &Script, graph: &Graph) -> Option<Span> {
    let motions = script.motions().map(|line| line.name.span);
    let tables = script.tables().map(|line| line.name.span);
    let plays = script
        .plays()
        .filter(|line| !line.may_be_note || graph.names.contains_key(&line.figure.value))
        .map(|line| line.figure.span);
    let trajectories = script.trajectories().map(|line| line.name.span);
    motions.chain(tables).chain(trajectories).chain(plays).next()
}

/// Applies `--fps`. After an error the length may be unknown, so the timing is left as it is.
pub fn resample(timing: Timing, output_fps: Option<f64>, problems: &mut Problems) -> Timing {
    let Some(fps) = output_fps else { return timing };
    if problems.has_errors() {
        return timing;
    }
    timing.resampled(fps).unwrap_or_else(|| {
        problems
            .push(too_many_frames().help(format!("`--fps {fps}` gives more than {MOST_FRAMES}")));
        timing
    })
}

/// The time at which a recording, a clip or a table starts to play, if its line gives one.
///
/// Such a file may decide the length, so `end` is an error unless the script states the length.
pub fn start_time(
    start: Option<Spanned<Time>>,
    script: &Script,
    timing: &Timing,
) -> Result<Option<f64>, Diagnostic> {
    let Some(start) = start else { return Ok(None) };
    if start.value == Time::End && script.frames.is_none() {
        return Err(Diagnostic::error("`end` means nothing without a FRAMES line").at(start.span));
    }
    Ok(Some(start.value.frame(timing)))
}
