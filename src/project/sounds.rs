//! Finds the files of AUDIO lines, and turns their times into seconds.

use std::path::PathBuf;

use super::files::ProjectFiles;
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::Timing;
use crate::script::{AudioLine, Script, Time, Volume};
use crate::source::Span;
use crate::timeline::{Hit, Timeline, TrackId};

const MOST_SOUNDS: usize = 100_000;

/// One playing of an AUDIO line. All of its times and lengths are in seconds.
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
    /// For how long that part repeats, if it does.
    pub looped_length: Option<f64>,
    pub volume: f64,
    /// A further factor, which varies.
    pub volume_track: Option<TrackId>,
    pub fade_in: f64,
    pub fade_out: f64,
}

impl Sound {
    /// The sound as it starts at a hit, unless the script has ended by then.
    fn played_at(&self, hit: Hit, timing: &Timing) -> Option<Self> {
        // A sound stops when the script does, so that is also where its fade ends.
        let at = timing.seconds_at(hit.time);
        let time_left = f64::from(timing.script_frames) / timing.script_fps - at;
        if time_left <= 0.0 {
            return None;
        }
        Some(Self {
            at,
            to: self.to.min(self.from + time_left),
            looped_length: self.looped_length.map(|_| time_left),
            volume: self.volume * hit.strength,
            ..self.clone()
        })
    }
}

/// The file of each AUDIO line, if it can be found.
pub fn find_sound_files(
    script: &Script,
    files: &ProjectFiles,
    problems: &mut Problems,
) -> Vec<Option<PathBuf>> {
    let mut paths = Vec::new();
    for line in script.sounds() {
        let path = files.find(&line.file, problems);
        if let Some(path) = &path
            && !path.is_file()
        {
            problems.push(
                Diagnostic::error(format!("{} is not an ordinary file", path.display()))
                    .at(line.file.span),
            );
        }
        paths.push(path);
    }
    paths
}

/// The script's sounds, with one for each hit of a line that has `on=`. A line that fails, or that is never
/// heard, is reported and left out.
pub fn place_sounds(
    script: &Script,
    paths: Vec<Option<PathBuf>>,
    timeline: &Timeline,
    problems: &mut Problems,
) -> Vec<Sound> {
    let timing = &timeline.timing;
    let mut all_hits = timeline.hits_of_sounds();
    let mut sounds = Vec::new();
    for (index, (line, path)) in script.sounds().zip(paths).enumerate() {
        let Some(path) = path else { continue };
        let volume_track = timeline.graph.sound_controls[index].volume;
        let Some(sound) = problems.note(sound_of(line, path, volume_track, timing)) else {
            continue;
        };
        let start = Hit { time: line.at.map_or(1.0, |at| at.frame(timing)), strength: 1.0 };
        let hits = all_hits[index].take().unwrap_or(vec![start]);

        let count_before = sounds.len();
        sounds.extend(hits.into_iter().filter_map(|hit| sound.played_at(hit, timing)));
        if sounds.len() == count_before {
            problems.push(never_heard(line));
        }
        if sounds.len() > MOST_SOUNDS {
            let message = format!(
                "this plays more than {MOST_SOUNDS} sounds, which is the most that a script may"
            );
            problems.push(Diagnostic::error(message).at(line.file.span));
            break;
        }
    }
    sounds
}

fn never_heard(line: &AudioLine) -> Diagnostic {
    match &line.trigger {
        Some(name) => {
            let message = format!(
                "`{}` has no impacts or footfalls, so this sound is never heard",
                name.value
            );
            Diagnostic::warning(message).at(name.span)
        }
        None => Diagnostic::warning("this sound starts after the last frame, so it is never heard")
            .at(line.file.span),
    }
}

/// A line's sound, before it has its place in the script.
fn sound_of(
    line: &AudioLine,
    path: PathBuf,
    volume_track: Option<TrackId>,
    timing: &Timing,
) -> Result<Sound, Diagnostic> {
    let span = line.file.span;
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

    Ok(Sound {
        path,
        span,
        at: 0.0,
        from,
        to,
        looped_length: line.loops.then_some(f64::INFINITY),
        volume: match line.volume {
            Volume::Steady(volume) => volume,
            Volume::Varying(_) => 1.0,
        },
        volume_track,
        fade_in: line.fade / timing.script_fps,
        fade_out: line.fade_out / timing.script_fps,
    })
}

fn seconds(time: Time, timing: &Timing) -> f64 {
    timing.seconds_at(time.frame(timing))
}
