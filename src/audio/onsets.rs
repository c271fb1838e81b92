//! How strongly something new begins in each slice of a sound.

use super::spectrum::power_in;

/// The spectrum is heard in bands of a third of an octave, from this frequency up.
const LOWEST_FREQUENCY: f64 = 35.0;
const BANDS: usize = 26;
/// Every band counts as having this share of the slice's power too, which hides its faint flutter.
const MASKING: f32 = 1e-4;
/// A sound whose strongest onsets add less than this share to its level is steady.
const LEAST_RISE: f32 = 0.06;

/// Sums the rise of each band from one slice to the next, which is known as spectral flux.
pub struct OnsetMeter {
    bands: [[f64; 2]; BANDS],
    levels: [f32; BANDS],
    rises: Vec<f32>,
    total_level: f64,
}

impl OnsetMeter {
    pub fn new() -> Self {
        let bands = std::array::from_fn(|band| [edge_of(band), edge_of(band + 1)]);
        Self { bands, levels: [0.0; BANDS], rises: Vec::new(), total_level: 0.0 }
    }

    pub fn add(&mut self, powers: &[f32]) {
        let band_powers = self.bands.map(|band| power_in(powers, band));
        let floor = MASKING * band_powers.iter().sum::<f32>();
        let mut rise = 0.0;
        for (last_level, power) in self.levels.iter_mut().zip(band_powers) {
            // The fourth root is near to how the ear weighs power.
            let level = (power + floor).sqrt().sqrt();
            rise += (level - *last_level).max(0.0);
            *last_level = level;
            self.total_level += f64::from(level);
        }
        self.rises.push(rise);
    }

    /// The strength of each slice's onset, with a standard deviation of 1. A steady sound has none.
    pub fn finish(self) -> Vec<f32> {
        let count = self.rises.len() as f32;
        let mean_level = self.total_level as f32 / count;
        let strong = self.rises.iter().filter(|&&rise| rise > LEAST_RISE * mean_level).count();
        // Even a steady tone has an onset where it starts.
        if strong as f32 <= count / 100.0 {
            return vec![0.0; self.rises.len()];
        }

        let mean = self.rises.iter().sum::<f32>() / count;
        let squares: f32 = self.rises.iter().map(|rise| (rise - mean) * (rise - mean)).sum();
        let deviation = (squares / count).sqrt().max(f32::MIN_POSITIVE);
        self.rises.iter().map(|rise| rise / deviation).collect()
    }
}

fn edge_of(band: usize) -> f64 {
    LOWEST_FREQUENCY * libm::exp2(band as f64 / 3.0)
}
