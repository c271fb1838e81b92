//! The animation's length and rate, and times as frames.

use super::Compiler;
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::{MOST_FRAMES, Timing};
use crate::math::snap_to_whole;
use crate::motion::Playback;
use crate::script::{Keyword, Length, Script, Time};
use crate::source::Spanned;

const DEFAULT_FPS: f64 = 24.0;

fn too_long() -> Diagnostic {
    Diagnostic::error("this is too many frames").help(format!("the limit is {MOST_FRAMES}"))
}

/// The timing as the script states it. While the length is unknown, `end` is as late as can be.
pub fn provisional(script: &Script, from_ini: Option<u32>, problems: &mut Problems) -> Timing {
    let fps = script.fps.map_or(DEFAULT_FPS, |fps| fps.value);
    let frames = script.frames.and_then(|length| {
        let frames = match length.value {
            Length::Frames(frames) => frames,
            Length::Seconds(seconds) => (seconds * fps).round().max(1.0),
        };
        problems.note(if frames <= f64::from(MOST_FRAMES) {
            Ok(frames as u32)
        } else {
            Err(too_long().at(length.span))
        })
    });
    Timing::new(frames.or(from_ini).unwrap_or(MOST_FRAMES), fps)
}

impl Compiler<'_> {
    pub(super) fn settle_timing(&mut self, from_ini: Option<u32>, output_fps: Option<f64>) {
        let timing = &mut self.timing;
        // An INI file of a still picture leaves the length to any clips.
        let is_open =
            from_ini.is_none_or(|frames| frames == 1 && self.script.motions().next().is_some());
        if self.script.frames.is_none() && is_open {
            match self.graph.clips.iter().map(Playback::end).reduce(f64::max) {
                Some(end) if end <= f64::from(MOST_FRAMES) => {
                    *timing = Timing::new(end.max(1.0) as u32, timing.fps);
                }
                Some(_) => {
                    let places = self.script.motions().take(1).map(|line| line.name.span);
                    self.problems.push(places.fold(too_long(), Diagnostic::at));
                }
                None if self.script.motions().next().is_none() => {
                    self.script.report_missing(Keyword::Frames, self.problems);
                }
                None => {}
            }
        }
        if let Some(fps) = output_fps.filter(|_| !self.problems.has_errors()) {
            match timing.resampled(fps) {
                Some(resampled) => *timing = resampled,
                None => self
                    .problems
                    .push(too_long().help(format!("`--fps {fps}` gives more than {MOST_FRAMES}"))),
            }
        }
    }

    pub(super) fn frame_at(&self, time: Time) -> f64 {
        match time {
            Time::Frame(frame) => frame,
            Time::Seconds(seconds) => snap_to_whole(1.0 + seconds * self.timing.script_fps),
            Time::End => f64::from(self.timing.script_frames),
        }
    }

    pub(super) fn extent(&mut self, times: &Spanned<[Time; 2]>) -> Option<[f64; 2]> {
        let [first, last] = times.value.map(|time| self.frame_at(time));
        if first > last {
            let error = Diagnostic::error(format!(
                "this ends at frame {last}, before it starts at frame {first}"
            ));
            self.problems.push(error.at(times.span).help("give the earlier time first"));
        }
        (first <= last).then_some([first, last])
    }
}
