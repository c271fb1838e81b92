//! How loud a sound is from moment to moment.

use std::iter;

use super::spectrum::SLICES_IN_A_SECOND;

/// Values are rounded to this many steps, so that silence gives identical frames.
const STEPS: f64 = 1e4;
/// After this many times its release, a loudness rounds to 0.
const RELEASES_TO_SILENCE: f64 = 10.0;
/// A very long release is cut off at this many slices.
const LONGEST_TAIL: f64 = 1e5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoudnessOptions {
    /// The lowest and the highest frequency that count, in hertz.
    pub band: [f64; 2],
    /// The seconds in which it closes 63% of the gap to a louder sound.
    pub attack: f64,
    /// The same for a quieter sound.
    pub release: f64,
}

/// The loudness of each slice from 0 to 1, given its power. It goes on past the last until it has died away.
pub fn loudness_of(powers: &[f32], options: &LoudnessOptions) -> Vec<f64> {
    let rise = share_in_a_slice(options.attack);
    let fall = share_in_a_slice(options.release);
    let mut levels = Vec::with_capacity(powers.len());
    let mut level = 0.0;
    let tail = (RELEASES_TO_SILENCE * options.release * SLICES_IN_A_SECOND).min(LONGEST_TAIL);
    let silence = iter::repeat_n(&0.0, tail as usize);
    for &power in powers.iter().chain(silence) {
        let gap = f64::from(power).sqrt() - level;
        level += gap * if gap > 0.0 { rise } else { fall };
        levels.push(level);
    }

    let loudest = levels.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    for level in &mut levels {
        *level = (*level / loudest * STEPS).round() / STEPS;
    }
    levels.push(0.0);
    levels
}

fn share_in_a_slice(seconds: f64) -> f64 {
    1.0 - libm::exp(-1.0 / (seconds * SLICES_IN_A_SECOND))
}
