//! Mixes a film's sounds into one file. ffmpeg only decodes them: kf places every sample, so the
//! sound follows the picture through any cut, speed or choice of frames.

mod decoded;

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use glam::Vec2;
use xxhash_rust::xxh3::xxh3_64;

use crate::diagnostic::{Diagnostic, Report};
use crate::files::Revision;
use crate::frames::{Frame, Timing};
use crate::interrupt;
use crate::math::ramp;
use crate::project::{CompiledScript, Film, Shot, Sound};
use crate::source::Span;
use decoded::Decoded;

/// The mix's name in its folder. It is a WAV file of stereo floats.
pub const SOUNDTRACK: &str = "sound.wav";
/// Samples a second.
const RATE: u32 = 48_000;
/// How many samples are mixed at a time.
const BLOCK: u64 = 4096;

/// One AUDIO line, as the film plays it.
struct Voice<'a> {
    sound: &'a Sound,
    script: &'a CompiledScript,
    /// The shot that it is cut with, unless it is the film's own.
    shot: Option<&'a Shot>,
}

fn voices(film: &Film) -> impl Iterator<Item = Voice<'_>> {
    let of_shots = film.shots().map(|(shot, source)| (&*source.project.script, Some(shot)));
    let scripts = [(&*film.script, None)].into_iter().chain(of_shots);
    scripts.flat_map(|(script, shot)| {
        script.sounds.iter().map(move |sound| Voice { sound, script, shot })
    })
}

pub fn has_sound(film: &Film) -> bool {
    voices(film).next().is_some()
}

/// A hash that changes whenever the film's sound may have.
pub fn version_of(film: &Film) -> u64 {
    let describe = |Voice { sound, script, shot }| {
        let sound = Sound { span: Span::default(), ..sound.clone() };
        format!(
            "{sound:?} {} {} {shot:?}",
            Revision::of(&sound.path),
            script.timeline.timing.script_fps
        )
    };
    xxh3_64(
        format!("{:?} {}", film.timing(), voices(film).map(describe).collect::<String>())
            .as_bytes(),
    )
}

impl Voice<'_> {
    /// How many seconds into its file it is at a time of the film.
    fn position(&self, time: f64) -> f64 {
        let own = self.shot.map_or(time, |shot| shot.own_time(time));
        self.sound.from + self.script.timeline.timing.seconds_at(own) - self.sound.at
    }

    /// Adds to each of `sums` what it plays at that one of `times`, which rise.
    fn play(&self, decoded: &Decoded, times: &[f64], sums: &mut [Vec2]) -> Result<()> {
        let (sound, rate, [first, last]) =
            (self.sound, f64::from(RATE), [times[0], times[times.len() - 1]]);
        let end = sound.to.min(decoded.length as f64 / rate);
        let is_cut = self.shot.is_some_and(|shot| last < shot.start || first >= shot.end);
        if is_cut || self.position(last) < sound.from || self.position(first) >= end {
            return Ok(());
        }
        let [start, stop] =
            [first, last].map(|time| (self.position(time).clamp(0.0, end) * rate) as u64);
        let samples = decoded.read(start, stop - start + 2)?;
        let sample = |index: usize| samples.get(index).copied().unwrap_or_default();
        for (&time, sum) in times.iter().zip(sums) {
            let position = self.position(time);
            // Half a sample's slack keeps the first from being lost to rounding.
            if (sound.from..end).contains(&(position + 0.5 / rate)) {
                let faded = ramp(position - sound.from, sound.fade_in)
                    * ramp(end - position, sound.fade_out);
                let gain = sound.volume * faded * self.shot.map_or(1.0, |shot| shot.weight(time));
                let place = (position * rate - start as f64).max(0.0);
                *sum += sample(place as usize)
                    .lerp(sample(place as usize + 1), place.fract() as f32)
                    * gain as f32;
            }
        }
        Ok(())
    }

    fn failure(&self, cause: &anyhow::Error) -> Report {
        let cause = cause.to_string();
        let reason = if cause.contains("matches no streams") {
            "it holds no sound"
        } else {
            cause.rsplit(": ").next().unwrap_or_default()
        };
        let error = Diagnostic::error(format!(
            "ffmpeg cannot read {}: {reason}",
            self.sound.path.display()
        ));
        let mut report = Report::default();
        report.add(&self.script.sources, self.sound.span.file, error.at(self.sound.span));
        report
    }
}

/// Decodes each file once, as far as any voice plays it.
fn decode_all<'a>(
    voices: &[Voice<'a>],
    ffmpeg: &Path,
    folder: &Path,
) -> Result<HashMap<&'a Path, Decoded>> {
    let mut files = HashMap::new();
    for voice in voices {
        let path = voice.sound.path.as_path();
        if !files.contains_key(path) {
            let seconds = voices
                .iter()
                .filter(|other| other.sound.path == path)
                .map(|other| other.sound.to)
                .fold(0.0, f64::max);
            let decoded = Decoded::new(
                ffmpeg,
                path,
                seconds + 0.1,
                &folder.join(format!("sound-{}.au", files.len())),
            );
            files.insert(path, decoded.map_err(|cause| voice.failure(&cause))?);
        }
    }
    Ok(files)
}

fn wav_header(samples: u64) -> Vec<u8> {
    const FLOATS_IN_STEREO: u32 = 3 | 2 << 16;
    const SAMPLE_BYTES_AND_BITS: u32 = 8 | 32 << 16;
    // After three hours this is too small, so ffmpeg is told to ignore it.
    let size = u32::try_from(8 * samples).unwrap_or(u32::MAX);
    let format =
        [16, FLOATS_IN_STEREO, RATE, 8 * RATE, SAMPLE_BYTES_AND_BITS].map(u32::to_le_bytes);
    [
        b"RIFF",
        &size.saturating_add(36).to_le_bytes()[..],
        b"WAVEfmt ",
        format.as_flattened(),
        b"data",
        &size.to_le_bytes(),
    ]
    .concat()
}

/// Writes [`SOUNDTRACK`] in `folder`, just as long as a video of `frames`.
pub fn mix(film: &Film, frames: &[Frame], ffmpeg: &Path, folder: &Path) -> Result<()> {
    let voices: Vec<Voice<'_>> = voices(film).collect();
    let files = decode_all(&voices, ffmpeg, folder)?;
    let Timing { fps, script_fps, .. } = *film.timing();
    let samples_in = |frames: usize| (frames as f64 * f64::from(RATE) / fps).round() as u64;
    let mut wav = BufWriter::new(File::create(folder.join(SOUNDTRACK))?);
    wav.write_all(&wav_header(samples_in(frames.len())))?;

    let mut done = 0;
    for run in frames.chunk_by(|frame, next| frame.0 + 1 == next.0) {
        let (start, length) =
            (film.timing().time_of(run[0]), samples_in(done + run.len()) - samples_in(done));
        for first in (0..length).step_by(BLOCK as usize) {
            interrupt::check()?;
            let times: Vec<f64> = (first..length.min(first + BLOCK))
                .map(|sample| start + sample as f64 * script_fps / f64::from(RATE))
                .collect();
            let mut sums = vec![Vec2::ZERO; times.len()];
            for voice in &voices {
                voice.play(&files[voice.sound.path.as_path()], &times, &mut sums)?;
            }
            let mut parts =
                sums.iter().flat_map(|sum| sum.clamp(Vec2::NEG_ONE, Vec2::ONE).to_array());
            parts.try_for_each(|part| wav.write_all(&part.to_le_bytes()))?;
        }
        done += run.len();
    }
    Ok(wav.flush()?)
}
