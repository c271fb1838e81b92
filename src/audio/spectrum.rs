//! Cuts a stream of samples into overlapping slices, and gives the spectrum of each.

use std::f64::consts::TAU;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

use super::reading::SAMPLE_RATE;

/// The samples in one slice. More would tell low notes apart better, but blur their times.
const SLICE: usize = 2048;
pub const SLICES_IN_A_SECOND: f64 = 100.0;
/// The samples from the middle of one slice to that of the next.
pub const HOP: usize = SAMPLE_RATE as usize / SLICES_IN_A_SECOND as usize;

pub const HIGHEST_FREQUENCY: f64 = SAMPLE_RATE as f64 / 2.0;
/// The hertz from one bin of a spectrum to the next.
pub const BIN_WIDTH: f64 = SAMPLE_RATE as f64 / SLICE as f64;

/// Slice `n` has its middle at sample `n * HOP`.
pub struct Spectrogram {
    /// The samples from the start of the next slice on.
    waiting: Vec<f32>,
    window: Vec<f32>,
    transform: Arc<dyn RealToComplex<f32>>,
    windowed: Vec<f32>,
    bins: Vec<Complex32>,
    scratch: Vec<Complex32>,
    powers: Vec<f32>,
}

impl Spectrogram {
    pub fn new() -> Self {
        let transform = RealFftPlanner::new().plan_fft_forward(SLICE);
        Self {
            waiting: vec![0.0; SLICE / 2],
            window: (0..SLICE).map(hann_window).collect(),
            windowed: transform.make_input_vec(),
            bins: transform.make_output_vec(),
            scratch: transform.make_scratch_vec(),
            powers: vec![0.0; transform.complex_len()],
            transform,
        }
    }

    /// Takes more samples, and gives `visit` the power in each bin of each slice that is now whole.
    pub fn add(&mut self, samples: &[f32], mut visit: impl FnMut(&[f32])) {
        self.waiting.extend_from_slice(samples);
        let mut start = 0;
        while start + SLICE <= self.waiting.len() {
            self.find_powers(start);
            visit(&self.powers);
            start += HOP;
        }
        self.waiting.drain(..start);
    }

    /// Gives `visit` the last slices, which reach beyond the end of the sound.
    pub fn finish(mut self, visit: impl FnMut(&[f32])) {
        self.add(&[0.0; SLICE / 2], visit);
    }

    fn find_powers(&mut self, start: usize) {
        let weighted = self.waiting[start..].iter().zip(&self.window);
        for (windowed, (sample, weight)) in self.windowed.iter_mut().zip(weighted) {
            *windowed = sample * weight;
        }
        self.transform
            .process_with_scratch(&mut self.windowed, &mut self.bins, &mut self.scratch)
            .expect("the transform made its own buffers");
        for (power, bin) in self.powers.iter_mut().zip(&self.bins) {
            *power = bin.norm_sqr();
        }
    }
}

fn hann_window(index: usize) -> f32 {
    (0.5 - 0.5 * libm::cos(TAU * index as f64 / SLICE as f64)) as f32
}

/// The power between two frequencies. A bin that is partly within them counts in part.
pub fn power_in(powers: &[f32], [low, high]: [f64; 2]) -> f32 {
    let last_bin = powers.len() - 1;
    let start = low / BIN_WIDTH + 0.5;
    let end = high / BIN_WIDTH + 0.5;
    let first = (start as usize).min(last_bin);
    let last = (end as usize).min(last_bin);
    let whole: f32 = powers[first..=last].iter().sum();
    let before = powers[first] * start.fract() as f32;
    let beyond = powers[last] * (1.0 - end.fract()) as f32;
    (whole - before - beyond).max(0.0)
}
