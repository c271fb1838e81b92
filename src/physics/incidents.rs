//! Finds the bodies that start inside each other, and those that fall out of the world.

use glam::DVec3;
use rapier3d_f64::prelude::{ContactPair, PhysicsWorld};

use super::body::Body;
use super::contacts::body_of;
use super::motion::{Incident, WorldMotion};
use super::vectors::{from_rapier, rotation_of};

/// Bodies overlap if they are deeper in each other than this share of the thinner.
const DEEPEST_TOUCH: f64 = 0.05;

/// A body has left the world once it is this many of the world's lengths below all that started there.
const LONGEST_DROP: f64 = 10.0;

/// The overlaps of the bodies that have just been `freed`, which must be in order.
pub fn overlaps(freed: &[usize], bodies: &[Body], world: &PhysicsWorld) -> Vec<Incident> {
    let mut incidents = Vec::new();
    for &body in freed {
        for pair in world.contact_pairs_with(bodies[body].collider) {
            let mut both = [pair.collider1, pair.collider2]
                .into_iter()
                .filter_map(|handle| body_of(&world.colliders[handle]));
            let Some(other) = both.find(|&other| other != body) else { continue };
            let is_listed_later = other > body && freed.binary_search(&other).is_ok();
            // A wall may be as thin as paper.
            let mut thickness = bodies[body].thickness;
            if bodies[other].is_free {
                thickness = thickness.min(bodies[other].thickness);
            }
            let depth = pair.find_deepest_contact().map_or(0.0, |(_, contact)| -contact.dist);
            if depth > DEEPEST_TOUCH * thickness && !is_listed_later {
                incidents.push(Incident::Overlap { body, other });
            }
        }
    }
    incidents
}

/// How far along `down` a body must go to leave a world that has not yet moved. Nothing gets past a
/// plane that faces upward.
pub fn bottom_of(world: &PhysicsWorld, down: DVec3) -> f64 {
    let mut bottom = f64::NEG_INFINITY;
    for (_, collider) in world.all_colliders() {
        if let Some(plane) = collider.shape().as_halfspace() {
            if (rotation_of(collider.position()) * from_rapier(plane.normal)).dot(down) < -1e-6 {
                return f64::INFINITY;
            }
            continue;
        }
        for corner in collider.compute_aabb().vertices() {
            bottom = bottom.max(from_rapier(corner).dot(down));
        }
    }
    bottom + LONGEST_DROP * world.integration_parameters.length_unit
}

/// The bodies that end beyond the `bottom`, with nothing to hold them.
pub fn falls(
    bottom: f64,
    bodies: &[Body],
    world: &PhysicsWorld,
    motion: &WorldMotion,
) -> Vec<Incident> {
    let down = from_rapier(world.gravity).normalize_or_zero();
    let mut incidents = Vec::new();
    for (index, body) in bodies.iter().enumerate() {
        let is_held = world.impulse_joints_with(body.handle).next().is_some()
            || world.contact_pairs_with(body.collider).any(ContactPair::has_any_active_contact);
        if !body.is_free || is_held || body.now.velocity.dot(down) <= 0.0 {
            continue;
        }
        let mut states = motion.bodies[index].states.iter();
        if let Some(state) = states.find(|state| state.pose.position.dot(down) > bottom) {
            incidents.push(Incident::Fall { body: index, step: state.step });
        }
    }
    incidents
}
