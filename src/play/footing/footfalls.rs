//! Follows one foot through time: it keeps one support while it is planted, and swings to the next.

use super::Terrain;
use super::level::LevelFoot;
use super::sole::Support;
use crate::play::smoothing::smooth_envelope;
use crate::skeleton::on_ground;

/// A foot is planted while it is lower than this and slower than that, in figure heights and seconds.
const PLANTED_CLEARANCE: f64 = 0.04;
const PLANTED_SPEED: f64 = 0.3;

/// A planted foot that has slid this many figure heights needs a new support.
const LONGEST_SLIDE: f64 = 0.08;

/// A foot that is not planted for so many seconds is given a support all the same.
const LONGEST_SWING: f64 = 1.2;

/// A foot takes at least these seconds from one support to the next, even if it only slides there.
const SHORTEST_SWING: f64 = 0.12;

/// The seconds over which a swinging foot rises to clear an edge.
const CLEARING_TIME: f64 = 0.08;

/// It rises and falls for that by at most this many figure heights a second, though a toe may then
/// brush the edge.
const FASTEST_LIFT: f64 = 0.8;

/// One foot at evenly spaced times.
pub struct FootSamples<'a> {
    pub feet: Vec<&'a LevelFoot>,
    /// The height of the ground under the body, which serves where there is none under the foot.
    pub body_heights: &'a [f64],
    pub samples_in_a_second: f64,
    pub terrain: &'a Terrain<'a>,
}

impl FootSamples<'_> {
    /// The foot's support at each time.
    pub fn supports(&self) -> Vec<Support> {
        let fixed = self.fixed_supports();
        let mut supports = Vec::with_capacity(fixed.len());
        for (index, support) in fixed.iter().enumerate() {
            let Some(support) = *support else { continue };
            if supports.len() < index {
                self.add_swing(&mut supports, index, support);
            }
            supports.push(support);
        }
        supports
    }

    /// The support at each time when the foot is planted, and at enough others. The first and the
    /// last always have one.
    fn fixed_supports(&self) -> Vec<Option<Support>> {
        let count = self.feet.len();
        let longest_swing = (LONGEST_SWING * self.samples_in_a_second) as usize;
        let shortest_swing = (SHORTEST_SWING * self.samples_in_a_second) as usize;
        let mut fixed = Vec::with_capacity(count);
        let mut swing_length = 0;
        while fixed.len() < count {
            let start = fixed.len();
            let may_land = start == 0 || swing_length >= shortest_swing;
            if may_land && self.is_planted(start) {
                fixed.extend(self.footfall(start).into_iter().map(Some));
                swing_length = 0;
            } else if start == 0 || start == count - 1 || swing_length >= longest_swing {
                fixed.push(Some(self.support_at(start)));
                swing_length = 0;
            } else {
                fixed.push(None);
                swing_length += 1;
            }
        }
        fixed
    }

    fn support_at(&self, index: usize) -> Support {
        Support::find(self.feet[index], self.terrain, self.body_heights[index])
    }

    fn is_planted(&self, index: usize) -> bool {
        let foot = self.feet[index];
        let longest_move = PLANTED_SPEED * foot.figure_height / self.samples_in_a_second;
        let neighbours =
            [index.wrapping_sub(1), index + 1].into_iter().filter_map(|near| self.feet.get(near));
        let mut moves =
            neighbours.flat_map(|other| [other.ankle - foot.ankle, other.toes - foot.toes]);
        foot.clearance < PLANTED_CLEARANCE * foot.figure_height
            && moves.any(|step| on_ground(step).length() < longest_move)
    }

    /// The supports from `start` until the foot lifts. They share the plane on which it lies flattest.
    fn footfall(&self, start: usize) -> Vec<Support> {
        let first = self.feet[start];
        let mut end = start + 1;
        while end < self.feet.len()
            && self.is_planted(end)
            && on_ground(self.feet[end].ankle - first.ankle).length()
                < LONGEST_SLIDE * first.figure_height
        {
            end += 1;
        }

        let flattest = (start..end)
            .min_by(|&a, &b| self.feet[a].ankle_clearance.total_cmp(&self.feet[b].ankle_clearance));
        let flattest = flattest.unwrap_or(start);
        let support = self.support_at(flattest);
        let offsets =
            self.feet[start..end].iter().map(|foot| foot.ankle - self.feet[flattest].ankle);
        offsets.map(|offset| Support { height: support.height_at(offset), ..support }).collect()
    }

    /// Adds the supports from the last one up to the `landing`, at the index `end`.
    fn add_swing(&self, supports: &mut Vec<Support>, end: usize, landing: Support) {
        let start = supports.len() - 1;
        let takeoff = supports[start];
        let mut distances = vec![0.0];
        for [from, to] in self.feet[start..=end].array_windows() {
            distances
                .push(distances[distances.len() - 1] + on_ground(to.ankle - from.ankle).length());
        }

        let whole_distance = distances[end - start].max(f64::MIN_POSITIVE);
        let mut swing = Vec::new();
        let mut lifts = Vec::new();
        for index in start + 1..end {
            let support = takeoff.blend(&landing, distances[index - start] / whole_distance);
            lifts.push(support.lift_to_clear(self.feet[index], self.terrain));
            swing.push(support);
        }

        let radius = (CLEARING_TIME * self.samples_in_a_second).ceil() as usize;
        let lift_in_a_sample =
            FASTEST_LIFT * self.feet[start].figure_height / self.samples_in_a_second;
        for (index, lift) in smooth_envelope(&lifts, radius).into_iter().enumerate() {
            let samples_from_ground = (index + 1).min(swing.len() - index);
            let lift = lift.min(lift_in_a_sample * samples_from_ground as f64);
            let support = &swing[index];
            supports.push(Support { height: support.height + lift, ..*support });
        }
    }
}
