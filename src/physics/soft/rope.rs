//! A rope: how it starts, what holds its ends, and how the air pushes it.

use std::f64::consts::PI;

use glam::DVec3;
use rapier3d_f64::prelude::{
    PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, RopeJointBuilder, SoftBodyBuilder,
    SoftBodyHandle,
};

use super::Pin;
use super::air::Air;
use crate::math::{bisect, perpendicular_part};
use crate::physics::body::Body;
use crate::physics::setup::WorldSetup;
use crate::physics::vectors::to_rapier;

pub const SEGMENTS: usize = 40;

/// In kilograms a cubic metre.
const DENSITY: f64 = 700.0;

/// The rate at which a swing dies away, as friction among the strands makes it.
const DAMPING: f64 = 0.4;

/// A rope's first shape is drawn with this many points, and then divided evenly.
const DRAWN_POINTS: usize = 800;

/// A rope weighs at most this share of a body that it is tied to, so that it does not drag that about.
const MOST_MASS_SHARE: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Rope {
    /// Where its ends are on the first frame. They are no farther apart than its length.
    pub points: [DVec3; 2],
    pub ends: [RopeEnd; 2],
    pub length: f64,
    pub radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RopeEnd {
    /// The script moves it.
    Pinned,
    /// It is tied to the centre of the body with this index, and pulls that.
    Tied(usize),
    Loose,
}

/// A heavy body would stretch a light rope, so a joint beside the rope bears it. This is the unseen
/// body at that joint's pinned end.
pub struct Tether {
    anchor: RigidBodyHandle,
    end: usize,
}

impl Rope {
    pub(super) fn builder(
        &self,
        setup: &WorldSetup,
        bodies: &[Body],
        world: &PhysicsWorld,
    ) -> SoftBodyBuilder {
        let metre = setup.metre();
        let mut mass =
            DENSITY * PI * self.radius * self.radius * self.length / (metre * metre * metre);
        for body in self.tied_bodies() {
            if setup.bodies[body].role.is_ever_free() {
                mass = mass.min(MOST_MASS_SHARE * world.colliders[bodies[body].collider].mass());
            }
        }
        let points = self.first_shape(setup.gravity).into_iter().map(to_rapier).collect();
        SoftBodyBuilder::rope(to_rapier(self.points[0]), to_rapier(self.points[1]), SEGMENTS + 1)
            .positions(points)
            .bend_edges(Vec::new())
            .particle_radius(self.radius)
            .mass(mass)
            .linear_damping(DAMPING)
            .additional_pgs_iterations(12)
            .additional_solver_iterations(6)
    }

    fn tied_bodies(&self) -> impl Iterator<Item = usize> {
        self.ends
            .into_iter()
            .filter_map(|end| if let RopeEnd::Tied(body) = end { Some(body) } else { None })
    }

    /// A parabola of the rope's length, which is near to how it will hang.
    fn first_shape(&self, gravity: DVec3) -> Vec<DVec3> {
        let [from, to] = self.points;
        let down = gravity.normalize_or(DVec3::NEG_Y);
        let is_taut = from.distance(to) >= self.length * (1.0 - 1e-9);
        let sag = if is_taut {
            0.0
        } else {
            bisect(0.0, self.length, |sag| length_of(&self.parabola(down, sag)) <= self.length)
        };
        divide_evenly(&self.parabola(down, sag))
    }

    /// Points on the parabola between the rope's ends whose middle hangs `sag` below the straight line.
    fn parabola(&self, down: DVec3, sag: f64) -> Vec<DVec3> {
        let [from, to] = self.points;
        // One end may be straight above the other, and the two halves must not lie in each other.
        let aside = down.any_orthonormal_vector() * 0.1;
        let is_upright = perpendicular_part(to - from, down).length() < 0.05 * self.length;
        let mut points = Vec::new();
        for index in 0..=DRAWN_POINTS {
            let share = index as f64 / DRAWN_POINTS as f64;
            let bow = if is_upright { down + aside * (2.0 * share - 0.5) } else { down };
            points.push(from.lerp(to, share) + bow * 4.0 * sag * share * (1.0 - share));
        }
        points
    }

    pub(super) fn pins(&self) -> Vec<Pin> {
        let mut pins = Vec::new();
        for (end, &kind) in self.ends.iter().enumerate() {
            if kind == RopeEnd::Pinned {
                let mut weights = [0.0; 4];
                weights[end] = 1.0;
                pins.push(Pin { particle: end * SEGMENTS, weights });
            }
        }
        pins
    }

    /// Ties the rope to its bodies. The result is the tether that the script must move, if there is one.
    pub(super) fn tie(
        &self,
        rope: SoftBodyHandle,
        bodies: &[Body],
        world: &mut PhysicsWorld,
    ) -> Option<Tether> {
        self.tied_bodies().next()?;
        let mut tether = None;
        let mut holders = Vec::new();
        for (end, &kind) in self.ends.iter().enumerate() {
            match kind {
                RopeEnd::Tied(body) => {
                    world.soft_bodies[rope].attach_particle(
                        end * SEGMENTS,
                        bodies[body].handle,
                        &world.bodies,
                    );
                    holders.push(bodies[body].handle);
                }
                RopeEnd::Pinned => {
                    let anchor = RigidBodyBuilder::kinematic_position_based()
                        .translation(to_rapier(self.points[end]));
                    let anchor = world.insert_body(anchor);
                    holders.push(anchor);
                    tether = Some(Tether { anchor, end });
                }
                RopeEnd::Loose => {}
            }
        }
        if let [one, other] = holders[..] {
            world.insert_impulse_joint(one, other, RopeJointBuilder::new(self.length));
        }
        tether
    }

    /// The change in one particle's velocity. Only the `flow` across the rope pushes it.
    pub(super) fn push_of(
        &self,
        air: &Air,
        flow: DVec3,
        particle: usize,
        points: &[DVec3],
    ) -> DVec3 {
        let along = points[(particle + 1).min(SEGMENTS)] - points[particle.saturating_sub(1)];
        let across = perpendicular_part(flow, along.normalize_or_zero());
        across * air.share_taken(across, DENSITY * PI * self.radius / air.metre() / 2.0)
    }
}

impl Tether {
    pub fn drive_to(&self, ends: &[DVec3], world: &mut PhysicsWorld) {
        world.bodies[self.anchor].set_next_kinematic_translation(to_rapier(ends[self.end]));
    }
}

fn length_of(points: &[DVec3]) -> f64 {
    points.array_windows().map(|[a, b]| a.distance(*b)).sum()
}

/// The ends of equal stretches of a line through some points.
fn divide_evenly(points: &[DVec3]) -> Vec<DVec3> {
    let spacing = length_of(points) / SEGMENTS as f64;
    let mut even = vec![points[0]];
    let mut passed = 0.0;
    for [start, end] in points.array_windows() {
        let length = start.distance(*end);
        while even.len() < SEGMENTS && passed + length > spacing * even.len() as f64 {
            even.push(start.lerp(*end, (spacing * even.len() as f64 - passed) / length));
        }
        passed += length;
    }
    even.push(points[points.len() - 1]);
    even
}
