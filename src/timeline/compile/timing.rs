//! The animation's length and rate, and times as frames.

use super::Compiler;
use super::tables::Measured;
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::{MOST_FRAMES, Timing};
use crate::script::{DEFAULT_FPS, Keyword, Script, Time};
use crate::source::Spanned;
use crate::timeline::performance::Performance;

fn too_long() -> Diagnostic {
    Diagnostic::error("this is too many frames").help(format!("the limit is {MOST_FRAMES}"))
}

/// The timing as the script states it. While the length is unknown, `end` is as late as can be.
pub fn provisional(script: &Script, from_ini: Option<u32>, problems: &mut Problems) -> Timing {
    let fps = script.fps.map_or(DEFAULT_FPS, |fps| fps.value);
    let frames = script.frames.and_then(|length| {
        let frames = length.value.in_frames(fps);
        problems.note(if frames <= f64::from(MOST_FRAMES) {
            Ok(frames as u32)
        } else {
            Err(too_long().at(length.span))
        })
    });
    Timing::new(frames.or(from_ini).unwrap_or(MOST_FRAMES), fps)
}

impl Compiler<'_> {
    pub(super) fn settle_timing(
        &mut self,
        measured: &[Measured<'_>],
        from_ini: Option<u32>,
        output_fps: Option<f64>,
    ) {
        let timing = &mut self.timing;
        let first_file = self
            .script
            .motions()
            .map(|line| line.name.span)
            .chain(self.script.tables().map(|line| line.name.span))
            .chain(
                self.script
                    .plays()
                    .filter(|line| {
                        !line.may_be_note || self.graph.names.contains_key(&line.figure.value)
                    })
                    .map(|line| line.figure.span),
            )
            .next();
        // An INI file of a still picture leaves the length to any clips and tables.
        let is_open = from_ini.is_none_or(|frames| frames == 1 && first_file.is_some());
        if self.script.frames.is_none() && is_open {
            let ends = self
                .graph
                .clips
                .iter()
                .filter_map(Performance::end)
                .chain(measured.iter().map(|track| track.series.extent()[1].ceil()));
            match (ends.reduce(f64::max), first_file) {
                (Some(end), _) if end <= f64::from(MOST_FRAMES) => {
                    *timing = Timing::new(end.max(1.0) as u32, timing.fps)
                }
                (Some(_), Some(place)) => self
                    .problems
                    .push(too_long().label(place, "give it a `speed`, or add a FRAMES line")),
                (_, None) => self.script.report_missing(Keyword::Frames, self.problems),
                (None, Some(_)) => {}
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

    /// When a recording or a table starts to play, if that is given. `None` comes with an error.
    pub(super) fn start_of(&mut self, start: Option<Spanned<Time>>) -> Option<Option<f64>> {
        if let Some(start) =
            start.filter(|start| start.value == Time::End && self.script.frames.is_none())
        {
            self.problems.push(
                Diagnostic::error("`end` means nothing without a FRAMES line").at(start.span),
            );
            return None;
        }
        Some(start.map(|start| self.frame_at(start.value)))
    }

    pub(super) fn frame_at(&self, time: Time) -> f64 {
        time.frame(&self.timing)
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
