//! Mixes a film's sounds into one file. ffmpeg only decodes them: kf places every sample, so the
//! sound follows the picture through any cut, speed or choice of frames.

mod limiter;
mod mixer;
mod voice;
mod wav;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use crate::audio::SAMPLE_RATE;
use crate::files::Revision;
use crate::frames::{Frame, Timing};
use crate::interrupt;
use crate::project::{Film, Sound};
use crate::source::Span;
use limiter::Limiter;
pub use limiter::Overload;
use mixer::Mixer;
use voice::{Voice, voices_of};

/// The mix's name in its folder. It is a WAV file of stereo floats.
pub const SOUNDTRACK: &str = "sound.wav";
/// How many samples are mixed at a time.
const BLOCK: u64 = 4096;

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
    let mixer = Mixer::new(&voices, &(first_time..end_time), ffmpeg, folder)?;

    let mut file = BufWriter::new(File::create(folder.join(SOUNDTRACK))?);
    wav::write_header(&mut file, samples_in(frames.len(), timing.fps))?;
    let mut limiter = Limiter::default();
    let mut frames_done = 0;
    for run in frames.chunk_by(|frame, next| frame.0 + 1 == next.0) {
        // Counting from the video's start keeps the rounding of each run from adding up.
        let samples_done = samples_in(frames_done, timing.fps);
        let length = samples_in(frames_done + run.len(), timing.fps) - samples_done;
        for first in (0..length).step_by(BLOCK as usize) {
            interrupt::check()?;
            let times = times_of_samples(first..length.min(first + BLOCK), run[0], timing);
            let sums = mixer.samples_at(&times)?;
            wav::write_samples(&mut file, &limiter.limit(&sums))?;
        }
        frames_done += run.len();
    }
    wav::write_samples(&mut file, &limiter.flush())?;
    file.flush()?;
    Ok(limiter.overload())
}

/// The film's time at each of some samples, which are counted from the start of a frame.
fn times_of_samples(samples: Range<u64>, frame: Frame, timing: &Timing) -> Vec<f64> {
    let start = timing.time_of(frame);
    samples
        .map(|sample| start + sample as f64 * timing.script_fps / f64::from(SAMPLE_RATE))
        .collect()
}

fn samples_in(frames: usize, fps: f64) -> u64 {
    (frames as f64 * f64::from(SAMPLE_RATE) / fps).round() as u64
}
