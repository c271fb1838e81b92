//! Smooths evenly spaced samples.

use std::ops::{Add, Mul, Sub};

/// A number or a vector that can be averaged.
pub trait Averaged:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self>
{
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>> Averaged for T {}

/// What a series is taken to do beyond its ends.
#[derive(Clone, Copy)]
pub enum Ends {
    /// It keeps its first and its last value.
    Hold,
    /// It goes on as it was going, so smoothing leaves the ends where they are.
    Continue,
    /// It starts again from where it ended.
    Repeat,
}

/// Each value's mean with those nearer than `radius` samples, by weights that fall off evenly.
/// That wholly removes any sway that repeats every `radius` samples.
pub fn smoothed<T: Averaged>(values: &[T], radius: usize, ends: Ends) -> Vec<T> {
    let radius = radius.clamp(1, values.len().max(1)) as isize;
    let mut means = Vec::with_capacity(values.len());
    for (centre, &value) in (0..).zip(values) {
        let mut mean = value;
        for offset in 1 - radius..radius {
            let weight = (radius - offset.abs()) as f64 / (radius * radius) as f64;
            mean = mean + (value_at(values, centre + offset, ends) - value) * weight;
        }
        means.push(mean);
    }
    means
}

/// A smooth series that is nowhere below `values`, and is zero far from any that is not.
pub fn smooth_envelope(values: &[f64], radius: usize) -> Vec<f64> {
    let mut peaks = Vec::with_capacity(values.len());
    for centre in 0..values.len() {
        let near = (centre + 1).saturating_sub(radius)..(centre + radius).min(values.len());
        peaks.push(values[near].iter().copied().fold(0.0, f64::max));
    }
    smoothed(&peaks, radius, Ends::Hold)
}

/// `index` must be less than the series' length beyond either end.
fn value_at<T: Averaged>(values: &[T], index: isize, ends: Ends) -> T {
    let last = values.len() as isize - 1;
    let nearest = index.clamp(0, last);
    let excess = index - nearest;
    let end = values[nearest as usize];
    match ends {
        _ if excess == 0 => end,
        Ends::Hold => end,
        Ends::Continue => end + (end - values[(nearest - excess) as usize]),
        Ends::Repeat => {
            let other_end = last - nearest;
            end + (values[(other_end + excess) as usize] - values[other_end as usize])
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sway_is_taken_out_of_a_steady_climb() {
        let swaying = [0.0, 1.5, 2.0, 2.5, 4.0];
        assert_eq!(smoothed(&swaying, 4, Ends::Repeat), [0.0, 1.0, 2.0, 3.0, 4.0]);
    }

    #[test]
    fn a_series_that_continues_keeps_its_ends() {
        assert_eq!(smoothed(&[0.0, 4.0, 4.0, 8.0], 2, Ends::Continue), [0.0, 3.0, 5.0, 8.0]);
    }

    #[test]
    fn an_envelope_covers_a_peak_and_dies_away() {
        let peak = [0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0];
        assert_eq!(smooth_envelope(&peak, 2), [0.0, 1.0, 3.0, 4.0, 3.0, 1.0, 0.0]);
    }
}
