//! Whether a reading of a table gives a body: bones of steady length, in a person's proportions.

use std::ops::RangeInclusive;

use super::Point;
use super::body::{HEAD, HIP_LEFT, HIP_RIGHT, HIPS, SHOULDER_LEFT, SHOULDER_RIGHT};
use crate::math::median;

/// How far a length usually strays from its median, as a share of that. Sensors stay well within it.
const UNSTEADY: f64 = 0.25;

/// Two joints, and how far apart they may be, in upper arms. Children and bad tracking both fit.
const SPANS: [(usize, usize, RangeInclusive<f64>); 18] = [
    (SHOULDER_LEFT, 5, 0.7..=1.4),
    (SHOULDER_RIGHT, 9, 0.7..=1.4),
    (5, 6, 0.5..=1.6),
    (9, 10, 0.5..=1.6),
    (6, 7, 0.0..=0.8),
    (10, 11, 0.0..=0.8),
    (HIP_LEFT, 13, 0.8..=2.6),
    (HIP_RIGHT, 17, 0.8..=2.6),
    (13, 14, 0.7..=2.6),
    (17, 18, 0.7..=2.6),
    (14, 15, 0.0..=1.1),
    (18, 19, 0.0..=1.1),
    (SHOULDER_LEFT, SHOULDER_RIGHT, 0.6..=2.4),
    (HIP_LEFT, HIP_RIGHT, 0.2..=1.5),
    (HIPS, HIP_LEFT, 0.1..=1.0),
    (HIPS, HIP_RIGHT, 0.1..=1.0),
    (HIPS, HEAD, 1.3..=4.2),
    (2, HEAD, 0.1..=1.4),
];

/// How many of the spans are wrong, of those that are ever tracked.
pub fn misfits(rows: &[Vec<Point>]) -> usize {
    let lengths = |from: usize, to: usize| {
        let tracked = rows.iter().filter(move |row| row[from].is_tracked() && row[to].is_tracked());
        tracked.map(move |row| row[from].position.distance(row[to].position))
    };
    let arms = || lengths(SHOULDER_LEFT, 5).chain(lengths(SHOULDER_RIGHT, 9));
    if arms().next().is_none() {
        return 0;
    }
    let unit = median(arms());
    let is_wrong = |(from, to, allowed): &(usize, usize, RangeInclusive<f64>)| {
        let usual = median(lengths(*from, *to));
        let straying = median(lengths(*from, *to).map(|length| (length - usual).abs()));
        lengths(*from, *to).next().is_some()
            && (!allowed.contains(&(usual / unit)) || straying > UNSTEADY * usual.max(unit))
    };
    SPANS.iter().filter(|span| is_wrong(span)).count()
}
