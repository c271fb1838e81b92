//! One AUDIO line, as the film plays it.

use std::ops::Range;

use anyhow::Result;
use glam::Vec2;

use crate::audio::{DecodedSound, SAMPLE_RATE, failure_message};
use crate::diagnostic::{Diagnostic, Report};
use crate::math::ramp;
use crate::project::{CompiledScript, Film, Shot, Sound};

/// How many more seconds are decoded at each end than are played, against rounding.
const MARGIN: f64 = 0.1;

pub struct Voice<'a> {
    pub sound: &'a Sound,
    /// The script that has the line.
    pub script: &'a CompiledScript,
    /// The shot that it is cut and faded with, unless it is the film's own.
    pub shot: Option<&'a Shot>,
}

/// The film's own voices, and then each shot's.
pub fn voices_of(film: &Film) -> Vec<Voice<'_>> {
    let mut voices = Vec::new();
    for sound in &film.script.sounds {
        voices.push(Voice { sound, script: &film.script, shot: None });
    }
    for (shot, source) in film.shots() {
        let script = &source.project.script;
        for sound in &script.sounds {
            voices.push(Voice { sound, script, shot: Some(shot) });
        }
    }
    voices
}

impl Voice<'_> {
    /// How many seconds into its file the voice is at a time of the film.
    fn position(&self, time: f64) -> f64 {
        let own_time = self.shot.map_or(time, |shot| shot.own_time(time));
        self.sound.from + self.script.timeline.timing.seconds_at(own_time) - self.sound.at
    }

    /// The seconds of its file that must be decoded to play it between two times of the film.
    /// Returns `None` if it is silent then.
    pub fn seconds_to_decode(&self, times: &Range<f64>) -> Option<Range<f64>> {
        let first_time = self.shot.map_or(times.start, |shot| shot.start.max(times.start));
        let last_time = self.shot.map_or(times.end, |shot| shot.end.min(times.end));
        let start = self.position(first_time).max(self.sound.from);
        let end = self.position(last_time).min(self.sound.to);
        if start >= end {
            return None;
        }
        // A fade-out has begun if the file ends soon enough after this.
        let end = (end + self.sound.fade_out).min(self.sound.to);
        Some((start - MARGIN).max(0.0)..end + MARGIN)
    }

    /// Adds to each of `sums` what the voice plays at that one of the film's `times`, which rise.
    pub fn play(&self, decoded: &DecodedSound, times: &[f64], sums: &mut [Vec2]) -> Result<()> {
        let sound = self.sound;
        let rate = f64::from(SAMPLE_RATE);
        let first_time = times[0];
        let last_time = times[times.len() - 1];
        let end = sound.to.min(decoded.samples.end as f64 / rate);
        let is_cut = self.shot.is_some_and(|shot| last_time < shot.start || first_time >= shot.end);
        if is_cut || self.position(last_time) < sound.from || self.position(first_time) >= end {
            return Ok(());
        }

        let first_sample = (self.position(first_time).clamp(0.0, end) * rate) as u64;
        let first_sample = first_sample.max(decoded.samples.start);
        let last_sample = (self.position(last_time).clamp(0.0, end) * rate) as u64;
        let samples = decoded.read(first_sample, last_sample.saturating_sub(first_sample) + 2)?;
        for (&time, sum) in times.iter().zip(sums) {
            let position = self.position(time);
            // Half a sample's slack keeps the first from being lost to rounding.
            if !(sound.from..end).contains(&(position + 0.5 / rate)) {
                continue;
            }
            let fade =
                ramp(position - sound.from, sound.fade_in) * ramp(end - position, sound.fade_out);
            let gain = sound.volume * fade * self.shot.map_or(1.0, |shot| shot.weight(time));
            let index = (position * rate - first_sample as f64).max(0.0);
            *sum += interpolate(&samples, index) * gain as f32;
        }
        Ok(())
    }

    /// An error on the voice's line, for a file that ffmpeg could not decode.
    pub fn report_failure(&self, cause: &anyhow::Error) -> Report {
        let message = failure_message(&self.sound.path, cause);
        let span = self.sound.span;
        let mut report = Report::default();
        report.add(&self.script.sources, span.file, Diagnostic::error(message).at(span));
        report
    }
}

/// The sound at a fractional index. Past the last sample there is silence.
fn interpolate(samples: &[Vec2], index: f64) -> Vec2 {
    let before = samples.get(index as usize).copied().unwrap_or_default();
    let after = samples.get(index as usize + 1).copied().unwrap_or_default();
    before.lerp(after, index.fract() as f32)
}
