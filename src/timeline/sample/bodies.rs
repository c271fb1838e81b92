//! Places the bones that are bodies, and reads what their simulation says.

use super::Sample;
use crate::math::{Transform, Value};
use crate::physics::SoftShape;
use crate::timeline::baked_tables::BakedTables;
use crate::timeline::body::BodyReading;
use crate::timeline::ids::{BodyId, SoftBodyId};
use crate::timeline::query::BodyToken;

impl Sample<'_> {
    /// Where the simulation has a body's bone, once it has taken the body over.
    pub(super) fn simulated_world(&self, id: BodyId, tables: &BakedTables) -> Option<Transform> {
        let graph = &self.timeline.graph;
        let to_world = tables.world.as_ref()?.motion.transform(id.index(), self.time)?;
        Some(to_world.after(&graph.bones[graph.bodies[id].bone].rest))
    }

    /// Where its own channels and then its MOVE lines put a body's bone.
    pub(super) fn moved_world(&mut self, id: BodyId) -> Transform {
        let body = &self.timeline.graph.bodies[id];
        self.figures.place(body.bone);
        let moved = body.movement.transform(&self.values).after(&self.figures.world(body.bone));
        match body.movement.carrier {
            Some(carrier) => self.deformation(carrier).after(&moved),
            None => moved,
        }
    }

    pub(super) fn read_body(&mut self, id: BodyId, tables: &BakedTables) {
        let timing = &self.timeline.timing;
        let frame_before = self.time - timing.script_fps / timing.fps;
        self.bodies[id] = match &tables.world {
            Some(world) => BodyReading {
                velocity: world.motion.velocity(id.index(), self.time),
                impact: world.motion.hardest_impact(id.index(), frame_before, self.time),
            },
            None => BodyReading::default(),
        };
    }

    pub(super) fn body_value(&self, id: BodyId, token: BodyToken) -> Value {
        match token {
            BodyToken::Position => Value::from_vec3(
                self.body_transform(id).point(self.timeline.graph.bodies[id].center),
            ),
            BodyToken::Velocity => Value::from_vec3(self.bodies[id].velocity),
            BodyToken::Impact => Value::number(self.bodies[id].impact),
        }
    }

    /// A rope or a cloth, unless it has not been simulated.
    pub fn soft_shape(&self, id: SoftBodyId) -> Option<SoftShape> {
        Some(self.timeline.baked.world.as_ref()?.motion.soft_shape(id.index(), self.time))
    }

    /// The transform from the space of a body's shape to the world.
    pub fn body_transform(&self, id: BodyId) -> Transform {
        let graph = &self.timeline.graph;
        let body = &graph.bodies[id];
        let deformation = self.deformation(body.bone);
        match graph.player_carried_by(body.bone) {
            Some(player) if body.walks => deformation.after(&player.stance_transform(self.time)),
            _ => deformation,
        }
    }
}
