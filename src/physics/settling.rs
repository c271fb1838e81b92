//! Brings a body to rest, so that its frames become identical.
//!
//! Nothing in rapier resists rolling, so an egg would rock for ever. And a hull with many small faces
//! trembles too much for rapier to let it sleep. Speeds here are in the world's lengths a second.

use std::f64::consts::TAU;

use rapier3d_f64::prelude::{ContactPair, PhysicsWorld, RigidBodyHandle};

use super::body::Kinematics;
use super::setup::BodyPose;
use crate::math::short_turn;

/// Any body goes to sleep if it stays below this speed.
pub const LEAST_SLEEP_SPEED: f64 = 3e-4;

/// A body that only trembles goes to sleep below this speed.
const TREMBLING_SLEEP_SPEED: f64 = 1.0;

/// A body trembles if it goes to and fro within this many of the world's lengths for these seconds.
const TREMBLE: f64 = 0.02;
const TREMBLING_SECONDS: f64 = 0.5;

/// A turn counts as the distance that a point moves which is this far from the centre.
const TURN_RADIUS: f64 = 0.25;

/// A hull that is slower than this has its spin damped at this rate.
const ROCKING_SPEED: f64 = 0.3;
const ROCKING_DAMPING: f64 = 4.0;

pub struct Settling {
    may_rock: bool,
    is_trembling: bool,
    /// The pose in which the body was last judged, and the seconds and the path since then.
    anchor: BodyPose,
    seconds: f64,
    path_length: f64,
}

impl Settling {
    pub fn new(anchor: BodyPose, may_rock: bool) -> Self {
        Self { may_rock, is_trembling: false, anchor, seconds: 0.0, path_length: 0.0 }
    }

    /// Sets how the body sleeps and is damped for the next step.
    pub fn apply(&mut self, handle: RigidBodyHandle, now: &Kinematics, world: &mut PhysicsWorld) {
        let body = &world.bodies[handle];
        if body.is_sleeping() {
            return;
        }
        self.judge_trembling(handle, now, world);
        let sleep_speed = if self.is_trembling { TREMBLING_SLEEP_SPEED } else { LEAST_SLEEP_SPEED };

        let length = world.integration_parameters.length_unit;
        // A top stays on one spot, but is not slow.
        let is_slow = now.velocity.length() < ROCKING_SPEED * length && now.spin.length() < TAU;
        let damping =
            body.linear_damping() + if self.may_rock && is_slow { ROCKING_DAMPING } else { 0.0 };

        // rapier does more work for each body that has been touched.
        if body.activation().normalized_linear_threshold != sleep_speed
            || body.angular_damping() != damping
        {
            let body = &mut world.bodies[handle];
            body.activation_mut().normalized_linear_threshold = sleep_speed;
            body.set_angular_damping(damping);
        }
    }

    fn judge_trembling(&mut self, handle: RigidBodyHandle, now: &Kinematics, world: &PhysicsWorld) {
        let length = world.integration_parameters.length_unit;
        let speed = now.velocity.length() / length + TURN_RADIUS * now.spin.length();
        self.seconds += world.integration_parameters.dt;
        self.path_length += speed * world.integration_parameters.dt;

        let shift = now.pose.position.distance(self.anchor.position) / length;
        let turn = short_turn(self.anchor.rotation, now.pose.rotation).length();
        let distance = shift + TURN_RADIUS * turn;
        if distance > TREMBLE {
            *self = Self::new(now.pose, self.may_rock);
        } else if self.seconds > TREMBLING_SECONDS {
            // A body that is starting to topple is slow too, but all of its path leads one way.
            let is_trembling = distance < self.path_length / 2.0 && touches_anything(handle, world);
            *self = Self { is_trembling, ..Self::new(now.pose, self.may_rock) };
        }
    }
}

fn touches_anything(body: RigidBodyHandle, world: &PhysicsWorld) -> bool {
    let collider = world.bodies[body].colliders()[0];
    world.contact_pairs_with(collider).any(ContactPair::has_any_active_contact)
}
