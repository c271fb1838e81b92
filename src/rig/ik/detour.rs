//! Mends jumps between frames.
//!
//! A limited chain can often meet its target in ways that are far apart, and frames that are solved
//! alone may choose differently. Where they do, one side's way is carried on across the jump, for
//! as long as it works or until the two ways meet. Those frames are a *detour*.

use std::collections::BTreeMap;

use glam::DQuat;

use super::chain::{self, CONVERGED, Goal, TOLERANCE};
use super::descent::Descent;
use super::link::Link;

/// A turn of more degrees than this from one frame to the next is a jump.
const JUMP_DEGREES: f64 = 15.0;
/// The degrees in each frame by which a detour is drawn back toward the frame's own solution.
const RETURN_DEGREES: f64 = 2.0;
/// A goal that moves by more than this share of the chain's length in a frame means to jump.
const GOAL_JUMP: f64 = 0.15;
/// The most jumps of one chain that are looked at.
const MOST_JUMPS: usize = 50;

/// One frame's goal, and the chain as it was solved for that frame alone.
#[derive(Clone, Debug)]
pub struct Solution {
    pub goal: Goal,
    pub links: Vec<Link>,
}

/// The pose of the chain in one frame of a detour.
struct DetourFrame {
    /// The frame's index, counted from 0.
    index: usize,
    links: Vec<Link>,
}

/// The greatest difference between two poses of a chain in how any bone is turned, in degrees.
fn greatest_turn(one: &[Link], other: &[Link]) -> f64 {
    let mut one_to_chain = DQuat::IDENTITY;
    let mut other_to_chain = DQuat::IDENTITY;
    let mut greatest: f64 = 0.0;
    for (one, other) in one.iter().zip(other) {
        one_to_chain *= one.rotation;
        other_to_chain *= other.rotation;
        let half_turn = libm::acos(one_to_chain.dot(other_to_chain).abs().min(1.0));
        greatest = greatest.max(2.0 * half_turn.to_degrees());
    }
    greatest
}

impl Solution {
    /// Whether its goal is near that of a neighbouring frame.
    fn goal_is_near(&self, other: &Self) -> bool {
        let target_step = self.goal.target.distance(other.goal.target);
        let pole_step = match (self.goal.pole, other.goal.pole) {
            (Some(own), Some(other)) => own.normalize_or_zero().distance(other.normalize_or_zero()),
            _ => 0.0,
        };
        target_step < GOAL_JUMP * chain::length(&self.links) && pole_step < GOAL_JUMP
    }

    /// Whether the chain jumps from the frame `before`, though its goal does not.
    fn jumps_from(&self, before: &Self) -> bool {
        self.goal_is_near(before) && greatest_turn(&before.links, &self.links) > JUMP_DEGREES
    }

    /// The pose near `last` that meets this goal, if there is one.
    fn continued_from(&self, last: &[Link], descent: &mut Descent) -> Option<Vec<Link>> {
        // While the two ways are far apart, a step toward the other one would only be undone.
        let apart = greatest_turn(last, &self.links);
        let share = if apart < 90.0 { 1.0 - RETURN_DEGREES / apart } else { 1.0 };
        let mut links = self.links.clone();
        chain::move_toward(&mut links, last, share);

        let length = chain::length(&self.links);
        let miss = descent.run(&mut links, self.goal.target, CONVERGED * length);
        let meets_goal = miss <= 0.1 * TOLERANCE * length;
        if meets_goal && greatest_turn(last, &links) <= JUMP_DEGREES { Some(links) } else { None }
    }
}

/// Carries the pose of the first of `frames` on through the others. Returns `None` if it gets
/// stuck.
fn carry_on(
    solutions: &[Option<Solution>],
    mut frames: impl Iterator<Item = usize>,
) -> Option<Vec<DetourFrame>> {
    let mut before = solutions[frames.next()?].as_ref()?;
    let mut detour: Vec<DetourFrame> = Vec::new();
    let mut descent = Descent::default();
    for index in frames {
        let Some(own) = &solutions[index] else { break };
        let last = detour.last().map_or(&before.links, |frame| &frame.links);
        let has_rejoined = greatest_turn(last, &own.links) <= 2.0 * RETURN_DEGREES;
        if has_rejoined || !own.goal_is_near(before) {
            break;
        }
        let links = own.continued_from(last, &mut descent)?;
        detour.push(DetourFrame { index, links });
        before = own;
    }
    Some(detour)
}

/// The shorter detour round a jump into the frame `index`: forward from the frame before it, or
/// backward from that frame. It is empty if both get stuck.
fn shorter_detour(solutions: &[Option<Solution>], index: usize) -> Vec<DetourFrame> {
    let forward = carry_on(solutions, index - 1..solutions.len());
    let backward = carry_on(solutions, (0..=index).rev());
    match (forward, backward) {
        (Some(forward), Some(backward)) if backward.len() < forward.len() => backward,
        (Some(detour), _) | (None, Some(detour)) => detour,
        (None, None) => Vec::new(),
    }
}

/// The poses to use in place of some of `solutions`, by their indices. There is a solution for each
/// frame, or `None` where the chain was not solved.
pub fn detours(mut solutions: Vec<Option<Solution>>) -> BTreeMap<usize, Vec<Link>> {
    let mut detours = BTreeMap::new();
    let mut jumps = 0;
    for index in 1..solutions.len() {
        let [Some(before), Some(after)] = &solutions[index - 1..=index] else { continue };
        if !after.jumps_from(before) {
            continue;
        }
        for frame in shorter_detour(&solutions, index) {
            if let Some(solution) = &mut solutions[frame.index] {
                solution.links.clone_from(&frame.links);
            }
            detours.insert(frame.index, frame.links);
        }

        jumps += 1;
        if jumps == MOST_JUMPS {
            break;
        }
    }
    detours
}
