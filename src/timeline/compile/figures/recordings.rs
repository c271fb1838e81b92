//! Makes a skeleton of each MOTION line.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec3;

use super::conversion::{conversion, warn_of_kinect_options};
use super::skeletons::add_skeleton;
use crate::diagnostic::{Diagnostic, Problems, plural};
use crate::frames::Timing;
use crate::math::snap_to_whole;
use crate::motion::{Clip, Playback};
use crate::script::{ClipPoint, MotionLine, Script};
use crate::skeleton::Skeleton;
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::compile::loaded::Loaded;
use crate::timeline::compile::loops::Loops;
use crate::timeline::compile::timing::start_time;
use crate::timeline::pose_source::PoseSource;

pub fn add_recordings(
    recordings: Vec<Loaded<'_, MotionLine, Arc<Clip>>>,
    script: &Script,
    timing: Timing,
    loops: &mut Loops<'_>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for Loaded { line, file } in recordings {
        let Some(mut playback) = playback(line, file, script, &timing, problems) else {
            builder.names.mark_broken(&line.name.value);
            continue;
        };
        playback.looping = loops.take(&line.name.value);

        let skeleton = playback.skeleton();
        let lengths = rest_lengths(&playback, &skeleton);
        let source = PoseSource::Recorded(playback);
        add_skeleton(&line.name, &skeleton.joints, &lengths, source, builder, problems);
    }
}

/// How a line plays its recording, but for any LOOP. `clip` is `None` if the file failed.
fn playback(
    line: &MotionLine,
    clip: Option<Arc<Clip>>,
    script: &Script,
    timing: &Timing,
    problems: &mut Problems,
) -> Option<Playback> {
    let start = problems.note(start_time(line.start, script, timing))?;
    let clip = clip?;
    warn_of_kinect_options(&line.recording, &clip, line.file.span, problems);
    let conversion = problems.note(conversion(&line.recording, &clip, DVec3::Y))?;
    let rows_per_second = line.recording.fps.unwrap_or(clip.rate);
    let rows = problems.note(rows_to_play(line, &clip, rows_per_second))?;
    Some(Playback {
        clip,
        conversion,
        start: start.unwrap_or(1.0),
        first_row: *rows.start(),
        last_row: *rows.end(),
        rate: rows_per_second * line.speed / timing.script_fps,
        looping: None,
    })
}

/// The rows that `from` and `to` choose, counted from 0.
fn rows_to_play(
    line: &MotionLine,
    clip: &Clip,
    rows_per_second: f64,
) -> Result<RangeInclusive<f64>, Diagnostic> {
    let last_row = (clip.rows - 1) as f64;
    let last = match line.to {
        Some(to) => row_at(to.value, rows_per_second, last_row).min(last_row),
        None => last_row,
    };
    let Some(from) = line.from else { return Ok(0.0..=last) };

    let first = row_at(from.value, rows_per_second, last_row);
    if first > last {
        let rows = plural(clip.rows, "row");
        return Err(Diagnostic::error("this leaves nothing to play")
            .at(from.span)
            .help(format!("the recording has {rows}, and `from` must not come after `to`")));
    }
    Ok(first..=last)
}

fn row_at(point: ClipPoint, rows_per_second: f64, last_row: f64) -> f64 {
    match point {
        ClipPoint::Row(row) => row - 1.0,
        ClipPoint::Seconds(seconds) => snap_to_whole(seconds * rows_per_second),
        ClipPoint::End => last_row,
    }
}

/// The length of each bone, in the scene's units. A tail that the file states is steadier than the
/// one in its first row.
fn rest_lengths(playback: &Playback, skeleton: &Skeleton) -> Vec<f64> {
    let mut lengths = Vec::new();
    for (joint, rest) in playback.clip.joints.iter().zip(&skeleton.rest.joints) {
        lengths.push(match joint.tail {
            Some(tail) => tail.length() * playback.conversion.scale,
            None => rest.length(),
        });
    }
    lengths
}
