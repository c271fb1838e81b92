//! Lays a film's shots end to end, from the times and the fades on their lines.

use std::path::PathBuf;

use super::CompiledScript;
use super::cut::{Shot, steps_to_cover};
use crate::diagnostic::{Diagnostic, plural};
use crate::frames::MOST_FRAMES;
use crate::math::Precision;
use crate::script::{DEFAULT_FPS, Script, ShotLine, ShotTime, parse_time};
use crate::source::Spanned;

/// Places a shot after the `previous` one, which it may overlap for a cross-fade.
pub fn place_shot(
    line: &ShotLine,
    path: PathBuf,
    film: &Script,
    shot_script: &CompiledScript,
    previous: Option<&mut Shot>,
) -> Result<Shot, Diagnostic> {
    let [from, to] = shown_times(line, film, shot_script)?;
    let film_fps = film.fps.map_or(DEFAULT_FPS, |fps| fps.value);
    let step = line.speed * shot_script.timeline.timing.script_fps / film_fps;
    let length = steps_to_cover(to - from, step).max(1.0);

    let fade_in = fade_length(line.fade.or(line.fade_in), length, "the shot")?;
    let fade_out = fade_length(line.fade_out, length, "the shot")?;
    let start = match previous {
        Some(previous) => {
            let room = previous.end - previous.start - previous.fade_in;
            previous.overlap =
                fade_length(line.fade, room, "the shot before, once it has faded in,")?;
            previous.end - previous.overlap
        }
        None => 1.0,
    };
    if start + length > f64::from(MOST_FRAMES) {
        return Err(Diagnostic::error("this is too many frames")
            .at(line.span)
            .help(format!("the limit is {MOST_FRAMES}")));
    }

    Ok(Shot {
        name: line.file.value.clone(),
        span: line.span,
        path,
        set_options: line.set_options.clone(),
        start,
        end: start + length,
        from,
        to,
        speed: line.speed,
        step,
        fade_in,
        fade_out,
        overlap: 0.0,
    })
}

/// A fade's length in whole frames. It must fit in the `room` that `subject` has.
fn fade_length(fade: Option<Spanned<f64>>, room: f64, subject: &str) -> Result<f64, Diagnostic> {
    let Some(fade) = fade else { return Ok(0.0) };
    let length = fade.value.round();
    if length > room {
        let frames = plural(length as usize, "frame");
        let message = format!("this fade takes {frames}, but {subject} has {room}");
        return Err(Diagnostic::error(message).at(fade.span));
    }
    Ok(length)
}

/// The first of its own times that a shot shows, and the first that it does not.
fn shown_times(
    line: &ShotLine,
    film: &Script,
    shot_script: &CompiledScript,
) -> Result<[f64; 2], Diagnostic> {
    let mut names = film_constants(film, &shot_script.written);
    names.extend(line.counters.iter().cloned());

    let from = match &line.from {
        Some(from) => evaluate_time(from, &names, shot_script)?,
        None => 1.0,
    };
    let to = match &line.to {
        Some(to) => evaluate_time(to, &names, shot_script)?,
        None => time_after_end(shot_script),
    };
    if from >= to {
        return Err(Diagnostic::error("this shot ends before it starts")
            .at(line.span)
            .help("`to` is the first moment that is not shown"));
    }
    Ok([from, to])
}

/// The film's numbers that a shot's times may use, which are those that the shot does not define.
///
/// The film's marks are left out, because they are times of the film and not of the shot.
fn film_constants(film: &Script, shot: &Script) -> Vec<(String, f64)> {
    let mut numbers = Vec::new();
    for line in film.constant_lines() {
        let name = &line.name.value;
        if !line.is_mark
            && shot.constants.value(name).is_none()
            && let Some(number) = film.constants.value(name).and_then(|value| value.as_number())
        {
            numbers.push((name.clone(), number));
        }
    }
    numbers
}

fn time_after_end(shot_script: &CompiledScript) -> f64 {
    f64::from(shot_script.timeline.timing.script_frames) + 1.0
}

/// Works out a time with the shot's own constants and marks, and the further `names`.
fn evaluate_time(
    written: &ShotTime,
    names: &[(String, f64)],
    shot_script: &CompiledScript,
) -> Result<f64, Diagnostic> {
    let constants = &shot_script.written.constants;
    let time = parse_time(&written.value, constants, names)
        .map_err(|error| error.moved_to(written.span))?;
    if (1.0..=time_after_end(shot_script)).contains(&time) {
        return Ok(time);
    }

    let time = Precision::DISPLAY.to_string(time);
    let length = plural(shot_script.timeline.timing.script_frames as usize, "frame");
    Err(Diagnostic::error(format!("this is frame {time}, but the shot has {length}"))
        .at(written.span)
        .help("`from` and `to` are the shot's own times, before any `speed`"))
}
