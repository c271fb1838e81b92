//! What happens where two bodies touch: their friction, their bounce, and the impacts to record.

use std::sync::{Mutex, PoisonError};

use glam::DVec3;
use rapier3d_f64::prelude::{
    Collider, ColliderSet, CollisionEvent, ContactModificationContext, ContactPair, EventHandler,
    IntegrationParameters, PairFilterContext, PhysicsHooks, RigidBodySet, SoftBodySet,
    SoftBodyTearEvent, SolverFlags,
};

use super::body::Kinematics;
use super::setup::WorldSetup;
use super::vectors::from_rapier;

/// What a collider belongs to, by its index.
#[derive(Clone, Copy, Debug)]
pub enum Owner {
    Body(usize),
    SoftBody(usize),
}

impl Owner {
    /// The number that rapier keeps for it. The lowest bit says which kind it is.
    pub fn to_user_data(self) -> u128 {
        match self {
            Self::Body(index) => 2 * index as u128,
            Self::SoftBody(index) => 2 * index as u128 + 1,
        }
    }

    fn of(collider: &Collider) -> Self {
        let index = (collider.user_data / 2) as usize;
        if collider.user_data.is_multiple_of(2) { Self::Body(index) } else { Self::SoftBody(index) }
    }
}

/// The index of a collider's body, unless it belongs to a rope or a cloth.
pub fn body_of(collider: &Collider) -> Option<usize> {
    match Owner::of(collider) {
        Owner::Body(index) => Some(index),
        Owner::SoftBody(_) => None,
    }
}

/// Bodies that meet more slowly than this are only resting on each other.
pub fn least_impact_speed(parameters: &IntegrationParameters, gravity: DVec3) -> f64 {
    (3.0 * gravity.length() * parameters.dt).max(0.05 * parameters.length_unit)
}

/// kf's own rules for pairs of things that touch.
pub struct ContactRules<'a>(pub &'a WorldSetup);

impl ContactRules<'_> {
    /// A rope starts inside a body that it is tied to, so it passes through that one. And a pin would
    /// push the body that it follows ever onward.
    fn passes_through(&self, soft: usize, body: usize) -> bool {
        self.0.soft_bodies[soft].is_tied_to(body) || self.0.carriers[soft].contains(&body)
    }
}

impl PhysicsHooks for ContactRules<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let first = Owner::of(&context.colliders[context.collider1]);
        let second = Owner::of(&context.colliders[context.collider2]);
        let is_ignored = match (first, second) {
            (Owner::Body(body), Owner::SoftBody(soft))
            | (Owner::SoftBody(soft), Owner::Body(body)) => self.passes_through(soft, body),
            _ => false,
        };
        if is_ignored { None } else { Some(SolverFlags::default()) }
    }

    /// A friction or a bounce that only one body states holds for both. If both state it, the lower does.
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
        let Some(one) = body_of(first) else { return };
        let Some(other) = body_of(&colliders[pair.collider2]) else { return };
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
