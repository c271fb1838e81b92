//! Joints between bodies, or between a body and the world.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use rapier3d_f64::math::Pose;
use rapier3d_f64::prelude::{
    GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, MassProperties, MotorModel,
    PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, RopeJointBuilder, SpringJointBuilder,
};

use super::spring::Spring;
use super::vectors::{from_rapier, rapier_pose, to_rapier};
use crate::math::rotation_between;

/// The rate at which a motor closes the gap to its speed, in shares of that gap a second.
const MOTOR_STRENGTH: f64 = 1e5;

/// How a joint lets its bodies move. An axis is in the world on the first frame, and has a length of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointKind {
    Weld,
    Hinge(DVec3),
    Slide(DVec3),
    Ball,
    /// Its two ends can be no farther apart than its length.
    Rope,
    /// Its two ends are drawn toward its length.
    Spring,
}

/// What a joint allows, apart from where it is.
#[derive(Clone, Copy, Debug)]
pub struct JointRule {
    pub kind: JointKind,
    /// How far it may turn in degrees, or slide, from where it starts.
    pub limit: Option<[f64; 2]>,
    /// What draws it back to its start, or to its length.
    pub spring: Option<Spring>,
    /// The length of a rope or a spring, unless that is the distance at which it starts.
    pub length: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct JointSetup {
    pub rule: JointRule,
    pub body: usize,
    /// The body that it is joined to, or `None` for the world.
    pub base: Option<usize>,
    /// Its point on the base and its point on the body, in the world on the first frame.
    pub points: [DVec3; 2],
}

pub struct Joint {
    handle: ImpulseJointHandle,
    kind: JointKind,
    motor_speed: Option<f64>,
}

impl JointKind {
    /// Whether it has two ends, and not one point.
    pub fn has_length(self) -> bool {
        matches!(self, Self::Rope | Self::Spring)
    }

    /// The ways in which it is free, as rapier names them when the joint's axis is x.
    fn free_axes(self) -> &'static [JointAxis] {
        match self {
            Self::Hinge(_) => &[JointAxis::AngX],
            Self::Slide(_) => &[JointAxis::LinX],
            Self::Ball => &[JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ],
            Self::Weld | Self::Rope | Self::Spring => &[],
        }
    }

    /// A turn in radians for one in degrees, or a slide as it is.
    fn in_rapier_units(self, amount: f64) -> f64 {
        if matches!(self, Self::Slide(_)) { amount } else { amount.to_radians() }
    }
}

impl Joint {
    /// With no `base`, the joint gets a fixed body of its own.
    pub fn insert(
        rule: &JointRule,
        points: [DVec3; 2],
        base: Option<RigidBodyHandle>,
        body: RigidBodyHandle,
        world: &mut PhysicsWorld,
    ) -> Self {
        let base = base.unwrap_or_else(|| world.insert_body(RigidBodyBuilder::fixed()));
        let rotation = match rule.kind {
            JointKind::Hinge(axis) | JointKind::Slide(axis) => {
                rotation_between(DVec3::X, axis, DVec3::Y)
            }
            _ => DQuat::IDENTITY,
        };
        let frame_in_body = frame_in(body, rapier_pose(points[1], rotation), world);
        let mut joint = if rule.kind.has_length() {
            distance_joint(rule, points)
        } else {
            let collider = &world.colliders[world.bodies[body].colliders()[0]];
            point_joint(rule, &collider.mass_properties().transform_by(&frame_in_body.inverse()))
        };
        joint.set_local_frame1(frame_in(base, rapier_pose(points[0], rotation), world));
        joint.set_local_frame2(frame_in_body);
        Self {
            handle: world.insert_impulse_joint(base, body, joint),
            kind: rule.kind,
            motor_speed: None,
        }
    }

    /// Has a hinge turn at some degrees a second, or a slide move at some units.
    pub fn run_motor(&mut self, speed: f64, world: &mut PhysicsWorld) {
        if self.motor_speed.replace(speed) != Some(speed)
            && let Some(joint) = world.impulse_joints.get_mut(self.handle, true)
            && let [axis] = *self.kind.free_axes()
        {
            joint.data.set_motor_velocity(axis, self.kind.in_rapier_units(speed), MOTOR_STRENGTH);
        }
    }
}

fn frame_in(body: RigidBodyHandle, frame: Pose, world: &PhysicsWorld) -> Pose {
    world.bodies[body].position().inverse() * frame
}

/// The two parts of such a joint often overlap, so they do not collide. `body` is in the joint's frame.
fn point_joint(rule: &JointRule, body: &MassProperties) -> GenericJoint {
    let mut locked = JointAxesMask::LOCKED_FIXED_AXES;
    for &axis in rule.kind.free_axes() {
        locked.remove(axis.into());
    }
    let mut joint = GenericJoint::new(locked);
    joint.set_contacts_enabled(false);
    for &axis in rule.kind.free_axes() {
        if let Some(limit) = rule.limit {
            joint.set_limits(axis, limit.map(|end| rule.kind.in_rapier_units(end)));
        }
        if let Some(spring) = rule.spring {
            let factor = inertia_factor(axis, body);
            joint.set_motor_position(
                axis,
                0.0,
                factor * stiffness_of(spring),
                factor * damping_of(spring),
            );
        }
    }
    joint
}

/// rapier scales a spring by the body's inertia about its own centre. This is how many times as great
/// its inertia about the joint is.
fn inertia_factor(axis: JointAxis, body: &MassProperties) -> f64 {
    let direction = match axis {
        JointAxis::AngX => DVec3::X,
        JointAxis::AngY => DVec3::Y,
        JointAxis::AngZ => DVec3::Z,
        JointAxis::LinX | JointAxis::LinY | JointAxis::LinZ => return 1.0,
    };
    let momentum = from_rapier(body.reconstruct_inertia_matrix() * to_rapier(direction));
    let own_inertia = momentum.dot(direction).max(f64::MIN_POSITIVE);
    let arm = from_rapier(body.local_com).cross(direction);
    1.0 + body.mass() * arm.length_squared() / own_inertia
}

fn distance_joint(rule: &JointRule, [one, other]: [DVec3; 2]) -> GenericJoint {
    let length = rule.length.unwrap_or(one.distance(other));
    match rule.spring {
        Some(spring) => SpringJointBuilder::new(length, stiffness_of(spring), damping_of(spring))
            .spring_model(MotorModel::AccelerationBased)
            .into(),
        None => RopeJointBuilder::new(length).into(),
    }
}

/// The acceleration for each unit of stretch, so that the frequency holds for any mass.
fn stiffness_of(spring: Spring) -> f64 {
    let rate = TAU * spring.frequency;
    rate * rate
}

fn damping_of(spring: Spring) -> f64 {
    2.0 * spring.damping * TAU * spring.frequency
}
