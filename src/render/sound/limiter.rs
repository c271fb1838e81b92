//! Turns a mix down smoothly wherever it would clip, and leaves it alone elsewhere.

use glam::Vec2;

use crate::audio::SAMPLE_RATE;

/// The gain runs straight through each stretch of this many samples, so it starts to fall 5 ms early.
const STRETCH: usize = 240;
/// The gain grows by at most this factor in a stretch, which is 6 dB in a third of a second.
const RECOVERY: f32 = 1.01;
/// Resampling alone can take a peak this far, which is worth no note.
const FAINTEST_OVERLOAD: f32 = 1.02;

/// The loudest peak of a mix that was too loud.
pub struct Overload {
    pub decibels: f64,
    /// Its time in the video.
    pub seconds: f64,
}

#[derive(Default)]
pub struct Limiter {
    /// The samples that wait until the stretch after them is known.
    waiting: Vec<Vec2>,
    /// The gain on the first of them, once there has been any.
    gain: Option<f32>,
    samples_done: usize,
    loudest_peak: f32,
    loudest_sample: usize,
}

impl Limiter {
    /// Takes more samples, and gives those whose gain is now known.
    pub fn limit(&mut self, samples: &[Vec2]) -> Vec<Vec2> {
        self.waiting.extend_from_slice(samples);
        // The last whole stretch is held back, since its gain depends on the next one's peak.
        let ready_stretches = (self.waiting.len() / STRETCH).saturating_sub(1);
        self.release(ready_stretches * STRETCH)
    }

    /// Gives the samples that are still waiting, at the end of the mix.
    pub fn flush(&mut self) -> Vec<Vec2> {
        self.release(self.waiting.len())
    }

    pub fn overload(&self) -> Option<Overload> {
        if self.loudest_peak < FAINTEST_OVERLOAD {
            return None;
        }
        Some(Overload {
            decibels: 20.0 * libm::log10(f64::from(self.loudest_peak)),
            seconds: self.loudest_sample as f64 / f64::from(SAMPLE_RATE),
        })
    }

    fn release(&mut self, count: usize) -> Vec<Vec2> {
        let peaks: Vec<f32> = self.waiting.chunks(STRETCH).map(peak_of).collect();
        let mut ready: Vec<Vec2> = self.waiting.drain(..count).collect();
        for (index, stretch) in ready.chunks_mut(STRETCH).enumerate() {
            let peak = peaks[index];
            let next_peak = peaks.get(index + 1).copied().unwrap_or(0.0);
            let start = self.gain.unwrap_or(gain_for(peak));
            let end = (start * RECOVERY).min(gain_for(peak.max(next_peak)));
            for (offset, sample) in stretch.iter_mut().enumerate() {
                *sample *= start + (end - start) * offset as f32 / STRETCH as f32;
            }

            if peak > self.loudest_peak {
                self.loudest_peak = peak;
                self.loudest_sample = self.samples_done;
            }
            self.gain = Some(end);
            self.samples_done += stretch.len();
        }
        ready
    }
}

/// The greatest gain, up to 1, with which a peak does not clip.
fn gain_for(peak: f32) -> f32 {
    peak.max(1.0).recip()
}

fn peak_of(samples: &[Vec2]) -> f32 {
    samples.iter().map(|sample| sample.abs().max_element()).fold(0.0, f32::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_loud_part_is_turned_down_and_it_keeps_its_shape() {
        let is_loud = 24_000..48_000;
        let level = |index| if is_loud.contains(&index) { 2.0 } else { 0.5 };
        let mix: Vec<Vec2> = (0..96_001)
            .map(|index| Vec2::splat(level(index) * (index as f32 / 10.0).sin()))
            .collect();
        let mut limiter = Limiter::default();
        let mut limited: Vec<Vec2> =
            mix.chunks(1000).flat_map(|block| limiter.limit(block)).collect();
        limited.extend(limiter.flush());

        assert_eq!(limited[..23_000], mix[..23_000]);
        assert_eq!(limited[70_000..], mix[70_000..]);
        assert!(peak_of(&limited) <= 1.0 + 1e-6);
        assert!((24_000..48_000).all(|index| limited[index].abs_diff_eq(mix[index] / 2.0, 0.01)));
        assert!((limiter.overload().unwrap().decibels - 6.02).abs() < 0.01);
    }
}
