//! Decodes the parts of files that a film's voices play, and adds the voices up.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use glam::Vec2;

use super::voice::Voice;
use crate::audio::DecodedSound;

/// The seconds that are decoded of a file which is not heard, to find out whether it is sound.
const TRIAL: Range<f64> = 0.0..0.1;

pub struct Mixer<'a> {
    voices: &'a [Voice<'a>],
    sounds: Vec<DecodedSound>,
    /// For each voice, the index of the sound that it plays from.
    sound_of_voice: Vec<usize>,
}

/// A part of one file, which is decoded once for all the voices that play from it.
struct FilePart<'a> {
    path: &'a Path,
    seconds: Range<f64>,
    /// The indices of those voices.
    voices: Vec<usize>,
}

impl<'a> Mixer<'a> {
    /// Decodes into `folder` all that the voices play between two times of the film.
    pub fn new(
        voices: &'a [Voice<'a>],
        times: &Range<f64>,
        ffmpeg: &Path,
        folder: &Path,
    ) -> Result<Self> {
        let mut sounds = Vec::new();
        let mut sound_of_voice = vec![0; voices.len()];
        for (index, part) in parts_of(voices, times).into_iter().enumerate() {
            let scratch = folder.join(format!("sound-{index}.au"));
            let first_voice = &voices[part.voices[0]];
            let decoded = DecodedSound::new(ffmpeg, part.path, part.seconds, &scratch);
            sounds.push(decoded.map_err(|cause| first_voice.report_failure(&cause))?);
            for voice in part.voices {
                sound_of_voice[voice] = index;
            }
        }
        Ok(Self { voices, sounds, sound_of_voice })
    }

    /// The sum of the voices at each of the film's `times`, which rise.
    pub fn samples_at(&self, times: &[f64]) -> Result<Vec<Vec2>> {
        let mut sums = vec![Vec2::ZERO; times.len()];
        for (voice, &sound) in self.voices.iter().zip(&self.sound_of_voice) {
            voice.play(&self.sounds[sound], times, &mut sums)?;
        }
        Ok(sums)
    }
}

/// The parts of files that are played between two times of the film. Parts that overlap are one.
fn parts_of<'a>(voices: &[Voice<'a>], times: &Range<f64>) -> Vec<FilePart<'a>> {
    let mut parts = Vec::new();
    for (index, voice) in voices.iter().enumerate() {
        let seconds = voice.seconds_to_decode(times).unwrap_or(TRIAL);
        parts.push(FilePart { path: &voice.sound.path, seconds, voices: vec![index] });
    }
    parts.sort_by(|one, other| {
        one.path.cmp(other.path).then(one.seconds.start.total_cmp(&other.seconds.start))
    });

    let mut merged: Vec<FilePart<'a>> = Vec::new();
    for part in parts {
        match merged.last_mut() {
            Some(last) if last.path == part.path && part.seconds.start <= last.seconds.end => {
                last.seconds.end = last.seconds.end.max(part.seconds.end);
                last.voices.extend(part.voices);
            }
            _ => merged.push(part),
        }
    }
    merged
}
