//! Follows the tempo of a sound, from how its onsets repeat.
//!
//! Each second gets a score for every period, from the autocorrelation of the onsets around it. The tempo
//! is the path through those periods that scores best and changes least. Periods are in slices.

use std::ops::RangeInclusive;

use glam::Vec4;

use super::spectrum::SLICES_IN_A_SECOND;

/// The tempo is judged once in this many slices, from those within the reach on each side.
pub const SLICES_IN_A_STEP: usize = SLICES_IN_A_SECOND as usize;
const REACH: usize = 4 * SLICES_IN_A_STEP;

/// In beats a minute: the tempos that are considered, and the one that people most readily tap to.
const TEMPOS: RangeInclusive<f64> = 52.0..=200.0;
const USUAL_TEMPO: f64 = 120.0;
/// A tempo that the user gives may be off by this factor.
const GIVEN_TOLERANCE: f64 = 1.15;
/// Each period that is considered is this factor longer than the one before.
const PERIOD_RATIO: f64 = 1.01;

/// A true beat also repeats at these multiples of its period, each of which has a weight.
const MULTIPLES: [(f64, f32); 4] = [(1.0, 1.0), (2.0, 0.5), (4.0, 0.25), (0.5, 0.25)];
/// What it costs to go to the next period in one step. A greater change costs that for each period.
const CHANGE_COST: f32 = 0.04;

/// The onsets halfway between beats are beats too, if they repeat with this share of the others' strength.
const EVEN_PULSE: f32 = 0.85;
/// A sound whose beats repeat with a lower correlation than this has no pulse.
const LEAST_CORRELATION: f32 = 0.15;

pub struct Tempo {
    /// The period at each step.
    pub periods: Vec<f64>,
    pub has_pulse: bool,
}

/// `given` is about how many beats there are in a minute, if the user has said.
pub fn follow_tempo(onsets: &[f32], given: Option<f64>) -> Tempo {
    let tempos = given.map_or(TEMPOS, |bpm| bpm / GIVEN_TOLERANCE..=bpm * GIVEN_TOLERANCE);
    let candidates = periods_among(&tempos);
    let favourite = period_of(given.unwrap_or(USUAL_TEMPO));
    let longest_lag = (4.0 * period_of(*tempos.start())) as usize + 2;

    let smooth = smoothed(onsets);
    let mut correlations = Vec::new();
    let mut scores = Vec::new();
    for middle in (0..onsets.len()).step_by(SLICES_IN_A_STEP) {
        let nearby = &smooth[middle.saturating_sub(REACH)..smooth.len().min(middle + REACH)];
        let correlation = Autocorrelation::of(nearby, longest_lag);
        scores
            .push(candidates.iter().map(|&period| correlation.score(period, favourite)).collect());
        correlations.push(correlation);
    }
    let mut periods: Vec<f64> = best_path(&scores).iter().map(|&index| candidates[index]).collect();

    let strength = mean_correlation(&correlations, &periods, 1.0);
    let may_double = given.is_none() && periods.iter().all(|period| period / 2.0 >= candidates[0]);
    if may_double && mean_correlation(&correlations, &periods, 0.5) > EVEN_PULSE * strength {
        for period in &mut periods {
            *period /= 2.0;
        }
    }
    // The user may want two beats for each that is heard.
    let has_pulse = strength >= LEAST_CORRELATION
        || (given.is_some() && mean_correlation(&correlations, &periods, 2.0) >= LEAST_CORRELATION);
    if !has_pulse {
        periods.fill(favourite);
    }
    Tempo { periods, has_pulse }
}

fn period_of(beats_a_minute: f64) -> f64 {
    60.0 * SLICES_IN_A_SECOND / beats_a_minute
}

fn periods_among(tempos: &RangeInclusive<f64>) -> Vec<f64> {
    let mut periods = Vec::new();
    let mut period = period_of(*tempos.end());
    while period <= period_of(*tempos.start()) {
        periods.push(period);
        period *= PERIOD_RATIO;
    }
    periods
}

/// Widens each onset, so that those of a player who is not quite steady still meet.
fn smoothed(onsets: &[f32]) -> Vec<f32> {
    const WEIGHTS: [f32; 5] = [1.0, 2.0, 3.0, 2.0, 1.0];
    let mut smooth = vec![0.0; onsets.len() + WEIGHTS.len()];
    for (index, onset) in onsets.iter().enumerate() {
        for (sum, weight) in smooth[index..].iter_mut().zip(WEIGHTS) {
            *sum += onset * weight;
        }
    }
    smooth
}

/// How like itself a signal is after each whole lag, where 1 is identical.
struct Autocorrelation(Vec<f32>);

impl Autocorrelation {
    fn of(signal: &[f32], longest_lag: usize) -> Self {
        let mean = signal.iter().sum::<f32>() / signal.len() as f32;
        let centred: Vec<f32> = signal.iter().map(|value| value - mean).collect();
        let energy = dot(&centred, &centred).max(f32::MIN_POSITIVE);
        let mut by_lag = vec![0.0; longest_lag + 1];
        for (lag, correlation) in by_lag.iter_mut().enumerate().take(centred.len()) {
            *correlation = dot(&centred, &centred[lag..]) / energy;
        }
        Self(by_lag)
    }

    fn at(&self, lag: f64) -> f32 {
        let before = self.0[lag as usize];
        let after = self.0[lag as usize + 1];
        before + (after - before) * lag.fract() as f32
    }

    /// A period counts for less, the more octaves it is from the `favourite`.
    fn score(&self, period: f64, favourite: f64) -> f32 {
        let octaves = libm::log2(period / favourite);
        let repeats =
            MULTIPLES.iter().map(|&(multiple, weight)| weight * self.at(period * multiple));
        repeats.sum::<f32>() * libm::exp(-octaves * octaves / 2.0) as f32
    }
}

/// The longer list is cut to the length of the shorter. Four sums run side by side, for speed.
fn dot(one: &[f32], other: &[f32]) -> f32 {
    let mut sums = Vec4::ZERO;
    for (&a, &b) in one.as_chunks().0.iter().zip(other.as_chunks().0) {
        sums += Vec4::from_array(a) * Vec4::from_array(b);
    }
    sums.to_array().iter().sum()
}

fn mean_correlation(correlations: &[Autocorrelation], periods: &[f64], multiple: f64) -> f32 {
    let each = correlations.iter().zip(periods).map(|(step, period)| step.at(period * multiple));
    each.sum::<f32>() / periods.len() as f32
}

/// The index of a period for each step, by the Viterbi algorithm.
fn best_path(scores: &[Vec<f32>]) -> Vec<usize> {
    let mut totals = vec![0.0; scores[0].len()];
    let mut origins: Vec<Vec<usize>> = Vec::new();
    for step in scores {
        let mut new_totals = Vec::with_capacity(step.len());
        let mut step_origins = Vec::with_capacity(step.len());
        for (index, score) in step.iter().enumerate() {
            let origin = best_origin(&totals, index);
            new_totals.push(origin.total + score);
            step_origins.push(origin.index);
        }
        totals = new_totals;
        origins.push(step_origins);
    }

    let mut index = (0..totals.len()).max_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
    let mut path = Vec::new();
    for step_origins in origins.iter().rev() {
        path.push(index);
        index = step_origins[index];
    }
    path.reverse();
    path
}

/// A period that a path may come from.
struct Origin {
    index: usize,
    /// The score of the best path to it, less the cost of changing to the next period.
    total: f32,
}

/// The best period from which to come to the one at `next`.
fn best_origin(totals: &[f32], next: usize) -> Origin {
    let mut best = Origin { index: next, total: totals[next] };
    for (index, total) in totals.iter().enumerate() {
        let total = total - CHANGE_COST * index.abs_diff(next) as f32;
        if total > best.total {
            best = Origin { index, total };
        }
    }
    best
}
