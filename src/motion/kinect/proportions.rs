//! Whether a reading of a table gives a body: bones of steady length, in a person's proportions.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::Point;
use super::body::{HEAD, HIP_LEFT, HIP_RIGHT, HIPS, NECK, SHOULDER_LEFT, SHOULDER_RIGHT};
use crate::math::median;

/// How far a length usually strays from its median, as a share of that. Sensors stay well within it.
const UNSTEADY: f64 = 0.25;

/// Two joints, and how far apart they may be, in upper arms. Children and bad tracking both fit.
type Span = (usize, usize, RangeInclusive<f64>);

/// The upper arm, the forearm and the hand. The joints of a limb are numbered from the trunk outward.
const ARM: [RangeInclusive<f64>; 3] = [0.7..=1.4, 0.5..=1.6, 0.0..=0.8];
/// The thigh, the shin and the foot.
const LEG: [RangeInclusive<f64>; 3] = [0.8..=2.6, 0.7..=2.6, 0.0..=1.1];
const TRUNK: [Span; 6] = [
    (SHOULDER_LEFT, SHOULDER_RIGHT, 0.6..=2.4),
    (HIP_LEFT, HIP_RIGHT, 0.2..=1.5),
    (HIPS, HIP_LEFT, 0.1..=1.0),
    (HIPS, HIP_RIGHT, 0.1..=1.0),
    (HIPS, HEAD, 1.3..=4.2),
    (NECK, HEAD, 0.1..=1.4),
];

fn spans() -> impl Iterator<Item = Span> {
    let limbs = [(SHOULDER_LEFT, ARM), (SHOULDER_RIGHT, ARM), (HIP_LEFT, LEG), (HIP_RIGHT, LEG)];
    let bones = limbs.into_iter().flat_map(|(top, lengths)| {
        (top..).zip(lengths).map(|(joint, allowed)| (joint, joint + 1, allowed))
    });
    bones.chain(TRUNK)
}

/// How many of the spans are wrong, of those that are ever tracked.
pub fn misfits(rows: &[Vec<Point>]) -> usize {
    let lengths = |from: usize, to: usize| {
        let tracked = rows.iter().filter(move |row| row[from].is_tracked() && row[to].is_tracked());
        tracked.map(move |row| row[from].position.distance(row[to].position))
    };
    let arms = || [SHOULDER_LEFT, SHOULDER_RIGHT].into_iter().flat_map(|top| lengths(top, top + 1));
    if arms().next().is_none() {
        return 0;
    }
    let unit = median(arms());
    let is_wrong = |(from, to, allowed): &Span| {
        let usual = median(lengths(*from, *to));
        let straying = median(lengths(*from, *to).map(|length| (length - usual).abs()));
        lengths(*from, *to).next().is_some()
            && (!allowed.contains(&(usual / unit)) || straying > UNSTEADY * usual.max(unit))
    };
    spans().filter(is_wrong).count()
}

/// Whether the rows, of `width` joints each, seem to take turns between two people.
pub fn flickers(positions: &[DVec3], width: usize) -> bool {
    let rows: Vec<&[DVec3]> = positions.chunks(width).collect();
    let trunk = median(rows.iter().map(|row| row[HIPS].distance(row[HEAD])));
    let steps = rows.windows(2).map(|pair| pair[1][HIPS] - pair[0][HIPS]);
    let leaps: Vec<DVec3> = steps.filter(|step| step.length() > 0.5 * trunk).collect();
    let turns = leaps.windows(2).filter(|pair| pair[0].dot(pair[1]) < 0.0).count();
    turns > 1 && 4 * turns > rows.len()
}
