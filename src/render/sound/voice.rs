//! One AUDIO line, as the film plays it.

use std::ops::Range;

use anyhow::Result;
use glam::Vec2;

use crate::audio::{DecodedSound, SAMPLE_RATE, failure_message};
use crate::diagnostic::{Diagnostic, Report};
use crate::math::{mix, ramp};
use crate::project::{CompiledScript, Film, Shot, Sound};

const RATE: f64 = SAMPLE_RATE as f64;
/// How many more seconds are decoded at each end than are played, against rounding.
const MARGIN: f64 = 0.1;
/// A volume that varies is worked out once in this many samples.
const VOLUME_STEP: usize = 64;
/// The step from the end of a loop to its start is evened out over these seconds.
const SEAM: f64 = 0.005;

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
    /// The time in the voice's own script at a time of the film.
    fn own_time(&self, time: f64) -> f64 {
        self.shot.map_or(time, |shot| shot.own_time(time))
    }

    /// For how many seconds the voice has played at a time of the film.
    fn elapsed(&self, time: f64) -> f64 {
        self.script.timeline.timing.seconds_at(self.own_time(time)) - self.sound.at
    }

    /// The seconds of its file that must be decoded to play it between two times of the film.
    /// Returns `None` if it is silent then.
    pub fn seconds_to_decode(&self, times: &Range<f64>) -> Option<Range<f64>> {
        let sound = self.sound;
        let first_time = self.shot.map_or(times.start, |shot| shot.start.max(times.start));
        let last_time = self.shot.map_or(times.end, |shot| shot.end.min(times.end));
        let start = self.elapsed(first_time).max(0.0);
        let end = self.elapsed(last_time).min(sound.looped_length.unwrap_or(sound.to - sound.from));
        if start >= end {
            return None;
        }
        let seconds = match sound.looped_length {
            Some(_) => sound.from..sound.to,
            // A fade-out has begun if the file ends soon enough after this.
            None => sound.from + start..(sound.from + end + sound.fade_out).min(sound.to),
        };
        Some((seconds.start - MARGIN).max(0.0)..seconds.end + MARGIN)
    }

    /// Adds to each of `sums` what the voice plays at that one of the film's `times`, which rise.
    pub fn play(&self, decoded: &DecodedSound, times: &[f64], sums: &mut [Vec2]) -> Result<()> {
        let sound = self.sound;
        let first_time = times[0];
        let last_time = times[times.len() - 1];
        let part = sound.from..sound.to.min(decoded.samples.end as f64 / RATE);
        let period = part.end - part.start;
        let length = sound.looped_length.unwrap_or(period);
        let is_cut = self.shot.is_some_and(|shot| last_time < shot.start || first_time >= shot.end);
        let is_silent = self.elapsed(last_time) < 0.0 || self.elapsed(first_time) >= length;
        if is_cut || is_silent || period < 1.0 / RATE {
            return Ok(());
        }

        let elapsed: Vec<f64> = times.iter().map(|&time| self.elapsed(time)).collect();
        let samples = match sound.looped_length {
            Some(_) => read_repeated(decoded, &part, &elapsed)?,
            None => read_once(decoded, &part, &elapsed)?,
        };
        let volumes = self.volumes(times);
        for (index, sum) in sums.iter_mut().enumerate() {
            // Half a sample's slack keeps the first from being lost to rounding.
            if (0.0..length).contains(&(elapsed[index] + 0.5 / RATE)) {
                let fade = ramp(elapsed[index], sound.fade_in)
                    * ramp(length - elapsed[index], sound.fade_out);
                let weight = self.shot.map_or(1.0, |shot| shot.weight(times[index]));
                *sum += samples[index] * (volumes[index] * fade * weight) as f32;
            }
        }
        Ok(())
    }

    /// The volume at each of the film's `times`. One that jumps takes a step to do so, which avoids a click.
    fn volumes(&self, times: &[f64]) -> Vec<f64> {
        let steady = self.sound.volume;
        let Some(track) = self.sound.volume_track else { return vec![steady; times.len()] };
        let last_index = times.len() - 1;
        let steps = 0..=times.len().div_ceil(VOLUME_STEP);
        let step_indices = steps.map(|step| (step * VOLUME_STEP).min(last_index));
        let step_times = step_indices.map(|index| self.own_time(times[index]));
        let step_volumes = self.script.timeline.volumes_at(track, step_times);

        let mut volumes = Vec::with_capacity(times.len());
        for &[start, end] in step_volumes.array_windows() {
            for sample in 0..VOLUME_STEP {
                volumes.push(steady * mix(start, end, sample as f64 / VOLUME_STEP as f64));
            }
        }
        volumes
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

/// The sound at each of some rising seconds from the start of a `part` of its file.
fn read_once(decoded: &DecodedSound, part: &Range<f64>, seconds: &[f64]) -> Result<Vec<Vec2>> {
    let first_position = (part.start + seconds[0]).clamp(0.0, part.end);
    let last_position = (part.start + seconds[seconds.len() - 1]).clamp(0.0, part.end);
    let first_sample = ((first_position * RATE) as u64).max(decoded.samples.start);
    let last_sample = (last_position * RATE) as u64;
    let samples = decoded.read(first_sample, last_sample.saturating_sub(first_sample) + 2)?;
    let indices = seconds.iter().map(|second| (part.start + second) * RATE - first_sample as f64);
    Ok(indices.map(|index| interpolate(&samples, index.max(0.0))).collect())
}

/// As [`read_once`], for a part that repeats. A cross-fade would shorten the loop and lose the beat, so
/// each repeat instead starts from where the last one ended, and glides to its own samples.
fn read_repeated(decoded: &DecodedSound, part: &Range<f64>, seconds: &[f64]) -> Result<Vec<Vec2>> {
    let period = part.end - part.start;
    let last_second = period - 1.0 / RATE;
    let last_sample = read_once(decoded, part, &[last_second])?[0];
    let first_sample = read_once(decoded, part, &[0.0])?[0];
    let step = last_sample - first_sample;

    let mut samples = Vec::with_capacity(seconds.len());
    for run in
        seconds.chunk_by(|one, next| repeats_before(*one, period) == repeats_before(*next, period))
    {
        let repeats = repeats_before(run[0], period);
        let within: Vec<f64> =
            run.iter().map(|second| (second - repeats * period).min(last_second)).collect();
        for (sample, &second) in read_once(decoded, part, &within)?.into_iter().zip(&within) {
            let share = if repeats > 0.0 { 1.0 - ramp(second, SEAM.min(period)) } else { 0.0 };
            samples.push(sample + step * share as f32);
        }
    }
    Ok(samples)
}

fn repeats_before(second: f64, period: f64) -> f64 {
    (second / period).floor().max(0.0)
}

/// The sound at a fractional index. Past the last sample there is silence.
fn interpolate(samples: &[Vec2], index: f64) -> Vec2 {
    let before = samples.get(index as usize).copied().unwrap_or_default();
    let after = samples.get(index as usize + 1).copied().unwrap_or_default();
    before.lerp(after, index.fract() as f32)
}
