//! Bones that trail behind their animation, and settle.
//!
//! A list of swaying bones has each after any that carries it. Their places are in world space.

use glam::{DQuat, DVec3};

use super::spring::{Oscillator, Spring};
use super::stepping::Stepping;
use crate::math::{Transform, perpendicular_part, rotation_between, slerp};

/// A bone's tail swings more slowly the farther it is from the root, by this power of the distance.
/// A chain then bends along its whole length, as a rod does.
const SLOWING_POWER: f64 = 0.75;

#[derive(Clone, Copy, Debug)]
pub struct BonePlace {
    pub rotation: DQuat,
    pub head: DVec3,
    pub tail: DVec3,
}

/// Decides which way each bone points.
pub trait SwaySolver {
    /// The vector from a bone's head to its tail, after one more step. `animated` is its place with
    /// no sway, and `carried` is its place once the bones above it have swayed.
    fn direction(&mut self, bone: usize, animated: BonePlace, carried: BonePlace) -> DVec3;
}

/// How far each bone has turned from its animation, at each step.
#[derive(Debug)]
pub struct SwayMotion {
    stepping: Stepping,
    /// For each bone, the nearest swaying bone above it.
    parents: Vec<Option<usize>>,
    /// For each bone, its turn at each step, in its own joint space.
    pub turns: Vec<Vec<DQuat>>,
}

impl SwayMotion {
    pub fn new(stepping: Stepping, parents: Vec<Option<usize>>) -> Self {
        Self { stepping, turns: vec![Vec::new(); parents.len()], parents }
    }

    /// Records the next step, given where the animation has each bone.
    pub fn advance(&mut self, places: &[BonePlace], solver: &mut impl SwaySolver) {
        // For each bone, the transform from where its animation has it to where it has swayed.
        let mut shifts: Vec<Transform> = Vec::with_capacity(places.len());
        for (bone, &animated) in places.iter().enumerate() {
            let above = self.parents[bone].map_or(Transform::IDENTITY, |parent| shifts[parent]);
            let carried = BonePlace {
                rotation: above.rotation * animated.rotation,
                head: above.point(animated.head),
                tail: above.point(animated.tail),
            };
            let direction = solver.direction(bone, animated, carried);
            let turn = rotation_between(carried.tail - carried.head, direction, DVec3::X);

            let translation = carried.head - turn * carried.head;
            shifts.push(Transform { scale: 1.0, rotation: turn, translation }.after(&above));
            self.turns[bone].push(carried.rotation.conjugate() * turn * carried.rotation);
        }
    }

    pub fn turn_at(&self, bone: usize, time: f64) -> DQuat {
        let point = self.stepping.point_at(time);
        let turns = &self.turns[bone];
        if point.share == 0.0 {
            return turns[point.step];
        }
        slerp(turns[point.step], turns[point.step + 1], point.share)
    }
}

/// Bones whose tails each chase their own animation on a spring. No tail drives another, so a long
/// chain cannot whip itself out of hand.
pub struct TrailingBones {
    parents: Vec<Option<usize>>,
    tails: Vec<TrailingTail>,
}

struct TrailingTail {
    oscillators: [Oscillator; 3],
    /// Where the animation had the tail at the last step.
    target: DVec3,
    lag: DVec3,
}

impl TrailingBones {
    /// Bones that are at rest in these places. `spring` is that of the farthest tail.
    pub fn new(
        spring: Spring,
        parents: &[Option<usize>],
        places: &[BonePlace],
        seconds: f64,
    ) -> Self {
        let mut distances: Vec<f64> = Vec::new();
        for (parent, place) in parents.iter().zip(places) {
            let above = parent.map_or(0.0, |parent| distances[parent]);
            distances.push(above + place.head.distance(place.tail));
        }
        let longest = distances.iter().copied().fold(0.0, f64::max);

        let mut tails = Vec::new();
        for (&distance, place) in distances.iter().zip(places) {
            let nearness = if distance > 0.0 { longest / distance } else { 1.0 };
            let frequency = spring.frequency * libm::pow(nearness, SLOWING_POWER);
            let own = Spring { frequency, ..spring };
            let oscillators = place.tail.to_array().map(|part| own.oscillator(part, seconds));
            tails.push(TrailingTail { oscillators, target: place.tail, lag: DVec3::ZERO });
        }
        Self { parents: parents.to_vec(), tails }
    }
}

impl SwaySolver for TrailingBones {
    fn direction(&mut self, bone: usize, animated: BonePlace, _: BonePlace) -> DVec3 {
        let tail = &mut self.tails[bone];
        let middle = tail.target.midpoint(animated.tail);
        tail.target = animated.tail;
        for (axis, oscillator) in tail.oscillators.iter_mut().enumerate() {
            oscillator.step(middle[axis]);
            tail.lag[axis] = oscillator.value - animated.tail[axis];
        }

        // Only a lag across the bone turns it, so it can never fold back on itself.
        let lag_of_head = self.parents[bone].map_or(DVec3::ZERO, |parent| self.tails[parent].lag);
        let along = animated.tail - animated.head;
        along + perpendicular_part(self.tails[bone].lag - lag_of_head, along.normalize_or_zero())
    }
}
