//! Places beats on a sound's onsets, at about its tempo.
//!
//! This is the dynamic programming of Ellis's "Beat Tracking by Dynamic Programming" (2007), with a tempo
//! that may change. An onset is felt as it enters a slice, so a beat comes about 10 ms early. That is left
//! so, because a frame that is just on the sound must not count as before the beat.

use super::spectrum::SLICES_IN_A_SECOND;
use super::tempo::{SLICES_IN_A_STEP, Tempo};

/// What a gap between two beats costs, for the square of the logarithm of its ratio to the period.
const TIGHTNESS: f64 = 150.0;
/// Before the first onset with this share of the beats' mean strength, the music has not begun.
const FAINTEST_BEAT: f32 = 0.3;

/// The time of each beat in seconds. There are at least two.
pub fn place_beats(onsets: &[f32], tempo: &Tempo) -> Vec<f64> {
    let mut slices = Vec::new();
    if tempo.has_pulse {
        slices = without_faint_ends(&best_chain(onsets, tempo), onsets);
    }
    if slices.len() < 2 {
        let period = tempo.periods[0] / SLICES_IN_A_SECOND;
        return vec![0.0, period];
    }
    slices.iter().map(|&slice| slice as f64 / SLICES_IN_A_SECOND).collect()
}

/// The slices whose onsets are strongest together, less the cost of uneven gaps.
fn best_chain(onsets: &[f32], tempo: &Tempo) -> Vec<usize> {
    let longest_period = tempo.periods.iter().copied().fold(0.0, f64::max);
    let longest_gap = (2.0 * longest_period) as usize;
    let logarithms: Vec<f64> = (0..=longest_gap).map(|gap| libm::log(gap as f64)).collect();

    let mut totals: Vec<f64> = Vec::with_capacity(onsets.len());
    let mut earlier_beats = Vec::with_capacity(onsets.len());
    for (slice, &onset) in onsets.iter().enumerate() {
        let period = tempo.periods[slice / SLICES_IN_A_STEP];
        let period_logarithm = libm::log(period);
        let mut best_total = 0.0;
        let mut earlier_beat = None;
        for gap in (period / 2.0) as usize..=slice.min((2.0 * period) as usize) {
            let error = logarithms[gap] - period_logarithm;
            let total = totals[slice - gap] - TIGHTNESS * error * error;
            if total > best_total {
                best_total = total;
                earlier_beat = Some(slice - gap);
            }
        }
        totals.push(best_total + f64::from(onset));
        earlier_beats.push(earlier_beat);
    }

    let mut beat = (0..totals.len()).max_by(|&a, &b| totals[a].total_cmp(&totals[b]));
    let mut chain = Vec::new();
    while let Some(slice) = beat {
        chain.push(slice);
        beat = earlier_beats[slice];
    }
    chain.reverse();
    chain
}

fn without_faint_ends(chain: &[usize], onsets: &[f32]) -> Vec<usize> {
    let mean = chain.iter().map(|&slice| onsets[slice]).sum::<f32>() / chain.len() as f32;
    let is_heard: Vec<bool> =
        chain.iter().map(|&slice| onsets[slice] >= FAINTEST_BEAT * mean).collect();
    let first = is_heard.iter().position(|&is_heard| is_heard).unwrap_or(0);
    let end = is_heard.iter().rposition(|&is_heard| is_heard).map_or(0, |last| last + 1);
    chain[first..end].to_vec()
}
