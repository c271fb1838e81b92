//! Finds the AUDIO lines' files, and turns their times into seconds.

use std::path::PathBuf;

use super::Loader;
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::Timing;
use crate::script::{AudioLine, Script, Time};
use crate::source::Span;

/// All its times and lengths are in seconds.
#[derive(Clone, Debug)]
pub struct Sound {
    pub path: PathBuf,
    pub span: Span,
    /// When it starts, in its script.
    pub at: f64,
    /// What part of the file is played.
    pub from: f64,
    pub to: f64,
    pub volume: f64,
    pub fade_in: f64,
    pub fade_out: f64,
}

impl Loader {
    pub(super) fn sounds(
        &self,
        script: &Script,
        timing: &Timing,
        problems: &mut Problems,
    ) -> Vec<Sound> {
        script.sounds().filter_map(|line| self.sound(line, timing, problems)).collect()
    }

    fn sound(&self, line: &AudioLine, timing: &Timing, problems: &mut Problems) -> Option<Sound> {
        let (path, span) = (self.find(&line.file, problems)?, line.file.span);
        self.sources.look_for(&path);
        let seconds = |time: Time| timing.seconds_at(time.frame(timing));
        let (at, from) = (line.at.map_or(0.0, seconds), line.from.map_or(0.0, seconds));
        let to = line.to.map_or(f64::INFINITY, |to| seconds(to.value));
        // The script's length rules, so that is also where a fade ends.
        let left = f64::from(timing.script_frames) / timing.script_fps - at;
        let problem = if !path.is_file() {
            Diagnostic::error(format!("{} is not an ordinary file", path.display())).at(span)
        } else if from < 0.0 {
            Diagnostic::error("`from` is before the sound starts")
                .at(span)
                .help("to delay it, use `at`")
        } else if let Some(written) = line.to.filter(|_| to <= from) {
            Diagnostic::error("this sound ends before it starts").at(written.span)
        } else if left <= 0.0 {
            Diagnostic::warning("this sound starts after the last frame, so it is never heard")
                .at(span)
        } else {
            let [fade_in, fade_out] =
                [line.fade, line.fade_out].map(|frames| frames / timing.script_fps);
            return Some(Sound {
                path,
                span,
                at,
                from,
                to: to.min(from + left),
                volume: line.volume,
                fade_in,
                fade_out,
            });
        };
        problems.push(problem);
        None
    }
}
