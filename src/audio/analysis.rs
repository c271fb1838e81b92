//! Decodes a sound file once, and finds all that is asked of it.

use std::env;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::beats::place_beats;
use super::loudness::{LoudnessOptions, loudness_of};
use super::onsets::OnsetMeter;
use super::reading::{SAMPLE_RATE, arguments, resampling_filter};
use super::spectrum::{SLICES_IN_A_SECOND, Spectrogram, power_in};
use super::tempo::follow_tempo;
use crate::curve::Signal;
use crate::files::Staging;
use crate::programs::Ffmpeg;

/// The longest sound that is analysed.
const MOST_HOURS: u64 = 3;
/// How much is taken from ffmpeg at a time. It fits in a pipe, so ffmpeg can decode the next meanwhile.
const BLOCK_BYTES: u64 = 16 << 10;
/// A file of floats can hold any number, but no sound is this far beyond full scale.
const LARGEST_SAMPLE: f32 = 1e3;

/// What a DATA line asks of a sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    Loudness(LoudnessOptions),
    /// `bpm` is about how many beats there are in a minute, if the user has said.
    Beat {
        bpm: Option<f64>,
    },
}

/// One feature of a sound, from its start to its end.
#[derive(Debug, Serialize, Deserialize)]
pub struct Analysis {
    /// The sound's length.
    pub seconds: f64,
    pub values: FeatureValues,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FeatureValues {
    /// The loudness of each slice.
    Loudness(Vec<f64>),
    /// The time of each beat, in seconds. With no pulse there are two, a period apart.
    Beats { times: Vec<f64>, has_pulse: bool },
}

impl Analysis {
    /// The feature's values over the sound's seconds, to be joined by straight lines.
    pub fn signal(&self) -> Signal {
        match &self.values {
            FeatureValues::Loudness(levels) => {
                // There is silence one slice before the first.
                let times =
                    (0..=levels.len()).map(|index| (index as f64 - 1.0) / SLICES_IN_A_SECOND);
                Signal {
                    times: Arc::new(times.collect()),
                    values: Arc::new([&[0.0], &levels[..]].concat()),
                }
            }
            FeatureValues::Beats { times, .. } => count_beats(times, self.seconds),
        }
    }

    /// The time of each beat in seconds, if this is the beat of a sound that has a pulse.
    pub fn beats(&self) -> &[f64] {
        match &self.values {
            FeatureValues::Beats { times, has_pulse: true } => times,
            _ => &[],
        }
    }

    pub fn lacks_pulse(&self) -> bool {
        matches!(self.values, FeatureValues::Beats { has_pulse: false, .. })
    }

    /// Roughly how many bytes of memory it takes.
    pub fn size(&self) -> usize {
        let (FeatureValues::Loudness(numbers) | FeatureValues::Beats { times: numbers, .. }) =
            &self.values;
        size_of_val(&numbers[..])
    }
}

/// The count waits at 0 for the first beat, since `mod` of a negative count would be negative. After the
/// last beat it goes on at the same pace.
fn count_beats(beats: &[f64], seconds: f64) -> Signal {
    let last = beats.len() - 1;
    let mut times = beats.to_vec();
    let mut counts: Vec<f64> = (0..=last).map(|count| count as f64).collect();
    if beats[last] < seconds {
        times.push(seconds);
        counts.push(last as f64 + (seconds - beats[last]) / (beats[last] - beats[last - 1]));
    }
    Signal { times: Arc::new(times), values: Arc::new(counts) }
}

/// An analysis for each of the `features`, in their order.
pub fn analyse(ffmpeg: &Path, path: &Path, features: &[Feature]) -> Result<Vec<Analysis>> {
    let scratch = Staging::new(&env::temp_dir(), "kf-sound-")?;
    let options = format!("-af {} -ac 1 -f f32le -", resampling_filter());
    let (decoder, mut pipe) =
        Ffmpeg::start_writing_to_pipe(ffmpeg, scratch.path(), arguments(path, &options)?)?;

    let mut meters = Meters::new(features);
    let mut spectrogram = Spectrogram::new();
    let mut sample_count = 0;
    let mut bytes = Vec::new();
    while pipe.by_ref().take(BLOCK_BYTES).read_to_end(&mut bytes)? > 0 {
        let samples: Vec<f32> = bytes.as_chunks().0.iter().map(|&bytes| sample_of(bytes)).collect();
        spectrogram.add(&samples, |powers| meters.add(powers));
        bytes.clear();
        sample_count += samples.len() as u64;
        ensure!(
            sample_count <= MOST_HOURS * 3600 * u64::from(SAMPLE_RATE),
            "it is longer than {MOST_HOURS} hours, which is the most that kf analyses"
        );
    }
    decoder.finish(&[])?;
    ensure!(sample_count > 0, "it holds no sound");
    spectrogram.finish(|powers| meters.add(powers));
    Ok(meters.finish(sample_count as f64 / f64::from(SAMPLE_RATE)))
}

fn sample_of(bytes: [u8; 4]) -> f32 {
    let sample = f32::from_le_bytes(bytes);
    if sample.abs() <= LARGEST_SAMPLE { sample } else { 0.0 }
}

/// What is kept of each slice, for some features.
struct Meters<'a> {
    features: &'a [Feature],
    /// For each feature that is a loudness, the power in its band.
    band_powers: Vec<Vec<f32>>,
    /// All the features that are beats share this.
    onsets: Option<OnsetMeter>,
}

impl<'a> Meters<'a> {
    fn new(features: &'a [Feature]) -> Self {
        let wants_beats = features.iter().any(|feature| matches!(feature, Feature::Beat { .. }));
        let band_powers = vec![Vec::new(); features.len()];
        let onsets = if wants_beats { Some(OnsetMeter::new()) } else { None };
        Self { features, band_powers, onsets }
    }

    fn add(&mut self, powers: &[f32]) {
        for (feature, band_powers) in self.features.iter().zip(&mut self.band_powers) {
            if let Feature::Loudness(options) = feature {
                band_powers.push(power_in(powers, options.band));
            }
        }
        if let Some(onsets) = &mut self.onsets {
            onsets.add(powers);
        }
    }

    fn finish(self, seconds: f64) -> Vec<Analysis> {
        let onsets = self.onsets.map(OnsetMeter::finish).unwrap_or_default();
        let mut analyses = Vec::new();
        for (feature, band_powers) in self.features.iter().zip(&self.band_powers) {
            let values = match feature {
                Feature::Loudness(options) => {
                    FeatureValues::Loudness(loudness_of(band_powers, options))
                }
                Feature::Beat { bpm } => {
                    let tempo = follow_tempo(&onsets, *bpm);
                    let times = place_beats(&onsets, &tempo);
                    FeatureValues::Beats { times, has_pulse: tempo.has_pulse }
                }
            };
            analyses.push(Analysis { seconds, values });
        }
        analyses
    }
}
