//! What happens where two bodies touch: their friction, their bounce, and the impacts to record.

use std::sync::{Mutex, PoisonError};

use glam::DVec3;
use rapier3d_f64::prelude::{
    Collider, ColliderSet, CollisionEvent, ContactModificationContext, ContactPair, EventHandler,
    IntegrationParameters, PhysicsHooks, RigidBodySet, SoftBodySet, SoftBodyTearEvent,
};

use super::body::Kinematics;
use super::setup::WorldSetup;
use super::vectors::from_rapier;

/// The index of a collider's body. A collider holds that plus one, since 0 is rapier's default.
pub fn body_of(collider: &Collider) -> Option<usize> {
    (collider.user_data as usize).checked_sub(1)
}

/// Bodies that meet more slowly than this are only resting on each other.
pub fn least_impact_speed(parameters: &IntegrationParameters, gravity: DVec3) -> f64 {
    (3.0 * gravity.length() * parameters.dt).max(0.05 * parameters.length_unit)
}

/// A friction or a bounce that only one body states holds for both. If both state it, the lower does.
pub struct StatedMaterials<'a>(pub &'a WorldSetup);

impl PhysicsHooks for StatedMaterials<'_> {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext<'_>) {
        let bodies = [context.collider1, context.collider2]
            .map(|handle| body_of(&context.colliders[handle]));
        let options = bodies.into_iter().flatten().map(|body| self.0.bodies[body].options);
        let Some(contacts) = context.rigid_mut() else { return };
        if let Some(friction) =
            options.clone().filter_map(|options| options.friction).reduce(f64::min)
        {
            *contacts.friction = friction;
        }
        if let Some(bounce) = options.filter_map(|options| options.bounce).reduce(f64::min) {
            *contacts.restitution = bounce;
        }
    }
}

/// A point at which two bodies pushed each other hard during a step.
pub struct Push {
    pub bodies: [usize; 2],
    /// The point, in the first body's space.
    point: DVec3,
    /// The direction from the first body to the second, in the world.
    normal: DVec3,
}

impl Push {
    /// How fast the two were closing at the point, if they moved as given. `start` is where they were
    /// as the step began.
    pub fn closing_speed(&self, start: [&Kinematics; 2], moving: [&Kinematics; 2]) -> f64 {
        let first_arm = start[0].pose.rotation * self.point;
        let second_arm = start[0].pose.position + first_arm - start[1].pose.position;
        (moving[0].velocity_at(first_arm) - moving[1].velocity_at(second_arm)).dot(self.normal)
    }
}

/// Collects the pushes of one step.
#[derive(Default)]
pub struct Pushes(Mutex<Vec<Push>>);

impl Pushes {
    pub fn into_list(self) -> Vec<Push> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl EventHandler for Pushes {
    fn handle_contact_force_event(
        &self,
        _: f64,
        _: &RigidBodySet,
        colliders: &ColliderSet,
        pair: &ContactPair,
        _: f64,
    ) {
        let first = &colliders[pair.collider1];
        let (Some(one), Some(other)) = (body_of(first), body_of(&colliders[pair.collider2])) else {
            return;
        };
        let Some(to_body) = first.position_wrt_parent() else { return };
        let mut pushes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for manifold in pair.solver_manifolds() {
            let hardest =
                manifold.points.iter().max_by(|a, b| a.data.impulse.total_cmp(&b.data.impulse));
            if let Some(contact) = hardest {
                let point = from_rapier(to_body * contact.local_p1);
                pushes.push(Push {
                    bodies: [one, other],
                    point,
                    normal: from_rapier(manifold.data.normal),
                });
            }
        }
    }

    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
