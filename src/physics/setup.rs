//! What a world of bodies is made of, and what drives it from outside.

use std::hash::Hash;
use std::ops::Range;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::joint::JointSetup;
use super::soft::SoftSetup;
use super::stepping::Stepping;
use crate::bake::KeyHasher;
use crate::math::Transform;
use crate::space::CollisionShape;

/// The acceleration of a fall on Earth, in metres a second squared.
pub const EARTH_GRAVITY: f64 = 9.81;

/// From less than the Moon's to more than Jupiter's, in metres a second squared.
const PLANETS_GRAVITY: Range<f64> = 1.0..30.0;

#[derive(Debug)]
pub struct WorldSetup {
    pub stepping: Stepping,
    pub gravity: DVec3,
    pub bodies: Vec<BodySetup>,
    pub joints: Vec<JointSetup>,
    pub soft_bodies: Vec<SoftSetup>,
    /// For each rope and cloth, the free bodies that its pins go along with.
    pub carriers: Vec<Vec<usize>>,
}

#[derive(Debug)]
pub struct BodySetup {
    pub shape: CollisionShape,
    /// The centre of mass, in the shape's space.
    pub center: DVec3,
    /// The transform from the shape's space to the world, on the first frame. It has the scale that
    /// the body keeps.
    pub start: Transform,
    pub role: Role<usize>,
    pub options: BodyOptions,
}

/// What moves a body. `Time` is a step, or a time as a script has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role<Time> {
    Fixed,
    /// It goes where it is told, and nothing can push it.
    Driven,
    /// It is driven until this time, and then moves by itself.
    FreeFrom(Time),
}

impl<Time> Role<Time> {
    pub fn is_ever_free(&self) -> bool {
        matches!(self, Self::FreeFrom(_))
    }
}

/// What a script says of a body. Each `None` has a default that depends on the other bodies.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyOptions {
    pub mass: Option<f64>,
    pub friction: Option<f64>,
    pub bounce: Option<f64>,
    /// The rate at which the air slows it, in shares of its speed a second.
    pub damping: f64,
    /// What is added to its velocity as it is freed.
    pub velocity: DVec3,
    /// What is added to its spin, in degrees a second.
    pub spin: DVec3,
}

/// Where a body's centre of mass is, and how far it has turned from the shape's space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodyPose {
    pub position: DVec3,
    pub rotation: DQuat,
}

/// What the script says for the end of one step.
#[derive(Debug, Default)]
pub struct Drive {
    /// Each driven body that may have moved, with the transform from its shape's space to the world.
    pub bodies: Vec<(usize, Transform)>,
    pub wind: DVec3,
    /// Each joint that has a motor, with its speed.
    pub motors: Vec<(usize, f64)>,
    /// The ends of each rope, and the corners of each cloth.
    pub handles: Vec<Vec<DVec3>>,
}

impl WorldSetup {
    /// How many things have a state recorded at each step.
    pub fn moving_points(&self) -> usize {
        let particles: usize = self.soft_bodies.iter().map(SoftSetup::particle_count).sum();
        particles + self.bodies.iter().filter(|body| body.role != Role::Fixed).count()
    }

    pub fn hash_inputs(&self, hasher: &mut KeyHasher) {
        let Self { stepping, gravity, bodies, joints, soft_bodies, carriers } = self;
        hasher.debug(&(stepping, gravity, joints, soft_bodies, carriers));
        hasher.count(bodies.len());
        for BodySetup { shape, center, start, role, options } in bodies {
            hash_shape(shape, hasher);
            hasher.debug(&(center, start, role, options));
        }
    }

    /// The length of a metre in the scene's units. Gravity that no planet has is Earth's, in other units.
    pub(super) fn metre(&self) -> f64 {
        let strength = self.gravity.length();
        if strength == 0.0 || PLANETS_GRAVITY.contains(&strength) {
            1.0
        } else {
            strength / EARTH_GRAVITY
        }
    }
}

impl BodySetup {
    pub fn first_position(&self) -> DVec3 {
        self.start.point(self.center)
    }

    pub(super) fn pose_under(&self, to_world: &Transform) -> BodyPose {
        BodyPose { position: to_world.point(self.center), rotation: to_world.rotation.normalize() }
    }
}

/// A hull or a surface has too many numbers to hash as text.
fn hash_shape(shape: &CollisionShape, hasher: &mut KeyHasher) {
    let points = match shape {
        CollisionShape::Hull(points) => &points[..],
        CollisionShape::Surface(mesh) => {
            mesh.triangles.hash(hasher);
            &mesh.points
        }
        _ => return hasher.debug(shape),
    };
    hasher.count(points.len());
    for point in points {
        hasher.numbers(&point.to_array());
    }
}
