//! One body in rapier's world.

use glam::DVec3;
use rapier3d_f64::prelude::{
    ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderHandle, PhysicsWorld,
    RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
};

use super::collider::BodyShape;
use super::contacts::{Owner, least_impact_speed};
use super::settling::{LEAST_SLEEP_SPEED, Settling};
use super::setup::{BodyPose, BodySetup, Role, WorldSetup};
use super::vectors::{from_rapier, rapier_pose, rotation_of, to_rapier};
use crate::math::short_turn;

/// The density of wood, in kilograms a cubic metre.
const DENSITY: f64 = 500.0;

const FRICTION: f64 = 0.5;

/// A ball that did not bounce would look wrong, and so would a crate that did.
const BALL_BOUNCE: f64 = 0.5;
const OTHER_BOUNCE: f64 = 0.1;

/// A driven body whose speed grows this many times in one step has jumped.
const JUMP_FACTOR: f64 = 20.0;

pub struct Body {
    pub handle: RigidBodyHandle,
    pub collider: ColliderHandle,
    /// The shortest side of the box around it.
    pub thickness: f64,
    pub is_free: bool,
    /// A body that may be slow without being at rest has none, such as a pendulum at its highest.
    pub settling: Option<Settling>,
    pub now: Kinematics,
    /// While it is driven, how it moved in the step before.
    earlier: Kinematics,
}

#[derive(Clone, Copy, Debug)]
pub struct Kinematics {
    pub pose: BodyPose,
    pub velocity: DVec3,
    /// Its axis times its rate, in radians a second.
    pub spin: DVec3,
}

impl Kinematics {
    /// The velocity of the point that is `arm` from the centre of mass.
    pub fn velocity_at(&self, arm: DVec3) -> DVec3 {
        self.velocity + self.spin.cross(arm)
    }
}

impl Body {
    /// Adds the body with this index to the world. Even one that is free from the start is driven until
    /// [`Self::free`].
    pub fn insert(
        index: usize,
        shape: &BodyShape,
        setup: &WorldSetup,
        world: &mut PhysicsWorld,
    ) -> Self {
        let own = &setup.bodies[index];
        let options = &own.options;
        let pose = own.pose_under(&own.start);
        let kind = match own.role {
            Role::Fixed => RigidBodyType::Fixed,
            Role::Driven | Role::FreeFrom(_) => RigidBodyType::KinematicPositionBased,
        };
        let mut body = RigidBodyBuilder::new(kind)
            .pose(rapier_pose(pose.position, pose.rotation))
            .linear_damping(options.damping)
            .angular_damping(options.damping)
            .build();
        body.activation_mut().normalized_linear_threshold = LEAST_SLEEP_SPEED;

        let metre = setup.metre();
        let volume = shape.volume();
        let mass = options.mass.unwrap_or(DENSITY * volume / (metre * metre * metre));
        let mut collider = shape
            .collider(if volume > 0.0 { mass / volume } else { 0.0 })
            .friction(options.friction.unwrap_or(FRICTION))
            .restitution(if shape.is_ball() { BALL_BOUNCE } else { OTHER_BOUNCE })
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .user_data(Owner::Body(index).to_user_data());
        if options.friction.is_some() || options.bounce.is_some() {
            collider = collider.active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS);
        }
        if own.role.is_ever_free() {
            // An impact off the centre turns the body more than it slows it, and so takes less force.
            let speed = least_impact_speed(&world.integration_parameters, setup.gravity);
            let force = 0.25 * mass * speed / setup.stepping.seconds;
            collider = collider
                .active_events(ActiveEvents::CONTACT_FORCE_EVENTS)
                .contact_force_event_threshold(force);
        }

        let (handle, collider) = world.insert(body, collider);
        let thickness = shape.size().map_or(f64::INFINITY, DVec3::min_element);
        let now = Kinematics { pose, velocity: DVec3::ZERO, spin: DVec3::ZERO };
        let has_weight = setup.gravity != DVec3::ZERO;
        let settling =
            if has_weight { Some(Settling::new(pose, shape.is_irregular())) } else { None };
        Self { handle, collider, thickness, is_free: false, settling, now, earlier: now }
    }

    /// Has a driven body reach a pose by the end of the next step.
    pub fn drive_to(&mut self, pose: BodyPose, world: &mut PhysicsWorld) {
        let seconds = world.integration_parameters.dt;
        let last = self.now.pose;
        self.earlier = self.now;
        self.now = Kinematics {
            pose,
            velocity: (pose.position - last.position) / seconds,
            spin: short_turn(last.rotation, pose.rotation) / seconds,
        };
        // A pose that is set again would keep all that lies on the body awake.
        if pose != last {
            world.bodies[self.handle]
                .set_next_kinematic_position(rapier_pose(pose.position, pose.rotation));
        }
    }

    /// Lets a driven body go, with the speed that it had.
    pub fn free(&mut self, setup: &BodySetup, world: &mut PhysicsWorld) {
        self.is_free = true;
        // An animation that jumps to a new place just then has no speed to pass on.
        if self.now.velocity.length() > JUMP_FACTOR * self.earlier.velocity.length() {
            self.now.velocity = self.earlier.velocity;
        }
        if self.now.spin.length() > JUMP_FACTOR * self.earlier.spin.length() {
            self.now.spin = self.earlier.spin;
        }
        self.now.velocity += setup.options.velocity;
        self.now.spin += setup.options.spin.map(f64::to_radians);
        let body = &mut world.bodies[self.handle];
        body.set_body_type(RigidBodyType::Dynamic, true);
        body.set_linvel(to_rapier(self.now.velocity), true);
        body.set_angvel(to_rapier(self.now.spin), true);
    }

    /// Takes a free body's new state from the world.
    pub fn read(&mut self, world: &PhysicsWorld) {
        let body = &world.bodies[self.handle];
        self.now = Kinematics {
            pose: BodyPose {
                position: from_rapier(body.translation()),
                rotation: rotation_of(body.position()),
            },
            velocity: from_rapier(body.linvel()),
            spin: from_rapier(body.angvel()),
        };
    }

    /// rapier keeps every body from passing through fixed ones. For moving ones that costs more, so it
    /// is asked for only while this body is fast enough to need it.
    pub fn guard_against_tunnelling(&self, world: &mut PhysicsWorld) {
        let travel = self.now.velocity.length() * world.integration_parameters.dt;
        let is_fast = travel > self.thickness / 2.0;
        if world.bodies[self.handle].is_ccd_enabled() != is_fast {
            world.bodies[self.handle].enable_ccd(is_fast);
        }
    }

    pub fn settle(&mut self, world: &mut PhysicsWorld) {
        if let Some(settling) = &mut self.settling {
            settling.apply(self.handle, &self.now, world);
        }
    }

    /// Damping slows a body toward the speed of the air, and not toward rest. The force stays until
    /// the next call, but only a free body takes it.
    pub fn blow(&self, wind: DVec3, world: &mut PhysicsWorld) {
        let damping = world.bodies[self.handle].linear_damping();
        if damping > 0.0 {
            let mass = world.colliders[self.collider].mass();
            let body = &mut world.bodies[self.handle];
            body.reset_forces(true);
            body.add_force(to_rapier(wind * damping * mass), true);
        }
    }
}
