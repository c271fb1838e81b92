//! Ropes and cloth, which rapier simulates as particles that are joined by edges.

mod air;
mod cloth;
mod rope;
mod shape;

use glam::DVec3;
use rapier3d_f64::prelude::{
    ActiveHooks, ColliderBuilder, PhysicsWorld, SoftBodyBuilder, SoftBodyHandle, SpringCoefficients,
};

use super::body::Body;
use super::contacts::Owner;
use super::setup::WorldSetup;
use super::vectors::{from_rapier, to_rapier};
pub use air::Air;
pub use cloth::{Cloth, ClothPins};
pub use rope::{Rope, RopeEnd};
pub use shape::{Grid, SoftForm, SoftShape};

/// An edge is as stiff as the solver can make it.
const EDGE_SOFTNESS: SpringCoefficients<f64> =
    SpringCoefficients { natural_frequency: 1e4, damping_ratio: 1.0 };

#[derive(Clone, Debug)]
pub enum SoftSetup {
    Rope(Rope),
    Cloth(Cloth),
}

/// A particle that the script moves. It lies among the *handles*, which are a rope's two ends or a
/// cloth's four corners.
struct Pin {
    particle: usize,
    /// The share of each handle in its position.
    weights: [f64; 4],
}

pub struct SoftBody {
    handle: SoftBodyHandle,
    pins: Vec<Pin>,
    /// The script's handles at the last step.
    handles: Vec<DVec3>,
    tether: Option<rope::Tether>,
}

impl SoftSetup {
    pub fn particle_count(&self) -> usize {
        match self {
            Self::Rope(_) => rope::SEGMENTS + 1,
            Self::Cloth(cloth) => cloth.grid().count(),
        }
    }

    /// Whether a handle moves any of its pins.
    pub fn is_held_by(&self, handle: usize) -> bool {
        let pins = match self {
            Self::Rope(rope) => rope.pins(),
            Self::Cloth(cloth) => cloth.pins(),
        };
        pins.iter().any(|pin| pin.weights[handle] > 0.0)
    }

    /// The mean of its handles on the first frame.
    pub fn first_position(&self) -> DVec3 {
        match self {
            Self::Rope(rope) => rope.points.iter().sum::<DVec3>() / 2.0,
            Self::Cloth(cloth) => cloth.corners.iter().sum::<DVec3>() / 4.0,
        }
    }

    pub(super) fn form(&self) -> SoftForm {
        match self {
            Self::Rope(rope) => SoftForm::Rope { radius: rope.radius },
            Self::Cloth(cloth) => SoftForm::Cloth(cloth.grid()),
        }
    }

    /// Its length, or that of its longer side.
    pub(super) fn size(&self) -> f64 {
        match self {
            Self::Rope(rope) => rope.length,
            Self::Cloth(cloth) => cloth.sides().max_element(),
        }
    }

    pub(super) fn is_tied_to(&self, body: usize) -> bool {
        matches!(self, Self::Rope(rope) if rope.ends.contains(&RopeEnd::Tied(body)))
    }
}

impl SoftBody {
    /// Adds the rope or the cloth with this index to a world that has its `bodies` already.
    pub fn insert(
        index: usize,
        setup: &WorldSetup,
        bodies: &[Body],
        world: &mut PhysicsWorld,
    ) -> Self {
        let collider = ColliderBuilder::ball(1.0)
            .friction(0.6)
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
            .user_data(Owner::SoftBody(index).to_user_data());
        match &setup.soft_bodies[index] {
            SoftSetup::Rope(rope) => {
                let builder = rope.builder(setup, bodies, world).surface_collider(collider);
                let mut soft = Self::from_builder(builder, rope.pins(), world);
                soft.tether = rope.tie(soft.handle, bodies, world);
                soft
            }
            SoftSetup::Cloth(cloth) => Self::from_builder(
                cloth.builder(setup.metre()).surface_collider(collider),
                cloth.pins(),
                world,
            ),
        }
    }

    fn from_builder(
        mut builder: SoftBodyBuilder,
        pins: Vec<Pin>,
        world: &mut PhysicsWorld,
    ) -> Self {
        builder.material.edge_softness = EDGE_SOFTNESS;
        let handle = world
            .insert_soft_body(builder.pinned_particles(pins.iter().map(|pin| pin.particle as u32)));
        Self { handle, pins, handles: Vec::new(), tether: None }
    }

    /// Has the pins reach these handles by the end of the next step.
    pub fn drive_to(&mut self, handles: &[DVec3], world: &mut PhysicsWorld) {
        // A pin that is set again would keep the whole thing awake.
        if self.handles == handles {
            return;
        }
        self.handles = handles.to_vec();
        for pin in &self.pins {
            let position =
                handles.iter().zip(pin.weights).map(|(&handle, weight)| handle * weight).sum();
            world.soft_bodies[self.handle]
                .set_particle_kinematic_target(pin.particle, to_rapier(position));
        }
        if let Some(tether) = &self.tether {
            tether.drive_to(handles, world);
        }
    }

    /// Lets the air push it for one step.
    pub fn blow(&self, setup: &SoftSetup, air: &Air, world: &mut PhysicsWorld) {
        let points = self.points(world);
        let soft = &mut world.soft_bodies[self.handle];
        if air.is_still() && soft.is_sleeping() {
            return;
        }
        let size = setup.size();
        for (index, &point) in points.iter().enumerate() {
            let flow = air.velocity_at(point, size) - from_rapier(soft.particle_velocity(index));
            let change = match setup {
                SoftSetup::Rope(rope) => rope.push_of(air, flow, index, &points),
                SoftSetup::Cloth(cloth) => cloth.push_of(air, flow, index, &points),
            };
            let impulse = change * soft.particles()[index].mass();
            soft.apply_particle_impulse(index, to_rapier(impulse), !air.is_still());
        }
    }

    pub fn points(&self, world: &PhysicsWorld) -> Vec<DVec3> {
        world.soft_bodies[self.handle].particle_positions().map(from_rapier).collect()
    }

    pub fn has_blown_up(&self, most_speed: f64, world: &PhysicsWorld) -> bool {
        let mut velocities = world.soft_bodies[self.handle].particle_velocities();
        world.quarantine().soft_bodies().contains(&self.handle)
            || !velocities.all(|velocity| velocity.length() < most_speed)
    }
}
