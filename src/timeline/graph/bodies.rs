//! The names of what a simulation knows of a body, such as `Ball.velocity`.

use super::Graph;
use crate::formula::{Expression, Term};
use crate::rig::BoneId;
use crate::script::Name;
use crate::timeline::ids::{BodyId, TrackId};
use crate::timeline::query::{BodyToken, Entity, Probe, Quantity, Query, split_part};

impl Graph {
    /// What a suffix such as `position` or `velocity.y` asks of a bone that is a body.
    pub(super) fn body_query(&self, bone: BoneId, suffix: &str) -> Option<Query> {
        let (name, part) = split_part(suffix)?;
        let token = BodyToken::ALL.into_iter().find(|token| token.name() == name)?;
        Some(Query::Value(Probe { quantity: Quantity::Body(self.bones[bone].body?, token), part }))
    }

    pub fn body_named(&self, name: &str) -> Option<BodyId> {
        let &Entity::Bone(bone) = self.names.get(name)? else { return None };
        self.bones[bone].body
    }

    /// A point as it is written, except that a body's name alone stands for its position.
    pub(in crate::timeline) fn with_body_as_point(&self, point: &Expression) -> Expression {
        let mut point = point.clone();
        if let [term] = &mut point.terms[..]
            && let Term::Name(name) = &mut term.value
            && self.body_named(name).is_some()
        {
            name.push_str(".position");
        }
        point
    }

    /// Whether there is anything for rapier to simulate.
    pub(in crate::timeline) fn has_world(&self) -> bool {
        !self.bodies.is_empty() || !self.soft_bodies.is_empty()
    }

    /// The name that stands for the whole simulation in a message. There must be a world.
    pub(in crate::timeline) fn first_simulated(&self) -> &Name {
        self.bodies.first().map_or_else(|| &self.soft_bodies[0].name, |body| &body.name)
    }

    /// The tracks that the simulation reads at every step.
    pub(in crate::timeline) fn world_tracks(&self) -> impl Iterator<Item = TrackId> {
        let motors = self.world.joints.iter().filter_map(|joint| joint.motor);
        let handles = self.soft_bodies.iter().flat_map(|soft| soft.handles.iter().copied());
        self.world.wind.into_iter().chain(motors).chain(handles)
    }
}
