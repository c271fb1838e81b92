//! Judges whether a reading of a table gives one person: bones of steady length, in human
//! proportions.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::recording::JointSample;
use super::sensor::{HEAD, HIP_LEFT, HIP_RIGHT, HIPS, NECK, SHOULDER_LEFT, SHOULDER_RIGHT};
use crate::math::median;

/// How far a length may usually stray from its median, as a share of that. Sensors stay well within
/// it.
const MAX_STRAYING: f64 = 0.25;

/// Two joints, and how far apart they may be. Children and bad tracking both fit.
struct Proportion {
    from: usize,
    to: usize,
    /// The distance, in lengths of the upper arm.
    allowed: RangeInclusive<f64>,
}

/// The allowed lengths of the upper arm, the forearm and the hand.
const ARM: [RangeInclusive<f64>; 3] = [0.7..=1.4, 0.5..=1.6, 0.0..=0.8];
/// The allowed lengths of the thigh, the shin and the foot.
const LEG: [RangeInclusive<f64>; 3] = [0.8..=2.6, 0.7..=2.6, 0.0..=1.1];
const TRUNK: [Proportion; 6] = [
    Proportion { from: SHOULDER_LEFT, to: SHOULDER_RIGHT, allowed: 0.6..=2.4 },
    Proportion { from: HIP_LEFT, to: HIP_RIGHT, allowed: 0.2..=1.5 },
    Proportion { from: HIPS, to: HIP_LEFT, allowed: 0.1..=1.0 },
    Proportion { from: HIPS, to: HIP_RIGHT, allowed: 0.1..=1.0 },
    Proportion { from: HIPS, to: HEAD, allowed: 1.3..=4.2 },
    Proportion { from: NECK, to: HEAD, allowed: 0.1..=1.4 },
];

fn human_proportions() -> Vec<Proportion> {
    let mut proportions = Vec::from(TRUNK);
    let limbs = [(SHOULDER_LEFT, ARM), (SHOULDER_RIGHT, ARM), (HIP_LEFT, LEG), (HIP_RIGHT, LEG)];
    for (top, lengths) in limbs {
        // The joints of a limb are numbered from the trunk outward.
        for (from, allowed) in (top..).zip(lengths) {
            proportions.push(Proportion { from, to: from + 1, allowed });
        }
    }
    proportions
}

/// How many of a figure's lengths are unsteady or inhuman, of those that are ever tracked.
pub fn count_wrong_lengths(rows: &[Vec<JointSample>]) -> usize {
    let mut upper_arms = distances(rows, SHOULDER_LEFT, SHOULDER_LEFT + 1);
    upper_arms.extend(distances(rows, SHOULDER_RIGHT, SHOULDER_RIGHT + 1));
    if upper_arms.is_empty() {
        return 0;
    }
    let upper_arm = median(upper_arms.into_iter());
    human_proportions().iter().filter(|proportion| proportion.is_wrong(rows, upper_arm)).count()
}

impl Proportion {
    fn is_wrong(&self, rows: &[Vec<JointSample>], upper_arm: f64) -> bool {
        let lengths = distances(rows, self.from, self.to);
        if lengths.is_empty() {
            return false;
        }
        let usual = median(lengths.iter().copied());
        let straying = median(lengths.iter().map(|length| (length - usual).abs()));
        !self.allowed.contains(&(usual / upper_arm))
            || straying > MAX_STRAYING * usual.max(upper_arm)
    }
}

/// The distance between two joints, in each row that tracks both.
fn distances(rows: &[Vec<JointSample>], from: usize, to: usize) -> Vec<f64> {
    rows.iter()
        .filter(|row| row[from].is_tracked() && row[to].is_tracked())
        .map(|row| row[from].position.distance(row[to].position))
        .collect()
}

/// Whether the rows, of `width` joints each, seem to take turns between two people.
pub fn alternates_between_people(positions: &[DVec3], width: usize) -> bool {
    let rows: Vec<&[DVec3]> = positions.chunks(width).collect();
    let trunk_length = median(rows.iter().map(|row| row[HIPS].distance(row[HEAD])));

    let moves = rows.array_windows().map(|[earlier, later]| later[HIPS] - earlier[HIPS]);
    let leaps: Vec<DVec3> = moves.filter(|step| step.length() > 0.5 * trunk_length).collect();
    let reversals =
        leaps.array_windows().filter(|[earlier, later]| earlier.dot(*later) < 0.0).count();
    reversals > 1 && 4 * reversals > rows.len()
}
