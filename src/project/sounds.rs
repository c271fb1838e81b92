//! Finds the files of AUDIO lines, and turns their times into seconds.

use std::path::PathBuf;

use super::files::ProjectFiles;
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::Timing;
use crate::script::{AudioLine, Script, Time};
use crate::source::Span;

/// An AUDIO line that can be heard. All of its times and lengths are in seconds.
#[derive(Clone, Debug)]
pub struct Sound {
    pub path: PathBuf,
    pub span: Span,
    /// The time in its script at which the sound starts.
    pub at: f64,
    /// The start of the part of the file that is played.
    pub from: f64,
    /// The end of that part, which is no later than the script's end.
    pub to: f64,
    pub volume: f64,
    pub fade_in: f64,
    pub fade_out: f64,
}

/// The script's sounds. A line that fails, or that is never heard, is reported and left out.
pub fn find_sounds(
    script: &Script,
    timing: &Timing,
    files: &ProjectFiles,
    problems: &mut Problems,
) -> Vec<Sound> {
    let mut sounds = Vec::new();
    for line in script.sounds() {
        let Some(path) = files.find(&line.file, problems) else { continue };
        match place_sound(line, path, timing) {
            Ok(sound) => sounds.push(sound),
            Err(problem) => problems.push(problem),
        }
    }
    sounds
}

fn place_sound(line: &AudioLine, path: PathBuf, timing: &Timing) -> Result<Sound, Diagnostic> {
    let span = line.file.span;
    if !path.is_file() {
        return Err(
            Diagnostic::error(format!("{} is not an ordinary file", path.display())).at(span)
        );
    }

    let from = line.from.map_or(0.0, |from| seconds(from, timing));
    if from < 0.0 {
        let error = Diagnostic::error("`from` is before the sound starts");
        return Err(error.at(span).help("to delay it, use `at`"));
    }
    let to = line.to.map_or(f64::INFINITY, |to| seconds(to.value, timing));
    if let Some(written) = line.to
        && to <= from
    {
        return Err(Diagnostic::error("this sound ends before it starts").at(written.span));
    }

    // A sound stops when the script does, so that is also where its fade ends.
    let at = line.at.map_or(0.0, |at| seconds(at, timing));
    let time_left = f64::from(timing.script_frames) / timing.script_fps - at;
    if time_left <= 0.0 {
        let message = "this sound starts after the last frame, so it is never heard";
        return Err(Diagnostic::warning(message).at(span));
    }

    Ok(Sound {
        path,
        span,
        at,
        from,
        to: to.min(from + time_left),
        volume: line.volume,
        fade_in: line.fade / timing.script_fps,
        fade_out: line.fade_out / timing.script_fps,
    })
}

fn seconds(time: Time, timing: &Timing) -> f64 {
    timing.seconds_at(time.frame(timing))
}
