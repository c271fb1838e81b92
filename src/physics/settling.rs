//! Brings a body to rest, so that its frames become identical.
//!
//! Nothing in rapier resists rolling, so an egg would rock for ever. And a hull with many small faces
//! trembles too much for rapier to let it sleep. Speeds here are in the world's lengths a second.

use std::f64::consts::TAU;

use rapier3d_f64::prelude::{PhysicsWorld, RigidBodyHandle};

use super::body::Kinematics;
use super::setup::BodyPose;
use crate::math::short_turn;

/// Any body goes to sleep if it stays below this speed.
pub const LEAST_SLEEP_SPEED: f64 = 3e-4;

/// A body that has gone nowhere for a while goes to sleep below this speed.
const TREMBLING_SLEEP_SPEED: f64 = 1.0;

/// A body has gone nowhere if it has kept within this many of the world's lengths for these seconds.
const TREMBLE: f64 = 0.02;
const TREMBLING_SECONDS: f64 = 0.5;

/// A hull that is slower than this has its spin damped at this rate.
const ROCKING_SPEED: f64 = 0.3;
const ROCKING_DAMPING: f64 = 4.0;

pub struct Settling {
    /// The pose that the body has kept near, and for how long.
    anchor: BodyPose,
    seconds: f64,
    may_rock: bool,
}

impl Settling {
    pub fn new(anchor: BodyPose, may_rock: bool) -> Self {
        Self { anchor, seconds: 0.0, may_rock }
    }

    /// Sets how the body sleeps and is damped for the next step.
    pub fn apply(&mut self, handle: RigidBodyHandle, now: &Kinematics, world: &mut PhysicsWorld) {
        let body = &world.bodies[handle];
        if body.is_sleeping() {
            return;
        }
        let length = world.integration_parameters.length_unit;
        let shift = now.pose.position.distance(self.anchor.position) / length;
        let turn = short_turn(self.anchor.rotation, now.pose.rotation).length();
        self.seconds += world.integration_parameters.dt;
        if shift + turn / 4.0 > TREMBLE {
            *self = Self::new(now.pose, self.may_rock);
        }
        let sleep_speed = if self.seconds > TREMBLING_SECONDS {
            TREMBLING_SLEEP_SPEED
        } else {
            LEAST_SLEEP_SPEED
        };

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
}
