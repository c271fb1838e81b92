//! Mixes a film's sounds into one file. ffmpeg only decodes them: kf places every sample, so the
//! sound follows the picture through any cut, speed or choice of frames.

mod limiter;
mod voice;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use glam::Vec2;
use xxhash_rust::xxh3::xxh3_64;

use crate::audio::{DecodedSound, SAMPLE_RATE};
use crate::files::Revision;
use crate::frames::Frame;
use crate::interrupt;
use crate::project::{Film, Sound};
use crate::source::Span;
use limiter::Limiter;
pub use limiter::Overload;
use voice::{Voice, voices_of};

/// The mix's name in its folder. It is a WAV file of stereo floats.
pub const SOUNDTRACK: &str = "sound.wav";
/// How many samples are mixed at a time.
const BLOCK: u64 = 4096;
/// The seconds that are decoded of a file which is not heard, to find out whether it is sound.
const TRIAL: Range<f64> = 0.0..0.1;

/// A part of one file, with the voices that play from it.
struct SoundPart<'a> {
    seconds: Range<f64>,
    /// The voices, each after its index among the film's.
    voices: Vec<(usize, &'a Voice<'a>)>,
}

pub fn has_sound(film: &Film) -> bool {
    !voices_of(film).is_empty()
}

/// A hash that changes whenever the film's sound may have.
pub fn version_of(film: &Film) -> u64 {
    let mut description = format!("{:?} ", film.timing());
    for Voice { sound, script, shot } in voices_of(film) {
        // Moving the line changes nothing that is heard.
        let sound = Sound { span: Span::default(), ..sound.clone() };
        let fps = script.timeline.timing.script_fps;
        description += &format!("{sound:?} {} {fps} {shot:?}", Revision::of(&sound.path));
        if let Some(track) = sound.volume_track {
            let frames = (1..=script.timeline.timing.script_frames).map(f64::from);
            description += &format!("{:?}", script.timeline.volumes_at(track, frames));
        }
    }
    xxh3_64(description.as_bytes())
}

/// Writes [`SOUNDTRACK`] in `folder`, just as long as a video of `frames`. Tells whether it was too loud.
pub fn mix(
    film: &Film,
    frames: &[Frame],
    ffmpeg: &Path,
    folder: &Path,
) -> Result<Option<Overload>> {
    let timing = film.timing();
    let voices = voices_of(film);
    let first_time = timing.time_of(frames.first().copied().unwrap_or(Frame(1)));
    let end_time = timing.time_of(Frame(frames.last().map_or(1, |last| last.0 + 1)));

    let mut sounds = Vec::new();
    // Under each voice's index is that of its sound. The order keeps the sums the same on each run.
    let mut sound_of_voice = BTreeMap::new();
    for part in parts_of(&voices, &(first_time..end_time)) {
        let (_, first_voice) = part.voices[0];
        let scratch = folder.join(format!("sound-{}.au", sounds.len()));
        let decoded = DecodedSound::new(ffmpeg, &first_voice.sound.path, part.seconds, &scratch);
        sound_of_voice.extend(part.voices.iter().map(|&(index, _)| (index, sounds.len())));
        sounds.push(decoded.map_err(|cause| first_voice.report_failure(&cause))?);
    }

    let mut wav = BufWriter::new(File::create(folder.join(SOUNDTRACK))?);
    write_wav_header(&mut wav, samples_in(frames.len(), timing.fps))?;
    let mut limiter = Limiter::default();
    let mut frames_done = 0;
    for run in frames.chunk_by(|frame, next| frame.0 + 1 == next.0) {
        let start_time = timing.time_of(run[0]);
        let length =
            samples_in(frames_done + run.len(), timing.fps) - samples_in(frames_done, timing.fps);
        for first in (0..length).step_by(BLOCK as usize) {
            interrupt::check()?;
            let times: Vec<f64> = (first..length.min(first + BLOCK))
                .map(|sample| {
                    start_time + sample as f64 * timing.script_fps / f64::from(SAMPLE_RATE)
                })
                .collect();
            let mut sums = vec![Vec2::ZERO; times.len()];
            for (&voice, &sound) in &sound_of_voice {
                voices[voice].play(&sounds[sound], &times, &mut sums)?;
            }
            write_samples(&mut wav, &limiter.limit(&sums))?;
        }
        frames_done += run.len();
    }
    write_samples(&mut wav, &limiter.flush())?;
    wav.flush()?;
    Ok(limiter.overload())
}

/// The parts of files that are played between two times of the film. Parts that overlap are one.
fn parts_of<'a>(voices: &'a [Voice<'a>], times: &Range<f64>) -> Vec<SoundPart<'a>> {
    let mut parts = Vec::new();
    for (index, voice) in voices.iter().enumerate() {
        let seconds = voice.seconds_to_decode(times).unwrap_or(TRIAL);
        parts.push(SoundPart { seconds, voices: vec![(index, voice)] });
    }
    parts.sort_by(|one, other| {
        one.path().cmp(other.path()).then(one.seconds.start.total_cmp(&other.seconds.start))
    });

    let mut merged: Vec<SoundPart<'a>> = Vec::new();
    for part in parts {
        match merged.last_mut() {
            Some(last) if last.path() == part.path() && part.seconds.start <= last.seconds.end => {
                last.seconds.end = last.seconds.end.max(part.seconds.end);
                last.voices.extend(part.voices);
            }
            _ => merged.push(part),
        }
    }
    merged
}

impl SoundPart<'_> {
    fn path(&self) -> &Path {
        let (_, voice) = self.voices[0];
        &voice.sound.path
    }
}

fn samples_in(frames: usize, fps: f64) -> u64 {
    (frames as f64 * f64::from(SAMPLE_RATE) / fps).round() as u64
}

fn write_wav_header(wav: &mut impl Write, samples: u64) -> io::Result<()> {
    const FLOAT_FORMAT: u16 = 3;
    const CHANNELS: u16 = 2;
    const BITS: u16 = 32;
    const SAMPLE_BYTES: u16 = CHANNELS * BITS / 8;
    const FORMAT_BYTES: u32 = 16;
    const HEADER_BYTES_AFTER_SIZE: u32 = 36;

    // After three hours this is too small, so ffmpeg is told to ignore it.
    let data_bytes = u32::try_from(u64::from(SAMPLE_BYTES) * samples).unwrap_or(u32::MAX);
    let fields: [&[u8]; 12] = [
        b"RIFF",
        &data_bytes.saturating_add(HEADER_BYTES_AFTER_SIZE).to_le_bytes(),
        b"WAVEfmt ",
        &FORMAT_BYTES.to_le_bytes(),
        &FLOAT_FORMAT.to_le_bytes(),
        &CHANNELS.to_le_bytes(),
        &SAMPLE_RATE.to_le_bytes(),
        &(SAMPLE_RATE * u32::from(SAMPLE_BYTES)).to_le_bytes(),
        &SAMPLE_BYTES.to_le_bytes(),
        &BITS.to_le_bytes(),
        b"data",
        &data_bytes.to_le_bytes(),
    ];
    wav.write_all(&fields.concat())
}

fn write_samples(wav: &mut impl Write, samples: &[Vec2]) -> io::Result<()> {
    for sample in samples {
        wav.write_all(&sample.x.to_le_bytes())?;
        wav.write_all(&sample.y.to_le_bytes())?;
    }
    Ok(())
}
