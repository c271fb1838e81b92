//! The record of a simulated world, which can be sampled at any time.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::setup::{BodyPose, BodySetup};
use super::soft::{SoftForm, SoftShape};
use super::stepping::Stepping;
use crate::math::{Transform, slerp};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorldMotion {
    pub stepping: Stepping,
    pub bodies: Vec<BodyMotion>,
    pub soft_bodies: Vec<SoftMotion>,
    pub incidents: Vec<Incident>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BodyMotion {
    /// The centre of mass, in the shape's space.
    center: DVec3,
    scale: f64,
    /// The step from which this record places the body. Until then its script does.
    pub(super) takes_over_at: Option<usize>,
    /// Its state at the first step, and at each step that changed it.
    pub(super) states: Vec<BodyState>,
    /// These are in order of time.
    pub impacts: Vec<Impact>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BodyState {
    pub step: usize,
    pub pose: BodyPose,
    pub velocity: DVec3,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Impact {
    /// The step by the end of which the two had met.
    pub step: usize,
    /// How fast they were closing on each other.
    pub speed: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SoftMotion {
    pub(super) form: SoftForm,
    /// Its particles at the first step, and at each step that moved them.
    pub(super) states: Vec<SoftState>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SoftState {
    pub step: usize,
    pub points: Vec<DVec3>,
}

/// Something in a simulation that its author is unlikely to want. Bodies are given by their indices.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Incident {
    /// A body was freed inside another.
    Overlap { body: usize, other: usize },
    /// A body passed below everything at this step, and fell on.
    Fall { body: usize, step: usize },
}

impl WorldMotion {
    /// The transform from a body's shape space to the world, unless its script places it then.
    pub fn transform(&self, body: usize, time: f64) -> Option<Transform> {
        let motion = &self.bodies[body];
        let point = self.stepping.point_at(time);
        if point.step < motion.takes_over_at? {
            return None;
        }
        let before = motion.state_at(point.step).pose;
        let after = motion.state_at(point.step + 1).pose;
        let rotation = slerp(before.rotation, after.rotation, point.share);
        let position = before.position + (after.position - before.position) * point.share;
        let translation = position - rotation * motion.center * motion.scale;
        Some(Transform { scale: motion.scale, rotation, translation })
    }

    pub fn velocity(&self, body: usize, time: f64) -> DVec3 {
        let motion = &self.bodies[body];
        let point = self.stepping.point_at(time);
        let before = motion.state_at(point.step).velocity;
        before + (motion.state_at(point.step + 1).velocity - before) * point.share
    }

    pub fn soft_shape(&self, soft_body: usize, time: f64) -> SoftShape {
        let motion = &self.soft_bodies[soft_body];
        let point = self.stepping.point_at(time);
        let before = &motion.state_at(point.step).points;
        let after = &motion.state_at(point.step + 1).points;
        let points = before
            .iter()
            .zip(after)
            .map(|(&before, &after)| before + (after - before) * point.share);
        SoftShape { form: motion.form, points: points.collect() }
    }

    /// A body's impacts, in order of time.
    pub fn impacts(&self, body: usize) -> &[Impact] {
        &self.bodies[body].impacts
    }

    /// The speed of a body's hardest impact after one time and up to another, or 0.
    pub fn hardest_impact(&self, body: usize, after: f64, until: f64) -> f64 {
        let motion = &self.bodies[body];
        let first = motion.impact_count_by(self.stepping.point_at(after).step);
        let end = motion.impact_count_by(self.stepping.point_at(until).step);
        motion.impacts[first..end].iter().map(|impact| impact.speed).fold(0.0, f64::max)
    }
}

impl BodyMotion {
    pub(super) fn new(setup: &BodySetup) -> Self {
        let first =
            BodyState { step: 0, pose: setup.pose_under(&setup.start), velocity: DVec3::ZERO };
        Self {
            center: setup.center,
            scale: setup.start.scale,
            takes_over_at: None,
            states: vec![first],
            impacts: Vec::new(),
        }
    }

    fn state_at(&self, step: usize) -> &BodyState {
        &self.states[self.states.partition_point(|state| state.step <= step) - 1]
    }

    /// How many impacts it has had by the end of a step.
    fn impact_count_by(&self, step: usize) -> usize {
        self.impacts.partition_point(|impact| impact.step <= step)
    }

    /// Adds a state that is no earlier than the others, unless nothing has changed.
    pub(super) fn record(&mut self, state: BodyState) {
        let last = &self.states[self.states.len() - 1];
        if last.pose != state.pose || last.velocity != state.velocity {
            self.states.push(state);
        }
    }
}

impl SoftMotion {
    fn state_at(&self, step: usize) -> &SoftState {
        &self.states[self.states.partition_point(|state| state.step <= step) - 1]
    }

    pub(super) fn record(&mut self, state: SoftState) {
        if self.states.last().is_none_or(|last| last.points != state.points) {
            self.states.push(state);
        }
    }
}
