//! Mends jumps between frames.
//!
//! A limited chain can often meet its target in ways that are far apart, and frames that are solved
//! alone may choose differently. Where they do, one side's way is carried on across the jump, for as
//! long as it works or until the two ways meet.

use std::collections::BTreeMap;

use super::descent::Descent;
use super::{Goal, Link, TOLERANCE};

/// A turn of more degrees than this from one frame to the next is a jump.
const JUMP: f64 = 15.0;
/// The degrees a frame by which a detour is drawn back toward a frame's own solution.
const RETURN: f64 = 2.0;
/// A goal that moves by more than this share of the chain's length in a frame means to jump.
const CUT: f64 = 0.15;
const MOST_JUMPS: usize = 50;

/// One frame's goal, and the chain as it was solved for it alone.
#[derive(Clone, Debug)]
pub struct Solution {
    pub goal: Goal,
    pub links: Vec<Link>,
}

/// The greatest difference, in degrees, in the way that any bone is turned.
fn gap(a: &[Link], b: &[Link]) -> f64 {
    let mut turns = [glam::DQuat::IDENTITY; 2];
    let angle = |(a, b): (&Link, &Link)| {
        turns = [turns[0] * a.rotation, turns[1] * b.rotation];
        2.0 * libm::acos(turns[0].dot(turns[1]).abs().min(1.0)).to_degrees()
    };
    a.iter().zip(b).map(angle).fold(0.0, f64::max)
}

impl Solution {
    fn length(&self) -> f64 {
        self.links.iter().map(|link| link.offset.length()).sum()
    }

    fn follows_smoothly(&self, other: &Self) -> bool {
        let poles = self
            .goal
            .pole
            .zip(other.goal.pole)
            .map_or(0.0, |(a, b)| a.normalize_or_zero().distance(b.normalize_or_zero()));
        self.goal.target.distance(other.goal.target) < CUT * self.length() && poles < CUT
    }

    /// The pose near `last` that meets this goal, if there is one.
    fn continued_from(&self, last: &[Link], descent: &mut Descent) -> Option<Vec<Link>> {
        let (distance, length) = (gap(last, &self.links), self.length());
        let mut links = self.links.clone();
        // Far apart, a step toward the other way would only be undone.
        let share = if distance < 90.0 { 1.0 - RETURN / distance } else { 1.0 };
        links.iter_mut().zip(last).for_each(|(link, last)| link.move_toward(last, share));
        let miss = descent.run(&mut links, self.goal.target, 1e-10 * length);
        (miss <= 0.1 * TOLERANCE * length && gap(last, &links) <= JUMP).then_some(links)
    }
}

/// Carries the pose of the first of `frames` on through the others. `None` if it gets stuck.
fn carry_on(
    solutions: &[Option<Solution>],
    mut frames: impl Iterator<Item = usize>,
) -> Option<Vec<(usize, Vec<Link>)>> {
    let mut before = solutions[frames.next()?].as_ref()?;
    let (mut detour, mut descent) = (Vec::<(usize, Vec<Link>)>::new(), Descent::default());
    for frame in frames {
        let Some(own) = solutions[frame].as_ref().filter(|own| own.follows_smoothly(before)) else {
            break;
        };
        let last = detour.last().map_or(&before.links, |(_, links)| links);
        if gap(last, &own.links) <= 2.0 * RETURN {
            break;
        }
        detour.push((frame, own.continued_from(last, &mut descent)?));
        before = own;
    }
    Some(detour)
}

/// The poses to use in place of some of `solutions`, by their places. There is one for each frame,
/// or `None` where the chain was not solved.
pub fn detours(mut solutions: Vec<Option<Solution>>) -> BTreeMap<usize, Vec<Link>> {
    let (mut detours, mut jumps) = (BTreeMap::new(), 0);
    for frame in 1..solutions.len() {
        let [Some(before), Some(after)] = &solutions[frame - 1..=frame] else { continue };
        if jumps == MOST_JUMPS
            || !after.follows_smoothly(before)
            || gap(&before.links, &after.links) <= JUMP
        {
            continue;
        }
        jumps += 1;
        let ways = [
            carry_on(&solutions, frame - 1..solutions.len()),
            carry_on(&solutions, (0..=frame).rev()),
        ];
        for (place, links) in ways.into_iter().flatten().min_by_key(Vec::len).unwrap_or_default() {
            solutions[place].iter_mut().for_each(|solution| solution.links.clone_from(&links));
            detours.insert(place, links);
        }
    }
    detours
}
