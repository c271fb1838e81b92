//! Moves a VRM's spring bones by the rule in its specification.

use glam::{DAffine3, DVec3};

use super::sway::{BonePlace, SwaySolver};
use crate::model::{Capsule, Model, SpringBone};

/// The length of a last bone, in the file's units.
const LAST_BONE_LENGTH: f64 = 0.07;

pub struct SpringBoneSolver<'a> {
    model: &'a Model,
    /// The transform from each node to the world at this step, with no sway.
    nodes_to_world: Vec<DAffine3>,
    /// Each bone's tail at the last step and at the one before, in the space of its `center`.
    tails: Vec<Option<[DVec3; 2]>>,
}

impl<'a> SpringBoneSolver<'a> {
    /// The rule's result depends on its rate, and models are tuned at this one.
    pub const RATE: f64 = 60.0;

    pub fn new(model: &'a Model) -> Self {
        Self { model, nodes_to_world: Vec::new(), tails: vec![None; model.spring_bones.len()] }
    }

    /// Takes the model's pose for the next step, and gives the head and the tail of each bone.
    pub fn pose(&mut self, nodes_to_world: Vec<DAffine3>) -> Vec<[DVec3; 2]> {
        self.nodes_to_world = nodes_to_world;
        self.model.spring_bones.iter().map(|bone| self.ends_of(bone)).collect()
    }

    fn ends_of(&self, bone: &SpringBone) -> [DVec3; 2] {
        let head = self.nodes_to_world[bone.node].translation;
        if let Some(tail) = bone.tail {
            return [head, self.nodes_to_world[tail].translation];
        }
        let parent = self.model.skeleton.joints[bone.node].parent.unwrap_or(bone.node);
        let onward = (head - self.nodes_to_world[parent].translation).normalize_or_zero();
        [head, head + onward * LAST_BONE_LENGTH * self.unit_at(bone.node)]
    }

    /// The length in the world of one of the file's units, at a node.
    fn unit_at(&self, node: usize) -> f64 {
        self.nodes_to_world[node].matrix3.x_axis.length()
    }

    /// The nearest point to `tail` at which a ball of this radius is outside a capsule.
    fn push_out(&self, tail: DVec3, radius: f64, capsule: &Capsule) -> DVec3 {
        let [start, end] =
            capsule.ends.map(|end| self.nodes_to_world[capsule.node].transform_point3(end));
        let direction = (end - start).normalize_or_zero();
        let nearest =
            start + direction * (tail - start).dot(direction).clamp(0.0, start.distance(end));
        let clearance = radius + capsule.radius * self.unit_at(capsule.node);
        if tail.distance(nearest) >= clearance {
            return tail;
        }
        nearest + (tail - nearest).normalize_or_zero() * clearance
    }
}

impl SwaySolver for SpringBoneSolver<'_> {
    fn direction(&mut self, index: usize, _: BonePlace, carried: BonePlace) -> DVec3 {
        let bone = &self.model.spring_bones[index];
        let unit = self.unit_at(bone.node);
        let to_world = bone.center.map_or(DAffine3::IDENTITY, |node| self.nodes_to_world[node]);
        let [last, before_last] = match self.tails[index] {
            Some(tails) => tails.map(|tail| to_world.transform_point3(tail)),
            None => [carried.tail; 2],
        };

        let posed = carried.tail - carried.head;
        let pull = posed.normalize_or_zero() * bone.stiffness + bone.gravity;
        let free = last + (last - before_last) * (1.0 - bone.drag) + pull * unit / Self::RATE;
        let mut tail = at_own_length(free, carried);
        for capsule in bone.colliders.iter() {
            tail = at_own_length(self.push_out(tail, bone.radius * unit, capsule), carried);
        }

        let tails = [tail, last].map(|point| to_world.inverse().transform_point3(point));
        // A `center` that is scaled to nothing has no space to keep the tails in.
        self.tails[index] = if tails[0].is_finite() { Some(tails) } else { None };
        tail - carried.head
    }
}

fn at_own_length(tail: DVec3, bone: BonePlace) -> DVec3 {
    bone.head + (tail - bone.head).normalize_or_zero() * bone.head.distance(bone.tail)
}
