//! The names of what a simulation knows of a body, such as `Ball.velocity`.

use super::Graph;
use crate::math::part_index;
use crate::rig::BoneId;
use crate::script::Name;
use crate::timeline::ids::BodyId;
use crate::timeline::query::{BodyToken, Entity, Probe, Quantity, Query};

impl Graph {
    /// What a suffix such as `position` or `velocity.y` asks of a bone that is a body.
    pub(super) fn body_query(&self, bone: BoneId, suffix: &str) -> Option<Query> {
        let (name, part) = match suffix.split_once('.') {
            Some((name, part)) => (name, Some(part_index(part)?)),
            None => (suffix, None),
        };
        let token = BodyToken::ALL.into_iter().find(|token| token.name() == name)?;
        Some(Query::Value(Probe { quantity: Quantity::Body(self.bones[bone].body?, token), part }))
    }

    pub fn body_named(&self, name: &str) -> Option<BodyId> {
        let &Entity::Bone(bone) = self.names.get(name)? else { return None };
        self.bones[bone].body
    }

    /// Whether there is anything for rapier to simulate.
    pub(in crate::timeline) fn has_world(&self) -> bool {
        !self.bodies.is_empty()
    }

    /// The name that stands for the whole simulation in a message. There must be a world.
    pub(in crate::timeline) fn first_simulated(&self) -> &Name {
        &self.bodies[0].name
    }
}
